// What the engine thinks of the position on the board: the bar, WDL, its lines and the tablebase.

/** @import {Lines, Played, Side, Tablebase} from "../types.js" */

import { byId, make, setText } from "../dom.js";
import { moveNumber } from "./tree.js";

/**
 * @param {number | undefined} chances White's, from -1 to 1; if unknown, the bar stays and fades
 * @param {string} score
 * @param {Side} bottom
 */
export function showBar(chances, score, bottom) {
  const bar = byId("bar");
  bar.dataset.bottom = bottom;
  bar.classList.toggle("unknown", chances === undefined);
  bar.ariaLabel = `Evaluation: ${score || "unknown"}`;
  if (chances !== undefined) bar.style.setProperty("--white", `${50 + 50 * chances}%`);
  setText(byId("score"), score);
  byId("score").classList.toggle("wordy", score.includes(" "));
}

/** @param {[number, number, number] | null | undefined} wdl in thousandths, for White */
function showWdl(wdl) {
  const parts = (wdl ?? []).map((share, index) => {
    const text = `${["White", "Draw", "Black"][index]} ${Math.round(share / 10)}%`;
    const part = make("span", { title: text }, share >= 240 ? text : "");
    part.style.flexGrow = String(share);
    return part;
  });
  byId("wdl").replaceChildren(...parts);
  byId("wdl").ariaLabel = parts.map((part) => part.title).join(", ");
}

/**
 * Lines are redrawn as they change, so a click that waited for the release could be lost.
 * @param {() => void} action
 * @returns {Partial<HTMLButtonElement>}
 */
const pressed = (action) => ({
  onpointerdown: (event) => event.pointerType === "mouse" && event.button === 0 && action(),
  onclick: (event) => event.pointerType !== "mouse" && action(),
});

/**
 * @param {Tablebase | null | undefined} tablebase
 * @param {(moves: Played[]) => void} play
 */
function showTablebase(tablebase, play) {
  const element = byId("tablebase");
  const key = JSON.stringify(tablebase ?? null);
  if (element.dataset.shown === key) return;
  element.dataset.shown = key;
  element.hidden = byId("tablebase-verdict").hidden = !tablebase;
  setText(byId("tablebase-verdict"), tablebase ? `Tablebase: ${tablebase.result}` : "");
  const rows = (tablebase?.moves ?? []).map((move) => {
    const result = make("small", {}, move.dtz ? `${move.result}, DTZ ${move.dtz}` : move.result);
    return make("button", { onclick: () => play([move]) }, move.san, result);
  });
  element.replaceChildren(...rows);
}

/**
 * @param {Lines | undefined} report
 * @param {number} rows how many lines to leave room for
 * @param {number} ply of the position
 * @param {(moves: Played[]) => void} play
 */
export function showLines(report, rows, ply, play) {
  const lines = (report?.lines ?? []).filter(({ moves }) => moves.length > 0);
  const items = lines.map(({ score, moves }) => {
    const buttons = moves.map(({ san }, index) => {
      const number = index === 0 || (ply + index) % 2 === 0 ? `${moveNumber(ply + index + 1)} ` : "";
      return make("button", { tabIndex: -1, ...pressed(() => play(moves.slice(0, index + 1))) }, number + san);
    });
    return make("li", {}, make("b", {}, score), ...buttons);
  });
  byId("lines").replaceChildren(...items);
  byId("lines").style.setProperty("--rows", String(rows));
  byId("wdl").hidden = rows === 0;
  setText(byId("depth"), report?.depth ? `Depth ${report.depth}${report.done ? "" : "…"}` : "");
  showWdl(report?.wdl);
  showTablebase(report?.tablebase, play);
}
