// The analyses that this browser keeps, each under the id in its address.

/** @import {Stored} from "../types.js" */

import { VERSION } from "./tree.js";

const PREFIX = "tabiya.analysis.";

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

/**
 * @param {string} id
 * @param {object} analysis
 */
export function save(id, analysis) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(analysis));
  } catch (cause) {
    throw new Error("the browser cannot keep this analysis: download its PGN, or forget older ones under Open", { cause });
  }
}

/**
 * @param {string} id
 * @returns {Stored | undefined}
 */
export function load(id) {
  const stored = JSON.parse(localStorage.getItem(PREFIX + id) ?? "null") ?? undefined;
  if (stored && stored.version !== VERSION) {
    throw new Error(`this analysis has the format of version ${stored.version}, not ${VERSION}, and is left as it is`);
  }
  return stored;
}

/** @param {string} id */
export const forget = (id) => localStorage.removeItem(PREFIX + id);

/** @returns {(Stored & {id: string})[]} those that can be read, last changed first */
export function saved() {
  const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  const readable = ids.flatMap((id) => {
    try {
      const stored = load(id);
      return stored ? [{ ...stored, id }] : [];
    } catch {
      return [];
    }
  });
  return readable.sort((a, b) => b.changed - a.changed);
}

/**
 * @param {string} id
 * @param {() => void} listen called when another tab has changed that analysis
 */
export function onChange(id, listen) {
  addEventListener("storage", ({ key, newValue }) => key === PREFIX + id && newValue && listen());
}
