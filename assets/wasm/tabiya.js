// Tabiya as a worker, in a browser or in Node.js. Each message in is a UCI command, and each message out is a line of
// reply. The message `null` says that no more commands will come.
//
// tabiya.wasm and the folder `networks` lie beside this file. Where a bundler has moved them, the first message is an
// object that gives each one's URL.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} tabiya_receive
 * @property {() => void} tabiya_close
 * @property {() => void} tabiya_run
 *
 * @typedef {string | null | Record<string, string>} Message
 *
 * @typedef {object} Platform
 * @property {(listener: (message: Message) => void) => void} listen
 * @property {(line: string) => void} send
 * @property {(url: string) => Uint8Array<ArrayBuffer>} fetch It blocks, as a worker may, since the engine cannot wait.
 * @property {Function} pause Lets messages in during a search. If its argument is true, it first waits for one.
 * @property {(run: () => void) => () => unknown} pausable
 * @property {(error: unknown) => void} fail
 * @property {() => void} close
 */

/** How long a search runs between two looks at the messages. */
const SLICE_MS = 10;
/** Where `stop` cannot be heard, a search that would wait for it ends after this long. */
const ENDLESS_MS = 3000;

/** @type {Exports} */
let engine;
/** @type {Record<string, string>} */
let urls = {};
/** What the engine's next `read` gets. */
let incoming = new Uint8Array();
let hasEnded = false;

/**
 * @param {number} start
 * @param {number} length
 */
const bytes = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);

/**
 * @param {number} start
 * @param {number} length
 */
const text = (start, length) => new TextDecoder().decode(bytes(start, length));

/** @param {Message} message */
function receive(message) {
  if (hasEnded) return;
  hasEnded = message === null || /^\s*quit\s*$/m.test(String(message));
  if (message === null) return engine.tabiya_close();
  incoming = new TextEncoder().encode(String(message));
  engine.tabiya_receive(incoming.length);
}

/** @param {string} command */
function isEndless(command) {
  const hasLimit = /\b(depth|nodes|movetime|[wb]time|mate|perft)\b/.test(command);
  return /\bgo\b/.test(command) && (!hasLimit || /\b(infinite|ponder)\b/.test(command));
}

/**
 * Promise integration (JSPI), by which a running search can let messages in.
 * @param {any} wasm
 * @returns {Pick<Platform, "pause" | "pausable">}
 */
function withJspi({ Suspending, promising }) {
  let [nextPause, wake] = [0, () => {}];
  // A timer would wait for 4 ms at least.
  const alarm = new MessageChannel();
  alarm.port1.onmessage = () => wake();
  // The search must go on only once the message has been passed to it.
  addEventListener("message", () => alarm.port2.postMessage(null));
  const pause = async (/** @type {number} */ blocks) => {
    if (!blocks && performance.now() < nextPause) return;
    if (!blocks) alarm.port2.postMessage(null);
    await new Promise((resolve) => (wake = () => resolve(null)));
    nextPause = performance.now() + SLICE_MS;
  };
  return { pause: new Suspending(pause), pausable: promising };
}

/** @returns {Pick<Platform, "pause" | "pausable">} */
function withoutJspi() {
  let stopTime = Infinity;
  addEventListener("message", ({ data }) => {
    stopTime = isEndless(String(data)) ? performance.now() + ENDLESS_MS : Infinity;
  });
  const pause = (/** @type {number} */ blocks) => {
    if (blocks || performance.now() > stopTime) receive("stop");
  };
  return { pause, pausable: (run) => run };
}

/** @returns {Platform} */
function browser() {
  return {
    ...("Suspending" in WebAssembly ? withJspi(WebAssembly) : withoutJspi()),
    listen: (listener) => addEventListener("message", ({ data }) => listener(data)),
    send: (line) => postMessage(line),
    fetch(url) {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status !== 200) throw new Error(`status ${request.status}`);
      return new Uint8Array(request.response);
    },
    fail: (error) => reportError(error),
    close: () => close(),
  };
}

/** @returns {Platform} */
function node() {
  // Bundlers would try to follow an import.
  const { parentPort, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
  const never = new Int32Array(new SharedArrayBuffer(4));
  return {
    listen: (listener) => port.on("message", listener),
    send: (line) => port.postMessage(line),
    fetch: (url) => process.getBuiltinModule("node:fs").readFileSync(new URL(url)),
    pause(/** @type {number} */ blocks) {
      let next;
      while (!(next = receiveMessageOnPort(port)) && blocks) Atomics.wait(never, 0, 0, 1);
      if (next) receive(next.message);
    },
    pausable: (run) => run,
    fail: (error) =>
      queueMicrotask(() => {
        throw error;
      }),
    close: () => port.close(),
  };
}

const platform = "WorkerGlobalScope" in globalThis ? browser() : node();

/** @param {string} name */
function load(name) {
  const url = urls[name] ?? name;
  try {
    return platform.fetch(url);
  } catch (cause) {
    throw new Error(`cannot load ${url}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @type {Record<string, (start: number, length: number) => void>} */
const host = {
  milliseconds: () => performance.now(),
  read: (start, length) => bytes(start, length).set(incoming.subarray(0, length)),
  random: (start, length) => crypto.getRandomValues(bytes(start, length)),
  write: (start, length) => text(start, length).split("\n").slice(0, -1).forEach(platform.send),
  fetch(start, length) {
    try {
      return (incoming = load(text(start, length))).length;
    } catch (error) {
      platform.send(`info string ${/** @type {Error} */ (error).message}`);
      return 0;
    }
  },
};

/** It never waits, so that no message can overtake another. */
function start() {
  const module = new WebAssembly.Module(load("tabiya.wasm"));
  const instance = new WebAssembly.Instance(module, { host: { ...host, pause: platform.pause } });
  engine = /** @type {Exports} */ (instance.exports);
  return platform.pausable(engine.tabiya_run);
}

/** @type {() => unknown} */
let run;
let running = Promise.resolve();

async function runWaitingCommands() {
  await run();
  if (hasEnded) platform.close();
}

platform.listen((message) => {
  if (!run && message instanceof Object) return void (urls = message);
  run ??= start();
  receive(message);
  running = running.then(runWaitingCommands).catch(platform.fail);
});
