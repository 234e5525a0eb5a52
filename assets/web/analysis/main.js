// Chooses what to analyse by the page's address.
//
//   /analysis                    the starting position
//   /analysis/ID                 an analysis that this browser keeps
//   /analysis?game=ID&side=SIDE  the review of a game that was played here

/** @import {Stored, Tree, Variant} from "../types.js" */

import { byId, explain, notify } from "../dom.js";
import { showGuide } from "../guide.js";
import { call, send } from "../server.js";
import { restoreEngineSettings, wireControls } from "./controls.js";
import { read, wireOpening } from "./open.js";
import { AnalysisPage } from "./page.js";
import { load, newId, onChange } from "./storage.js";
import { Analysis } from "./tree.js";

const query = new URLSearchParams(location.search);
const game = query.get("game");
const wanted = game ? `game-${game}` : location.pathname.split("/")[2];

/** @returns {Promise<Tree & Partial<Stored>>} */
async function fresh() {
  if (game && !(await call(`/games/${encodeURIComponent(game)}/variant`)).offered) {
    throw new Error("to analyse this game, start the server with the variant file that it was played by");
  }
  const pgn = game ? await (await send(`/games/${encodeURIComponent(game)}/pgn`)).blob() : "";
  const { tree } = await read(pgn, game ? { variant: "chess" } : {});
  return { .../** @type {Tree} */ (tree), bottom: query.get("side") === "black" ? "black" : "white" };
}

async function main() {
  /** @type {Variant[]} */
  const variants = await call("/variants");
  wireOpening(variants);
  const stored = wanted ? load(wanted) : undefined;
  const analysis = new Analysis(stored ?? (await fresh()));
  const variant = variants.find(({ name }) => name === analysis.variant);
  if (!variant) throw new Error(`start the server with the --variant-file that defines ${analysis.variant}`);
  /** @type {HTMLSelectElement} */ (byId("variant")).value = variant.name;
  showGuide(variant);
  restoreEngineSettings();
  const page = new AnalysisPage(stored || game ? wanted : newId(), analysis, variant, Boolean(stored));
  wireControls(page);
  page.showTree();
  onChange(page.id, () => page.replace(/** @type {Stored} */ (load(page.id))));
  if (game && !analysis.review && analysis.root.children.length > 0) page.review();
  if (wanted && !stored && !game) notify("this browser does not have that analysis; here is a new board");
}

await main().catch((error) => notify(explain(error)));
