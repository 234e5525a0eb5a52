// Pieces, by their letter in FEN. `custom` lists the letters of a variant's own pieces.

const SVG = "http://www.w3.org/2000/svg";

/** @type {Record<string, string>} */
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @param {string} letter */
const sideOf = (letter) => (letter === letter.toUpperCase() ? "white" : "black");

/**
 * @param {string} letter
 * @param {string} custom
 */
const standardName = (letter, custom) =>
  custom.includes(letter.toLowerCase()) ? undefined : NAMES[letter.toLowerCase()];

/**
 * @param {string} letter
 * @param {string} custom
 */
export const pieceName = (letter, custom) =>
  `${sideOf(letter)} ${standardName(letter, custom) ?? `piece ${letter.toUpperCase()}`}`;

/**
 * @param {string} letter
 * @param {string} custom
 */
export function drawPiece(letter, custom) {
  const piece = document.createElementNS(SVG, "svg");
  piece.setAttribute("viewBox", "0 0 100 100");
  piece.setAttribute("aria-hidden", "true");
  piece.classList.add("piece", sideOf(letter));
  const standard = standardName(letter, custom);
  const shape = piece.appendChild(document.createElementNS(SVG, "use"));
  shape.setAttribute("href", `/assets/pieces.svg#${standard ? letter.toLowerCase() : "custom"}`);
  if (!standard) {
    const label = piece.appendChild(document.createElementNS(SVG, "text"));
    label.setAttribute("x", "50");
    label.setAttribute("y", "53");
    label.textContent = letter.toUpperCase();
  }
  return piece;
}
