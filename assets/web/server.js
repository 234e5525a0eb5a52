// Talking to the server.

/** The server sends something at least every 15 s. */
const SILENCE_MS = 40_000;
const LONGEST_RETRY_MS = 3000;
/** A link that is dead gives no sign but silence. */
const ANSWER_MS = 3000;
const OPENING_MS = 10_000;
const CALL_MS = 20_000;

/** Refusals that trying again will not change. */
const FINAL = ["no-such-game", "wrong-token", "unreadable-game"];

/** 128 bits. A request that brings its own name for what it makes can safely be repeated. */
export const newSecret = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * A refusal is thrown in the server's words, with its code as the cause.
 * @param {string} path
 * @param {RequestInit} [request]
 */
export async function send(path, request) {
  const response = await fetch(`/api${path}`, request).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  const { message, code } = await response.json();
  throw new Error(message, { cause: code });
}

/**
 * @param {string} method
 * @param {object} body
 */
export const withJson = (method, body) => ({ method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/**
 * Gets JSON, or posts it if there is a body.
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  return (await send(path, { ...(body && withJson("POST", body)), signal: AbortSignal.timeout(CALL_MS) })).json();
}

/**
 * A socket, which opens again whenever it drops.
 * @template {{type: string, code?: string}} Message
 */
export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #retryMs = 0;

  /**
   * @param {string} path
   * @param {object | undefined} hello what to send first
   * @param {{message: (message: Message) => void, lost: (retrying: boolean) => void}} listener
   */
  constructor(path, hello, listener) {
    this.address = `${location.origin.replace("http", "ws")}/api${path}`;
    this.hello = hello;
    this.listener = listener;
    this.#open();
  }

  /** @param {object} request */
  send(request) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket?.send(JSON.stringify(request));
    return open;
  }

  /** Gives the connection up for lost unless something comes soon. */
  expectAnswer() {
    this.#after(ANSWER_MS, () => this.#drop(true));
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.address));
    socket.onopen = () => this.hello && this.send(this.hello);
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#drop(true);
    this.#after(OPENING_MS, () => this.#drop(true));
  }

  /** @param {Message} message */
  #hear(message) {
    this.#after(SILENCE_MS, () => this.#drop(true));
    if (message.type === "welcome") this.#retryMs = 0;
    if (message.type === "refused" && FINAL.includes(message.code ?? "")) this.#drop(false);
    this.listener.message(message);
  }

  /** @param {boolean} retry */
  #drop(retry) {
    this.close();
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
