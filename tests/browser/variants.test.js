// Pockets and counters, at a desk and on a phone.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { boardWith } from "./analysis-board.js";
import { PHONE, address, data, fitsItsWidth, open } from "./harness.js";
import { click, holds, marked, shows, square, tap } from "./harness.js";

const slot = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}, \\d+ in hand`) });

/** White at a desk and Black on a phone, with a way to make each one's next move. */
async function twoFriends(variant) {
  const white = await open(address);
  await white.selectOption("#variant", variant);
  await white.getByLabel("A friend").check();
  await white.click("#start");
  await shows(white, "#status", "Waiting for an opponent");
  const black = await open(await white.inputValue("#invitation-link"), PHONE);
  await black.click("#join");
  await shows(black, "#terms", "You play Black");
  let ply = 0;
  const play = async (...moves) => {
    for (const move of moves) {
      const page = ply++ % 2 === 0 ? white : black;
      await shows(page, "#status", "Your move");
      await move(page);
      await Promise.all([white, black].map((each) => each.locator("#moves button").nth(ply - 1).waitFor()));
    }
  };
  return { white, black, play };
}

test("a piece in hand is dropped by dragging and by tapping", async () => {
  const { white, black, play } = await twoFriends("crazyhouse");
  await play(click("e2", "e4"), tap("d7", "d5"), click("e4", "d5"), tap("d8", "d5"));
  assert.ok(await slot(white, "black pawn").isDisabled());
  await play(
    (page) => slot(page, "white pawn").dragTo(square(page, "e4")),
    async (page) => {
      await slot(page, "black pawn").tap();
      const targets = await marked(page, "target");
      assert.ok(targets.includes("e2") && !targets.includes("d8"));
      await fitsItsWidth(page);
      await square(page, "e6").tap();
    },
  );
  await holds(black, "e4", "white pawn");
  await holds(white, "e6", "black pawn");
  assert.equal(await white.locator(".pocket button").count(), 0);
  await shows(white, "#moves", "P@e6");
});

test("checks are counted down", async () => {
  const { black, play } = await twoFriends("3check");
  await play(click("e2", "e4"), tap("f7", "f6"), click("d1", "h5"));
  await shows(black, "#far", "2 checks left");
  await shows(black, "#near", "3 checks left");
  await fitsItsWidth(black);
});

test("a game is shown by its own rules, which the server no longer offers", async () => {
  const seat = (digit) => ({ seat: "person", name: "Ann", token: digit.repeat(32) });
  const rules = "[zoo:chess]\ncustomPiece1 = z:Z\n";
  const fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RZBQKBZR w KQkq - 0 1";
  const records = [
    { created: 0, variant: "zoo", rules, fen, tc: null, white: seat("1"), black: seat("2") },
    { event: "end", winner: "white", by: "resignation" },
  ].map((record) => JSON.stringify(record));
  const lines = records.map((json) => `${crc32(json).toString(16).padStart(8, "0")} ${json}\n`);
  const id = "00000000000000a1";
  writeFileSync(join(data, `${id}.game`), `tabiya-game 1\n${lines.join("")}`);
  const page = await open(`${address}game/${id}`);
  await shows(page, "#guide", "How Zoo differs from chess");
  assert.ok((await page.isVisible("#pgn")) && (await page.isHidden("#review")));
  await page.goto(`${address}analysis?game=${id}`);
  await shows(page, "#notice", "the variant file that it was played by");
});

test("a variant has its proper name, and the hill is marked", async () => {
  const { black } = await twoFriends("kingofthehill");
  await shows(black, "#terms", "King of the Hill");
  assert.deepEqual(await marked(black, "goal"), ["d4", "d5", "e4", "e5"]);
});

test("a whole captured horde fits a phone", async () => {
  const fen = "7k/8/8/8/8/8/8/r6P b - - 0 1";
  const page = await boardWith(`[Variant "Horde"]\n[FEN "${fen}"]\n\n1... Rxh1 *`, PHONE);
  await page.tap("#latest");
  await page.locator("#far .captured .piece").waitFor();
  await page.locator("#far .captured").evaluate((row) => row.append(...Array.from({ length: 35 }, () => row.firstChild.cloneNode(true))));
  await fitsItsWidth(page);
});
