// The analyses that this browser knows of. The server keeps them, and tells nobody their ids.

/** @import {Refusal, Row, Side, Tree} from "../types.js" */

import { call, newSecret, send, withJson } from "../server.js";

/** @typedef {{current: number | null, bottom: Side}} View */
/** @typedef {Partial<View> & {formerly?: string, stamp?: number}} Entry `formerly` is another name that leads to it. */

const PREFIX = "tabiya.kept.";
/** Within the server's limit. */
const ROWS_AT_ONCE = 500;

/** @param {string} prefix of keys in local storage, of which it gives the rest */
export const namesAfter = (prefix) => Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? [key.slice(prefix.length)] : []));

/**
 * @param {string} id
 * @returns {Entry}
 */
export const entry = (id) => JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}");

/**
 * @param {string} id
 * @param {Entry} fields
 */
export const note = (id, fields) => localStorage.setItem(PREFIX + id, JSON.stringify({ ...entry(id), ...fields }));

/** @param {string} name the ids that it leads to, newest first */
export const knownAs = (name) =>
  namesAfter(PREFIX)
    .filter((id) => entry(id).formerly === name)
    .sort((a, b) => (entry(b).stamp ?? 0) - (entry(a).stamp ?? 0));

/**
 * The id is noted first, so that no analysis is made that nobody can find.
 * @param {Tree} tree
 * @param {Entry} [fields]
 */
export async function create(tree, fields = {}, id = newSecret()) {
  note(id, fields);
  await send(`/analyses/${id}`, withJson("PUT", tree)).catch((error) => {
    const wasRefused = error.cause !== undefined;
    if (wasRefused) localStorage.removeItem(PREFIX + id);
    throw error;
  });
  return id;
}

/** @param {string} id */
export async function discard(id) {
  await send(`/analyses/${id}`, { method: "DELETE" });
  localStorage.removeItem(PREFIX + id);
}

/** @returns {Promise<((Row | Refusal) & {id: string})[]>} those that the server has, last changed first */
export async function rows() {
  const ids = namesAfter(PREFIX);
  const found = [];
  while (found.length < ids.length) found.push(...(await call("/analyses/summaries", ids.slice(found.length, found.length + ROWS_AT_ONCE))));
  const named = found.map((row, index) => ({ ...row, id: ids[index] }));
  return named.filter(({ code }) => code !== "no-such-analysis").sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));
}
