// Chooses the page by its address.
//
//   /                            the lobby
//   /game/ID                     watches
//   /game/ID#white or #black     plays, if this browser holds that seat
//   /game/ID#invitation=TOKEN    takes the empty seat

import { Board } from "./board.js";
import { ask, byId, explain, field, notify } from "./dom.js";
import { GamePage } from "./game.js";
import { openLobby } from "./lobby.js";
import { keepName, keepSeat, keptName, seatAddress, seats } from "./seats.js";
import { call } from "./server.js";

/**
 * Asks over the game, so that the guest can see its terms.
 * @param {string} id
 * @param {string} invitation
 */
async function join(id, invitation) {
  field("guest-name").value = keptName();
  if (!(await ask("joining"))) return;
  const name = field("guest-name").value;
  keepName(name);
  const ticket = await call(`/games/${id}/join`, { invitation, name });
  keepSeat({ ...ticket, since: Date.now(), joinedBy: invitation });
  location.replace(seatAddress(ticket));
}

/**
 * @param {Board} board
 * @param {string} id
 */
async function openGame(board, id) {
  byId("game").hidden = byId("new-game").hidden = false;
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  const seat = seats().find(
    (held) => held.id === id && (invitation ? held.joinedBy === invitation : location.hash === `#${held.side}`),
  );
  new GamePage(board, id, seat);
  if (seat) history.replaceState(null, "", seatAddress(seat));
  else if (invitation) await join(id, invitation);
}

const gameId = location.pathname.match(/^\/game\/([^/]+)/)?.[1];
addEventListener("hashchange", () => location.reload());
if (gameId) await openGame(new Board(), gameId).catch((error) => notify(explain(error)));
else await openLobby(new Board());
