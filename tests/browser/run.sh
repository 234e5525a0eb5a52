#!/bin/sh
# Lints and type-checks the page of `tabiya serve`, and uses it in Chromium.
# Usage: tests/browser/run.sh BINARY
# It needs Node.js 20.19 or later, and `chromium` on PATH or named by CHROMIUM.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1" ]; then
    echo "usage: $0 BINARY, where BINARY is a built tabiya" >&2
    exit 2
fi
TABIYA=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
if ! CHROMIUM=$(command -v "${CHROMIUM:-chromium}"); then
    echo "$0: install chromium, or set CHROMIUM to its path" >&2
    exit 2
fi
export TABIYA CHROMIUM

cd "$(dirname "$0")/../.."
tools=tests/browser/node_modules/.bin
npm ci --prefix tests/browser --no-audit --no-fund --ignore-scripts
"$tools/eslint" --max-warnings 0 --config tests/browser/eslint.config.js assets tests/browser
"$tools/tsc" --project tests/browser
"$tools/tsc" --project tests/browser/wasm
node --test --test-concurrency 1 tests/browser/*.test.js
