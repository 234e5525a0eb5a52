// Sets up a position by hand. It only writes a FEN: the server says whether that is legal.

/** @import {Board} from "../board.js" */
/** @import {Variant} from "../types.js" */

import { SQUARES, placement } from "../board.js";
import { byId, field, make } from "../dom.js";
import { drawPiece, pieceName } from "../pieces.js";
import { checksLeft, inHand } from "../pockets.js";

const form = /** @type {HTMLFormElement} */ (byId("editor"));

export class Editor {
  /** @type {Map<string, string>} */
  #pieces = new Map();

  /**
   * @param {Board} board
   * @param {Variant} variant
   * @param {string} fen
   */
  constructor(board, variant, fen) {
    this.board = board;
    this.variant = variant;
    const letters = [...variant.letters.toUpperCase(), ...variant.letters];
    const choices = letters.map((value) => {
      const [title, checked] = [pieceName(value, variant), value === letters[0]];
      const input = make("input", { type: "radio", name: "piece", value, ariaLabel: title, checked });
      return make("label", { title }, input, drawPiece(value, variant));
    });
    byId("palette").replaceChildren(...choices);
    byId("palette").style.setProperty("--columns", String(Math.min(variant.letters.length, 7)));
    byId("clear").onclick = () => this.#load("8/8/8/8/8/8/8/8 w -");
    byId("reset").onclick = () => this.#load(variant.fen);
    for (const [id, value] of Object.entries({ hand: inHand(variant.fen), checks: checksLeft(variant.fen) })) {
      field(id).disabled = value === undefined;
      field(id).parentElement?.toggleAttribute("hidden", value === undefined);
    }
    board.editor = { pick: (square) => this.#toggle(square), drag: (from, to) => this.#move(from, to) };
    this.#load(fen);
  }

  get fen() {
    const cells = SQUARES.map((square) => this.#pieces.get(square) ?? " ").join("");
    const ranks = cells.replace(/.{8}(?!$)/g, "$&/").replace(/ +/g, (gap) => String(gap.length));
    const chosen = new FormData(form);
    const hand = field("hand").disabled ? "" : `[${field("hand").value}]`;
    const checks = field("checks").value && ` ${field("checks").value}`;
    return `${ranks}${hand} ${chosen.get("turn")} ${chosen.getAll("castling").join("") || "-"} -${checks} 0 1`;
  }

  /** @param {string} fen */
  #load(fen) {
    const [, turn, castling] = fen.split(" ");
    for (const input of form.querySelectorAll("input")) {
      if (input.name === "turn") input.checked = input.value === turn;
      if (input.name === "castling") input.checked = castling.includes(input.value);
    }
    field("hand").value = inHand(fen) ?? "";
    field("checks").value = Object.values(checksLeft(fen) ?? {}).join("+");
    this.#pieces = placement(fen);
    this.board.show({ fen }, this.variant, []);
  }

  /**
   * @param {string} from
   * @param {string} to or "" for off the board, which removes the piece
   */
  #move(from, to) {
    const letter = this.#pieces.get(from);
    this.#pieces.delete(from);
    if (letter && SQUARES.includes(to)) this.#pieces.set(to, letter);
    this.board.show({ fen: this.fen }, this.variant, []);
  }

  /** @param {string} square */
  #toggle(square) {
    const letter = String(new FormData(form).get("piece"));
    if (!letter || this.#pieces.get(square) === letter) this.#pieces.delete(square);
    else this.#pieces.set(square, letter);
    this.board.show({ fen: this.fen }, this.variant, []);
  }
}
