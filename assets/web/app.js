// Chooses the page by its address.
//
//   /                            the lobby
//   /game/ID                     watches
//   /game/ID#white or #black     plays, if this browser holds that seat
//   /game/ID#invitation=TOKEN    takes the empty seat

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { GamePage } from "./game.js";
import { Invitation } from "./invitation.js";
import { openLobby } from "./lobby.js";
import { seatAddress, seats } from "./seats.js";

/**
 * @param {Board} board
 * @param {string} id
 */
function openGame(board, id) {
  byId("game").hidden = byId("new-game").hidden = false;
  const token = new URLSearchParams(location.hash.slice(1)).get("invitation");
  const seat = seats().find((held) => held.id === id && (token ? held.joinedBy === token : location.hash === `#${held.side}`));
  const page = new GamePage(board, id, seat);
  if (seat) history.replaceState(null, "", seatAddress(seat));
  if (seat || !token) return;
  const invitation = new Invitation(id, token);
  page.onState = (state) => invitation.follow(state);
}

const gameId = location.pathname.match(/^\/game\/([^/]+)/)?.[1];
addEventListener("hashchange", () => location.reload());
if (gameId) openGame(new Board(), gameId);
else await openLobby(new Board());
