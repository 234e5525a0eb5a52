// Ways to use the analysis board.

import { address, downloaded, holds, open, shows } from "./harness.js";

export const current = (page, text) => shows(page, "#tree [aria-current]", text);
export const exported = async (page) => (await downloaded(page, "#export")).replace(/^\[.*\n/gm, "").replace(/\s+/g, " ").trim();

/** A board whose engine is off, which leaves the cores to the test. */
export async function quietBoard(device) {
  const page = await open(`${address}analysis`, device);
  await holds(page, "e2", "white pawn");
  await page.uncheck("#engine-on");
  return page;
}

export async function paste(page, text) {
  await page.click("#open");
  await page.fill("#pasted", text);
  await page.click("#open-text");
}

export async function boardWith(pgn, device) {
  const page = await quietBoard(device);
  await paste(page, pgn);
  await page.locator("#opening").waitFor({ state: "hidden" });
  return page;
}

/** Goes to a move of the list. */
export async function visit(page, san) {
  await page.locator("#tree button", { hasText: san }).click();
  await current(page, san);
}

export async function comment(page, text) {
  await page.click("#comment");
  await page.fill("#comment-text", text);
  await page.click("#save-comment");
  await page.locator("#commenting").waitFor({ state: "hidden" });
}
