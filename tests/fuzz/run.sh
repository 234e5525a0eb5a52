#!/usr/bin/env bash
# Fuzzes each parser in turn. It needs `cargo install --locked cargo-fuzz`, and works on stable Rust.
#
# Usage: tests/fuzz/run.sh [SECONDS_EACH] [TARGET...]
#        tests/fuzz/run.sh check     only type-checks the targets, and needs no cargo-fuzz
set -euo pipefail
cd "$(dirname "$0")/../.."

# A second Cargo.toml in the repository would make `cargo install --git` ask which package is meant.
cp tests/fuzz/manifest.toml tests/fuzz/Cargo.toml

if [[ ${1:-} == check ]]; then
    # A check links nothing, so libFuzzer need not be built.
    cp Cargo.lock tests/fuzz/Cargo.lock
    CUSTOM_LIBFUZZER_PATH="$PWD/target/libunused.a" CUSTOM_LIBFUZZER_STD_CXX=none \
        exec cargo check --manifest-path tests/fuzz/Cargo.toml --target-dir target
fi

seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]})) || read -ra targets <<<"$(cargo fuzz list --fuzz-dir tests/fuzz | xargs)"

for target in "${targets[@]}"; do
    mkdir -p "tests/fuzz/corpus/$target"
    cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --debug-assertions --codegen-units 16 "$target" \
        "tests/fuzz/corpus/$target" "tests/fuzz/seeds/$target" -- -max_total_time="$seconds" -timeout=10
done
