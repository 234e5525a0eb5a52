#!/bin/sh
# Installs npm's package outside the checkout, and uses it in Node.js and in Chromium.
# Usage: tests/browser/wasm/run.sh PACKAGE.tgz, after `npm ci --prefix tests/browser`
set -eu

package=$(realpath "${1:?usage: $0 PACKAGE.tgz}")
INSTALLED=$(mktemp -d)
trap 'rm -rf "$INSTALLED"' EXIT
CHROMIUM=$(command -v "${CHROMIUM:-chromium}")
export INSTALLED CHROMIUM

cd "$(dirname "$0")/../../.."
npm install --prefix "$INSTALLED" --offline --no-audit --no-fund "$package"
node --test --test-concurrency 1 --test-timeout 300000 tests/browser/wasm/*.test.js
