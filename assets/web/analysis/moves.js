// The list of moves, with their variations and comments.

/** @import {Node} from "./tree.js" */

import { byId, make } from "../dom.js";
import { moveNumber, mover, prose } from "./tree.js";

/** By numeric annotation glyph. The others are kept but not shown. */
const GLYPHS = new Map(
  Object.entries({ 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 10: " =", 13: " ∞", 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+" }),
);

export const JUDGEMENT_GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {Node} node the `!`, `?` or the like that came with the game, or "" */
export const givenGlyph = ({ nags }) => GLYPHS.get(String(nags.find((nag) => nag >= 1 && nag <= 6))) ?? "";

/** @param {Node} node whether the game came with `?!`, `?` or `??` on it */
export const isFaultedByOthers = (node) => Object.values(JUDGEMENT_GLYPHS).includes(givenGlyph(node));

/** @param {Node} node its move with its glyphs, of which the annotator's outranks the review's */
export function annotated(node) {
  const own = node.nags.map((nag) => GLYPHS.get(String(nag)) ?? "");
  const fault = givenGlyph(node) ? undefined : node.review?.fault;
  return node.san + (fault ? JUDGEMENT_GLYPHS[fault.judgement] : "") + own.join("");
}

/** @param {string[]} comments */
function commentary(comments) {
  const text = prose(comments);
  return text ? [make("span", { className: "comment" }, text)] : [];
}

export class MoveList {
  #element = byId("tree");
  /** @type {Map<Node, HTMLElement>} */
  #buttons = new Map();

  /** @param {(node: Node) => void} visit */
  constructor(visit) {
    this.visit = visit;
  }

  /** @param {Node} root */
  show(root) {
    this.#buttons.clear();
    this.#element.replaceChildren(...commentary(root.comments));
    this.#addLine(this.#element, root.children[0]);
  }

  /** @param {Node} current */
  mark(current) {
    this.#element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(current);
    button?.setAttribute("aria-current", "true");
    this.#element.scrollTop = (button?.offsetTop ?? 0) - this.#element.clientHeight / 2;
  }

  /**
   * @param {HTMLElement} container
   * @param {Node | undefined} first
   */
  #addLine(container, first) {
    for (let node = first; node; node = node.children[0]) {
      container.append(...commentary(node.preface));
      const followsMove = container.lastElementChild instanceof HTMLButtonElement;
      container.append(this.#button(node, mover(node) === "white" || !followsMove), ...commentary(node.comments));
      const [main, ...variations] = node.parent?.children ?? [];
      for (const variation of node === main ? variations : []) {
        this.#addLine(container.appendChild(make("div", { className: "variation" })), variation);
      }
    }
  }

  /**
   * @param {Node} node
   * @param {boolean} numbered
   */
  #button(node, numbered) {
    const className = node.review?.fault?.judgement ?? "";
    const number = numbered ? [make("small", {}, `${moveNumber(node.ply)} `)] : [];
    const button = make("button", { className, tabIndex: -1, onclick: () => this.visit(node) }, ...number, annotated(node));
    this.#buttons.set(node, button);
    return button;
  }
}
