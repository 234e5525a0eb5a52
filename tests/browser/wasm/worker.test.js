// The WebAssembly engine and its example page. run.sh sets INSTALLED and CHROMIUM.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

const packed = (/** @type {string} */ name) => readFileSync(`${process.env.INSTALLED}/node_modules/tabiya/${name}`);
/** @type {Record<string, string | Buffer>} */
const REPLACED = {
  "/": packed("index.html"),
  "/without-jspi.js": `delete WebAssembly.Suspending;\n${packed("tabiya.js")}`,
  "/networks/horde.nnue": "<!doctype html>",
  "/networks/atomic.nnue": packed("networks/3check.nnue"),
};
/** @type {string[]} */
const requested = [];
const server = createServer(({ url = "" }, response) => {
  requested.push(url);
  if (/favicon|racingkings/.test(url)) return void response.writeHead(404).end();
  const type = url.endsWith(".js") ? "text/javascript" : "text/html";
  response.writeHead(200, { "content-type": type }).end(REPLACED[url] ?? packed(url));
});
let browser, page;

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
});

after(async () => {
  await browser.close();
  server.close();
});

/** Sends each step's commands to a new worker and waits for its pattern. It gives all the replies. */
const converse = (steps, file = "tabiya.js") =>
  page.evaluate(
    async ([steps, file]) => {
      const [engine, lines] = [new globalThis.Worker(file), []];
      for (const [commands, pattern] of steps) {
        await new Promise((resolve, reject) => {
          engine.onmessage = ({ data }) => lines.push(data) && new RegExp(pattern).test(data) && resolve();
          engine.onerror = ({ message }) => reject(new Error(message));
          commands.forEach((command) => engine.postMessage(command));
        });
      }
      engine.terminate();
      return lines.join("\n");
    },
    [steps, file],
  );

test("the example page analyses until it is stopped", async () => {
  await page.getByText("uciok").waitFor();
  await page.fill("#fen", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.getByText("score mate 1").waitFor();
  assert.doesNotMatch(await page.textContent("#output"), /bestmove/);
  await page.click("#stop");
  await page.getByText("bestmove a1a8").waitFor();
});

test("it searches and counts as the native program does", async (context) => {
  const replies = await converse([[["go perft 5", "bench", "bench"], " nps$"], [[], " nps$"]]);
  assert.match(replies, /Nodes searched: 4865609/);
  assert.match(replies, new RegExp(`simd128.*\n${readFileSync("assets/bench.nodes", "utf8").trim()} nodes`));
  context.diagnostic(replies.split("\n").at(-1));
});

test("a search hears isready and stop, and bad commands change nothing", async () => {
  const replies = await converse([
    [["setoption name Threads value 2", "setoption name Hash value 9000", "position fen x", "go depth 99"], "depth 9 "],
    [["isready"], "readyok"],
    [["stop"], "bestmove"],
    [["setoption name UCI_Variant value crazyhouse", "go movetime 50"], "bestmove"],
  ]);
  assert.match(replies, /cannot start 2 threads[^]*cannot allocate[^]*position refused[^]*readyok[^]*bestmove/);
});

test("without promise integration, an endless search still ends", async () => {
  assert.match(await converse([[["go infinite"], "bestmove"]], "without-jspi.js"), /depth 9 [^]*bestmove [a-h]/);
});

test("a variant's network is fetched only when it is chosen, and a bad one is reported", async () => {
  const networks = () => requested.filter((url) => url.endsWith(".nnue"));
  requested.length = 0;
  await converse([[["go depth 2"], "bestmove"]]);
  assert.deepEqual(networks(), []);
  const choices = ["3check", "horde", "atomic", "racingkings", "3check"];
  const commands = choices.map((name) => `setoption name UCI_Variant value ${name}\ngo depth 2`);
  const replies = await converse(commands.map((command) => [[command], "bestmove"]));
  assert.equal(networks().length, 4);
  assert.match(replies, /horde.nnue: it is not a Tabiya network[^]*atomic.nnue: it is for 3check[^]*status 404/);
});

test("the module starts the worker in a page", async () => {
  const replies = await page.evaluate(async (path) => {
    const engine = await (await import(path)).start();
    const asked = engine.ask("setoption name UCI_Variant value antichess\ngo infinite");
    engine.stop();
    return asked;
  }, "/index.js");
  assert.match(replies.join("\n"), /^(info depth .*\n)+bestmove [a-h]/);
});
