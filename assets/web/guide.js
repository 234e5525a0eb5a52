// What differs from chess in a variant, with a diagram of each new piece.

/** @import {NewPiece, Variant} from "./types.js" */

import { byId, capitalised, coordinates, make, shape } from "./dom.js";
import { drawPiece } from "./pieces.js";

/**
 * @param {NewPiece} piece
 * @param {Variant} variant
 */
function diagram({ letter, from, moves, captures, hurdles }, variant) {
  const at = (/** @type {string} */ square, /** @type {SVGElement} */ mark) => {
    const [file, rank] = coordinates(square);
    return shape("svg", { x: file, y: 7 - rank, width: 1, height: 1, viewBox: "0 0 100 100" }, mark);
  };
  const dark = Array.from({ length: 32 }, (_, n) => `M${2 * (n % 4) + 1 - ((n >> 2) % 2)} ${n >> 2}h1v1h-1z`);
  const label = `From ${from} it moves to ${moves.join(" ") || "no square"}, and captures on ${captures.join(" ") || "none"}`;
  const rings = String(moves) === String(captures) ? [] : captures;
  return shape(
    "svg",
    { class: "diagram", viewBox: "0 0 8 8", role: "img", "aria-label": label },
    shape("path", { class: "dark", d: dark.join("") }),
    ...moves.map((square) => at(square, shape("circle", { class: "moves", cx: 50, cy: 50, r: 20 }))),
    ...rings.map((square) => at(square, shape("circle", { class: "captures", cx: 50, cy: 50, r: 37 }))),
    ...hurdles.map((square) => at(square, drawPiece("p"))),
    at(from, drawPiece(letter.toUpperCase(), variant)),
  );
}

/**
 * @param {NewPiece} piece
 * @param {Variant} variant
 */
function card(piece, variant) {
  const letter = piece.letter.toUpperCase();
  const title = make("h3", {}, drawPiece(letter, variant), `${capitalised(piece.name)} (${letter})`);
  return make("figure", {}, diagram(piece, variant), make("figcaption", {}, title, make("p", {}, piece.text)));
}

/**
 * Fills `#guide`, and hides it and the button that opens it if the variant is chess.
 * @param {Variant} variant
 */
export function showGuide(variant) {
  const guide = byId("guide");
  if (guide.dataset.variant === variant.name) return;
  guide.dataset.variant = variant.name;
  guide.hidden = variant.rules.length === 0;
  guide.replaceChildren(
    make("h2", {}, `How ${variant.title} differs from chess`),
    make("ul", {}, ...variant.rules.map((rule) => make("li", {}, rule))),
    make("div", { className: "cards" }, ...variant.pieces.map((piece) => card(piece, variant))),
    make("small", { hidden: variant.pieces.length === 0 }, "Dots mark moves. If a piece captures in another way, rings mark its captures."),
  );
  for (const link of document.querySelectorAll("button.to-guide")) {
    link.toggleAttribute("hidden", variant.rules.length === 0);
    /** @type {HTMLElement} */ (link).onclick = () => guide.scrollIntoView({ behavior: "smooth" });
  }
}
