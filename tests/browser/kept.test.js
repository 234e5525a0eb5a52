// Nothing of an analysis is lost: between tabs, over a cut connection, or from an earlier release.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { boardWith, comment, current, exported, paste, quietBoard, visit } from "./analysis-board.js";
import { address, killServer, open, openTab, restartServer, shows } from "./harness.js";

const GAME = '[Event "Club night"]\n[Date "2024.05.06"]\n[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Nf3 Nc6 *';

const lacks = (page, text) => page.locator("#tree").getByText(text).waitFor({ state: "detached" });
const localStore = (page, method, ...words) =>
  page.locator("html").evaluate((root, [name, given]) => root.ownerDocument.defaultView.localStorage[name](...given), [method, words]);

async function twoTabs() {
  const one = await boardWith(GAME);
  const other = await openTab(one.context(), one.url());
  await shows(other, "#tree", "Nc6");
  return [one, other];
}

test("two tabs have a cursor each, and comments that cross are both kept", async () => {
  const [one, other] = await twoTabs();
  await visit(one, "e5");
  await one.click("#comment");
  await one.fill("#comment-text", "Mine");
  await visit(other, "e5");
  await comment(other, "Theirs");
  await visit(other, "Nf3");
  await shows(one, "#tree", "Theirs");
  await one.click("#save-comment");
  await shows(other, "#tree", "Mine");
  assert.equal(await exported(one), "1. e4 e5 { Theirs } { Mine } 2. Nf3 Nc6 *");
  await one.reload();
  await current(one, "e5");
  await current(other, "Nf3");
});

test("undo has many levels, outlasts a reload, and leaves the other tab's work", async () => {
  const [one, other] = await twoTabs();
  for (const san of ["Nc6", "Nf3"]) {
    await visit(one, san);
    await one.click("#delete");
    await lacks(one, san);
  }
  await visit(other, "e4");
  await comment(other, "Theirs");
  await one.reload();
  await shows(one, "#tree", "Theirs");
  await one.click("#undo");
  await one.click("#undo");
  assert.equal(await exported(one), "1. e4 { Theirs } 1... e5 2. Nf3 Nc6 *");
  assert.ok(await one.isDisabled("#undo"));
  await one.click("#redo");
  assert.equal(await exported(one), "1. e4 { Theirs } 1... e5 2. Nf3 *");
});

test("a comment keeps its place, and outlasts Escape and a server that is away", async () => {
  const moves = "1. e4 e5 ( { Better is } 1... g6 { [%clk 0:01:00] Solid } ) *";
  const page = await boardWith(moves);
  await visit(page, "g6");
  await comment(page, "Solid");
  assert.equal(await exported(page), moves);

  await page.click("#comment");
  await page.fill("#comment-text", "Typed");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await page.keyboard.press("Escape");
  await asked;
  await killServer();
  await page.click("#save-comment");
  await shows(page, "#comment-error", "cannot be reached");
  await restartServer();
  await page.click("#save-comment");
  await shows(page, "#tree", "Typed");
  assert.equal(await exported(page), "1. e4 e5 ( { Better is } 1... g6 { [%clk 0:01:00] } { Typed } ) *");
});

test("an analysis is renamed, listed, searched, offered again and deleted, and only its link leads to it", async () => {
  const page = await boardWith(GAME);
  const link = page.url();
  await comment(page, "Prepared");
  await page.click("#rename");
  await page.fill("#new-name", "Tuesday");
  await page.keyboard.press("Enter");
  await shows(page, "#title", "Tuesday");

  await paste(page, `${GAME}\n\n[White "Cy"]\n\n1. d4 *`);
  await page.click("#game-list button:has-text('Cy')");
  await shows(page, "#near", "Cy");
  await page.click("#open");
  await shows(page, "#saved", "No notes");
  await page.fill("#saved-filter", "2024 club");
  const found = await page.locator("#saved li:visible").allTextContents();
  assert.match(found.join("|"), /^TuesdayAnn – Bob · Club night · 2024.05.06 · Chess1 comment[^|]*$/);
  await page.click("#game-list button:has-text('Ann')");
  await page.click("#copies button:has-text('1 comment')");
  await shows(page, "#tree", "Prepared");
  assert.equal(page.url(), link);

  const stranger = await quietBoard();
  await stranger.click("#open");
  assert.ok(await stranger.isHidden("#saved"));
  await stranger.goto(link);
  await shows(stranger, "#tree", "Prepared");

  await page.click("#open");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete Tuesday" }).click();
  await shows(stranger, "#notice", "no such analysis");
});

test("an analysis of version 1 moves to the server whole, and one of a later version is left alone", async () => {
  const stored = readFileSync(new URL("../fixtures/analysis-v1.json", import.meta.url), "utf8");
  const later = stored.replace('"version": 1', '"version": 9');
  const page = await quietBoard();
  await localStore(page, "setItem", "tabiya.analysis.old", stored);
  await localStore(page, "setItem", "tabiya.analysis.new", later);
  await page.goto(`${address}analysis/old`);
  await current(page, "g4?!");
  assert.equal(await localStore(page, "getItem", "tabiya.analysis.old"), null);
  const elsewhere = await open(page.url());
  await shows(elsewhere, "#title", "First – Second");
  assert.equal(await elsewhere.textContent("#tree"), "The shortest game.1. f3e52. g4?!Too bold.2. e42… Qh4#");

  await page.goto(`${address}analysis/new`);
  await shows(page, "#notice", "version 9");
  assert.equal(await localStore(page, "getItem", "tabiya.analysis.new"), later);
  await page.click("#open");
  await shows(page, "#saved", "First – Second");
  assert.equal(await page.locator("#saved li").count(), 2);
});
