#!/usr/bin/env python3
"""A UCI engine that moves at random, and notes when each position leaves it and reaches it.

Usage: timing_engine.py FOLDER. `speed.py runner` reads the notes that it leaves there.
"""

import os
import random
import sys
import time
from pathlib import Path

import chess


def main(folder: Path) -> None:
    board, moves, notes = chess.Board(), list[str](), []
    for line in sys.stdin:
        heard = time.monotonic_ns()
        match line.split():
            case ["uci"]:
                print("uciok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", *words]:
                moves = words[2:]
            case ["go", *_]:
                board.reset()
                for text in moves:
                    board.push_uci(text)
                move = random.choice(list(board.legal_moves)).uci()
                notes.append(f"heard {heard} {''.join(moves)}")
                notes.append(f"sent {time.monotonic_ns()} {''.join(moves)}{move}")
                print(f"bestmove {move}", flush=True)
            case ["quit"]:
                break
    (folder / str(os.getpid())).write_text("\n".join(notes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
