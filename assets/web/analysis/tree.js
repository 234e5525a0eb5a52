// An analysis: a tree of moves. It knows no rules, and holds only moves that the server has named.

/** @import {Line, Played, Review, Side, Stored, StoredNode, Summary, Tree} from "../types.js" */

/**
 * A move, and the position after it. The first child continues the line.
 * @typedef {Omit<StoredNode, "parent"> & {parent: Node | undefined, children: Node[], ply: number}} Node
 */

/** The version of the stored form. */
export const VERSION = 1;

/** Commands such as `[%clk 0:03:00]`, which are kept but not shown. */
const COMMAND = /\[%[^\]]*\]/g;

/** @param {string[]} comments */
export const prose = (comments) =>
  comments
    .map((comment) => comment.replace(COMMAND, "").trim())
    .filter(Boolean)
    .join("\n");

/**
 * @param {Node} node
 * @param {string} text
 */
export function setProse(node, text) {
  const commands = [...node.preface, ...node.comments].join(" ").match(COMMAND) ?? [];
  node.preface = [];
  node.comments = [commands.join(" "), text.trim()].filter(Boolean);
}

/**
 * @param {Node} node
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

/**
 * The child that has this move, which is added if it is new.
 * @param {Node} parent
 * @param {Pick<Played, "move" | "san">} played
 */
export function extend(parent, { move, san }) {
  const known = parent.children.find((child) => child.move === move);
  return known ?? attach(parent, { move, san, nags: [], preface: [], comments: [] });
}

/**
 * @param {Node} parent
 * @param {Omit<StoredNode, "parent">} fields
 */
function attach(parent, fields) {
  /** @type {Node} */
  const node = { ...fields, parent, children: [], ply: parent.ply + 1 };
  parent.children.push(node);
  return node;
}

/** @param {Node} node the first move of the variation that it is in, unless that is the main line */
export const branchOf = (node) => path(node).findLast((step) => step.parent?.children[0] !== step);

/** @param {Node} node its variation takes the place of the line that it branches from */
export function promote(node) {
  const branch = branchOf(node);
  if (branch?.parent) branch.parent.children = [branch, ...branch.parent.children.filter((other) => other !== branch)];
}

/** @param {Node} node */
export function remove(node) {
  if (node.parent) node.parent.children = node.parent.children.filter((other) => other !== node);
}

export class Analysis {
  /** @param {Tree & Partial<Stored>} tree */
  constructor(tree) {
    this.variant = tree.variant;
    this.fen = tree.fen;
    this.tags = tree.tags;
    /** @type {Side} */
    this.bottom = tree.bottom ?? "white";
    /** @type {Summary | null} */
    this.review = tree.review ?? null;
    /** @type {Node} */
    this.root = { move: "", san: "", nags: [], preface: [], comments: tree.comments, parent: undefined, children: [], ply: tree.ply };
    /** @type {Node[]} */
    const nodes = [];
    for (const { parent, ...fields } of tree.nodes) nodes.push(attach(parent === null ? this.root : nodes[parent], fields));
    this.current = nodes[tree.current ?? -1] ?? this.root;
  }

  /** @returns {Stored} */
  toJSON() {
    const nodes = [...this.root.children];
    for (const node of nodes) nodes.push(...node.children);
    const indices = new Map(nodes.map((node, index) => [/** @type {Node | undefined} */ (node), index]));
    const { variant, fen, tags, bottom, review, root } = this;
    return {
      version: VERSION,
      changed: Date.now(),
      ...{ variant, fen, ply: root.ply, tags, comments: root.comments, bottom, review },
      current: indices.get(this.current) ?? null,
      nodes: nodes.map(({ parent, move, san, nags, preface, comments, review }) => {
        return { parent: indices.get(parent) ?? null, move, san, nags, preface, comments, review };
      }),
    };
  }

  /**
   * How the server is told of a position.
   * @param {Node} node
   * @returns {Line}
   */
  lineTo(node) {
    return { variant: this.variant, fen: this.fen, moves: path(node).map(({ move }) => move) };
  }

  /** The moves that were reviewed, unless one has been deleted since. */
  get reviewed() {
    const nodes = [this.root];
    for (const move of this.review?.moves ?? []) {
      const next = nodes[nodes.length - 1].children.find((child) => child.move === move && child.review);
      if (!next) return [];
      nodes.push(next);
    }
    return nodes.slice(1);
  }

  /**
   * Notes what a review says of each move, and adds the better lines as variations.
   * @param {Line} line
   * @param {Review} review
   */
  applyReview({ moves }, { chances, white, black, moves: verdicts }) {
    this.review = { chances, white, black, moves };
    let parent = this.root;
    for (const [index, verdict] of verdicts.entries()) {
      const node = parent.children.find(({ move }) => move === moves[index]);
      if (!node) return;
      node.review = verdict;
      verdict.fault?.better.reduce(extend, parent);
      parent = node;
    }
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
