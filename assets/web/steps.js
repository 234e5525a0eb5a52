// The buttons and keys that step through a game.

import { byId, field, make, shape } from "./dom.js";

/** @typedef {"first" | "back" | "forward" | "latest" | "flip"} Step */

/** @type {[id: Step, label: string, key: string, keyName: string, icon: string][]} */
const STEPS = [
  ["first", "First position", "Home", "Home", "M7 6v12M17 6l-6 6 6 6"],
  ["back", "Previous position", "ArrowLeft", "←", "M15 6l-6 6 6 6"],
  ["forward", "Next position", "ArrowRight", "→", "M9 6l6 6-6 6"],
  ["latest", "Latest position", "End", "End", "M17 6v12M7 6l6 6-6 6"],
  ["flip", "Flip the board", "f", "F", "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4"],
];

/**
 * A key for the whole page, which leaves alone the board's own keys, fields and dialogs.
 * @param {string} key
 * @param {() => unknown} action
 */
export function onKey(key, action) {
  addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey;
    const isField = event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
    if (event.key !== key || isTaken || isField) return;
    event.preventDefault();
    action();
  });
}

/** @param {Record<Step, () => unknown>} actions */
export function showSteps(actions) {
  for (const [id, ariaLabel, key, keyName, d] of STEPS) {
    const icon = shape("svg", { viewBox: "0 0 24 24" }, shape("path", { d }));
    byId("steps").append(make("button", { id, ariaLabel, title: `${ariaLabel} (${keyName})`, onclick: actions[id] }, icon));
    onKey(key, actions[id]);
  }
}

/**
 * @param {boolean} back
 * @param {boolean} forward
 */
export function enableSteps(back, forward) {
  field("first").disabled = field("back").disabled = !back;
  field("latest").disabled = field("forward").disabled = !forward;
}

/** @param {(move: string) => unknown} play */
export function onTypedMove(play) {
  byId("typed").onsubmit = (event) => {
    event.preventDefault();
    const input = field("typed-move");
    if (input.value.trim()) play(input.value);
    input.value = "";
  };
}
