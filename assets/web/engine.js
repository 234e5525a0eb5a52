// The server's engine. Each request replaces the one before, and is sent again if the socket drops.

/** @import {EngineMessage, EngineRequest} from "./types.js" */

import { notify } from "./dom.js";
import { Connection } from "./server.js";

/** Keeps a held arrow key within the server's limit on messages. */
const REQUEST_GAP_MS = 150;

export class Engine {
  /** @type {Connection<EngineMessage> | undefined} */
  #connection;
  /** @type {{request: EngineRequest, listen: (message: EngineMessage) => void} | undefined} */
  #job;
  #id = 0;
  #timer = 0;
  #sentAt = -Infinity;
  #troubled = false;
  /** Called when the server is back after an absence. */
  onReturn = () => {};

  /**
   * @param {EngineRequest} request
   * @param {(message: EngineMessage) => void} listen hears the answers, or the refusal
   */
  run(request, listen) {
    this.#job = { request, listen };
    this.#id += 1;
    this.#connection ??= new Connection("/analysis/socket", undefined, {
      message: (/** @type {EngineMessage} */ message) => this.#hear(message),
      lost: () => this.#troubled || this.#complain("reconnecting to the engine…"),
    });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), this.#sentAt + REQUEST_GAP_MS - performance.now());
  }

  /** Gives up the search, and the page's place on the server. */
  stop() {
    this.#connection?.close();
    this.#connection = this.#job = undefined;
  }

  #send() {
    if (this.#job && this.#connection?.send({ ...this.#job.request, id: this.#id })) this.#sentAt = performance.now();
  }

  /** @param {string} text */
  #complain(text) {
    this.#troubled = true;
    notify(text);
  }

  /** @param {EngineMessage} message */
  #hear(message) {
    if (message.type === "welcome") {
      this.#send();
      if (!this.#troubled) return;
      this.#troubled = false;
      notify("");
      this.onReturn();
    } else if (message.type === "refused" && message.code === "analysis-busy") {
      this.#complain(message.message);
    } else if (message.type === "refused" || (message.type !== "beat" && message.id === this.#id)) {
      if (message.type === "refused") notify(message.message);
      this.#job?.listen(message);
    }
  }
}
