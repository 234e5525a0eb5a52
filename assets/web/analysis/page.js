// The analysis board: it shows one node of the tree, and keeps the engine on it.

/** @import {Arrow} from "../overlay.js" */
/** @import {Edit, Lines, Played, Side, Step, Variant} from "../types.js" */
/** @import {Notebook} from "./notebook.js" */
/** @import {Analysis, Node} from "./tree.js" */

import { Board } from "../board.js";
import { byId, capitalised, complain, field, notify, setText } from "../dom.js";
import { Engine } from "../engine.js";
import { showGuide } from "../guide.js";
import { showPlayers } from "../players.js";
import { call } from "../server.js";
import { enableSteps } from "../steps.js";
import { showBar, showLines } from "./lines.js";
import { JUDGEMENT_GLYPHS, MoveList } from "./moves.js";
import { markReview, numbered, showReview } from "./review.js";
import { branchOf, endOfLine, playersTitle, surviving, tag } from "./tree.js";

/** @typedef {{tags: [string, string][], bottom: Side, variant: Variant}} Scene The game that a position is from. */

/** How often a page that is in view asks what others have changed. */
const REFRESH_MS = 2000;

/** A node becomes current only once its position is known, so the board and the list always agree. */
export class AnalysisPage {
  board = new Board();
  engine = new Engine();
  #list = new MoveList((node) => this.visit(node));
  /** @type {WeakMap<Node, Step>} */
  #steps = new WeakMap();
  /** @type {Node | undefined} The node whose position is on its way. */
  #wanted;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Lines | undefined} What the engine has said so far of the current node. */
  #live;
  #reviewing = false;
  /** @type {"browse" | "retry" | "edit"} In the others, something else drives the board. */
  #mode = "browse";

  /**
   * Nothing is shown until `open`.
   * @param {Variant[]} variants
   * @param {Notebook} notebook
   */
  constructor(variants, notebook) {
    this.variants = variants;
    this.variant = variants[0];
    this.notebook = notebook;
    this.engine.onReturn = () => this.showCurrent();
    document.addEventListener("visibilitychange", () => this.showCurrent());
    this.#follow();
  }

  get analysis() {
    return this.notebook.analysis;
  }

  /** Where the next step through the tree starts from. */
  get target() {
    return this.#wanted ?? this.analysis.current;
  }

  /** @param {Notebook} notebook */
  async open(notebook) {
    const { analysis } = notebook;
    const variant = this.variants.find(({ name }) => name === analysis.variant);
    if (!variant) throw new Error(`start the server with the --variant-file that defines ${analysis.variant}`);
    await this.#describe(analysis.current, analysis);
    [this.notebook, this.variant, this.#wanted] = [notebook, variant, undefined];
    this.#setReviewing(false);
    this.mode = "browse";
    field("variant").value = variant.name;
    showGuide(variant);
    showBar(0, "", analysis.bottom);
    this.#showTree();
  }

  get mode() {
    return this.#mode;
  }

  set mode(mode) {
    this.#mode = document.body.dataset.mode = mode;
    this.board.editor = undefined;
    this.board.decorate([]);
    notify("");
    if (!this.#reviewing) this.engine.stop();
  }

  /** @param {Node | undefined} node */
  async visit(node) {
    if (!node || node === this.target || this.#mode !== "browse") return;
    try {
      if (!(await this.#reach(node))) return;
      notify("");
      this.showCurrent();
    } catch (error) {
      complain(error);
    }
  }

  /** @param {Node} node becomes current, unless another is asked for in the meantime */
  async #reach(node) {
    this.#wanted = node;
    try {
      await this.#describe(node, this.analysis);
      if (this.#wanted === node) this.analysis.current = node;
      return this.#wanted === node;
    } finally {
      if (this.#wanted === node) this.#wanted = undefined;
    }
  }

  /**
   * @param {Node} node
   * @param {Analysis} analysis
   */
  async #describe(node, analysis) {
    if (!this.#steps.has(node)) this.#steps.set(node, await call("/analysis/position", analysis.lineTo(node)));
  }

  /**
   * Things that are done quickly must not overtake each other.
   * @template T
   * @param {() => Promise<T>} work
   */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {(notebook: Notebook) => Promise<Node | undefined | void>} work changes the tree, and may give a node to go to */
  change(work) {
    const { notebook } = this;
    return this.inTurn(async () => {
      try {
        const node = await work(notebook);
        if (notebook !== this.notebook) return;
        await this.#reach(surviving(node ?? this.target));
        notify("");
      } finally {
        this.#showTree();
      }
    });
  }

  /** @param {Edit} edit leaves the board where it is, if that position survives */
  edit(edit) {
    return this.change(async (notebook) => void (await notebook.edit(edit)));
  }

  /** Shows what other tabs and people change. A server that is away is reported once it is needed. */
  async #follow() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
      const isNew = !document.hidden && (await this.notebook.refresh().catch((error) => error.cause && complain(error)));
      if (isNew) await this.change(async () => {}).catch(complain);
    }
  }

  /** @param {string} text a move, as typed or as made on the board */
  play(text) {
    return this.change(async (notebook) => {
      const parent = notebook.analysis.current;
      /** @type {Step & {played: Played}} */
      const step = await call("/analysis/position", { ...notebook.analysis.lineTo(parent), move: text });
      const node = await notebook.edit({ type: "play", after: parent.id, moves: [step.played.move] });
      this.#steps.set(node, step);
      return node;
    });
  }

  /** @param {Played[]} line from the position on the board */
  playLine(line) {
    const [after, moves] = [this.analysis.current.id, line.map(({ move }) => move)];
    this.change((notebook) => notebook.edit({ type: "play", after, moves })).catch(complain);
  }

  playBest() {
    const best = this.#live?.lines[0]?.moves[0];
    if (best && this.#mode === "browse") this.playLine([best]);
  }

  review() {
    const last = endOfLine(this.analysis.root);
    const line = this.analysis.lineTo(last);
    this.#setReviewing(true);
    this.showCurrent();
    this.engine.run({ type: "review", ...line, drawn: tag(this.analysis.tags, "Result") === "1/2-1/2" }, (message) => {
      if (message.type === "progress") return Object.assign(byId("progress"), { max: message.total, value: message.done });
      this.#setReviewing(false);
      this.engine.stop();
      if (message.type !== "review" || last.id === null) return this.showCurrent();
      const { chances, white, black, moves: verdicts } = message;
      this.edit({ type: "review", node: last.id, summary: { chances, white, black, moves: line.moves }, verdicts }).catch(complain);
    });
  }

  /** @param {boolean} on */
  #setReviewing(on) {
    this.#reviewing = document.body.classList.toggle("reviewing", on);
    byId("progress").removeAttribute("value");
  }

  #showTree() {
    const { name, tags, root } = this.analysis;
    const title = name || (playersTitle(tags) ?? "Analysis board");
    const terms = [name && playersTitle(tags), tag(tags, "Result")?.replaceAll("1/2", "½"), this.variant.title, tag(tags, "Event"), tag(tags, "Date")];
    document.title = `${title} · Tabiya`;
    setText(byId("title"), title);
    setText(byId("terms"), terms.filter(Boolean).join(" · "));
    for (const [id, stack] of Object.entries(this.notebook.stacks)) field(id).disabled = stack.length === 0;
    this.#list.show(root);
    showReview(this.analysis, (node) => this.visit(node));
    this.showCurrent();
  }

  showCurrent() {
    const [node, step] = [this.analysis.current, this.step];
    if (this.#mode !== "browse" || !step) return;
    markReview(this.analysis);
    enableSteps(node.parent !== undefined, node.children.length > 0);
    field("promote").disabled = !branchOf(node);
    field("delete").disabled = !node.parent;
    this.#list.mark(node);
    this.draw(step, step.legal, []);
    this.#think(node);
    setText(byId("spoken"), node.parent ? numbered(node) : "");
    this.notebook.remember();
  }

  /**
   * @param {Step} step
   * @param {string[]} legal
   * @param {Arrow[]} arrows
   * @param {Scene} [scene]
   */
  draw({ position, outcome }, legal, arrows, scene) {
    const { tags, bottom } = scene ?? this.analysis;
    const { variant } = scene ?? this;
    const player = (/** @type {Side} */ side) => ({ name: tag(tags, side) ?? capitalised(side), level: null, online: true });
    this.board.bottom = bottom;
    this.board.show(position, variant, legal);
    this.board.decorate(arrows);
    showPlayers({ players: { white: player("white"), black: player("black") }, clock: null, outcome }, position, bottom, variant);
    setText(byId("outcome"), outcome?.text ?? "");
  }

  /** The position on the board. */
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
    /** @type {Arrow[]} */
    const arrows = lines.map(({ moves }, rank) => ({ squares: moves[0]?.squares ?? null, kind: rank === 0 ? "best" : "other" }));
    const square = this.step?.position.last?.[1];
    if (!fault || !square) return this.board.decorate(arrows);
    const glyph = { square, text: JUDGEMENT_GLYPHS[fault.judgement], kind: fault.judgement };
    this.board.decorate([...arrows.slice(0, 1), { squares: fault.better[0].squares, kind: "better" }], glyph);
  }
}
