// Moves to the server the analyses that release 0.2.0 left in local storage.

/** @import {Stored} from "../types.js" */

import { explain } from "../dom.js";
import { create, entry, knownAs, namesAfter } from "./library.js";

const PREFIX = "tabiya.analysis.";
const VERSION = 1;

/** @type {Map<string, string>} Why each of those that are still there could not be moved. */
export const leftBehind = new Map();

/** @param {string} name it leaves local storage only once the server has it */
async function move(name) {
  const text = localStorage.getItem(PREFIX + name);
  if (text === null) return;
  /** @type {Stored} */
  const stored = JSON.parse(text);
  const { version, current, bottom, changed: stamp } = stored;
  if (version !== VERSION) throw new Error(`it has the format of version ${version}, not ${VERSION}`);
  // Another tab, or a try that was cut short, may have begun the same.
  const begun = knownAs(name).find((id) => entry(id).stamp === stamp);
  await create(stored, { formerly: name, stamp, current, bottom }, begun);
  if (localStorage.getItem(PREFIX + name) === text) localStorage.removeItem(PREFIX + name);
}

export async function migrate() {
  for (const name of namesAfter(PREFIX)) {
    await move(name).catch((error) => leftBehind.set(name, `This analysis is left in the browser as it is. ${explain(error)}`));
  }
}
