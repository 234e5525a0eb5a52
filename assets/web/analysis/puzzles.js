// The player's puzzles, which this browser keeps, each with the time when it is due again.

/** @import {Puzzle, Variant} from "../types.js" */
/** @import {Exercise} from "./retry.js" */

import { capitalised } from "../dom.js";
import { namesAfter } from "./library.js";
import { moveNumber, mover } from "./tree.js";

/** @typedef {{version: number, puzzle: Puzzle, streak: number, due: number}} Card `streak` counts the solutions since the last miss. */

const PREFIX = "tabiya.puzzle.";
const VERSION = 1;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** How long a puzzle rests, by its streak. */
const RESTS_MS = [10 * MINUTE_MS, ...[1, 3, 7, 21, 60].map((days) => days * DAY_MS)];
const ROUND = 20;

/** @param {Puzzle} puzzle */
const keyOf = ({ variant, fen }) => `${PREFIX}${variant} ${fen}`;

/** @param {Card} card */
const store = (card) => localStorage.setItem(keyOf(card.puzzle), JSON.stringify(card));

/** @param {Puzzle[]} puzzles those that are known keep their times */
export function addPuzzles(puzzles) {
  for (const puzzle of puzzles) if (!localStorage.getItem(keyOf(puzzle))) store({ version: VERSION, puzzle, streak: 0, due: 0 });
}

export const forgetPuzzles = () => namesAfter(PREFIX).forEach((name) => localStorage.removeItem(PREFIX + name));

/**
 * @param {Variant[]} variants that the server knows
 * @returns {(Card & {variant: Variant})[]}
 */
export const cards = (variants) =>
  namesAfter(PREFIX).flatMap((name) => {
    /** @type {Card} */
    const card = JSON.parse(localStorage.getItem(PREFIX + name) ?? "{}");
    const variant = card.version === VERSION && variants.find((known) => known.name === card.puzzle.variant);
    return variant ? [{ ...card, variant }] : [];
  });

/** @param {Card} card */
export const isDue = ({ due }) => due <= Date.now();

/**
 * @param {Card & {variant: Variant}} card
 * @returns {Exercise}
 */
function exerciseOf({ puzzle, streak, variant }) {
  const { fen, tags, played, best, reason } = puzzle;
  const ply = puzzle.ply + 1;
  const mark = (/** @type {boolean} */ solved) => {
    streak = solved ? streak + 1 : 0;
    store({ version: VERSION, puzzle, streak, due: Date.now() + RESTS_MS[Math.min(streak, RESTS_MS.length - 1)] });
  };
  const story = `${capitalised(mover({ ply }))} played ${moveNumber(ply)} ${played.san}.`;
  const scene = { tags, variant, bottom: mover({ ply }) };
  return { line: { variant: variant.name, fen, moves: [] }, played: played.move, story, best, reason, scene, mark };
}

/** @param {Variant[]} variants those that come back go before the new ones, which have no time yet */
export const nextRound = (variants) =>
  cards(variants)
    .filter(isDue)
    .sort((a, b) => b.due - a.due)
    .slice(0, ROUND)
    .map(exerciseOf);
