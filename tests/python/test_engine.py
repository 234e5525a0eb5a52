"""Searches, reviews, and calls that are interrupted."""

import io
import random
import signal
import threading
from collections.abc import Callable

import pytest

from tabiya import BLACK, WHITE, Board, Move, variant
from tabiya.engine import Engine, Limit
from tabiya.pgn import read_games

MATE = "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1"


def test_a_mate_is_seen_from_both_sides() -> None:
    engine, board = Engine(), Board(MATE)
    info = engine.analyse(board, Limit(mate=1))
    score = info["score"]
    assert (score.relative.mate(), score.white().mate(), score.score()) == (1, -1, None)
    assert (info["pv"], info["wdl"]) == ([Move.from_uci("a8a1")], (1000, 0, 0))
    board.push(info["pv"][0])
    assert engine.analyse(board, Limit(depth=1))["score"].black().score(mate_score=9) == 9
    assert engine.play(board, Limit(depth=1)).move is None


def test_lines_limits_and_root_moves() -> None:
    engine, moves = Engine({"Hash": 1, "Threads": 2}), list(Board().legal_moves)[:2]
    lines = engine.analyse(Board(), Limit(depth=5), multipv=3)
    assert [(it["multipv"], it["depth"]) for it in lines] == [(1, 5), (2, 5), (3, 5)]
    lines = engine.analyse(Board(), Limit(time=0.01), multipv=3, root_moves=moves)
    assert {it["pv"][0] for it in lines} <= set(moves)
    assert engine.play(Board(), Limit(white_clock=0.1), root_moves=moves[:1]).move == moves[0]


@pytest.mark.parametrize("board", [Board(), Board.from_chess960_pos(7), variant.AtomicBoard()])
def test_it_beats_random_moves(board: Board) -> None:
    rng = random.Random(1)
    with Engine({"UCI_LimitStrength": False}) as engine:
        while not board.is_game_over():
            chance = rng.choice(sorted(board.legal_moves, key=str))
            move = engine.play(board, Limit(nodes=3000)).move if board.turn else chance
            assert move
            board.push(move)
    assert board.result() == "1-0"


def test_a_review_names_the_blunder() -> None:
    game = next(read_games(io.StringIO("1. f3 e5 2. g4 Qh4# 0-1")))
    review = Engine().review(game, Limit(nodes=3000))
    fault = review.moves[2]
    assert (fault.san, fault.color, fault.judgement) == ("g4", WHITE, "blunder")
    assert fault.reason == "g4 allows mate with Qh4#." and fault.better[0] != fault.move
    assert fault.score and fault.score.white().mate() == -1
    assert (review.accuracy(WHITE) or 100) < (review.accuracy(BLACK) or 0)
    assert "g4 $4" in str(review.game) and "$4" not in str(game)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Engine({"Hash": 0}), "Hash"),
        (lambda: Engine({"Speed": 1}), "no option 'Speed'"),
        (lambda: Engine({"multipv": 2}), "give multipv"),
        (lambda: Engine({"EvalFile": "no such file"}), "EvalFile is not set"),
        (lambda: Engine().play(Board(), Limit(black_clock=1)), "White's clock"),
        (lambda: Engine().play(Board(), Limit(1), root_moves=[Move.null()]), "0000"),
        (lambda: Engine().analyse(Board(), Limit(1), multipv=0), "1 to 256"),
        (lambda: Limit(depth=-1), "not from 1"),
        (lambda: Limit(time=float("nan")), "at most"),
    ],
)
def test_bad_input(call: Callable[[], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()


class Prose(io.BytesIO):
    def read(self, size: int | None = -1, /) -> bytes:
        return b"no game here\n" * (size or 0)


LONG_GAME = "1. Nf3 Nf6 2. Ng1 Ng8 3. e4 e5 " + "Ke2 Ke7 Ke1 Ke8 a3 a6 b3 b6 c3 c6 d3 d6 h3 h6 *"


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board().perft(20),
        lambda: Engine().analyse(Board(), Limit(time=600)),
        lambda: Engine().review(next(read_games(io.StringIO(LONG_GAME)))),
        lambda: next(read_games(Prose())),
    ],
)
def test_a_long_call_lets_another_thread_run_and_stops_at_ctrl_c(
    call: Callable[[], object],
) -> None:
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call()
    timer.join()
