// Games on the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, address, downloaded, drawsPieces, fitsItsWidth, freezeServer, inView, killServer, open, openTab, restartServer, scrollToTop } from "./harness.js";
import { click, drag, holds, marked, promote, shows, square, tap, type } from "./harness.js";

const moveList = (page) => page.locator("#moves button").allTextContents();
const myTurn = (page) => shows(page, "#status", "Your move");
const reaches = (page, ply) => page.locator("#moves button").nth(ply - 1).waitFor();

/** Makes moves in turn, each once both pages show the one before. */
async function play(pages, ...moves) {
  for (const move of moves) {
    const ply = (await moveList(pages[0])).length;
    await myTurn(pages[ply % 2]);
    await move(pages[ply % 2]);
    await Promise.all(pages.map((page) => reaches(page, ply + 1)));
  }
}

/** White at a desk invites Black on a phone. */
async function twoFriends(name) {
  const white = await open(address);
  await white.getByLabel("A friend").check();
  await white.getByLabel("Other").check();
  await white.fill("[name=minutes]", "90");
  await white.fill("#name", name);
  await white.click("#start");
  await shows(white, "#status", "Waiting for an opponent");
  const invitation = await white.inputValue("#invitation-link");
  const black = await open(invitation, PHONE);
  await black.fill("#guest-name", "Guest");
  await black.click("#join");
  await shows(black, "#terms", "You play Black");
  await myTurn(white);
  return { white, black, invitation };
}

test("two pages play through en passant, under-promotion, a reload, castling and mate", async () => {
  const name = '<img src=x onerror=alert(1)> "Q"';
  const { white, black, invitation } = await twoFriends(name);
  const pages = [white, black];
  assert.equal(await black.textContent("#far bdi"), name);
  await fitsItsWidth(black);

  await square(white, "g1").click();
  assert.deepEqual(await marked(white, "target"), ["f3", "h3"]);
  await play(pages, click("e2", "e4"), tap("a7", "a6"), drag("e4", "e5"), type("d5"), click("e5", "d6"));
  await holds(black, "d5", "");
  assert.deepEqual(await marked(black, "last"), ["d6", "e5"]);

  await play(pages, type("a6a5"), type("dxc7"), tap("a5", "a4"), promote(drag("c7", "b8"), "white knight"));
  await holds(black, "b8", "white knight");

  await Promise.all(pages.map((page) => page.reload()));
  await Promise.all(pages.map((page) => reaches(page, 9)));
  await play(pages, tap("a8", "b8"), type("Bc4"), type("a3"), type("Nf3"), type("axb2"), drag("e1", "g1"));
  await holds(black, "f1", "white rook");

  const latecomer = await open(invitation);
  await shows(latecomer, "#terms", "Watching");
  await shows(latecomer, "#notice", "has been used");
  assert.ok(await latecomer.isHidden("#joining"));
  await latecomer.goto(await white.getAttribute("#watch", "href"));
  await shows(latecomer, "#terms", "Watching");
  assert.deepEqual(await marked(latecomer, "movable"), []);

  await play(pages, type("h6"), type("Ne5"), promote(tap("b2", "a1"), "black rook"), click("c4", "f7"));
  const score = "e4 a6 e5 d5 exd6 a5 dxc7 a4 cxb8=N Rxb8 Bc4 a3 Nf3 axb2 O-O h6 Ne5 bxa1=R Bxf7#";
  for (const page of [white, black, latecomer]) {
    await shows(page, "#status", "White wins by checkmate");
    assert.equal((await moveList(page)).join(" "), score);
    assert.deepEqual(await marked(page, "check"), ["e8"]);
  }
  assert.equal(await white.locator("#near .captured .piece").count(), 4);

  const pgn = await downloaded(white, "#pgn");
  assert.ok(pgn.includes(`[White "${name.replaceAll('"', '\\"')}"]`) && pgn.includes("Bxf7#"), pgn);

  await white.click("#first");
  await holds(white, "e2", "white pawn");
});

test("a take-back and a draw need consent, and the pages outlast a killed server", async () => {
  const { white, black } = await twoFriends("Host");
  await play([white, black], type("e4"), type("e5"), type("Qh5"));
  await white.click("#take-back");
  await black.click("#accept");
  await holds(white, "d1", "white queen");

  await killServer();
  await shows(white, "#status", "Reconnecting");
  await shows(black, "#status", "Reconnecting");
  await restartServer();
  await shows(black, "#status", "White to move");
  await play([white, black], type("Nf3"));

  await black.click("#draw");
  await white.click("#decline");
  await shows(black, "#notice", "declined");
  await scrollToTop(black);
  await white.click("#draw");
  await inView(black, "#board", "#offer");
  await black.click("#accept");
  await shows(white, "#status", "Draw by agreement");
  await scrollToTop(black);
  await inView(black, "#board", "#review");

  await white.dblclick("#rematch");
  await shows(black, "#afterwards", "Join the rematch");
  await black.click("#rematch");
  await shows(black, "#terms", "You play White");
  await shows(white, "#terms", "You play Black");
  await play([black, white], type("d4"), type("d5"));
  await white.goto(address);
  await shows(white, "#recent", "Resume");
  assert.equal(await white.locator("#recent li").count(), 2);
  await black.click("#resign");
  await black.click("#resign-now");
  await shows(black, "#status", "Black wins");
  await white.reload();
  await shows(white, "#recent li:first-child", "0-1");
  assert.match(await white.textContent("#recent li:first-child"), /^Black against Guest0-1Chess · .*20\d\d/);
});

test("a move on a dead link is reported and then delivered, and every piece stays visible", async () => {
  const { white, black } = await twoFriends("Host");
  await play([white, black], type("e4"), type("e5"));
  freezeServer();
  await drag("g1", "f3")(white);
  await shows(white, "#notice", "has not answered your move");
  await holds(white, "g1", "white knight");
  await killServer();
  await white.click("#flip");
  await drawsPieces(white, 32);
  await restartServer();
  await holds(black, "f3", "white knight");
  await holds(white, "f3", "white knight");
  await Promise.all([white, black].map((page) => drawsPieces(page, 32)));
});

test("an invitation warns its host, and outlasts Escape, a failed try and a lost answer", async () => {
  const host = await open(address);
  await host.getByLabel("A friend").check();
  await host.click("#start");
  await shows(host, "#status", "Waiting for an opponent");
  const invitation = await host.inputValue("#invitation-link");
  await shows(await openTab(host.context(), invitation), "#joining", "your own invitation");

  const guest = await open(invitation, PHONE);
  await guest.press("#guest-name", "Escape");
  await guest.click("#take-seat");
  assert.ok(await guest.isHidden("#own-invitation"));
  await killServer();
  await guest.click("#join");
  await shows(guest, "#join-error", "cannot be reached");
  await restartServer();
  await guest.evaluate(() => {
    const real = fetch;
    globalThis.fetch = (...request) => {
      globalThis.fetch = real;
      return real(...request).then(() => Promise.reject(new Error("the answer is lost")));
    };
  });
  await guest.click("#join");
  await shows(guest, "#terms", "You play Black");
});

test("a hint is asked with the game's moves, and a double click takes back one move", async () => {
  const page = await open(address);
  await page.fill("#level", "0");
  await page.click("#start");
  for (const [index, move] of ["Nf3", "Nc3"].entries()) {
    await myTurn(page);
    await type(move)(page);
    await reaches(page, 2 * index + 2);
  }
  await page.evaluate(() => {
    const real = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
      real.call(this, (globalThis.lastSent = text));
    };
  });
  await page.click("#hint");
  await shows(page, "#hint-text", "Hint:");
  const { fen, moves } = JSON.parse(await page.evaluate(() => globalThis.lastSent));
  assert.deepEqual([fen.split(" ").at(-1), moves.length, moves[2]], ["1", 4, "b1c3"]);

  await page.dblclick("#take-back", { delay: 50 });
  await holds(page, "b1", "white knight");
  await type("Na3")(page);
  await holds(page, "a3", "white knight");
  assert.equal((await moveList(page))[0], "Nf3");
});

test("a game against the engine, begun by keyboard, is played to its end", async () => {
  const page = await open(address);
  await page.fill("#level", "3");
  await shows(page, "#strength", /about \d+ Elo/);
  await page.press("#start", "Enter");
  await myTurn(page);
  await page.click("#hint");
  await shows(page, "#game", /Hint: \w+/);
  assert.equal(await page.locator(".arrow").count(), 1);
  await type("e5")(page);
  await page.locator("#notice:not(:empty)").waitFor();

  await square(page, "e2").focus();
  for (const key of ["ArrowLeft", "Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await reaches(page, 2);
  assert.equal((await moveList(page))[0], "d4");

  for (let ply = 4; ply <= 12 && (await page.isVisible("#resign")); ply += 2) {
    await page.locator(".movable").last().click();
    await page.locator(".target").first().click();
    await page.locator("#moves button").nth(ply - 1).or(page.getByText(/wins by|Draw by/)).first().waitFor();
  }
  if (await page.isVisible("#resign")) {
    await page.click("#resign");
    await page.click("#resign-now");
  }
  await shows(page, "#status", /Black wins|Draw by/);
  await page.click("#rematch");
  await shows(page, "#terms", "You play Black");
  await reaches(page, 1);
  await page.click("#resign");
  await page.click("#resign-now");
  await page.click("#review");
  await page.locator("#graph svg").waitFor();
  await shows(page, "#near", "Anonymous");
  await page.getByRole("link", { name: "Play" }).click();
  await shows(page, "#recent", "White against Tabiya level 3");
});

test("a variant explains itself, and its pieces have figures of their own", async () => {
  const page = await open(address, PHONE);
  await page.selectOption("#variant", "chess960");
  await shows(page, "#guide", "move the king onto its rook");
  await page.selectOption("#variant", "almost");
  await page.tap("#start");
  await shows(page, "#guide", "It moves like a rook or a knight.");
  await holds(page, "d1", "white chancellor");
  assert.match(await square(page, "d1").locator("use").getAttribute("href"), /#chancellor$/);
  assert.equal(await page.locator("#guide .diagram .moves").count(), 14 + 8);
  await fitsItsWidth(page);
});
