#!/usr/bin/env bash
# One generation of the network: generate, train, match against the current network, keep the winner.
#
# Usage: scripts/generation.sh NAME [GAMES] [TRAINING FLAGS...]
#
# It trains on every data/*.games, starting from assets/tabiya.nnue. After a kill, the same command
# goes on with the step that it was in; one killed while generating adds GAMES more.
set -euo pipefail
cd "$(dirname "$0")/.."

name=data/${1:?usage: scripts/generation.sh NAME [GAMES] [TRAINING FLAGS...]}
games=${2:-100000}
shift $(($# < 2 ? $# : 2))
current=assets/tabiya.nnue
cores=$(getconf _NPROCESSORS_ONLN)

# A copy, so that building meanwhile changes nothing.
mkdir -p data
cargo build --release --locked
engine=$name.engine
cp target/release/tabiya "$engine"

if [[ ! -e $name.nnue ]]; then
    if [[ ! -e $name.nnue.checkpoint ]]; then
        nice "$engine" net generate "$name.games" --games "$games" --nodes "${NODES:-500}"
    fi
    nice "$engine" net train data/*.games --from "$current" --output "$name.nnue" --plot "$name.svg" "$@"
fi

"$engine" match "minimax,name=new,EvalFile=$name.nnue" "minimax,name=current,EvalFile=$current" \
    --tc "${TC:-1+0.01}" --games "${MATCH_GAMES:-2000}" --sprt 0,20,0.1,0.1 --adjudicate \
    --concurrency "$cores" --json | tee "$name.json"

if grep -Eq '"accepted": ?"H1"' "$name.json"; then
    cp "$name.nnue" "$current"
    cargo build --release --locked
    target/release/tabiya bench | awk 'END { print $1 }' >assets/bench.nodes
    echo "$name.nnue won and is now $current. Bench: $(cat assets/bench.nodes)"
else
    echo "$name.nnue did not prove itself, and $current stays."
fi
