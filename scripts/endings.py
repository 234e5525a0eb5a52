#!/usr/bin/env python3
"""Counts how many random won endings an engine mates in, within the fifty-move rule.

Usage: endings.py ENGINE DEFENDER SYZYGY_FOLDER [--tables] [--count N] [ENDING...]

The tables choose the positions. With --tables the engine may use them too.
"""

import argparse
import random

import chess
import chess.engine
import chess.syzygy

# Positions that are won only with a few moves to spare say little about technique.
LONGEST_DTZ = 70


def won_position(ending: str, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """White is to move and wins, and not by a quick capture."""
    white, black = ending.split("v")
    pieces = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board.empty()
        board.set_piece_map(dict(zip(rng.sample(range(64), len(pieces)), pieces, strict=True)))
        if board.is_valid() and 8 < tables.probe_dtz(board) <= LONGEST_DTZ:
            return board


def mates(
    board: chess.Board, engines: dict[bool, chess.engine.SimpleEngine], seconds: float
) -> bool:
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        move = engines[board.turn].play(board, chess.engine.Limit(time=seconds)).move
        assert move is not None
        board.push(move)
    return board.is_checkmate() and board.turn == chess.BLACK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("engine", "defender", "syzygy"):
        parser.add_argument(name)
    parser.add_argument("endings", nargs="*", default=["KQvK", "KRvK", "KBBvK", "KBNvK", "KQvKR"])
    parser.add_argument("--tables", action="store_true")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=0.1)
    args = parser.parse_intermixed_args()
    start = chess.engine.SimpleEngine.popen_uci
    with (
        start(args.engine) as engine,
        start(args.defender) as defender,
        chess.syzygy.open_tablebase(args.syzygy) as tables,
    ):
        if args.tables:
            engine.configure({"SyzygyPath": args.syzygy})
        engines = {chess.WHITE: engine, chess.BLACK: defender}
        for ending in args.endings:
            rng = random.Random(ending)
            boards = [won_position(ending, tables, rng) for _ in range(args.count)]
            wins = sum(mates(board, engines, args.seconds) for board in boards)
            print(f"{ending}: {wins} of {args.count}", flush=True)


if __name__ == "__main__":
    main()
