// "Your games": the seats that this browser holds, and how each game stands on the server.

/** @import {Seat} from "./seats.js" */
/** @import {GameSummary} from "./types.js" */

import { byId, capitalised, dateText, make } from "./dom.js";
import { other } from "./players.js";
import { keepSeat, seatAddress, seats } from "./seats.js";
import { call } from "./server.js";

/**
 * @param {Seat} seat
 * @param {string} standing
 */
function row(seat, standing) {
  const against = seat.opponent ? ` against ${seat.opponent}` : "";
  const details = make("small", {}, [seat.title, dateText(seat.since)].filter(Boolean).join(" · "));
  const title = make("span", {}, capitalised(seat.side) + against);
  return make("li", {}, make("a", { href: seatAddress(seat) }, title, make("b", {}, standing.replaceAll("1/2", "½")), details));
}

/** @param {Seat} seat */
async function currentRow(seat) {
  /** @type {GameSummary} */
  const { title, names, outcome } = await call(`/games/${seat.id}`);
  const known = { ...seat, title, opponent: names[other(seat.side)] ?? undefined, result: outcome?.result };
  keepSeat(known);
  return row(known, known.result ?? (known.opponent ? "Resume" : "Waiting"));
}

/** A game can end while its page is closed, so only a result that was kept is believed. */
export async function listGames() {
  const held = seats();
  const rows = held.map((seat) => row(seat, seat.result ?? ""));
  byId("recent-list").replaceChildren(...rows);
  byId("recent").hidden = rows.length === 0;
  for (const [index, seat] of held.entries()) {
    if (seat.result && seat.title) continue;
    rows[index].replaceWith(await currentRow(seat).catch(() => row(seat, seat.result ?? "Unavailable")));
  }
}
