// The seats that this browser holds. Tokens stay out of the address bar, which people share.

/** @import {Ticket} from "./types.js" */

/** @typedef {Ticket & {since: number, joinedBy?: string, opponent?: string, title?: string, result?: string}} Seat */

const PREFIX = "tabiya.seat.";
const NAME = "tabiya.name";

/** @param {Seat} seat */
export function keepSeat(seat) {
  localStorage.setItem(`${PREFIX}${seat.id}.${seat.side}`, JSON.stringify(seat));
}

/** @returns {Seat[]} newest first */
export function seats() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.since - a.since);
  } catch {
    return [];
  }
}

/** @param {Ticket} seat */
export const seatAddress = (seat) => `/game/${seat.id}#${seat.side}`;

/** @param {Ticket} ticket for a game, which the page then goes to */
export function sitDown(ticket) {
  keepSeat({ since: Date.now(), ...seats().find((held) => seatAddress(held) === seatAddress(ticket)), ...ticket });
  location.assign(seatAddress(ticket));
}

/**
 * Call it before taking a seat: it throws if the token could not be kept.
 * @param {string} name
 */
export function keepName(name) {
  try {
    localStorage.setItem(NAME, name);
  } catch (cause) {
    throw new Error("allow this site to store data, or a reload would lose your seat", { cause });
  }
}

export function keptName() {
  try {
    return localStorage.getItem(NAME) ?? "";
  } catch {
    return "";
  }
}
