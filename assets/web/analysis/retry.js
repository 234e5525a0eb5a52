// "Try again": puts the player before each of their faults, and takes any move that is about as good.

/** @import {Arrow} from "../overlay.js" */
/** @import {Engine} from "../engine.js" */
/** @import {Fault, Line, Played, Step} from "../types.js" */
/** @import {Analysis, Node} from "./tree.js" */

import { byId, capitalised, setText } from "../dom.js";
import { call } from "../server.js";
import { numbered } from "./review.js";
import { mover } from "./tree.js";

/**
 * @typedef {object} Host
 * @property {Analysis} analysis
 * @property {Engine} engine
 * @property {(step: Step, legal: string[], arrows: Arrow[]) => void} draw
 * @property {(node: Node) => void} finish
 */

/**
 * What the engine holds against the last move, if anything.
 * @param {Engine} engine
 * @param {Line} line
 * @returns {Promise<Fault | null>}
 */
const judge = (engine, line) =>
  new Promise((resolve, reject) => {
    engine.run({ type: "judge", ...line }, (message) => {
      if (message.type === "review") resolve(message.moves[0].fault);
      if (message.type === "refused") reject(new Error(message.message));
    });
  });

export class Retry {
  #index = 0;
  /** @type {{line: Line, step: Step, played: Played | null} | undefined} Absent while no move may be made. */
  #open;
  /** Counts what the player has done, so that a late answer to something earlier is dropped. */
  #turn = 0;

  /**
   * @param {Host} host
   * @param {Node[]} faults
   */
  constructor(host, faults) {
    this.host = host;
    this.faults = faults;
  }

  get #node() {
    return this.faults[this.#index];
  }

  get #fault() {
    return /** @type {Fault} */ (this.#node.review?.fault);
  }

  get #best() {
    return this.#fault.better[0];
  }

  async ask() {
    const [turn, node] = [++this.#turn, this.#node];
    this.#open = undefined;
    const line = this.host.analysis.lineTo(node.parent ?? node);
    /** @type {Step[]} */
    const [step, { played }] = await Promise.all([{}, { move: node.move }].map((more) => call("/analysis/position", { ...line, ...more })));
    if (turn !== this.#turn) return;
    this.#open = { line, step, played };
    setText(byId("retry-title"), `Try again: ${this.#index + 1} of ${this.faults.length}`);
    this.#prompt(`${capitalised(mover(node))} played ${numbered(node)} Find a better move.`);
  }

  /** @param {string} text a move */
  async play(text) {
    const open = this.#open;
    if (!open) return;
    const turn = ++this.#turn;
    /** @type {Step & {played: Played}} */
    const after = await call("/analysis/position", { ...open.line, move: text });
    const { move, san } = after.played;
    if (turn !== this.#turn) return;
    if (move === this.#node.move) return this.#prompt(`${san} is the move of the game. Try another.`);
    this.#open = undefined;
    this.host.draw(after, [], []);
    if (move === this.#best.move) return this.#say(`Yes: ${san} is the best move.`, true);
    this.#say(`Looking at ${san}…`, false);
    const fault = await judge(this.host.engine, { ...open.line, moves: [...open.line.moves, move] });
    if (turn !== this.#turn) return;
    if (!fault) return this.#say(`Yes: ${san} is about as good as ${this.#best.san}.`, true);
    this.#open = open;
    // What a move misses would give the answer away.
    this.#prompt(`${fault.reason.startsWith(`${san} misses`) ? `There is something better than ${san}.` : fault.reason} Try another.`);
  }

  /** Puts back a piece that was dropped in vain. */
  redraw() {
    if (this.#open) this.host.draw(this.#open.step, this.#open.step.legal, [{ squares: this.#open.played?.squares ?? null, kind: "played" }]);
  }

  async reveal() {
    await this.ask();
    if (!this.#open) return;
    this.host.draw(this.#open.step, [], [{ squares: this.#best.squares, kind: "better" }]);
    this.#open = undefined;
    this.#say(`${this.#best.san} was best. ${this.#fault.reason}`, true);
  }

  async next() {
    if (this.#index + 1 === this.faults.length) return this.stop();
    this.#index += 1;
    await this.ask();
  }

  stop() {
    this.#turn += 1;
    this.host.finish(this.#node);
  }

  /** @param {string} text */
  #prompt(text) {
    this.redraw();
    this.#say(text, false);
  }

  /**
   * @param {string} text
   * @param {boolean} solved
   */
  #say(text, solved) {
    setText(byId("retry-text"), text);
    byId("reveal").hidden = solved;
    byId("next-fault").classList.toggle("primary", solved);
    setText(byId("next-fault"), this.#index + 1 === this.faults.length ? "Finish" : solved ? "Next" : "Skip");
  }
}
