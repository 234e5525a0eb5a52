// Talking to the server.

/** @import {Message, Request} from "./types.js" */

/** The server sends something at least every 15 s. */
const SILENCE_MS = 40_000;
const LONGEST_RETRY_MS = 3000;

/** Refusals that trying again will not change. */
const FINAL = ["no-such-game", "wrong-token", "unreadable-game"];

/**
 * Gets JSON, or posts it if there is a body. A refusal is thrown in the server's words.
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, body && post).catch(() => {
    throw new Error("the server cannot be reached");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

/** A game's socket, which opens again whenever it drops. */
export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #retryMs = 0;

  /**
   * @param {string} id
   * @param {string | undefined} token
   * @param {{message: (message: Message) => void, lost: (retrying: boolean) => void}} listener
   */
  constructor(id, token, listener) {
    this.address = `${location.origin.replace("http", "ws")}/api/games/${id}/socket`;
    this.token = token;
    this.listener = listener;
    this.#open();
  }

  /** @param {Request} request */
  send(request) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket?.send(JSON.stringify(request));
    return open;
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.address));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", token: this.token }));
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#drop(true);
    this.#after(SILENCE_MS, () => this.#drop(true));
  }

  /** @param {Message} message */
  #hear(message) {
    this.#after(SILENCE_MS, () => this.#drop(true));
    if (message.type === "welcome") this.#retryMs = 0;
    if (message.type === "refused" && FINAL.includes(message.code)) this.#drop(false);
    this.listener.message(message);
  }

  /** @param {boolean} retry */
  #drop(retry) {
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#retryMs = Math.min(2 * this.#retryMs + 200, LONGEST_RETRY_MS);
    this.#after(this.#retryMs, () => retry && this.#open());
    this.listener.lost(retry);
  }

  /**
   * @param {number} ms
   * @param {() => unknown} action
   */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
