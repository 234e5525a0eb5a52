// The dialog that opens something to analyse: a start, a FEN, PGN, or an earlier analysis.

/** @import {Imported, Listed, Tree, Variant} from "../types.js" */

import { ask, byId, capitalised, explain, field, make, setText } from "../dom.js";
import { send } from "../server.js";
import { forget, newId, save, saved } from "./storage.js";
import { Analysis, playersTitle, tag } from "./tree.js";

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

/** @param {Tree} tree */
export function openTree(tree) {
  const id = newId();
  save(id, new Analysis(tree));
  location.assign(`/analysis/${id}`);
}

/**
 * @param {Listed} game
 * @param {number} number
 * @param {() => void} onclick
 */
function gameRow({ tags = [], result, plies = 0, error }, number, onclick) {
  const details = [tag(tags, "Event"), tag(tags, "Date"), `${Math.ceil(plies / 2)} moves`, result];
  const title = make("span", {}, `${number}. ${error ? "Cannot be read" : (playersTitle(tags) ?? "No names")}`);
  const small = make("small", {}, error ?? details.filter(Boolean).join(" · "));
  return make("li", {}, make("button", { type: "button", disabled: Boolean(error), onclick }, title, small));
}

/**
 * @param {string | Blob} source
 * @param {Record<string, string>} [choice]
 */
async function open(source, choice) {
  try {
    setText(byId("open-error"), "");
    byId("encoding-field").hidden = !choice?.encoding;
    const { tree, games = [], more } = await read(source, { variant: field("variant").value, ...choice });
    if (tree) return openTree(tree);
    const rows = games.map((game, index) => gameRow(game, index + 1, () => open(source, { ...choice, game: String(index + 1) })));
    byId("game-list").replaceChildren(...rows);
    setText(byId("games-title"), more ? `Choose from the first ${games.length} games` : `Choose from ${games.length} games`);
    byId("games").hidden = false;
    field("filter").value = "";
    byId("games").scrollIntoView();
  } catch (error) {
    byId("games").hidden = true;
    setText(byId("open-error"), explain(error));
    if (error instanceof Error && error.cause === "wrong-encoding") offerEncodings(source);
  }
}

/** @param {string | Blob} source */
function offerEncodings(source) {
  byId("encoding-field").hidden = false;
  field("encoding").value = "";
  field("encoding").onchange = () => open(source, { encoding: field("encoding").value });
}

function listSaved() {
  const rows = saved().map(({ id, tags, variant, changed, nodes }) => {
    const title = playersTitle(tags) ?? `${capitalised(variant)} analysis`;
    const details = make("small", {}, `${new Date(changed).toLocaleString()} · ${nodes.length} half-moves`);
    const onclick = () => {
      if (confirm(`Forget "${title}" with its variations and comments?`)) forget(id);
      listSaved();
    };
    const remove = make("button", { type: "button", className: "quiet", ariaLabel: `Forget ${title}`, onclick }, "Forget");
    return make("li", {}, make("a", { href: `/analysis/${id}` }, make("span", {}, title), details), remove);
  });
  byId("saved-list").replaceChildren(...rows);
  byId("saved").hidden = rows.length === 0;
}

/** @param {Variant[]} variants */
export function wireOpening(variants) {
  byId("variant").append(...variants.map(({ name }) => make("option", { value: name }, capitalised(name))));
  byId("open").onclick = () => {
    ask("opening");
    listSaved();
  };
  byId("open-start").onclick = () => open("");
  byId("open-text").onclick = () =>
    field("pasted").value.trim() ? open(field("pasted").value) : setText(byId("open-error"), "Paste a FEN or PGN first");
  byId("open-file").onclick = () => byId("file").click();
  byId("file").onchange = () => {
    const file = field("file").files?.[0];
    if (file?.size === 0) setText(byId("open-error"), "That file is empty");
    else if (file) open(file);
    field("file").value = "";
  };
  byId("filter").oninput = () => {
    const wanted = field("filter").value.toLowerCase();
    for (const row of byId("game-list").querySelectorAll("li")) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
  };
  // Enter would press the form's first submit button, which closes the dialog.
  byId("filter").onkeydown = (event) => event.key !== "Enter";
}
