// Small helpers. Text reaches the page only as text nodes, never as markup.

/** Not every browser or device counts two quick presses as a double click. */
const DOUBLE_PRESS_MS = 500;

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} tag of SVG
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} square its file and rank, from 0 */
export const coordinates = (square) => ["abcdefgh".indexOf(square[0]), Number(square[1]) - 1];

/**
 * Sets text only if it differs, so that a screen reader does not repeat it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Opens a dialog, and gives the value of the button that closed it, or "" for Escape.
 * @param {string} id
 * @param {() => Promise<unknown>} [attempt] a button with a value closes the dialog only if this succeeds
 * @returns {Promise<string>}
 */
export function ask(id, attempt) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  const say = (/** @type {string} */ text) => Object.assign(dialog.querySelector(".error") ?? {}, { textContent: text });
  dialog.onsubmit = async (event) => {
    const button = /** @type {HTMLButtonElement} */ (event.submitter);
    if (!attempt || !button.value) return;
    event.preventDefault();
    button.disabled = true;
    await attempt().then(
      () => dialog.close(button.value),
      (error) => say(explain(error)),
    );
    button.disabled = false;
  };
  say("");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/**
 * @param {string} id of a button
 * @param {() => unknown} action happens once for a double click
 */
export function onPress(id, action) {
  let last = -Infinity;
  byId(id).onclick = ({ detail, timeStamp }) => {
    if (detail < 2 && timeStamp - last > DOUBLE_PRESS_MS) action();
    last = timeStamp;
  };
}

/**
 * @param {string} text
 * @param {HTMLElement} control says for a moment that it worked
 */
export async function copy(text, control) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from plain HTTP pages on other machines.
    prompt("Copy this", text);
    return;
  }
  const label = (control.dataset.label ??= control.textContent ?? "");
  control.textContent = "Copied";
  setTimeout(() => setText(control, label), 1500);
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text gets a capital if it begins with a word, and not with a move: `Bxc6` is not `bxc6` */
const sentence = (text) => text.replace(/^[a-z]+(?=[ ,:]|$)/, capitalised);

/** @param {string} text what has gone wrong, or "" */
export const notify = (text) => setText(byId("notice"), sentence(text));

/** @param {unknown} error */
export const explain = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => notify(explain(error));

/** @param {number} ms since 1970 */
export const dateText = (ms) => new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
