// One tab's hold on an analysis that the server keeps: its edits, its undo and its place in the tree.

/** @import {Edit, Edited, News, Tree} from "../types.js" */
/** @import {View} from "./library.js" */

import { call, newSecret, send } from "../server.js";
import { create, entry, note } from "./library.js";
import { Analysis } from "./tree.js";

/** Session storage belongs to one tab, and outlasts a reload. */
const PREFIX = "tabiya.tab.";

export class Notebook {
  /** @type {Tree | undefined} An untouched board is not kept, so this is all there is of it. */
  #unsent;

  /**
   * @param {string} id
   * @param {News} news
   */
  constructor(id, news) {
    /** @type {View & Record<"undo" | "redo", number[]>} */
    const tab = { current: null, bottom: "white", undo: news.undoable ?? [], redo: [], ...entry(id), ...JSON.parse(sessionStorage.getItem(PREFIX + id) ?? "{}") };
    this.id = id;
    this.analysis = new Analysis(news, tab);
    /** The revisions that each button would take back. Those of other tabs are not added. */
    this.stacks = { undo: tab.undo, redo: tab.redo };
  }

  /** @param {string} id */
  static async load(id) {
    return new Notebook(id, await call(`/analyses/${id}`));
  }

  /** @param {Tree} tree without moves */
  static blank(tree) {
    const notebook = new Notebook(newSecret(), { ...tree, nodes: [], revision: 0, name: "", review: null });
    notebook.#unsent = tree;
    return notebook;
  }

  get isKept() {
    return !this.#unsent;
  }

  get address() {
    return this.isKept ? `/analysis/${this.id}` : "/analysis";
  }

  get #route() {
    return `/analyses/${this.id}?since=${this.analysis.revision}`;
  }

  async keep() {
    if (!this.#unsent) return;
    await create(this.#unsent, {}, this.id);
    this.#unsent = undefined;
    history.replaceState(null, "", this.address);
  }

  /** @param {Edit} edit gives the node where its effect is seen */
  async edit(edit) {
    const { made, node } = await this.#send(edit);
    if (made !== null && edit.type !== "review") this.stacks = { undo: [...this.stacks.undo, made], redo: [] };
    return this.analysis.node(node);
  }

  /** @param {"undo" | "redo"} way gives the node where its effect is seen, if that is at a move */
  async takeBack(way) {
    const revision = this.stacks[way].at(-1);
    if (revision === undefined) return;
    const { made, node } = await this.#send({ type: "undo", revision });
    this.stacks[way].pop();
    if (made === null) throw new Error("that change has already been undone or built on, so it is passed over");
    this.stacks[way === "undo" ? "redo" : "undo"].push(made);
    return node === null ? undefined : this.analysis.node(node);
  }

  /** Whether anyone else has changed it. */
  async refresh() {
    const news = this.isKept && (await call(this.#route));
    return Boolean(news && this.analysis.absorb(news));
  }

  async pgn() {
    await this.keep();
    return (await send(`/analyses/${this.id}/pgn`)).blob();
  }

  /** A new tab begins where the last one was, and then goes its own way. */
  remember() {
    if (!this.isKept) return;
    const view = { current: this.analysis.current.id, bottom: this.analysis.bottom };
    sessionStorage.setItem(PREFIX + this.id, JSON.stringify({ ...view, ...this.stacks }));
    note(this.id, view);
  }

  /** @param {Edit} edit */
  async #send(edit) {
    await this.keep();
    /** @type {Edited} */
    const answer = await call(this.#route, edit);
    this.analysis.absorb(answer.news);
    return answer;
  }
}
