// The lists of the Open dialog: a file's games, and the analyses that this browser knows of.

/** @import {Listed, Row} from "../types.js" */

import { byId, dateText, explain, field, make, setText } from "../dom.js";
import { discard, rows } from "./library.js";
import { leftBehind } from "./migration.js";
import { playersTitle, tag } from "./tree.js";

/**
 * @param {string} title
 * @param {(string | false | undefined)[][]} lines of details
 */
const described = (title, ...lines) => [make("span", {}, title), ...lines.map((parts) => make("small", {}, parts.filter(Boolean).join(" · ")))];

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => count > 0 && `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Row} row */
const titleOf = ({ name, tags, variant }) => name || (playersTitle(tags) ?? `${variant} analysis`);

/** @param {Row} row */
export function describe(row) {
  const { name, tags, variant, changed, comments, variations, reviewed } = row;
  const game = [name && playersTitle(tags), tag(tags, "Event"), tag(tags, "Date"), tag(tags, "Result"), variant];
  const notes = [counted(comments, "comment"), counted(variations, "variation"), reviewed && "reviewed"].filter(Boolean);
  return described(titleOf(row), game, [notes.join(", ") || "No notes", `changed ${dateText(changed)}`]);
}

/** @param {"games" | "saved"} section shows only the rows that have each word of its search field */
export function filter(section) {
  const words = field(`${section}-filter`).value.toLowerCase().split(/\s+/);
  for (const row of byId(section).querySelectorAll("li")) {
    const text = row.firstElementChild?.textContent?.toLowerCase() ?? "";
    row.hidden = !words.every((word) => text.includes(word));
  }
}

/**
 * @param {Listed[]} games
 * @param {boolean | undefined} more
 * @param {(number: number) => void} pick
 */
export function listGames(games, more, pick) {
  const items = games.map(({ tags = [], result, plies = 0, error }, index) => {
    const title = `${index + 1}. ${error ? "Cannot be read" : (playersTitle(tags) ?? "No names")}`;
    const details = error ? [error] : [tag(tags, "Event"), tag(tags, "Date"), counted(Math.ceil(plies / 2), "move"), result];
    const button = make("button", { type: "button", disabled: Boolean(error) }, ...described(title, details));
    button.onclick = () => {
      byId("game-list").querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.ariaCurrent = "true";
      pick(index + 1);
    };
    return make("li", {}, button);
  });
  byId("game-list").replaceChildren(...items);
  setText(byId("games-title"), `Choose from ${more ? "the first " : ""}${games.length} games`);
  byId("games").hidden = byId("to-games").hidden = false;
  field("games-filter").value = "";
  byId("games").scrollIntoView();
}

/**
 * @param {string} id
 * @param {string} title
 */
function deleteButton(id, title) {
  const remove = async () => {
    if (!confirm(`Delete "${title}" for good, with its variations and comments?`)) return;
    await discard(id);
    if (location.pathname.endsWith(id)) location.replace("/analysis");
    else await listSaved();
  };
  const onclick = () => remove().catch((error) => setText(byId("open-error"), explain(error)));
  return make("button", { type: "button", className: "quiet", ariaLabel: `Delete ${title}`, onclick }, "Delete");
}

export async function listSaved() {
  const faulty = (/** @type {string} */ why) => make("div", {}, ...described("Cannot be opened", [why]));
  const items = (await rows()).map((row) =>
    "code" in row
      ? make("li", {}, faulty(row.message), deleteButton(row.id, "this analysis"))
      : make("li", {}, make("a", { href: `/analysis/${row.id}` }, ...describe(row)), deleteButton(row.id, titleOf(row))),
  );
  items.push(...[...leftBehind.values()].map((why) => make("li", {}, faulty(why))));
  byId("saved-list").replaceChildren(...items);
  byId("saved").hidden = items.length === 0;
  filter("saved");
}
