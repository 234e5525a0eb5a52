"""What a board does beyond the rules, and what it refuses."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tabiya
from tabiya import Board, Move, Piece

CHECK = "4k3/8/8/8/8/8/4r3/4K3 w - - 0 1"
TWO_KNIGHTS = "4k3/8/8/8/8/8/8/1N2KN2 w - - 0 1"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Board(""), ValueError, "no board field"),
        (lambda: Board("8/8/8/8/8/8/8/8 w - -"), ValueError, "0 kings"),
        (lambda: Board(variant="shogi"), ValueError, "no variant 'shogi'"),
        (lambda: Board.from_chess960_pos(960), ValueError, "0 to 959"),
        (lambda: Board().piece_at(-1), ValueError, "0 to 63"),
        (lambda: Board().piece_at(10**30), ValueError, "0 to 63"),
        (lambda: Board().perft(65), ValueError, "at most 64"),
        (lambda: Board().pop(), IndexError, "no move"),
        (lambda: Board().push_san("é"), tabiya.InvalidMoveError, "not a move"),
        (lambda: Board().push_san("\ud800"), ValueError, "surrogate"),
        (lambda: Board().push(Move.from_uci("e2e5")), tabiya.IllegalMoveError, "e2e5 is illegal"),
        (lambda: Board().san(Move.from_uci("e4e5")), tabiya.IllegalMoveError, "e4e5 is illegal"),
        (lambda: Board().push_uci("N@e4"), tabiya.IllegalMoveError, "no drops"),
        (lambda: Board(CHECK).push(Move.null()), tabiya.IllegalMoveError, "in check"),
        (lambda: Board(TWO_KNIGHTS).parse_san("Nd2"), tabiya.AmbiguousMoveError, "Nbd2"),
        (lambda: Move.from_uci("e2e2q"), tabiya.InvalidMoveError, "ends where it starts"),
        (lambda: Move(1, 2, drop=tabiya.PAWN), tabiya.InvalidMoveError, "a drop"),
        (lambda: Piece(0, True), ValueError, "1 to 26"),
        (lambda: Piece.from_symbol("7"), ValueError, "not the letter"),
        (lambda: tabiya.square_name(-1), ValueError, "0 to 63"),
        (lambda: tabiya.parse_square("i9"), ValueError, "not a square"),
        (lambda: tabiya.variant.load("no such file"), ValueError, "no such file"),
    ],
)
def test_bad_input(call: Callable[[], object], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "antichess", "chigorin"])
def test_any_move_is_played_or_refused(name: str) -> None:
    board = Board(variant=name)
    moves = [Move(a, b, it) for a in range(64) for b in range(64) if a != b for it in (None, 1, 9)]
    moves += [Move(square, square, drop=it) for square in range(64) for it in range(1, 27)]
    assert {move for move in moves if board.is_legal(move)} == set(board.legal_moves)


def test_copies_keep_their_class_and_their_past() -> None:
    board = tabiya.variant.CrazyhouseBoard()
    for san in ["e4", "d5", "exd5", "--", "@e6"]:
        board.push_san(san)
    for twin in board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board)):
        assert type(twin) is type(board) and twin == board and twin.move_stack == board.move_stack
        assert twin.pop() == Move(tabiya.E6, tabiya.E6, drop=tabiya.PAWN) and twin != board
    assert board.root() == Board(variant="zh") and not board.copy(stack=False).move_stack
    assert board.root().variation_san(board.move_stack[:3]) == "1. e4 d5 2. exd5"
    assert eval(repr(board)) == board
    board.reset()
    assert board == board.root() != Board()


def test_the_legal_moves_follow_the_board() -> None:
    board = Board()
    moves = board.legal_moves
    board.set_fen(CHECK)
    assert len(moves) == 3 and Move.null() not in moves


def test_a_variant_from_a_file_has_its_own_pieces(tmp_path: Path) -> None:
    rules = "[camels:chess]\ncustomPiece1 = c:C\npromotionPieceTypes = c\n[bad:chess]\nwhat = 1"
    (tmp_path / "own.ini").write_text(rules)
    assert len(tabiya.variant.load(tmp_path / "own.ini")) == 1
    assert "camels" in tabiya.variant.names()
    board = Board("7k/P7/8/8/8/8/8/K7 w - - 0 1", variant="camels")
    move = board.push_san("a8=C")
    assert move.uci() == "a7a8c" and board.piece_at(tabiya.A8) == Piece(move.promotion or 0, True)
    assert board.attacks(tabiya.A8) == {tabiya.B5, tabiya.D7}


def test_perft() -> None:
    assert [Board().perft(depth, threads=2) for depth in (0, 2, 5)] == [1, 400, 4_865_609]


@pytest.mark.parametrize("name", tabiya.variant.names())
def test_the_picture_has_a_figure_for_each_piece(name: str) -> None:
    board = Board(variant=name)
    picture = ElementTree.fromstring(board._repr_svg_())
    figures = {f"#{it.get('id')}" for it in picture.iterfind(".//{*}symbol")}
    used = [it.get("href") for it in picture.iterfind("{*}g/{*}use")]
    assert len(used) == len(board.piece_map()) and set(used) <= figures


def test_the_picture_turns_over() -> None:
    for flipped, corner in (False, "400 700"), (True, "300 0"):
        squares = ElementTree.fromstring(Board(CHECK).svg(flipped=flipped))
        king = squares.find(f"{{*}}g[@transform='translate({corner})']/{{*}}use")
        assert king is not None and (king.get("href"), king.get("fill")) == ("#k", "#fffcf3")
