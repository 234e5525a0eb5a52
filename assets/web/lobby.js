// The first page: a new game, or one that this browser has a seat in.

/** @import {Board} from "./board.js" */
/** @import {Level, Variant} from "./types.js" */

import { byId, explain, field, make, setText } from "./dom.js";
import { showGuide } from "./guide.js";
import { listGames } from "./recent.js";
import { keepName, keptName, sitDown } from "./seats.js";
import { call } from "./server.js";

const STRENGTHS = ["Beginner", "Casual", "Practised", "Strong", "Very strong", "Full strength"];

const form = /** @type {HTMLFormElement} */ (byId("setup"));

/** @param {string} name */
const chosen = (name) => String(new FormData(form).get(name));

function timeControl() {
  if (chosen("tc") !== "other") return chosen("tc") || undefined;
  return `${Math.round(60 * Number(chosen("minutes")))}+${Number(chosen("increment"))}`;
}

async function start() {
  const [name, opponent] = [chosen("name"), chosen("opponent")];
  keepName(name);
  const ticket = await call("/games", {
    name,
    opponent,
    level: opponent === "engine" ? Number(chosen("level")) : undefined,
    color: chosen("color"),
    tc: timeControl(),
    variant: chosen("variant"),
  });
  sitDown(ticket);
}

/**
 * @param {Board} board
 * @param {Variant[]} variants
 * @param {Level[]} levels
 */
function showChoices(board, variants, levels) {
  const level = Number(chosen("level"));
  byId("strength").hidden = chosen("opponent") !== "engine";
  const { rating } = levels[level];
  const words = [level, STRENGTHS[Math.floor(level / 4)], rating && `about ${50 * Math.round(rating / 50)} Elo`];
  setText(byId("level-name"), words.filter((word) => word !== null).join(" · "));
  byId("other-time").hidden = field("other-time").disabled = chosen("tc") !== "other";
  const variant = variants.find(({ name }) => name === chosen("variant")) ?? variants[0];
  board.bottom = chosen("color") === "black" ? "black" : "white";
  board.show(variant, variant, []);
  showGuide(variant);
}

/** @param {Board} board */
export async function openLobby(board) {
  const complain = (/** @type {unknown} */ error) => setText(byId("setup-error"), explain(error));
  byId("lobby").hidden = false;
  byId("board").inert = true;
  field("name").value = keptName();
  listGames();
  form.onsubmit = async (event) => {
    event.preventDefault();
    field("start").disabled = true;
    await start().catch(complain);
    field("start").disabled = false;
  };
  try {
    /** @type {[Variant[], Level[]]} */
    const [variants, levels] = await Promise.all([call("/variants"), call("/levels")]);
    byId("variant").append(...variants.map(({ name, title }) => make("option", { value: name }, title)));
    form.oninput = () => showChoices(board, variants, levels);
    showChoices(board, variants, levels);
  } catch (error) {
    complain(error);
  }
}
