"""A fast chess library with a strong engine in it, under python-chess's names."""

from . import engine as engine
from . import pgn as pgn
from . import variant as variant
from ._native import VERSION as _VERSION
from ._native import AmbiguousMoveError as AmbiguousMoveError
from ._native import Board as Board
from ._native import IllegalMoveError as IllegalMoveError
from ._native import InvalidMoveError as InvalidMoveError
from ._native import LegalMoves as LegalMoves
from ._native import Move as Move
from ._native import Outcome as Outcome
from ._native import Piece as Piece
from ._native import Termination as Termination

__version__ = _VERSION

Color = bool
PieceType = int
Square = int

WHITE, BLACK = COLORS = True, False
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = PIECE_TYPES = range(1, 7)
STARTING_FEN = Board().fen()

A1, B1, C1, D1, E1, F1, G1, H1 = range(0, 8)
A2, B2, C2, D2, E2, F2, G2, H2 = range(8, 16)
A3, B3, C3, D3, E3, F3, G3, H3 = range(16, 24)
A4, B4, C4, D4, E4, F4, G4, H4 = range(24, 32)
A5, B5, C5, D5, E5, F5, G5, H5 = range(32, 40)
A6, B6, C6, D6, E6, F6, G6, H6 = range(40, 48)
A7, B7, C7, D7, E7, F7, G7, H7 = range(48, 56)
A8, B8, C8, D8, E8, F8, G8, H8 = range(56, 64)
SQUARES = range(64)
SQUARE_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]


def _below(limit: int, number: int) -> int:
    if not 0 <= number < limit:
        raise ValueError(f"{number} is not from 0 to {limit - 1}")
    return number


def square(file_index: int, rank_index: int) -> Square:
    return 8 * _below(8, rank_index) + _below(8, file_index)


def square_file(square: Square) -> int:
    return _below(64, square) % 8


def square_rank(square: Square) -> int:
    return _below(64, square) // 8


def square_name(square: Square) -> str:
    return SQUARE_NAMES[_below(64, square)]


def parse_square(name: str) -> Square:
    if name not in SQUARE_NAMES:
        raise ValueError(f"{name!r} is not a square")
    return SQUARE_NAMES.index(name)


def piece_symbol(piece_type: PieceType) -> str:
    return Piece(piece_type, BLACK).symbol()
