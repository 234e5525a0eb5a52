// The report on an opened file, and its puzzles.

import assert from "node:assert/strict";
import { test } from "node:test";

import { paste, quietBoard } from "./analysis-board.js";
import { PHONE, downloaded, fitsItsWidth, holds, inView, killServer, restartServer, shows, tap, type } from "./harness.js";

const NAME = "<b>Al";
const game = (white, moves) => `[White "${white}"]\n[Black "${NAME}"]\n[Result "1-0"]\n\n${moves} 1-0\n\n`;
/** In each, Black could have taken the queen for nothing. */
const GAMES = game("Bo", "1. e4 e5 2. Qh5 Nf6 3. a3 a6") + game("Cy", "1. e4 d5 2. Qg4 a6");

async function withReport(device) {
  const page = await quietBoard(device);
  await paste(page, GAMES);
  await page.click("#start-report");
  await shows(page, "#coach", `The report on ${NAME} is ready.`);
  return page;
}

/** Waits for a puzzle, and gives its solution. */
async function solution(page, place) {
  await shows(page, "#retry-title", `Puzzle: ${place}`);
  await shows(page, "#retry-text", "Find a better move");
  return (await page.textContent("#far")).includes("Bo") ? ["f6", "h5"] : ["c8", "g4"];
}

test("an opened file gives a report, in which names are text, and the puzzles outlast the server", async () => {
  const page = await withReport();
  const [report] = await Promise.all([page.context().waitForEvent("page"), page.click("#to-report")]);
  await shows(report, "h1", `The games of ${NAME}`);
  await shows(report, "body", "Missed: hanging piece (2)");
  const layout = await report.locator(".tables").evaluate((tables) => tables.computedStyleMap().get("display").toString());
  assert.equal(layout, "grid");
  assert.match(await downloaded(page, "#puzzle-file"), /3\.\.\. Nxh5[^]*2\.\.\. Bxg4/);

  await killServer();
  await restartServer();
  await page.reload();
  await shows(page, "#coach", "no longer has this report");
  await shows(page, "#coach", "Puzzles due: 2 of 2.");
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("#forget-puzzles");
  await page.locator("#coach").waitFor({ state: "hidden" });
});

test("on a phone, a missed puzzle comes back in the same round, and sooner than a solved one", async () => {
  const page = await withReport(PHONE);
  await inView(page, "#coach-status");
  await fitsItsWidth(page);
  await page.tap("#train");
  const missed = await solution(page, "1 of 2");
  await inView(page, "#board", "#retry-text");
  await type("a6")(page);
  await shows(page, "#retry", "a6 is the move of the game");
  await tap(...missed)(page);
  await shows(page, "#retry", "is the best move");
  await page.tap("#next-fault");
  await tap(...(await solution(page, "2 of 3")))(page);
  await shows(page, "#retry", "is the best move");
  await page.tap("#next-fault");
  assert.deepEqual(await solution(page, "3 of 3"), missed);
  await page.tap("#stop-retry");
  await holds(page, "d1", "white queen");
  await shows(page, "#coach", "Puzzles due: 0 of 2.");

  for (const [hours, due] of [[25, 2], [1, 1]]) {
    await page.clock.setSystemTime(Date.now() + hours * 3_600_000);
    await page.reload();
    await shows(page, "#coach", `Puzzles due: ${due} of 2.`);
  }
  await page.tap("#train");
  assert.deepEqual(await solution(page, "1 of 1"), missed);
});
