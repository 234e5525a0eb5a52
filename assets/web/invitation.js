// What the holder of an invitation is asked. It stays on offer for as long as the seat is empty.

/** @import {State} from "./types.js" */

import { ask, byId, field, notify } from "./dom.js";
import { keepName, keepSeat, keptName, seatAddress, seats } from "./seats.js";
import { call, newSecret } from "./server.js";

export class Invitation {
  #asked = false;
  /** @type {string | undefined} The token that the seat has been asked for with. */
  #claim;

  /**
   * @param {string} id of the game
   * @param {string} token
   */
  constructor(id, token) {
    this.id = id;
    this.token = token;
    this.ownSeat = seats().find((held) => held.id === id && held.invitation === token);
    byId("own-invitation").hidden = !this.ownSeat;
    if (this.ownSeat) byId("own-game").setAttribute("href", seatAddress(this.ownSeat));
    field("guest-name").value = keptName();
    byId("take-seat").onclick = () => this.#ask();
  }

  /** @param {State} state */
  follow({ players }) {
    const isUsed = Boolean(players.white && players.black);
    byId("take-seat").hidden = isUsed;
    if (!isUsed && !this.#asked) this.#ask();
    if (!isUsed) return;
    // A try whose answer was lost may be what has filled the seat.
    if (this.#claim) this.#join().catch((error) => error.cause && this.#giveUp());
    else this.#giveUp();
  }

  #giveUp() {
    if (this.ownSeat) return location.replace(seatAddress(this.ownSeat));
    /** @type {HTMLDialogElement} */ (byId("joining")).close();
    notify("this invitation has been used; you can still watch");
  }

  /** Asks over the game, so that the guest can see its terms. */
  #ask() {
    this.#asked = true;
    ask("joining", () => this.#join());
  }

  async #join() {
    const name = field("guest-name").value;
    keepName(name);
    this.#claim ??= newSecret();
    const ticket = await call(`/games/${this.id}/join`, { invitation: this.token, name, token: this.#claim });
    keepSeat({ ...ticket, since: Date.now(), joinedBy: this.token });
    location.replace(seatAddress(ticket));
  }
}
