// An analysis: a tree of moves. It knows no rules, and changes only as the server says.

/** @import {KeptNode, Line, News, Side, Summary} from "../types.js" */
/** @import {View} from "./library.js" */

/**
 * A move, and the position after it. The first child continues the line. The start has no id.
 * @typedef {Omit<KeptNode, "parent" | "id"> & {id: number | null, parent: Node | undefined, children: Node[], ply: number}} Node
 */

/** Commands such as `[%clk 0:03:00]`, which are kept but not shown. */
const COMMAND = /\[%[^\]]*\]/g;

/** @param {string[]} comments */
export const prose = (comments) =>
  comments
    .map((comment) => comment.replace(COMMAND, "").trim())
    .filter(Boolean)
    .join("\n");

/**
 * @param {string[]} comments
 * @param {string} text takes the place of their words
 */
export const withProse = (comments, text) => [(comments.join(" ").match(COMMAND) ?? []).join(" "), text.trim()].filter(Boolean);

/**
 * @param {{ply: number}} node
 * @returns {Side} who made its move
 */
export const mover = ({ ply }) => (ply % 2 === 1 ? "white" : "black");

/** @param {number} ply of the position after the move */
export const moveNumber = (ply) => `${Math.ceil(ply / 2)}${ply % 2 === 1 ? "." : "…"}`;

/** @param {Node} node the moves that lead to it, ending with its own */
export function path(node) {
  const nodes = [];
  for (; node.parent; node = node.parent) nodes.push(node);
  return nodes.reverse();
}

/** @param {Node} node */
export function endOfLine(node) {
  while (node.children.length > 0) node = node.children[0];
  return node;
}

/** @param {Node} node itself, or else the last position before it that is not deleted */
export const surviving = (node) => path(node).find((step) => step.deleted)?.parent ?? node;

/** @param {Node} node the first move of the variation that it is in, unless that is the main line */
export const branchOf = (node) => path(node).findLast((step) => step.parent?.children[0] !== step);

export class Analysis {
  /** @type {Node[]} By id. Each stays the same object, whatever happens to it. */
  #nodes = [];
  revision = -1;
  name = "";
  /** @type {Summary | null} */
  review = null;

  /**
   * @param {News} news
   * @param {View} view
   */
  constructor(news, { current, bottom }) {
    this.variant = news.variant;
    this.fen = news.fen;
    this.tags = news.tags;
    this.bottom = bottom;
    const notes = { nags: [], preface: [], comments: [] };
    /** @type {Node} */
    this.root = { id: null, move: "", san: "", ...notes, rank: 0, deleted: false, parent: undefined, children: [], ply: news.ply };
    this.absorb(news);
    this.current = surviving(this.node(current));
  }

  /** @param {number | null} id */
  node(id) {
    return this.#nodes[id ?? -1] ?? this.root;
  }

  /** @param {News} news says whether it was new, as answers can overtake each other */
  absorb({ revision, name, review, comments, nodes }) {
    if (revision <= this.revision) return false;
    Object.assign(this, { revision, name, review });
    this.root.comments = comments;
    for (const fields of nodes) {
      const parent = this.node(fields.parent);
      this.#nodes[fields.id] = Object.assign(this.#nodes[fields.id] ?? {}, fields, { parent, ply: parent.ply + 1 });
    }
    for (const node of [this.root, ...this.#nodes]) node.children = [];
    for (const node of this.#nodes.toSorted((a, b) => a.rank - b.rank)) if (!node.deleted) node.parent?.children.push(node);
    return true;
  }

  /**
   * How the server is told of a position.
   * @param {Node} node
   * @returns {Line}
   */
  lineTo(node) {
    return { variant: this.variant, fen: this.fen, moves: path(node).map(({ move }) => move) };
  }

  /** The moves that were reviewed, up to the first that has been deleted since. */
  get reviewed() {
    const nodes = [this.root];
    for (const move of this.review?.moves ?? []) {
      const next = nodes[nodes.length - 1].children.find((child) => child.move === move && child.review);
      if (!next) break;
      nodes.push(next);
    }
    return nodes.slice(1);
  }
}

/**
 * @param {[string, string][]} tags
 * @param {string} name
 */
export function tag(tags, name) {
  const value = tags.find(([known]) => known.toLowerCase() === name.toLowerCase())?.[1];
  return value && /[^?.*\s]/.test(value) ? value : undefined;
}

/** @param {[string, string][]} tags */
export function playersTitle(tags) {
  const [white, black] = [tag(tags, "White"), tag(tags, "Black")];
  return white || black ? `${white ?? "White"} – ${black ?? "Black"}` : undefined;
}
