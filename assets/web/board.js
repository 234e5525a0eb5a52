// The board. It knows no rules: it offers exactly the moves that the server lists.

/** @import {Arrow, Glyph} from "./overlay.js" */
/** @import {Position, Side, Variant} from "./types.js" */

import { ask, byId, make, shape } from "./dom.js";
import { drawArrow, drawGlyph } from "./overlay.js";
import { drawPiece, pieceName } from "./pieces.js";
import { fillPockets } from "./pockets.js";

/** From a8 to h1, the order of FEN. */
export const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const DRAG_THRESHOLD_PX = 5;

/**
 * @param {string} fen
 * @returns {Map<string, string>} the letter on each occupied square
 */
export function placement(fen) {
  const cells = fen.split(/[ []/)[0].replace(/[/~]/g, "").replace(/\d/g, (gap) => " ".repeat(Number(gap)));
  return new Map(SQUARES.flatMap((square, index) => (cells[index] === " " ? [] : [[square, cells[index]]])));
}

export class Board {
  #element = byId("board");
  /** @type {Record<string, HTMLButtonElement>} */
  #cells = {};
  /** @type {Record<string, HTMLButtonElement>} The pieces in hand that may be dropped, by "N@". */
  #slots = {};
  #fen = "";
  /** @type {Map<string, string>} */
  #pieces = new Map();
  /** @type {string[]} */
  #legal = [];
  /** @type {Variant | undefined} */
  #variant;
  #overlay = shape("svg", { id: "overlay", viewBox: "0 0 8 8", "aria-hidden": "true" });
  /** @type {[Arrow[], Glyph | undefined]} */
  #decorations = [[], undefined];
  #selected = "";
  /** @type {{from: string, x: number, y: number, again: boolean, moved: boolean} | undefined} */
  #drag;
  /** @type {Side} */
  #bottom = "white";
  /** @type {(move: string) => void} */
  onMove = () => {};
  /** @type {{pick: (square: string) => void, drag: (from: string, to: string) => void} | undefined} It takes the place of moves. */
  editor;

  constructor() {
    SQUARES.forEach((square, index) => {
      const dark = (index + Math.floor(index / 8)) % 2 === 1;
      const cell = make("button", { className: dark ? "square dark" : "square", tabIndex: -1 });
      cell.dataset.square = square;
      cell.onpointerdown = (event) => this.#press(square, event);
      // A square that had the focus would take the arrow keys, which step through the game.
      cell.onmousedown = (event) => event.preventDefault();
      // A click that no pointer made comes from the keyboard or a screen reader.
      cell.onclick = (event) => event.detail === 0 && this.#pick(square);
      cell.onkeydown = (event) => this.#key(cell, event);
      this.#cells[square] = cell;
    });
    this.#cells.e2.tabIndex = 0;
    addEventListener("pointermove", (event) => this.#carry(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#putDown());
    this.bottom = "white";
  }

  get bottom() {
    return this.#bottom;
  }

  /** @param {Side} side */
  set bottom(side) {
    if (side === this.#bottom && this.#element.hasChildNodes()) return;
    this.#bottom = side;
    const order = side === "white" ? SQUARES : SQUARES.toReversed();
    order.forEach((square, index) => {
      const labels = this.#cells[square].dataset;
      delete labels.file;
      delete labels.rank;
      if (index >= 56) labels.file = square[0];
      if (index % 8 === 0) labels.rank = square[1];
    });
    this.#element.replaceChildren(...order.map((square) => this.#cells[square]), this.#overlay);
    this.decorate(...this.#decorations);
  }

  /**
   * @param {Arrow[]} arrows
   * @param {Glyph} [glyph]
   */
  decorate(arrows, glyph) {
    this.#decorations = [arrows, glyph];
    const drawn = arrows.map((arrow) => drawArrow(arrow, this.#bottom));
    this.#overlay.replaceChildren(...drawn, glyph ? drawGlyph(glyph, this.#bottom) : "");
  }

  /**
   * @param {Pick<Position, "fen"> & Partial<Position>} position
   * @param {Variant} variant
   * @param {string[]} legal the moves that may be made, in coordinates
   */
  show({ fen, last, check }, variant, legal) {
    if (variant !== this.#variant) this.#place(new Map());
    if (fen !== this.#fen || variant !== this.#variant) this.#showPockets(fen, variant);
    this.#variant = variant;
    this.#legal = legal;
    const arriving = last && this.#pieces.has(last[0]) ? last : undefined;
    const changed = this.#place(placement(fen));
    if (arriving && changed.includes(arriving[1])) this.#slide(...arriving);
    for (const [square, cell] of Object.entries(this.#cells)) {
      cell.classList.toggle("last", Boolean(last?.includes(square)));
      cell.classList.toggle("check", square === check);
      cell.classList.toggle("goal", variant.goal.includes(square));
    }
    this.#select(this.#selected);
  }

  /**
   * @param {string} fen
   * @param {Variant} variant
   */
  #showPockets(fen, variant) {
    this.#fen = fen;
    this.#slots = fillPockets(fen, variant);
    for (const [start, slot] of Object.entries(this.#slots)) {
      slot.onpointerdown = (event) => !slot.disabled && this.#press(start, event);
      slot.onclick = (event) => event.detail === 0 && this.#pick(start);
    }
  }

  /**
   * @param {string} start a square, or a piece in hand
   * @returns {HTMLButtonElement | undefined}
   */
  #origin(start) {
    return this.#cells[start] ?? this.#slots[start];
  }

  /**
   * Redraws only the squares that differ, so that a piece in the hand stays there.
   * @param {Map<string, string>} pieces
   */
  #place(pieces) {
    const changed = SQUARES.filter((square) => pieces.get(square) !== this.#pieces.get(square));
    for (const square of changed) {
      const letter = pieces.get(square);
      this.#cells[square].replaceChildren(...(letter ? [drawPiece(letter, this.#variant)] : []));
    }
    this.#pieces = pieces;
    return changed;
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #slide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [start, end] = [from, to].map((square) => this.#cells[square].getBoundingClientRect());
    const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
    this.#cells[to].firstElementChild?.animate({ translate, zIndex: [2, 2] }, { duration: 160, easing: "ease-out" });
  }

  /** @param {string} start a square, or two */
  #movesFrom(start) {
    return start ? this.#legal.filter((move) => move.startsWith(start)) : [];
  }

  /** @param {string} wanted a square, or "" for none */
  #select(wanted) {
    const targets = this.#movesFrom(wanted).map((move) => move.slice(2, 4));
    this.#selected = targets.length > 0 ? wanted : "";
    for (const [square, cell] of Object.entries(this.#cells)) {
      const letter = this.#pieces.get(square);
      const selected = cell.classList.toggle("selected", square === this.#selected);
      const target = cell.classList.toggle("target", targets.includes(square));
      cell.classList.toggle("movable", this.editor ? Boolean(letter) : this.#movesFrom(square).length > 0);
      const words = [square, letter && pieceName(letter, this.#variant), selected && "selected", target && "legal move"];
      cell.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
    for (const [start, slot] of Object.entries(this.#slots)) {
      slot.disabled = this.#movesFrom(start).length === 0;
      slot.ariaPressed = String(start === this.#selected);
    }
  }

  /** @param {string} square */
  #pick(square) {
    if (this.editor) this.editor.pick(square);
    else if (!this.#moveTo(square, false)) this.#select(square === this.#selected ? "" : square);
  }

  /**
   * Moves the selected piece, if it may go there.
   * @param {string} to
   * @param {boolean} dropped
   */
  #moveTo(to, dropped) {
    const from = this.#selected;
    const moves = from && to ? this.#movesFrom(from + to) : [];
    if (moves.length === 0) return false;
    const letter = this.#pieces.get(from) ?? this.#slots[from]?.value ?? "";
    this.#select("");
    if (moves.length > 1) {
      this.#promote(moves, letter === letter.toUpperCase());
      return true;
    }
    if (dropped) {
      // The piece stays where it was let go, until the server says how things stand.
      const pieces = new Map(this.#pieces).set(to, letter);
      pieces.delete(from);
      this.#place(pieces);
    }
    this.onMove(moves[0]);
    return true;
  }

  /**
   * @param {string[]} moves
   * @param {boolean} white
   */
  async #promote(moves, white) {
    const choices = moves.map((move) => {
      const letter = white ? move.slice(4).toUpperCase() : move.slice(4);
      const name = pieceName(letter, this.#variant);
      return make("button", { value: move, title: name, ariaLabel: name }, drawPiece(letter, this.#variant));
    });
    byId("promotion-choices").replaceChildren(...choices);
    const move = await ask("promotion");
    if (move) this.onMove(move);
  }

  /**
   * @param {string} square
   * @param {PointerEvent} event
   */
  #press(square, event) {
    if (event.button !== 0 || !event.isPrimary) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const again = square === this.#selected;
    // A target is taken on release: a dialog opened now would catch the rest of the tap.
    if (!this.#origin(square)?.classList.contains("target")) this.#select(square);
    if (this.#selected || this.editor) this.#drag = { from: square, x: event.clientX, y: event.clientY, again, moved: false };
  }

  /** @param {PointerEvent} event */
  #carry({ clientX, clientY, isPrimary }) {
    const drag = this.#drag;
    if (!drag || !isPrimary || (drag.from !== this.#selected && !this.editor)) return;
    drag.moved ||= Math.hypot(clientX - drag.x, clientY - drag.y) > DRAG_THRESHOLD_PX;
    const origin = this.#origin(drag.from);
    const piece = origin?.querySelector("svg");
    if (!drag.moved || !origin || !piece) return;
    const home = origin.getBoundingClientRect();
    piece.classList.add("lifted");
    piece.style.translate = `${clientX - home.x - home.width / 2}px ${clientY - home.y - home.height / 2}px`;
  }

  /** @param {PointerEvent} event */
  #release({ clientX, clientY, isPrimary }) {
    const drag = isPrimary && this.#putDown();
    if (!drag) return;
    const under = document.elementFromPoint(clientX, clientY);
    const square = (under instanceof HTMLElement && (under.dataset.square ?? under.dataset.drop)) || "";
    if (this.editor) return drag.moved && this.#pieces.has(drag.from) ? this.editor.drag(drag.from, square) : this.editor.pick(drag.from);
    const stays = square === drag.from && (drag.moved || !drag.again);
    if (!this.#moveTo(square, drag.moved) && !stays) this.#select("");
  }

  #putDown() {
    const drag = this.#drag;
    this.#drag = undefined;
    const piece = drag && this.#origin(drag.from)?.querySelector("svg");
    piece?.classList.remove("lifted");
    piece?.style.removeProperty("translate");
    return drag;
  }

  /**
   * @param {HTMLButtonElement} cell
   * @param {KeyboardEvent} event
   */
  #key(cell, event) {
    if (event.key === "Escape") this.#select("");
    const step = ARROWS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const cells = [...this.#element.querySelectorAll("button")];
    const index = cells.indexOf(cell);
    const within = (/** @type {number} */ line) => Math.max(0, Math.min(7, line));
    const next = cells[within((index % 8) + step[0]) + 8 * within(Math.floor(index / 8) + step[1])];
    for (const other of cells) other.tabIndex = other === next ? 0 : -1;
    next.focus();
  }
}
