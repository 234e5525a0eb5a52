// The bars above and below the board: names, captured pieces, pockets, checks and clocks.

/** @import {Position, Side, State, Variant} from "./types.js" */

/** @typedef {Pick<State, "players" | "clock" | "outcome">} Seating */

import { byId, make, setText } from "./dom.js";
import { drawPiece, pieceName } from "./pieces.js";
import { POCKETS, checksLeft, inHand } from "./pockets.js";

const LOW_MS = 20_000;

/** @param {Side} side */
export const other = (side) => (side === "white" ? "black" : "white");

/** @param {number} ms */
function clockText(ms) {
  const pad = (/** @type {number} */ part) => String(part).padStart(2, "0");
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${pad(minutes % 60)}:${pad(seconds % 60)}`;
  return `${minutes}:${pad(seconds % 60)}${ms < LOW_MS ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}

/**
 * @param {Seating} state
 * @param {Position} position
 * @param {Side} side
 * @param {Variant} variant
 */
function bar({ players, clock, outcome }, position, side, variant) {
  const player = players[side];
  const name = make("div", { className: "name" }, make("bdi", {}, player?.name ?? "Empty seat"));
  if (player && !player.online && !outcome) name.append(make("small", { className: "away" }, "away"));
  const hasPocket = inHand(position.fen) !== undefined;
  const checks = checksLeft(position.fen)?.[side];
  const taken = hasPocket ? [] : [...position.captured[side]];
  const ariaLabel = `Captured: ${taken.map((letter) => pieceName(letter, variant)).join(", ")}`;
  const captured = make(
    "div",
    { className: "captured", role: "img", ariaLabel, hidden: taken.length === 0 },
    ...taken.map((letter) => drawPiece(letter, variant)),
  );
  return [
    drawPiece(side === "white" ? "K" : "k"),
    make("div", { className: "who" }, name, captured),
    ...(checks ? [make("div", { className: "checks" }, make("b", {}, checks), checks === "1" ? " check left" : " checks left")] : []),
    ...(hasPocket ? [POCKETS[side]] : []),
    make("div", { id: `${side}-clock`, className: "clock", role: "timer", hidden: !clock }),
  ];
}

/**
 * @param {Seating} state
 * @param {Position} position the one on show
 * @param {Side} bottom
 * @param {Variant} variant
 */
export function showPlayers(state, position, bottom, variant) {
  byId("near").replaceChildren(...bar(state, position, bottom, variant));
  byId("far").replaceChildren(...bar(state, position, other(bottom), variant));
}

/**
 * Counts down for show. Only the server lets a flag fall.
 * @param {State} state
 * @param {number} elapsedMs since the state came
 */
export function showClocks({ clock }, elapsedMs) {
  if (!clock) return;
  for (const side of /** @type {Side[]} */ (["white", "black"])) {
    const dial = byId(`${side}-clock`);
    const running = dial.classList.toggle("running", clock.running === side);
    const left = Math.max(0, clock[side] - (running ? elapsedMs : 0));
    dial.classList.toggle("low", left < LOW_MS);
    setText(dial, clockText(left));
  }
}
