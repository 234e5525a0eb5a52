// The package's entry, which types.d.ts describes.

/** @import * as types from "./types.js" */

import { startWorker } from "./worker.js";

/** @implements {types.Engine} */
class Engine {
  /** @type {Set<(line: string) => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #lastAsked = Promise.resolve();
  #stops = 0;
  /** @type {Error | undefined} */
  #end;
  /** @type {(error: Error) => void} */
  #rejectWaiting = () => {};
  #worker = startWorker({
    onLine: (line) => this.#listeners.forEach((listener) => listener(line)),
    onError: (error) => this.#close(error),
  });

  /** @param {string} commands */
  ask(commands) {
    const stopsBefore = this.#stops;
    const asked = this.#lastAsked.then(async () => {
      const replies = [];
      for (const command of commands.split("\n")) {
        const replied = this.#repliesTo(command);
        if (this.#stops > stopsBefore) this.#worker.postMessage("stop");
        replies.push(await replied);
      }
      return replies.flat();
    });
    this.#lastAsked = asked.catch(() => {});
    return asked;
  }

  stop() {
    this.#stops += 1;
    this.#worker.postMessage("stop");
  }

  /** @param {string} command */
  send(command) {
    if (this.#end) throw this.#end;
    this.#worker.postMessage(String(command));
  }

  /** @param {(line: string) => void} listener */
  listen(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  quit() {
    this.#close(new Error("the engine has quit"));
  }

  /** @param {Error} reason */
  #close(reason) {
    this.#rejectWaiting((this.#end ??= reason));
    this.#worker.terminate();
  }

  /**
   * Most commands have no last reply, so an `isready` after them marks their end.
   * @param {string} command
   * @returns {Promise<string[]>}
   */
  #repliesTo(command) {
    const [word, ...rest] = command.trim().split(/\s+/);
    const ending = word === "go" && !rest.includes("perft") ? "bestmove" : "readyok";
    const needsMarker = ending === "readyok" && word !== "isready";
    if (word === "quit") return Promise.resolve([]).finally(() => this.quit());
    return new Promise((resolve, reject) => {
      this.send(needsMarker ? `${command}\nisready` : command);
      this.#rejectWaiting = reject;
      /** @type {string[]} */
      const replies = [];
      const stopListening = this.listen((line) => {
        replies.push(line);
        if (!line.startsWith(ending)) return;
        stopListening();
        resolve(needsMarker ? replies.slice(0, -1) : replies);
      });
    });
  }
}

/** @type {typeof types.start} */
export async function start() {
  const engine = new Engine();
  await engine.ask("isready");
  return engine;
}
