// The analysis board: it shows one node of the tree, and keeps the engine on it.

/** @import {Arrow} from "../overlay.js" */
/** @import {Lines, Played, Side, Step, Variant} from "../types.js" */
/** @import {Node} from "./tree.js" */

import { Board } from "../board.js";
import { byId, capitalised, explain, field, notify, setText } from "../dom.js";
import { Engine } from "../engine.js";
import { showPlayers } from "../players.js";
import { call } from "../server.js";
import { enableSteps } from "../steps.js";
import { showBar, showLines } from "./lines.js";
import { JUDGEMENT_GLYPHS, MoveList } from "./moves.js";
import { markReview, numbered, showReview } from "./review.js";
import { save } from "./storage.js";
import { Analysis, branchOf, endOfLine, extend, playersTitle, tag } from "./tree.js";

export class AnalysisPage {
  board = new Board();
  engine = new Engine();
  #list = new MoveList((node) => this.visit(node));
  /** @type {WeakMap<Node, Step>} */
  #steps = new WeakMap();
  /** @type {Lines | undefined} What the engine has said so far of the current node. */
  #live;
  #reviewing = false;
  /** @type {"browse" | "retry" | "edit"} In the others, something else drives the board. */
  #mode = "browse";

  /**
   * @param {string} id
   * @param {Analysis} analysis
   * @param {Variant} variant
   * @param {boolean} isSaved an untouched board is not kept
   */
  constructor(id, analysis, variant, isSaved) {
    this.id = id;
    this.analysis = analysis;
    this.variant = variant;
    this.isSaved = isSaved;
    this.engine.onReturn = () => this.showCurrent();
    document.addEventListener("visibilitychange", () => this.showCurrent());
  }

  get mode() {
    return this.#mode;
  }

  set mode(mode) {
    this.#mode = document.body.dataset.mode = mode;
    this.board.onSquare = undefined;
    this.board.decorate([]);
    notify("");
    if (!this.#reviewing) this.engine.stop();
  }

  /** @param {Node | undefined} node */
  visit(node) {
    if (!node || node === this.analysis.current || this.#mode !== "browse") return;
    this.analysis.current = node;
    notify("");
    if (this.isSaved) this.save();
    this.showCurrent();
  }

  /** Keeps and shows a change to the tree. */
  changed() {
    notify("");
    byId("undo").hidden = true;
    this.save();
    this.showTree();
  }

  save() {
    try {
      save(this.id, this.analysis);
      if (!this.isSaved) history.replaceState(null, "", `/analysis/${this.id}`);
      this.isSaved = true;
    } catch (error) {
      notify(explain(error));
    }
  }

  /** @param {string} text a move, as typed or as made on the board */
  async play(text) {
    const parent = this.analysis.current;
    /** @type {Step & {played: Played}} */
    const step = await call("/analysis/position", { ...this.analysis.lineTo(parent), move: text });
    this.analysis.current = extend(parent, step.played);
    this.#steps.set(this.analysis.current, step);
    this.changed();
  }

  /** @param {Played[]} moves */
  playLine(moves) {
    this.analysis.current = moves.reduce(extend, this.analysis.current);
    this.changed();
  }

  playBest() {
    const best = this.#live?.lines[0]?.moves[0];
    if (best && this.#mode === "browse") this.playLine([best]);
  }

  review() {
    const line = this.analysis.lineTo(endOfLine(this.analysis.root));
    const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
    const reviewing = (/** @type {boolean} */ on) => {
      this.#reviewing = document.body.classList.toggle("reviewing", on);
      progress.removeAttribute("value");
    };
    reviewing(true);
    this.showCurrent();
    this.engine.run({ type: "review", ...line, drawn: tag(this.analysis.tags, "Result") === "1/2-1/2" }, (message) => {
      if (message.type === "progress") return Object.assign(progress, { max: message.total, value: message.done });
      reviewing(false);
      this.engine.stop();
      if (message.type !== "review") return this.showCurrent();
      this.analysis.applyReview(line, message);
      this.changed();
    });
  }

  showTree() {
    const { tags, root } = this.analysis;
    const title = playersTitle(tags) ?? "Analysis board";
    const terms = [tag(tags, "Result")?.replaceAll("1/2", "½"), capitalised(this.variant.name), tag(tags, "Event"), tag(tags, "Date")];
    document.title = `${title} · Tabiya`;
    setText(byId("title"), title);
    setText(byId("terms"), terms.filter(Boolean).join(" · "));
    this.#list.show(root);
    showReview(this.analysis, (node) => this.visit(node));
    this.showCurrent();
  }

  async showCurrent() {
    if (this.#mode !== "browse") return;
    const node = this.analysis.current;
    markReview(this.analysis);
    enableSteps(node.parent !== undefined, node.children.length > 0);
    field("promote").disabled = !branchOf(node);
    field("delete").disabled = !node.parent;
    this.#think(node);
    this.#list.mark(node);
    try {
      const step = this.#steps.get(node) ?? (await call("/analysis/position", this.analysis.lineTo(node)));
      this.#steps.set(node, step);
      if (node !== this.analysis.current || this.#mode !== "browse") return;
      this.draw(step, step.legal, []);
      this.#showOpinions();
      setText(byId("spoken"), node.parent ? numbered(node) : "");
    } catch (error) {
      notify(explain(error));
    }
  }

  /**
   * @param {Step} step
   * @param {string[]} legal
   * @param {Arrow[]} arrows
   */
  draw({ position, outcome }, legal, arrows) {
    const { tags, bottom } = this.analysis;
    const player = (/** @type {Side} */ side) => ({ name: tag(tags, side) ?? capitalised(side), level: null, online: true });
    this.board.bottom = bottom;
    this.board.show(position, this.variant, legal);
    this.board.decorate(arrows);
    showPlayers({ players: { white: player("white"), black: player("black") }, clock: null, outcome }, position, bottom, this.variant);
    setText(byId("outcome"), outcome?.text ?? "");
  }

  /** The position on the board, once the server has described it. */
  get step() {
    return this.#steps.get(this.analysis.current);
  }

  /** How many lines are wanted now. A review has the engine to itself. */
  get #lineCount() {
    return field("engine-on").checked && !this.#reviewing ? Number(field("line-count").value) : 0;
  }

  /** @param {Node} node */
  #think(node) {
    this.#live = undefined;
    this.#showOpinions();
    if (this.#reviewing) return;
    if (this.#lineCount === 0 || document.hidden) return this.engine.stop();
    this.engine.run({ type: "analyse", ...this.analysis.lineTo(node), lines: this.#lineCount }, (message) => {
      if (message.type !== "lines") return;
      this.#live = message;
      this.#showOpinions();
    });
  }

  /** The engine's lines and the review's verdict, beside the board and on it. */
  #showOpinions() {
    const { current, bottom } = this.analysis;
    const [lines, fault] = [this.#live?.lines ?? [], current.review?.fault];
    const opinion = lines.at(0) ?? current.review;
    showBar(opinion?.chances, opinion?.score ?? "", bottom);
    showLines(this.#live, this.#lineCount, current.ply, (moves) => this.playLine(moves));
    if (!this.step) return this.board.decorate([]);
    /** @type {Arrow[]} */
    const arrows = lines.map(({ moves }, rank) => ({ squares: moves[0]?.squares ?? null, kind: rank === 0 ? "best" : "other" }));
    const square = this.step.position.last?.[1];
    if (!fault || !square) return this.board.decorate(arrows);
    const glyph = { square, text: JUDGEMENT_GLYPHS[fault.judgement], kind: fault.judgement };
    this.board.decorate([...arrows.slice(0, 1), { squares: fault.better[0].squares, kind: "better" }], glyph);
  }

  /** @param {ConstructorParameters<typeof Analysis>[0]} stored takes the place of the tree */
  replace(stored) {
    this.analysis = new Analysis(stored);
    this.showTree();
  }
}
