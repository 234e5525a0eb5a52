#!/usr/bin/env python3
"""Times the installed Python package beside python-chess and bulletchess, which take turns with it.

All times are CPU time, and each is the best of its rounds.
"""

import argparse
import random
import time
import timeit
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from speed import MIDDLEGAMES

NAMES = ["tabiya", "chess", "bulletchess"]
CALLS = [
    "module.Board(fen)",
    "board.fen()",
    "list(board.legal_moves)",
    "move in board.legal_moves",
    "board.push(move); board.pop()",
    "board.san(move)",
    "board.parse_san(san)",
    "board.piece_at(4)",
    "board.piece_map()",
    "board.attackers(True, 27)",
    "board.is_check()",
    "board.outcome()",
    "board.can_claim_draw()",
    "board.copy()",
    "board.move_stack[-1]",
]


def perft(board: Any, depth: int, counts_last: bool) -> int:
    if depth == counts_last:
        return board.legal_moves.count() if counts_last else 1
    nodes = 0
    for move in board.legal_moves:
        board.push(move)
        nodes += perft(board, depth - 1, counts_last)
        board.pop()
    return nodes


def bullet_perft(board: Any, depth: int, count: Callable[[Any], int] | None) -> int:
    if depth == (count is not None):
        return count(board) if count else 1
    nodes = 0
    for move in board.legal_moves():
        board.apply(move)
        nodes += bullet_perft(board, depth - 1, count)
        board.undo()
    return nodes


def perfts(name: str, depth: int, counts_last: bool) -> int:
    board = import_module(name).Board
    if name != "bulletchess":
        return sum(perft(board(fen), depth, counts_last) for fen in MIDDLEGAMES)
    count = import_module("bulletchess.utils").count_moves if counts_last else None
    return sum(bullet_perft(board.from_fen(fen), depth, count) for fen in MIDDLEGAMES)


def read_pgn(name: str, path: Path, with_notes: bool) -> int:
    """The same script for both libraries. It counts what it has seen."""
    read_game, seen = import_module(f"{name}.pgn").read_game, 0
    with path.open(encoding="utf-8") as file:
        while game := read_game(file):
            seen += len(game.headers["White"])
            if with_notes:
                seen += sum(
                    bool(it.move) + bool(it.comments) + bool(it.clock()) for it in game.mainline()
                )
            else:
                seen += sum(1 for _ in game.mainline_moves())
    return seen


def compare(label: str, jobs: list[Callable[[], int]], rounds: int) -> None:
    """Prints each one's milliseconds, and how many times the first's that is."""
    best, results = [float("inf")] * len(jobs), set()
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            started = time.process_time()
            results.add(job())
            best[index] = min(best[index], time.process_time() - started)
    if len(results) > 1:
        raise SystemExit(f"{label}: the libraries disagree: {results}")
    show(f"{label}, ms", [1e3 * it for it in best])


def show(label: str, times: list[float]) -> None:
    print(f"{label:<50}", *(f"{it:10.3f} ({it / times[0]:5.1f})" for it in times))


def after_random_moves(name: str, plies: int) -> dict[str, Any]:
    """What the `CALLS` use, at the end of a game that is the same for both libraries."""
    module, rng = import_module(name), random.Random(1)
    board = module.Board()
    while len(board.move_stack) < plies or board.is_game_over():
        if board.is_game_over():
            board.reset()
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    move = min(board.legal_moves, key=str)
    return {
        "module": module,
        "board": board,
        "fen": board.fen(),
        "move": move,
        "san": board.san(move),
    }


def time_calls(plies: int, rounds: int) -> None:
    scopes = [after_random_moves(name, plies) for name in NAMES[:2]]
    for call in CALLS:
        timers = [timeit.Timer(call, timer=time.process_time, globals=it) for it in scopes]
        show(f"{call}, ply {plies}, µs", [1e3 * min(it.repeat(rounds, 1000)) for it in timers])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", type=Path, help="PGN files")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rounds = max(args.rounds, 1)
    print(" " * 50, *(f"{name:>18}" for name in NAMES))
    for label, counts_last in (
        ("perft 3, every move played", False),
        ("perft 3, last ply counted", True),
    ):
        compare(label, [partial(perfts, name, 3, counts_last) for name in NAMES], rounds)
    for path in args.samples:
        for label, with_notes in ("moves", False), ("comments and clocks", True):
            jobs: list[Callable[[], int]] = [
                partial(read_pgn, it, path, with_notes) for it in NAMES[:2]
            ]
            compare(f"{path.name}: {label}", jobs, rounds)
    for plies in 10, 300:
        time_calls(plies, rounds)


if __name__ == "__main__":
    main()
