// What a variant's FEN holds besides the board: pieces in hand, and the checks still needed.

/** @import {Side, Variant} from "./types.js" */

import { make } from "./dom.js";
import { drawPiece, pieceName } from "./pieces.js";

/** The board fills these, and the players' bars show them. */
export const POCKETS = {
  white: make("div", { className: "pocket", role: "group", ariaLabel: "White's pieces in hand" }),
  black: make("div", { className: "pocket", role: "group", ariaLabel: "Black's pieces in hand" }),
};

/**
 * @param {string} fen
 * @returns {string | undefined} the letters of both sides' pieces in hand, if the variant has pockets
 */
export const inHand = (fen) => /\[(.*)\]/.exec(fen)?.[1];

/**
 * @param {string} fen
 * @returns {Record<Side, string> | undefined} if the variant counts checks
 */
export function checksLeft(fen) {
  const counts = / (\d+)\+(\d+) /.exec(fen);
  return counts ? { white: counts[1], black: counts[2] } : undefined;
}

/**
 * Draws both pockets.
 * @param {string} fen
 * @param {Variant} variant
 * @returns {Record<string, HTMLButtonElement>} the side to move's buttons, by how their drops start: "N@"
 */
export function fillPockets(fen, variant) {
  const letters = [...(inHand(fen) ?? "")].reverse();
  const mover = fen.split(" ")[1] === "w" ? "white" : "black";
  /** @type {Record<string, HTMLButtonElement>} */
  const slots = {};
  for (const pocket of Object.values(POCKETS)) pocket.replaceChildren();
  for (const letter of new Set(letters)) {
    const side = letter === letter.toUpperCase() ? "white" : "black";
    const count = letters.filter((other) => other === letter).length;
    const ariaLabel = `${pieceName(letter, variant)}, ${count} in hand`;
    const slot = make("button", { value: letter, ariaLabel, disabled: true }, drawPiece(letter, variant));
    if (count > 1) slot.append(make("b", {}, String(count)));
    POCKETS[side].append(slot);
    if (side === mover) slots[(slot.dataset.drop = `${letter.toUpperCase()}@`)] = slot;
  }
  return slots;
}
