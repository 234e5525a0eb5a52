// The analysis board and the review.

import assert from "node:assert/strict";
import { test } from "node:test";

import { boardWith, comment, current, exported, paste, quietBoard } from "./analysis-board.js";
import { PHONE, downloaded, fitsItsWidth, inView, killServer, restartServer, scrollToTop } from "./harness.js";
import { click, drag, holds, shows, square, tap, type } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const GAMES = `[White "${MARKUP}"]\n[Black "B"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6?! 4. Qxf7# 1-0

[White "Faulty"]\n\n1. e5 *\n\n[White "Réti"]\n\n1. Nf3 *`;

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
  await comment(page, `Sharp ${MARKUP}`);
  await shows(page, "#tree", `Sharp ${MARKUP}`);
  await page.click("#promote");
  const moves = `1. e4 c5 { Sharp ${MARKUP} } ( 1... e5 2. Nf3 ) *`;
  assert.equal(await exported(page), moves);

  await page.keyboard.press("ArrowDown");
  await current(page, "e5");
  await page.click("#delete");
  assert.equal(await exported(page), `1. e4 c5 { Sharp ${MARKUP} } *`);
  await page.click("#undo");
  await current(page, "e5");

  await page.check("#engine-on");
  await killServer();
  await page.locator("#notice:not(:empty)").waitFor();
  await restartServer();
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
  await page.setInputFiles("#file", { name: "games.pgn", mimeType: "text/plain", buffer: Buffer.from(GAMES) });
  await shows(page, "#game-list", "Réti");
  assert.ok(await page.locator("#game-list button").nth(1).isDisabled());
  await page.locator("#game-list").getByText(MARKUP).tap();
  await shows(page, "#near", MARKUP);
  await inView(page, "#start-review");
  await page.tap("#start-review");

  const graph = page.locator("#graph svg");
  const { width } = await graph.boundingBox();
  await graph.tap({ position: { x: (width * 6) / 7, y: 20 } });
  await current(page, "Nf6?!");
  await shows(page, "#verdict", "Nf6 allows mate with Qxf7#.");
  await shows(page, "#verdict", "The ?! came with the game.");
  await shows(page, "#faults", "3… Nf6??");
  assert.ok(await page.isVisible("#given-marks"));
  await page.locator(".arrow.better").waitFor();
  assert.match(await page.textContent("#tallies"), /^Accuracy\d+%\d+%.*Blunders01$/);
  assert.match(await exported(page), /Nf6 \$6 { \[%eval #1\] } { Tabiya's review: Blunder\. \w+ was best\. Nf6 allows mate with Qxf7#\. The \?! came with the game\. \[%review \w+\] } \( 3\.\.\./);
  await fitsItsWidth(page);

  await page.tap("#latest");
  await current(page, "Qxf7#");
  await page.tap("#delete");
  await page.locator("#tree button", { hasText: "Qxf7#" }).waitFor({ state: "detached" });
  await page.tap("#first");
  await holds(page, "e2", "white pawn");
  await page.locator("#faults button").last().tap();
  await current(page, "Nf6?!");
  await inView(page, "#board", ".arrow.better", "#graph", "#verdict");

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
  await shows(page, "#verdict", "Blunder");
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
  for (const [piece, name] of Object.entries({ "white king": "a1", "black king": "h8", "black amazon": "c5" })) {
    await page.locator("#palette").getByLabel(piece).check();
    await square(page, name).tap();
  }
  await drag("c5", "d4")(page);
  await holds(page, "c5", "");
  await fitsItsWidth(page);
  await page.tap("#finish-editing");
  await page.locator("#editor").waitFor({ state: "hidden" });
  await tap("a1", "b1")(page);
  await current(page, "Kb1");
  assert.match(await downloaded(page, "#export"), /\[Variant "amazon"\][^]*\[FEN "7k\/8\/8\/8\/3a4\/8\/8\/K7 w - - 0 1"\]/);
});

test("the arrow keys step after a move with the mouse, and an error spells a move as it was typed", async () => {
  const page = await quietBoard();
  await type("bxc6")(page);
  await shows(page, "#notice", /^bxc6 is illegal/);
  await click("e2", "e4")(page);
  await current(page, "e4");
  await page.keyboard.press("ArrowLeft");
  await holds(page, "e2", "white pawn");
  await page.keyboard.press("ArrowRight");
  await holds(page, "e4", "white pawn");
});

test("with the server away, the list stays with the board", async () => {
  const page = await boardWith("1. e4 e5 2. Nf3 *");
  await page.click("#forward");
  await current(page, "e4");
  await killServer();
  await page.click("#latest");
  await shows(page, "#notice", "cannot be reached");
  await current(page, "e4");
  await drag("d7", "d5")(page);
  await holds(page, "d7", "black pawn");
  await restartServer();
  await page.click("#latest");
  await holds(page, "f3", "white knight");
  await current(page, "Nf3");
});

test("a game of 9,000 moves opens to its end", async () => {
  const page = await quietBoard();
  await page.click("#open");
  const buffer = Buffer.from(`${"Nf3 Nf6 Ng1 Ng8 ".repeat(4500)} e4 *`);
  await page.setInputFiles("#file", { name: "long.pgn", mimeType: "text/plain", buffer });
  await page.waitForURL(/analysis\/\w+/);
  await page.click("#latest");
  await holds(page, "e4", "white pawn");
  assert.equal(await page.textContent("#notice"), "");
});

test("on a phone, the tablebase's verdict and a score in words fit", async () => {
  const page = await quietBoard(PHONE);
  const [score, result] = ["tablebase win for White", "White wins, unless the fifty-move rule draws"];
  const move = { move: "e2e4", san: "e4", squares: ["e2", "e4"] };
  const report = { type: "lines", depth: 30, wdl: [1000, 0, 0], done: true, lines: [{ score, chances: 1, moves: [move] }] };
  // The tests have no tables, so this stands in for the engine.
  await page.routeWebSocket(/analysis\/socket/, (socket) => {
    socket.onMessage((text) => socket.send(JSON.stringify({ ...report, id: JSON.parse(text).id, tablebase: { result, moves: [{ ...move, result, dtz: 9 }] } })));
    socket.send('{"type":"welcome"}');
  });
  await page.reload();
  await holds(page, "e2", "white pawn");
  await page.check("#engine-on");
  await shows(page, "#lines", score);
  await scrollToTop(page);
  await inView(page, "#board", "#tablebase-verdict");
  await fitsItsWidth(page);
  const [words, first] = await Promise.all(["#lines b", "#lines button"].map((selector) => page.locator(selector).boundingBox()));
  assert.ok(words.height < 26 && first.y < words.y + words.height, "the score and its first move share one line");
});
