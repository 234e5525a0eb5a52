#!/usr/bin/env python3
"""Checks the engine's tablebase values and book moves against python-chess and published values.

Usage: check_resources.py ENGINE SYZYGY_FOLDER BOOK...

SYZYGY_FOLDER holds the tables and endgame.epd, whose lines give `wdl` and `dtz`.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.polyglot

BOOK_POSITIONS = 3000


def replies(engine: str, commands: list[str]) -> list[str]:
    script = "".join(f"{command}\n" for command in commands)
    run = subprocess.run([engine], input=script, capture_output=True, text=True, check=True)
    return run.stdout.splitlines()


def differences(what: str, expected: list[str], lines: list[str], prefix: str) -> int:
    found = [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
    wrong = sum(a != b for a, b in zip(expected, found, strict=False))
    wrong += abs(len(expected) - len(found)) + (not expected)
    print(f"{what}: {len(expected)} positions, {wrong} differ")
    return wrong


def check_tables(engine: str, folder: Path) -> int:
    commands, expected = [f"setoption name SyzygyPath value {folder}"], []
    for line in (folder / "endgame.epd").read_text().splitlines():
        board, values = chess.Board.from_epd(line)
        commands += [f"position fen {board.fen()}", "eval"]
        expected.append(f"wdl {values['wdl']} dtz {values['dtz']} for the side to move")
    return differences("Syzygy", expected, replies(engine, commands), "info string tablebase ")


def book_lines(book: chess.polyglot.MemoryMappedReader) -> Iterator[tuple[chess.Board, str]]:
    """Positions in the book with their moves. A book for one side is followed past any reply."""
    queue, seen, yielded = [(chess.Board(), True)], set(), 0
    while queue and yielded < BOOK_POSITIONS:
        board, may_leave = queue.pop()
        entries = list(book.find_all(board))
        if entries:
            yielded += 1
            yield board, " ".join(f"{board.uci(entry.move)} {entry.weight}" for entry in entries)
        moves = [entry.move for entry in entries] or (list(board.legal_moves) if may_leave else [])
        for move in moves:
            child = board.copy()
            child.push(move)
            if child.epd() not in seen:
                seen.add(child.epd())
                queue.append((child, bool(entries)))


def check_book(engine: str, path: Path) -> int:
    commands = [f"setoption name BookFile value {path}", "setoption name OwnBook value true"]
    expected = []
    with chess.polyglot.open_reader(path) as book:
        for board, moves in book_lines(book):
            played = " ".join(move.uci() for move in board.move_stack)
            commands += [f"position startpos moves {played}", "go nodes 1"]
            expected.append(moves)
    return differences(path.name, expected, replies(engine, commands), "info string book ")


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    engine, folder, *books = sys.argv[1:]
    wrong = check_tables(engine, Path(folder))
    wrong += sum(check_book(engine, Path(book)) for book in books)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
