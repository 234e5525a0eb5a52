#!/usr/bin/env node
// The engine as a UCI program on standard input and output.

import { createInterface } from "node:readline";

import { startWorker } from "./worker.js";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

if (process.argv.length > 2) fail("this program takes no arguments; it reads UCI commands from standard input");

const worker = startWorker({
  onLine: (line) => process.stdout.write(`${line}\n`),
  onError: (error) => fail(error.message),
});
// A closed pipe ends it quietly.
process.stdout.on("error", () => process.exit());

for await (const command of createInterface({ input: process.stdin })) {
  worker.postMessage(command);
  if (command.trim() === "quit") break;
}
worker.postMessage(null);
process.stdin.destroy();
