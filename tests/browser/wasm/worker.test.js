// The WebAssembly engine and its example page. scripts/cross.sh sets WASM and CHROMIUM.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

const script = readFileSync("assets/wasm/tabiya.js");
const FILES = {
  "/": ["text/html", readFileSync("assets/wasm/index.html")],
  "/tabiya.js": ["text/javascript", script],
  "/without-jspi.js": ["text/javascript", `delete WebAssembly.Suspending;\n${script}`],
  "/tabiya.wasm": ["application/wasm", readFileSync(process.env.WASM)],
};
const server = createServer(({ url }, response) => {
  const [type, body] = FILES[url] ?? ["text/plain", ""];
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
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
