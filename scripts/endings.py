#!/usr/bin/env python3
"""Checks an engine's endings against Syzygy tables.

Usage: endings.py ENGINE DEFENDER SYZYGY_FOLDER [--tables] [--count N] [ENDING...]

It counts how many random won endings the engine mates in, within the fifty-move rule. With --drawn
it counts how many random drawn four-piece endings each engine shows as over a pawn up. The tables
choose the positions. With --tables the engine may use them too.
"""

import argparse
import random

import chess
import chess.engine
import chess.syzygy

# Positions that are won only with a few moves to spare say little about technique.
LONGEST_DTZ = 70


def random_position(ending: str, rng: random.Random) -> chess.Board:
    """White is to move. The position may be illegal."""
    white, black = ending.split("v")
    pieces = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    board = chess.Board.empty()
    board.set_piece_map(dict(zip(rng.sample(range(64), len(pieces)), pieces, strict=True)))
    return board


def won_position(ending: str, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """White is to move and wins, and not by a quick capture."""
    while True:
        board = random_position(ending, rng)
        if board.is_valid() and 8 < tables.probe_dtz(board) <= LONGEST_DTZ:
            return board


def drawn_position(tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """Four pieces, in a game that no rule has ended yet."""
    endings = sorted(name for name in chess.syzygy.tablenames(piece_count=4) if len(name) == 5)
    while True:
        board = random_position(rng.choice(endings), rng)
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and not board.is_game_over() and tables.probe_wdl(board) == 0:
            return board


def shows_a_lead(board: chess.Board, engine: chess.engine.SimpleEngine, nodes: int) -> bool:
    score = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=board.fen())["score"]
    return abs(score.white().score(mate_score=10_000)) > 100


def mates(board: chess.Board, engines: dict[bool, chess.engine.SimpleEngine], nodes: int) -> bool:
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        move = engines[board.turn].play(board, chess.engine.Limit(nodes=nodes)).move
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
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--drawn", action="store_true")
    args = parser.parse_intermixed_args()
    start = chess.engine.SimpleEngine.popen_uci
    with (
        start(args.engine) as engine,
        start(args.defender) as defender,
        chess.syzygy.open_tablebase(args.syzygy) as tables,
    ):
        if args.tables:
            engine.configure({"SyzygyPath": args.syzygy})
        if args.drawn:
            rng = random.Random(1)
            boards = [drawn_position(tables, rng) for _ in range(args.count)]
            for name, judge in ((args.engine, engine), (args.defender, defender)):
                wrong = [board.fen() for board in boards if shows_a_lead(board, judge, args.nodes)]
                print(f"{name}: {len(wrong)} of {args.count}", *wrong, sep="\n  ", flush=True)
            return
        engines = {chess.WHITE: engine, chess.BLACK: defender}
        for ending in args.endings:
            rng = random.Random(ending)
            boards = [won_position(ending, tables, rng) for _ in range(args.count)]
            wins = sum(mates(board, engines, args.nodes) for board in boards)
            print(f"{ending}: {wins} of {args.count}", flush=True)


if __name__ == "__main__":
    main()
