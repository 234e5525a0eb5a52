#!/usr/bin/env python3
"""Checks the engine's tablebase values and book moves against python-chess and published values.

Usage: check_resources.py ENGINE SYZYGY_FOLDER BOOK...

SYZYGY_FOLDER holds the tables and endgame.epd, whose lines give `wdl` and `dtz`.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.polyglot
import chess.syzygy

BOOK_POSITIONS = 3000
ENDINGS = 600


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


def endings(tables: chess.syzygy.Tablebase) -> Iterator[chess.Board]:
    """Seeded positions of four pieces that are not lost, and not over."""
    rng = random.Random(1)
    while True:
        board = chess.Board.empty()
        symbols = ["K", "k", *rng.choices("PNBRQ", k=1), *rng.choices("PNBRQpnbrq", k=1)]
        for square, symbol in zip(rng.sample(chess.SQUARES, 4), symbols, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and not board.is_game_over() and tables.get_wdl(board, -2) in (0, 2):
            yield board


def check_results_without_dtz(engine: str, folder: Path) -> int:
    """With only the .rtbw files, every move must still keep the win or the draw."""
    with (
        tempfile.TemporaryDirectory() as wdl_only,
        chess.syzygy.open_tablebase(str(folder)) as tables,
    ):
        for path in folder.glob("*.rtbw"):
            Path(wdl_only, path.name).symlink_to(path.resolve())
        boards = list(islice(endings(tables), ENDINGS))
        commands = [f"setoption name SyzygyPath value {wdl_only}"]
        for board in boards:
            commands += [f"position fen {board.fen()}", "go depth 4"]
        moves = [line.split()[1] for line in replies(engine, commands) if "bestmove" in line]
        expected = [str(tables.probe_wdl(board)) for board in boards]
        for board, move in zip(boards, moves, strict=True):
            board.push_uci(move)
        kept = [str(-tables.probe_wdl(board)) for board in boards]
    return differences("Results without DTZ", expected, kept, "")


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
    wrong += check_results_without_dtz(engine, Path(folder))
    wrong += sum(check_book(engine, Path(book)) for book in books)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
