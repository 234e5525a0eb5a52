"""The board beside python-chess's, along seeded random games in every variant that both have."""

import random
from collections.abc import Iterator
from typing import Any

import chess
import chess.variant
import pytest

import tabiya

VARIANTS = [it.__name__ for it in tabiya.Board.__subclasses__()]
GAMES = 12
PLAIN = """fen ply is_check is_checkmate is_stalemate is_insufficient_material is_game_over result
    has_legal_en_passant is_repetition""".split()  # noqa: SIM905
OF_A_MOVE = ["san", "is_capture", "is_castling", "is_en_passant", "gives_check"]


def starts(name: str, rng: random.Random) -> tuple[tabiya.Board, chess.Board]:
    if name == "chess":
        return tabiya.Board(), chess.Board()
    if name == "chess960":
        number = rng.randrange(960)
        return tabiya.Board.from_chess960_pos(number), chess.Board.from_chess960_pos(number)
    return getattr(tabiya.variant, name)(), getattr(chess.variant, name)()


def positions(name: str) -> Iterator[tuple[tabiya.Board, chess.Board, chess.Move | None]]:
    """Each with the move that comes next. Moves are often taken back, so that positions repeat."""
    rng = random.Random(name)
    for _ in range(GAMES):
        ours, theirs = starts(name, rng)
        while not theirs.is_game_over() and theirs.ply() < 300:
            moves = list(theirs.legal_moves)
            own = theirs.move_stack[-2:-1]
            back = [it for it in moves if own and it.to_square == own[0].from_square]
            move = rng.choice(back if back and rng.random() < 0.3 else moves)
            yield ours, theirs, move
            assert ours.push_uci(move.uci()).uci() == move.uci()
            theirs.push(move)
        yield ours, theirs, None
        assert list(map(str, ours.move_stack)) == list(map(str, theirs.move_stack))
        while theirs.move_stack:
            assert (ours.pop().uci(), ours.fen()) == (theirs.pop().uci(), theirs.fen())


def described(outcome: tabiya.Outcome | chess.Outcome | None) -> object:
    return outcome and (outcome.termination.name, outcome.winner, outcome.result())


def pieces(board: Any, square: int) -> object:
    return [
        {at: (it.symbol(), it.piece_type, it.color) for at, it in board.piece_map().items()},
        (str(board.piece_at(square)), board.piece_type_at(square), board.color_at(square)),
        set(board.attacks(square)),
        [set(board.attackers(color, square)) for color in chess.COLORS],
        [set(board.pieces(square % 6 + 1, color)) for color in chess.COLORS],
        [board.has_kingside_castling_rights(color) for color in chess.COLORS],
        [board.has_queenside_castling_rights(color) for color in chess.COLORS],
        (board.turn, board.fullmove_number, board.uci_variant, board.chess960),
    ]


@pytest.mark.parametrize("name", ["chess", "chess960", *VARIANTS])
def test_random_games_agree_with_python_chess(name: str) -> None:
    for number, (ours, theirs, move) in enumerate(positions(name)):
        legal = sorted(map(str, theirs.legal_moves))
        assert sorted(map(str, ours.legal_moves)) == legal, theirs.fen()
        assert ours.legal_moves.count() == len(legal)
        for method in PLAIN:
            assert getattr(ours, method)() == getattr(theirs, method)(), (method, theirs.fen())
        assert described(ours.outcome()) == described(theirs.outcome()), theirs.fen()
        assert pieces(ours, number % 64) == pieces(theirs, number % 64), theirs.fen()
        if move:
            own = tabiya.Move(move.from_square, move.to_square, move.promotion, move.drop)
            assert own in ours.legal_moves and ours.parse_san(theirs.san(move)) == own
            for method in OF_A_MOVE:
                expected = getattr(theirs, method)(move)
                expected = f"P{expected}" if str(expected).startswith("@") else expected
                assert getattr(ours, method)(own) == expected, (method, theirs.fen(), move)


def test_draws_are_claimed_as_in_python_chess() -> None:
    claims = set()
    for ours, theirs, _ in positions("chess"):
        expected = theirs.outcome(claim_draw=True)
        assert described(ours.outcome(claim_draw=True)) == described(expected), theirs.fen()
        assert (ours.king(True), ours.halfmove_clock) == (theirs.king(True), theirs.halfmove_clock)
        claims.add(expected and expected.termination)
    assert chess.Termination.THREEFOLD_REPETITION in claims


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "STALEMATE"),
        ("7k/8/6K1/8/8/8/8/N7 b - - 0 1", "INSUFFICIENT_MATERIAL"),
        ("7k/8/6K1/8/8/8/8/R7 b - - 99 90", "FIFTY_MOVES"),
        ("7k/8/6K1/8/8/8/8/R7 b - - 150 90", "SEVENTYFIVE_MOVES"),
    ],
)
def test_rare_endings(fen: str, ending: str) -> None:
    outcome = tabiya.Board(fen).outcome(claim_draw=True)
    assert outcome and outcome.termination == getattr(tabiya.Termination, ending)
    assert described(outcome) == described(chess.Board(fen).outcome(claim_draw=True))


def test_constants_are_those_of_python_chess() -> None:
    for name in filter(str.isupper, vars(tabiya)):
        if not name.startswith("_"):
            ours, theirs = getattr(tabiya, name), getattr(chess, name)
            assert ours == theirs or list(ours) == list(theirs), name
    for square in chess.SQUARES:
        assert tabiya.square(tabiya.square_file(square), tabiya.square_rank(square)) == square
        assert tabiya.parse_square(chess.square_name(square)) == square
