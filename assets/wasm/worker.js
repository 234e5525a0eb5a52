// Starts tabiya.js as a worker. Each URL is written out, since that is how a bundler finds its file.

const FILES = {
  "tabiya.wasm": new URL("./tabiya.wasm", import.meta.url).href,
  "networks/3check.nnue": new URL("./networks/3check.nnue", import.meta.url).href,
  "networks/antichess.nnue": new URL("./networks/antichess.nnue", import.meta.url).href,
  "networks/atomic.nnue": new URL("./networks/atomic.nnue", import.meta.url).href,
  "networks/crazyhouse.nnue": new URL("./networks/crazyhouse.nnue", import.meta.url).href,
  "networks/horde.nnue": new URL("./networks/horde.nnue", import.meta.url).href,
  "networks/kingofthehill.nnue": new URL("./networks/kingofthehill.nnue", import.meta.url).href,
  "networks/racingkings.nnue": new URL("./networks/racingkings.nnue", import.meta.url).href,
};

/**
 * @typedef {object} Events
 * @property {(line: string) => void} onLine
 * @property {(error: Error) => void} onError
 *
 * @typedef {{postMessage(message: unknown): void, terminate(): unknown}} Thread
 */

/** @param {Events} events */
function inBrowser({ onLine, onError }) {
  const worker = new Worker(new URL("./tabiya.js", import.meta.url));
  worker.onmessage = ({ data }) => onLine(data);
  worker.onerror = ({ message }) => onError(new Error(message ?? "cannot load tabiya.js"));
  return worker;
}

/** @param {Events} events */
function inNode({ onLine, onError }) {
  const { Worker: NodeWorker } = process.getBuiltinModule("node:worker_threads");
  // The parent's flags, such as --input-type, may not suit a worker.
  const worker = new NodeWorker(new URL(import.meta.resolve("./tabiya.js")), { execArgv: [] });
  return worker.on("message", onLine).on("error", onError);
}

/**
 * @param {Events} events
 * @returns {Thread}
 */
export function startWorker(events) {
  const worker = globalThis.process?.versions?.node ? inNode(events) : inBrowser(events);
  worker.postMessage(FILES);
  return worker;
}
