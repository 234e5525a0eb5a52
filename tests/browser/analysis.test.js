// The analysis board and the review.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PHONE, address, downloaded, fitsItsWidth, killServer, open, startServer } from "./harness.js";
import { click, drag, holds, shows, square, tap, type } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const GAMES = `[White "${MARKUP}"]\n[Black "B"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6?! 4. Qxf7# 1-0

[White "Faulty"]\n\n1. e5 *\n\n[White "Réti"]\n\n1. Nf3 *`;

const current = (page, text) => shows(page, "#tree [aria-current]", text);
const exported = async (page) => (await downloaded(page, "#export")).replace(/^\[.*\n/gm, "").replace(/\s+/g, " ").trim();

/** A board whose engine is off, which leaves the cores to the test. */
async function quietBoard(device) {
  const page = await open(`${address}analysis`, device);
  await holds(page, "e2", "white pawn");
  await page.uncheck("#engine-on");
  return page;
}

async function paste(page, text) {
  await page.click("#open");
  await page.fill("#pasted", text);
  await page.click("#open-text");
}

test("a file in a code page opens once its encoding is chosen", async () => {
  const page = await quietBoard();
  await page.click("#open");
  const buffer = Buffer.from('1. d4 *\n[White "Dvo\xf8\xe1k"]\n1. e4 *', "latin1");
  await page.setInputFiles("#file", { name: "games.pgn", mimeType: "text/plain", buffer });
  await shows(page, "#open-error", "the text is not UTF-8");
  await page.selectOption("#encoding", "windows-1250");
  await page.click("#game-list button:has-text('Dvořák')");
  await shows(page, "#near", "Dvořák");
});

test("a tree is grown, promoted, commented and cut, and outlasts a reload and a restart", async () => {
  const page = await quietBoard();
  await drag("e2", "e4")(page);
  await current(page, "e4");
  for (const move of ["e5", "Nf3"]) await type(move)(page);
  await current(page, "Nf3");
  await page.click("#back");
  await page.keyboard.press("ArrowLeft");
  await holds(page, "e7", "black pawn");
  await click("c7", "c5")(page);
  await current(page, "c5");
  await page.click("#comment");
  await page.fill("#comment-text", `Sharp ${MARKUP}`);
  await page.click("#save-comment");
  await shows(page, "#tree", `Sharp ${MARKUP}`);
  await page.click("#promote");
  const moves = `1. e4 c5 { Sharp ${MARKUP} } ( 1... e5 2. Nf3 ) *`;
  assert.equal(await exported(page), moves);

  await page.keyboard.press("ArrowDown");
  await current(page, "e5");
  await page.click("#delete");
  assert.equal(await exported(page), `1. e4 c5 { Sharp ${MARKUP} } *`);
  await page.click("#undo");

  await page.check("#engine-on");
  await killServer();
  await page.locator("#notice:not(:empty)").waitFor();
  await startServer(new URL(address).port);
  await page.locator("#lines li").first().waitFor();
  await page.reload();
  await holds(page, "e5", "black pawn");
  assert.equal(await exported(page), moves);
});

test("the engine shows five lines, arrows and WDL for a FEN, and its move can be played", async () => {
  const page = await quietBoard();
  await paste(page, "8/8/8/8/8/8/8/8 w - -");
  await shows(page, "#open-error", "0 kings");
  await page.fill("#pasted", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 30");
  await page.click("#open-text");
  await holds(page, "g1", "white king");
  await page.selectOption("#line-count", "5");
  await page.check("#engine-on");
  await page.locator("#lines li").nth(4).waitFor();
  await shows(page, "#score", "-M1");
  await shows(page, "#wdl", "Black 100%");
  assert.equal(await page.getAttribute(".arrow.best", "data-squares"), "a8a1");
  await page.keyboard.press("b");
  await shows(page, "#outcome", "Black wins by checkmate");
  assert.match(await exported(page), /^30\.\.\. Ra1# 0-1$/);
});

test("on a phone, a game is chosen from a file, reviewed and tried again", async () => {
  const page = await quietBoard(PHONE);
  await page.tap("#open");
  await page.setInputFiles("#file", { name: "games.pgn", mimeType: "text/plain", buffer: Buffer.from(GAMES, "latin1") });
  await shows(page, "#game-list", "Réti");
  assert.ok(await page.locator("#game-list button").nth(1).isDisabled());
  await page.locator("#game-list").getByText(MARKUP).tap();
  await shows(page, "#near", MARKUP);
  await page.tap("#start-review");

  const graph = page.locator("#graph svg");
  const { width } = await graph.boundingBox();
  await graph.tap({ position: { x: (width * 6) / 7, y: 20 } });
  await current(page, "Nf6?!");
  await shows(page, "#verdict", "Nf6 allows mate with Qxf7#.");
  await page.locator(".arrow.better").waitFor();
  assert.match(await page.textContent("#tallies"), /^Accuracy\d+%\d+%.*Blunders01$/);
  assert.match(await exported(page), /Nf6 \$6 { \[%eval #1\] } { Blunder\. \w+ was best\. Nf6 allows mate with Qxf7#\. \[%review \w+\] } \( 3\.\.\./);
  await fitsItsWidth(page);

  const best = (await page.textContent("#verdict")).match(/(\w+) was best/)[1];
  await page.tap("#retry-black");
  await shows(page, "#retry", "Find a better move");
  assert.ok(await page.isHidden("#tree"));
  await tap("g8", "f6")(page);
  await shows(page, "#retry", "the move of the game");
  await tap("a7", "a6")(page);
  await shows(page, "#retry", "a6 allows mate with Qxf7#. Try another.");
  await type(best === "g6" ? "Qe7" : "g6")(page);
  await shows(page, "#retry", `about as good as ${best}`);
  await page.tap("#next-fault");
  await page.reload();
  await shows(page, "#verdict", "Blunder");
});

test("a position of a variant is set up by hand", async () => {
  const page = await quietBoard(PHONE);
  await page.tap("#open");
  await page.selectOption("#variant", "amazon");
  await page.tap("#open-start");
  await holds(page, "d1", "white amazon");
  await page.tap("#set-up");
  await page.tap("#clear");
  await page.tap("#finish-editing");
  await shows(page, "#notice", "0 kings");
  for (const [piece, name] of Object.entries({ "white king": "a1", "black king": "h8", "black amazon": "d4" })) {
    await page.locator("#palette").getByLabel(piece).check();
    await square(page, name).tap();
  }
  await fitsItsWidth(page);
  await Promise.all([page.waitForEvent("load"), page.tap("#finish-editing")]);
  await tap("a1", "b1")(page);
  await current(page, "Kb1");
  assert.match(await downloaded(page, "#export"), /\[Variant "amazon"\][^]*\[FEN "7k\/8\/8\/8\/3a4\/8\/8\/K7 w - - 0 1"\]/);
});

test("an analysis of version 1 opens whole, and one of a later version is left alone", async () => {
  const stored = readFileSync(new URL("../fixtures/analysis-v1.json", import.meta.url), "utf8");
  const page = await quietBoard();
  const keep = (key, text) => page.locator("html").evaluate((root, item) => root.ownerDocument.defaultView.localStorage.setItem(...item), [key, text]);
  await keep("tabiya.analysis.old", stored);
  await keep("tabiya.analysis.new", stored.replace('"version": 1', '"version": 2'));
  await page.click("#open");
  await page.getByRole("link", { name: "First – Second" }).click();
  await current(page, "g4?!");
  assert.equal(await page.textContent("#tree"), "The shortest game.1. f3e52. g4?!Too bold.2. e42… Qh4#");
  await page.goto(`${address}analysis/new`);
  await shows(page, "#notice", "version 2");
});
