// Pieces, by their letter in FEN. The server names a variant's own pieces and chooses their figures.

/** @import {NewPiece, Variant} from "./types.js" */

import { coordinates, shape } from "./dom.js";

/** @type {Record<string, string>} */
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

// The figures become part of the page. Drawn from their file, each piece would need the server.
const figures = new DOMParser().parseFromString(await (await fetch("/assets/pieces.svg")).text(), "image/svg+xml");
document.body.append(shape("svg", { class: "unseen", "aria-hidden": "true" }, ...figures.documentElement.children));

/** @param {string} letter */
const sideOf = (letter) => (letter === letter.toUpperCase() ? "white" : "black");

/**
 * @param {string} letter
 * @param {Variant} [variant]
 */
const newPiece = (letter, variant) => variant?.pieces.find((piece) => piece.letter === letter.toLowerCase());

/**
 * @param {string} letter
 * @param {Variant} [variant]
 */
export const pieceName = (letter, variant) =>
  `${sideOf(letter)} ${newPiece(letter, variant)?.name ?? NAMES[letter.toLowerCase()]}`;

/**
 * @param {string} name
 * @param {Record<string, string | number>} [place]
 */
const figure = (name, place) => shape("use", { href: `#${name}`, ...place });

/**
 * For the shield of a piece that is like no other: its nearest targets, and its letter below.
 * @param {NewPiece} piece
 */
function emblem({ letter, from, moves, captures }) {
  const [file, rank] = coordinates(from);
  const steps = [...new Set([...moves, ...captures])].map(coordinates).map(([x, y]) => [x - file, rank - y]);
  const near = steps.filter((step) => step.every((distance) => Math.abs(distance) <= 3));
  const gap = Math.min(13, 19 / Math.max(1, ...near.flat().map(Math.abs)));
  const dots = near.map(([x, y]) => shape("circle", { cx: 50 + gap * x, cy: 39 + gap * y, r: Math.min(4, gap / 2.1) }));
  return shape("g", { class: "emblem" }, ...dots, shape("text", { x: 50, y: 87 }, letter.toUpperCase()));
}

/**
 * @param {string} letter
 * @param {Variant} [variant]
 */
export function drawPiece(letter, variant) {
  const own = newPiece(letter, variant);
  const piece = shape("svg", { viewBox: "0 0 100 100", "aria-hidden": "true", class: `piece ${sideOf(letter)}` });
  piece.append(figure(own?.figure ?? letter.toLowerCase()));
  if (own?.badge) piece.append(figure(own.badge, { x: 55, y: 50, width: 50, height: 50, "stroke-width": 5 }));
  if (own?.figure === "custom") piece.append(emblem(own));
  return piece;
}
