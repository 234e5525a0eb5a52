#!/bin/sh
# Lets perftree drive Tabiya: perftree scripts/perftree.sh
# It is called as SCRIPT DEPTH FEN [MOVES]. TABIYA names the program, if it is not in PATH.
set -eu

if [ $# -lt 2 ] || [ $# -gt 3 ]; then
    echo "usage: $0 DEPTH FEN [MOVES]" >&2
    exit 2
fi

divide=$("${TABIYA:-tabiya}" perft "$1" --divide --fen "$2" --moves "${3:-}")
printf '%s\n' "$divide" | sed -e 's/^Nodes searched: //' -e 's/: / /'
