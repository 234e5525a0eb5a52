// Tabiya as a Web Worker. Each message in is a UCI command, and each message out is a line of reply.
// tabiya.wasm must lie beside this file.

/** @typedef {{memory: WebAssembly.Memory, tabiya_receive(length: number): void, tabiya_run(): void}} Engine */

/** How long a search runs between two looks at the messages. */
const SLICE_MS = 10;
/** Where `stop` cannot be heard, a search that would wait for it ends after this long. */
const ENDLESS_MS = 3000;

/** Promise integration (JSPI), by which a running search can let messages in. */
const { Suspending, promising } = /** @type {any} */ (WebAssembly);

/** @type {Engine} */
let engine;
let incoming = new Uint8Array();
let nextPause = 0;
let stopTime = Infinity;
let wake = () => {};

// A timer would wait for 4 ms at least.
const alarm = new MessageChannel();
alarm.port1.onmessage = () => wake();

/**
 * @param {number} start
 * @param {number} length
 */
const bytes = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);

/** @param {string} text */
function receive(text) {
  incoming = new TextEncoder().encode(text);
  engine.tabiya_receive(incoming.length);
}

/** @param {number} blocks */
async function pause(blocks) {
  if (!blocks && performance.now() < nextPause) return;
  if (!blocks) alarm.port2.postMessage(null);
  await new Promise((resolve) => (wake = () => resolve(null)));
  nextPause = performance.now() + SLICE_MS;
}

/** @param {number} blocks */
function pauseWithoutJspi(blocks) {
  if (blocks || performance.now() > stopTime) receive("stop");
}

/** @param {string} text */
function isEndless(text) {
  const hasLimit = /\b(depth|nodes|movetime|[wb]time|mate|perft)\b/.test(text);
  return /\bgo\b/.test(text) && (!hasLimit || /\b(infinite|ponder)\b/.test(text));
}

/** @type {Record<string, (start: number, length: number) => void>} */
const host = {
  milliseconds: () => performance.now(),
  pause: Suspending ? new Suspending(pause) : pauseWithoutJspi,
  read: (start, length) => bytes(start, length).set(incoming.subarray(0, length)),
  random: (start, length) => crypto.getRandomValues(bytes(start, length)),
  write(start, length) {
    for (const line of new TextDecoder().decode(bytes(start, length)).split("\n").slice(0, -1)) postMessage(line);
  },
};

async function load() {
  const response = await fetch("tabiya.wasm");
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), { host });
  engine = /** @type {Engine} */ (instance.exports);
  return Suspending ? promising(engine.tabiya_run) : engine.tabiya_run;
}

const loaded = load();
loaded.catch(reportError);
let running = Promise.resolve();

onmessage = async ({ data }) => {
  const run = await loaded;
  const text = String(data);
  stopTime = isEndless(text) ? performance.now() + ENDLESS_MS : Infinity;
  receive(text);
  wake();
  running = running.then(() => run()).catch(reportError);
  if (text.trim() === "quit") running.then(() => close());
};
