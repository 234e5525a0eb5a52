// Puts the player before one mistake after another, and takes any move that is about as good as the best.

/** @import {Arrow} from "../overlay.js" */
/** @import {Fault, Line, Played, Step} from "../types.js" */
/** @import {Engine} from "../engine.js" */
/** @import {AnalysisPage, Scene} from "./page.js" */
/** @import {Analysis, Node} from "./tree.js" */

import { byId, capitalised, setText } from "../dom.js";
import { call } from "../server.js";
import { judged } from "./review.js";
import { mover } from "./tree.js";

/**
 * @typedef {object} Exercise
 * @property {Line} line leads to its position
 * @property {string} played the move of the game, in coordinates
 * @property {string} story a sentence that tells of that move
 * @property {Played} best
 * @property {string} reason
 * @property {Scene} [scene] if it is not from the analysis on the board
 * @property {Node} [node] if it is
 * @property {(solved: boolean) => void} [mark] hears how the first try went. After a miss it is asked again at the end
 */

/**
 * @param {Analysis} analysis
 * @param {Node} node a fault
 * @returns {Exercise}
 */
export function exerciseOf(analysis, node) {
  const fault = /** @type {Fault} */ (node.review?.fault);
  const story = `${capitalised(mover(node))} played ${judged(node)}`;
  return { line: analysis.lineTo(node.parent ?? node), played: node.move, story, best: fault.better[0], reason: fault.reason, node };
}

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
  /** @type {{step: Step, played: Played | null} | undefined} Absent while no move may be made. */
  #open;
  /** Counts what the player has done, so that a late answer to something earlier is dropped. */
  #turn = 0;
  #isFirstTry = true;

  /**
   * @param {AnalysisPage} page
   * @param {string} title
   * @param {Exercise[]} exercises
   * @param {(last: Exercise) => void} finish
   */
  constructor(page, title, exercises, finish) {
    this.page = page;
    this.title = title;
    this.exercises = exercises;
    this.finish = finish;
  }

  get #exercise() {
    return this.exercises[this.#index];
  }

  async ask() {
    const [turn, { line, played: move, story }] = [++this.#turn, this.#exercise];
    this.#open = undefined;
    /** @type {Step[]} */
    const [step, { played }] = await Promise.all([{}, { move }].map((more) => call("/analysis/position", { ...line, ...more })));
    if (turn !== this.#turn) return;
    this.#open = { step, played };
    this.#prompt(`${story} Find a better move.`);
  }

  /** @param {string} text a move */
  async play(text) {
    const [open, { line, played, best }] = [this.#open, this.#exercise];
    if (!open) return;
    const turn = ++this.#turn;
    /** @type {Step & {played: Played}} */
    const after = await call("/analysis/position", { ...line, move: text });
    const { move, san } = after.played;
    if (turn !== this.#turn) return;
    if (move === played) return this.#reject(`${san} is the move of the game.`);
    this.#open = undefined;
    this.#draw(after, [], []);
    if (move === best.move) return this.#accept(`${san} is the best move.`);
    this.#say(`Looking at ${san}…`, false);
    const fault = await judge(this.page.engine, { ...line, moves: [...line.moves, move] });
    if (turn !== this.#turn) return;
    if (!fault) return this.#accept(`${san} is about as good as ${best.san}.`);
    this.#open = open;
    // What a move misses would give the answer away.
    this.#reject(fault.reason.startsWith(`${san} misses`) ? `There is something better than ${san}.` : fault.reason);
  }

  /** Puts back a piece that was dropped in vain. */
  redraw() {
    if (this.#open) this.#draw(this.#open.step, this.#open.step.legal, [{ squares: this.#open.played?.squares ?? null, kind: "played" }]);
  }

  async reveal() {
    await this.ask();
    if (!this.#open) return;
    const { best, reason } = this.#exercise;
    this.#draw(this.#open.step, [], [{ squares: best.squares, kind: "better" }]);
    this.#open = undefined;
    this.#mark(false);
    this.#say(`${best.san} was best. ${reason}`, true);
  }

  async next() {
    if (this.#index + 1 === this.exercises.length) return this.stop();
    this.#index += 1;
    this.#isFirstTry = true;
    await this.ask();
  }

  stop() {
    this.#turn += 1;
    this.finish(this.#exercise);
  }

  /**
   * @param {Step} step
   * @param {string[]} legal
   * @param {Arrow[]} arrows
   */
  #draw(step, legal, arrows) {
    this.page.draw(step, legal, arrows, this.#exercise.scene);
  }

  /** @param {boolean} solved */
  #mark(solved) {
    const exercise = this.#exercise;
    if (!this.#isFirstTry || !exercise.mark) return;
    this.#isFirstTry = false;
    if (!solved) this.exercises.push(exercise);
    exercise.mark(solved);
  }

  /** @param {string} why */
  #accept(why) {
    this.#mark(true);
    this.#say(`Yes: ${why}`, true);
  }

  /** @param {string} why */
  #reject(why) {
    this.#mark(false);
    this.#prompt(`${why} Try another.`);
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
    setText(byId("retry-title"), `${this.title}: ${this.#index + 1} of ${this.exercises.length}`);
    setText(byId("retry-text"), text);
    byId("reveal").hidden = solved;
    byId("next-fault").classList.toggle("primary", solved);
    setText(byId("next-fault"), this.#index + 1 === this.exercises.length ? "Finish" : solved ? "Next" : "Skip");
  }
}
