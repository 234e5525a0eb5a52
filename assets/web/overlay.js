// What is drawn over the board: arrows, and the glyph of the last move.

/** @import {Side} from "./types.js" */

import { coordinates, shape } from "./dom.js";

/**
 * @typedef {object} Arrow
 * @property {[string, string] | null} squares
 * @property {"best" | "other" | "better" | "played"} kind
 */

/** @typedef {{square: string, text: string, kind: string}} Glyph */

/**
 * The middle of a square, on a board that is 8 wide.
 * @param {string} square
 * @param {Side} bottom
 */
function centre(square, bottom) {
  const [file, rank] = coordinates(square);
  return bottom === "white" ? [file + 0.5, 7.5 - rank] : [7.5 - file, rank + 0.5];
}

/**
 * @param {Arrow} arrow
 * @param {Side} bottom
 */
export function drawArrow({ squares, kind }, bottom) {
  if (!squares) return "";
  const [[x, y], [toX, toY]] = squares.map((square) => centre(square, bottom));
  const names = { class: `arrow ${kind}`, "data-squares": squares.join("") };
  if (squares[0] === squares[1]) return shape("circle", { ...names, cx: x, cy: y, r: 0.42 });
  const [length, half] = [Math.hypot(toX - x, toY - y), kind === "other" ? 0.055 : 0.085];
  const [neck, barb] = [length - 4.8 * half, 3 * half];
  const d = `M.2 ${-half}H${neck}V${-barb}L${length} 0L${neck} ${barb}V${half}H.2z`;
  const degrees = (180 / Math.PI) * Math.atan2(toY - y, toX - x);
  return shape("path", { ...names, d, transform: `translate(${x} ${y}) rotate(${degrees})` });
}

/**
 * @param {Glyph} glyph
 * @param {Side} bottom
 */
export function drawGlyph({ square, text, kind }, bottom) {
  const [x, y] = centre(square, bottom);
  const transform = `translate(${Math.min(x + 0.38, 7.76)} ${Math.max(y - 0.38, 0.24)}) scale(.01)`;
  return shape("g", { class: `glyph ${kind}`, transform }, shape("circle", { r: 22 }), shape("text", { y: 9 }, text));
}
