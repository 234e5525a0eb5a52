// The npm package in Node.js. run.sh installs it in the folder INSTALLED.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";

const cwd = String(process.env.INSTALLED);
const [folder, program] = [`${cwd}/node_modules/tabiya`, `${cwd}/node_modules/.bin/tabiya`];
/** @type {typeof import("../../../assets/wasm/types.js")} */
const { start } = await import(`${folder}/index.js`);

/** @param {import("node:test").TestContext} context */
async function engineFor(context) {
  const engine = await start();
  context.after(() => engine.quit());
  return engine;
}

test("the manual's example runs", () => {
  const input = readFileSync(`${folder}/README.md`, "utf8").split(/```js\n|```/).find((it) => it.startsWith("import"));
  const done = spawnSync(process.execPath, ["--input-type=module"], { cwd, input, encoding: "utf8" });
  assert.match(done.stdout, /^bestmove [a-h]/m, done.stderr);
  assert.equal(done.status, 0);
});

test("each call gets its own replies", async (context) => {
  const engine = await engineFor(context);
  const commands = ["go depth 3", "position fen x", "go perft 2", "isready", "ucinewgame"];
  const [search, refusal, count, ready, none] = await Promise.all(commands.map((it) => engine.ask(it)));
  assert.match(search.join("\n"), /^(info depth .*\n)+bestmove .*$/);
  assert.match(refusal.join("\n"), /^info string position refused.*$/);
  assert.ok(count.includes("Nodes searched: 400"));
  assert.deepEqual([ready, none], [["readyok"], []]);
});

test("stop ends searches that run or wait, and no later one", async (context) => {
  const engine = await engineFor(context);
  const unlisten = engine.listen((line) => line.startsWith("info depth 5 ") && engine.stop());
  await Promise.all([engine.ask("go infinite"), engine.ask("go infinite")]);
  unlisten();
  assert.match((await engine.ask("go depth 8")).join("\n"), /info depth 8 /);
  const endless = engine.ask("go infinite");
  engine.quit();
  await assert.rejects(endless, /has quit/);
});

test("every variant finds its network", async (context) => {
  const engine = await engineFor(context);
  const names = readdirSync(`${folder}/networks`).map((file) => file.replace(".nnue", ""));
  assert.equal(names.length, 7);
  for (const name of names) assert.deepEqual(await engine.ask(`setoption name UCI_Variant value ${name}`), []);
});

test("a package that lacks its engine does not start", async () => {
  cpSync(folder, `${cwd}/broken`, { recursive: true });
  rmSync(`${cwd}/broken/tabiya.wasm`);
  await assert.rejects((await import(`${cwd}/broken/index.js`)).start(), /cannot load .*tabiya.wasm/);
});

test("the program finishes its searches at the end of input", () => {
  const done = spawnSync(program, { input: "uci\r\ngo depth 7\ngo infinite", encoding: "utf8" });
  assert.match(done.stdout, /uciok[^]*depth 7 [^]*bestmove[^]*bestmove/);
  assert.equal(done.status, 0);
  assert.equal(spawnSync(program, ["bench"]).status, 2);
});

test("the program quits during a search, while its input is still open", async () => {
  const engine = spawn(program);
  engine.stdin.write("go infinite\n");
  await once(engine.stdout, "data");
  engine.stdin.write("quit\n");
  assert.deepEqual(await once(engine, "exit"), [0, null]);
});
