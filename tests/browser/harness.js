// A server, a real Chromium, and ways to use a page. run.sh sets TABIYA and CHROMIUM.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";

import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

export const data = mkdtempSync(join(tmpdir(), "tabiya-"));
const faults = [];
let browser, server;
export let address;

export async function startServer(port) {
  const flags = ["serve", "--port", port, "--data", data];
  server = spawn(process.env.TABIYA, flags, { stdio: ["ignore", "pipe", "inherit"] });
  [address] = await once(createInterface(server.stdout), "line");
}

export async function killServer() {
  server.kill("SIGKILL");
  await once(server, "exit");
}

/** The server keeps its connections and answers none, as over a dead link. */
export const freezeServer = () => server.kill("SIGSTOP");
export const restartServer = () => startServer(new URL(address).port);

before(async () => {
  await startServer("0");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(async () => {
  await browser?.close();
  await killServer();
  rmSync(data, { recursive: true });
});

/** A page in a browser profile of its own. */
export async function open(link, device = DESKTOP) {
  return openTab(await browser.newContext(device), link);
}

export async function openTab(context, link) {
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(address) || faults.push(request.url()));
  await page.goto(link);
  return page;
}

export const square = (page, name) => page.locator(`[data-square=${name}]`);
export const shows = (page, selector, text) => page.locator(selector).getByText(text).waitFor();
export const holds = (page, name, piece) => page.locator(`[aria-label="${piece ? `${name}, ${piece}` : name}"]`).waitFor();
export const marked = (page, mark) => page.locator(`.square.${mark}`).evaluateAll((all) => all.map((cell) => cell.dataset.square).sort());

export const click = (from, to) => async (page) => {
  await square(page, from).click();
  await square(page, to).click();
};
export const tap = (from, to) => async (page) => {
  await square(page, from).tap();
  await square(page, to).tap();
};
export const drag = (from, to) => (page) => square(page, from).dragTo(square(page, to));
export const type = (text) => async (page) => {
  await page.fill("#typed-move", text);
  await page.keyboard.press("Enter");
};
export const promote = (move, piece) => async (page) => {
  await move(page);
  await page.locator("#promotion").getByRole("button", { name: piece }).click();
};

/** The text of the file that a click downloads. */
export async function downloaded(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path(), "utf8");
}

/** That all of each is on the screen as it is scrolled now. */
export async function inView(page, ...selectors) {
  for (const selector of selectors) {
    await page.locator(selector).waitFor();
    const { top, bottom } = await page.locator(selector).evaluate((element) => element.getBoundingClientRect().toJSON());
    assert.ok(top >= 0 && bottom <= page.viewportSize().height, `${selector} is from ${top} to ${bottom}`);
  }
}

export const scrollToTop = (page) => page.locator("html").evaluate((root) => root.scrollTo(0, 0));

/** That the board has this many pieces, and that each has a figure. */
export async function drawsPieces(page, count) {
  const widths = await page.locator("#board .piece use").evaluateAll((all) => all.map((use) => use.getBBox().width));
  assert.deepEqual(widths.map((width) => width > 0), Array(count).fill(true));
}

export async function fitsItsWidth(page) {
  const width = await page.locator("html").evaluate((root) => root.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `the page is ${width} wide`);
}
