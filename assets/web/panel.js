// The panel beside the board: how the game stands, its moves, and what a player can do.

/** @import {Side, State, Variant} from "./types.js" */

import { byId, capitalised, field, make, setText } from "./dom.js";
import { enableSteps } from "./steps.js";

/** @param {State} state */
export const isUnderWay = ({ players, outcome }) => Boolean(players.white && players.black && !outcome);

/** @param {State} state */
const engineLevel = ({ players }) => players.white?.level ?? players.black?.level ?? undefined;

/**
 * @param {State} state
 * @param {Side | null} me
 */
function statusText(state, me) {
  if (state.outcome) return state.outcome.text;
  if (!isUnderWay(state)) return "Waiting for an opponent";
  const check = state.position.check ? "Check. " : "";
  if (state.turn === me) return `${check}Your move`;
  if (state.players[state.turn]?.level !== null) return `${check}Tabiya is thinking…`;
  return `${check}${capitalised(state.turn)} to move`;
}

/** @param {string | null} tc in seconds, as `300+2` */
function timeText(tc) {
  const plain = tc?.match(/^([\d.]+)(?:\+([\d.]+))?$/);
  if (!plain) return tc ?? "No clock";
  return `${Number((Number(plain[1]) / 60).toFixed(2))}+${plain[2] ?? 0}`;
}

/**
 * @param {State} state
 * @param {Side | null} me
 */
function showOffer({ offer, players }, me) {
  byId("offer").hidden = !offer;
  byId("answers").hidden = !me || offer?.by === me;
  if (!offer) return setText(byId("offer-text"), "");
  const [mine, theirs] =
    offer.offer === "draw"
      ? ["You have offered a draw.", "offers a draw."]
      : ["You have asked to take back your move.", "asks to take back a move."];
  setText(byId("offer-text"), offer.by === me ? mine : `${players[offer.by]?.name} ${theirs}`);
}

/**
 * @param {State} state
 * @param {Side | null} me
 * @param {Variant} variant
 */
export function showPanel(state, me, variant) {
  const status = statusText(state, me);
  setText(byId("status"), status);
  document.title = `${status} · Tabiya`;
  const terms = [
    state.outcome?.result.replaceAll("1/2", "½"),
    variant.title,
    timeText(state.tc),
    me ? `You play ${capitalised(me)}` : "Watching",
    state.clock?.paused && "Clocks paused",
  ];
  setText(byId("terms"), terms.filter(Boolean).join(" · "));
  byId("controls").hidden = !me || !isUnderWay(state);
  field("take-back").disabled = state.moves.length < (state.turn === me ? 2 : 1);
  byId("hint").hidden = engineLevel(state) === undefined;
  field("hint").disabled = state.turn !== me;
  byId("afterwards").hidden = !state.outcome;
  byId("rematch").hidden = !me;
  setText(byId("rematch"), !state.rematch ? "Rematch" : state.rematch === me ? "Go to the rematch" : "Join the rematch");
  showOffer(state, me);
}

/**
 * @param {State} state
 * @param {(ply: number) => void} visit
 */
export function listMoves({ moves, turn }, visit) {
  /** @type {HTMLElement[]} */
  const cells = moves.map((san, index) => make("button", { tabIndex: -1, onclick: () => visit(index + 1) }, san));
  const blackBegan = (turn === "black") === (moves.length % 2 === 0);
  if (blackBegan && moves.length > 0) cells.unshift(make("span", {}, "…"));
  const rows = Array.from({ length: Math.ceil(cells.length / 2) }, (_, row) =>
    make("li", {}, make("span", {}, `${row + 1}.`), ...cells.slice(2 * row, 2 * row + 2)),
  );
  byId("moves").replaceChildren(...rows);
}

/** @param {number} ply how many moves lead to the position on show */
export function markMove(ply) {
  const list = byId("moves");
  const buttons = [...list.querySelectorAll("button")];
  buttons.forEach((button, index) => button.setAttribute("aria-current", String(index + 1 === ply)));
  list.scrollTop = (buttons[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  enableSteps(ply > 0, ply < buttons.length);
}
