// The dialog that opens something to analyse: a start, a FEN, PGN, or an earlier analysis.

/** @import {Imported, Variant} from "../types.js" */
/** @import {AnalysisPage} from "./page.js" */

import { ask, byId, explain, field, make, onPress, setText } from "../dom.js";
import { send } from "../server.js";
import { listPlayers, startReport } from "./coach.js";
import { create, rows } from "./library.js";
import { describe, filter, listGames, listSaved } from "./listing.js";
import { Notebook } from "./notebook.js";

/** The server's limit. It would refuse a larger file only after some of the upload. */
const FILE_BYTES = 8 << 20;

/**
 * @param {string | Blob} source a FEN, PGN, or nothing for the start
 * @param {Record<string, string>} choice of the `variant`, the `game` and the `encoding`
 * @returns {Promise<Imported>}
 */
export async function read(source, choice) {
  const body = new Blob([source]);
  if (body.size > FILE_BYTES) throw new Error("the limit is 8 MiB; split the file, or use tabiya analyse --game N");
  return (await send(`/analysis/import?${new URLSearchParams(choice)}`, { method: "POST", body })).json();
}

/**
 * @param {string | null | undefined} fingerprint of a game
 * @returns {Promise<string>} the id of the copy that the user wants, "fresh" for a new one, or "" for neither
 */
async function chooseCopy(fingerprint) {
  const copies = (fingerprint ? await rows() : []).flatMap((row) => ("code" in row || row.fingerprint !== fingerprint ? [] : [row]));
  if (copies.length === 0) return "fresh";
  byId("copies").replaceChildren(...copies.map((row) => make("li", {}, make("button", { value: row.id }, ...describe(row)))));
  return ask("again");
}

/**
 * @param {AnalysisPage} page
 * @param {Imported} imported
 */
export async function openTree(page, { tree, fingerprint }) {
  const choice = await chooseCopy(fingerprint);
  if (!tree || !choice) return;
  const notebook = await Notebook.load(choice === "fresh" ? await create(tree) : choice);
  await page.open(notebook);
  history.pushState(null, "", notebook.address);
  /** @type {HTMLDialogElement} */ (byId("opening")).close();
  scrollTo(0, 0);
}

/** @param {unknown} error */
function complain(error) {
  setText(byId("open-error"), explain(error));
  byId("open-error").scrollIntoView({ block: "nearest" });
}

/**
 * @param {string | Blob} source
 * @param {Record<string, string>} choice
 */
async function report(source, choice) {
  await startReport(source, choice);
  /** @type {HTMLDialogElement} */ (byId("opening")).close();
  byId("coach").scrollIntoView({ block: "nearest" });
}

/** Keeps a double click from making two copies. */
let isOpening = false;

/**
 * @param {AnalysisPage} page
 * @param {string | Blob} source
 * @param {Record<string, string>} [choice]
 */
async function open(page, source, choice) {
  if (isOpening) return;
  isOpening = true;
  setText(byId("open-error"), "");
  byId("encoding-field").hidden = !choice?.encoding;
  try {
    const chosen = { variant: field("variant").value, ...choice };
    const imported = await read(source, chosen);
    if (imported.games) {
      listPlayers(imported.games);
      onPress("start-report", () => report(source, chosen).catch(complain));
      listGames(imported.games, imported.more, (number) => open(page, source, { ...chosen, game: String(number) }));
    } else await openTree(page, imported);
  } catch (error) {
    if (error instanceof Error && error.cause === "wrong-encoding") offerEncodings(page, source);
    complain(error);
  }
  isOpening = false;
}

/**
 * @param {AnalysisPage} page
 * @param {string | Blob} source
 */
function offerEncodings(page, source) {
  byId("encoding-field").hidden = false;
  field("encoding").value = "";
  field("encoding").onchange = () => open(page, source, { encoding: field("encoding").value });
}

function showDialog() {
  ask("opening");
  byId("game-list").querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  listSaved().catch(complain);
}

/**
 * @param {AnalysisPage} page
 * @param {Variant[]} variants
 */
export function wireOpening(page, variants) {
  byId("variant").append(...variants.map(({ name, title }) => make("option", { value: name }, title)));
  byId("open").onclick = byId("to-games").onclick = showDialog;
  byId("open-start").onclick = () => open(page, "");
  byId("open-text").onclick = () => (field("pasted").value.trim() ? open(page, field("pasted").value) : complain("paste a FEN or PGN first"));
  byId("open-file").onclick = () => byId("file").click();
  byId("file").onchange = () => {
    const file = field("file").files?.[0];
    if (file?.size === 0) complain("that file is empty");
    else if (file) open(page, file);
    field("file").value = "";
  };
  for (const section of /** @type {const} */ (["games", "saved"])) {
    byId(`${section}-filter`).oninput = () => filter(section);
    // Enter would press the form's first submit button, which closes the dialog.
    byId(`${section}-filter`).onkeydown = (event) => event.key !== "Enter";
  }
}
