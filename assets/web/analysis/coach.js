// The report on a player of an opened file. The server makes it, also while this page is closed.

/** @import {Listed, Report, Variant} from "../types.js" */

import { byId, dateText, explain, field, make, setText } from "../dom.js";
import { call, newSecret, send } from "../server.js";
import { addPuzzles, cards, forgetPuzzles, isDue } from "./puzzles.js";
import { tag } from "./tree.js";

/** Holds the id of this browser's last report. */
const KEY = "tabiya.report";
const POLL_MS = 1000;
/** How often the count of due puzzles is looked at again. */
const RECOUNT_MS = 30_000;

/** @type {Variant[]} */
let variants = [];

/** @param {Listed[]} games their players, those with the most games first */
export function listPlayers(games) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of games.flatMap(({ tags = [] }) => [tag(tags, "White"), tag(tags, "Black")])) {
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const players = [...counts].sort((a, b) => b[1] - a[1]);
  byId("report-player").replaceChildren(...players.map(([name, count]) => make("option", { value: name }, `${name} (${count})`)));
  byId("report-offer").hidden = players.length === 0;
}

/**
 * It takes the place of this browser's last report.
 * @param {string | Blob} source
 * @param {Record<string, string>} choice of the `variant` and the `encoding`
 */
export async function startReport(source, choice) {
  await dropReport();
  const [id, query] = [newSecret(), new URLSearchParams({ ...choice, player: field("report-player").value })];
  await send(`/reports/${id}?${query}`, { method: "PUT", body: new Blob([source]) });
  localStorage.setItem(KEY, id);
  await follow(id);
}

async function dropReport() {
  const id = localStorage.getItem(KEY);
  if (id) await send(`/reports/${id}`, { method: "DELETE" });
  localStorage.removeItem(KEY);
  showReport("");
}

/** @param {string} id shows how far it is, now and until it is done */
async function follow(id) {
  /** @type {Report | Error} */
  const report = await call(`/reports/${id}`).catch((error) => error);
  if (localStorage.getItem(KEY) !== id) return showReport("");
  const hasEnded = report instanceof Error ? report.cause !== undefined : report.puzzles !== null;
  if (!hasEnded) setTimeout(() => localStorage.getItem(KEY) === id && follow(id), POLL_MS);
  if (report instanceof Error) {
    if (hasEnded) localStorage.removeItem(KEY);
    return showReport(explain(report));
  }
  const { player, games, reviewed, puzzles } = report;
  addPuzzles(puzzles ?? []);
  Object.assign(byId("coach-progress"), { max: games, value: reviewed });
  byId("to-report").setAttribute("href", `/api/reports/${id}/page`);
  byId("report-file").setAttribute("href", `/api/reports/${id}/page`);
  byId("puzzle-file").setAttribute("href", `/api/reports/${id}/puzzles`);
  showReport(puzzles ? `The report on ${player} is ready.` : `Reviewing the games of ${player}: ${reviewed} of ${games}`, puzzles ? "done" : "busy");
}

/**
 * @param {string} text
 * @param {"busy" | "done"} [stage]
 */
function showReport(text, stage) {
  setText(byId("coach-status"), text);
  byId("coach-busy").hidden = stage !== "busy";
  byId("coach-done").hidden = stage !== "done";
  showPuzzles();
}

export function showPuzzles() {
  const all = cards(variants);
  const [due, next] = [all.filter(isDue).length, Math.min(...all.map((card) => card.due))];
  setText(byId("puzzle-count"), `Puzzles due: ${due} of ${all.length}.${due === 0 && all.length > 0 ? ` The next is on ${dateText(next)}.` : ""}`);
  field("train").disabled = due === 0;
  byId("training").hidden = all.length === 0;
  byId("coach").hidden = all.length === 0 && !byId("coach-status").textContent;
}

/** @param {Variant[]} known */
export function wireCoach(known) {
  variants = known;
  const fail = (/** @type {unknown} */ error) => setText(byId("coach-status"), explain(error));
  byId("stop-report").onclick = () => dropReport().catch(fail);
  byId("forget-puzzles").onclick = () => {
    if (!confirm("Forget the report, and all puzzles with their progress?")) return;
    dropReport().then(forgetPuzzles).then(showPuzzles, fail);
  };
  showPuzzles();
  setInterval(showPuzzles, RECOUNT_MS);
  const id = localStorage.getItem(KEY);
  if (id) follow(id).catch(fail);
}
