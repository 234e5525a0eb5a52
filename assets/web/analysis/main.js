// Chooses what to analyse by the page's address.
//
//   /analysis                    the starting position
//   /analysis/ID                 an analysis that the server keeps
//   /analysis?game=ID&side=SIDE  the review of a game that was played here

/** @import {Tree, Variant} from "../types.js" */

import { explain, notify } from "../dom.js";
import { call, send } from "../server.js";
import { wireCoach } from "./coach.js";
import { restoreEngineSettings, wireControls } from "./controls.js";
import { create, knownAs } from "./library.js";
import { leftBehind, migrate } from "./migration.js";
import { Notebook } from "./notebook.js";
import { read, wireOpening } from "./open.js";
import { AnalysisPage } from "./page.js";

const query = new URLSearchParams(location.search);
const game = query.get("game");
const wanted = game ? `game-${game}` : location.pathname.split("/")[2];

/** @param {string} id of a game, whose analysis is made if there is none */
async function ofGame(id) {
  for (const known of knownAs(wanted)) {
    const notebook = await Notebook.load(known).catch((error) => (error.cause === "no-such-analysis" ? undefined : Promise.reject(error)));
    if (notebook) return notebook;
  }
  const route = `/games/${encodeURIComponent(id)}`;
  if (!(await call(`${route}/variant`)).offered) {
    throw new Error("to analyse this game, start the server with the variant file that it was played by");
  }
  const { tree } = await read(await (await send(`${route}/pgn`)).blob(), { variant: "chess" });
  const bottom = query.get("side") === "black" ? "black" : "white";
  return Notebook.load(await create(/** @type {Tree} */ (tree), { formerly: wanted, bottom }));
}

/** @param {AnalysisPage} page */
async function openWanted(page) {
  if (leftBehind.has(wanted)) throw new Error(leftBehind.get(wanted));
  const notebook = await (game ? ofGame(game) : Notebook.load(knownAs(wanted)[0] ?? wanted));
  await page.open(notebook);
  history.replaceState(null, "", notebook.address);
  if (game && !notebook.analysis.review && notebook.analysis.root.children.length > 0) page.review();
}

async function main() {
  restoreEngineSettings();
  /** @type {Variant[]} */
  const variants = await call("/variants");
  await migrate();
  const blank = Notebook.blank(/** @type {Tree} */ ((await read("", {})).tree));
  const page = new AnalysisPage(variants, blank);
  wireControls(page);
  wireOpening(page, variants);
  wireCoach(variants);
  const failure = wanted ? await openWanted(page).catch(explain) : "";
  if (page.notebook === blank) await page.open(blank);
  if (failure) notify(`${failure}. Here is a new board.`);
}

// Open changes the address without loading a page.
addEventListener("popstate", () => location.reload());
await main().catch((error) => notify(explain(error)));
