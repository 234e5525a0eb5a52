//! Where the pieces stand.

use super::bitboard::Bitboard;
use super::chess_move::{Move, MoveKind};
use super::piece::{Color, Kind, Piece};
use super::square::Square;

/// Where every piece stands, by square and as sets.
///
/// ```
/// use tabiya::{Chess, Color, Kind, Position};
///
/// let position = Chess::default();
/// let board = position.board();
/// assert_eq!(board.piece_at("d8".parse()?), Some(Kind::QUEEN.of(Color::Black)));
/// assert_eq!(board.pieces(Color::White, Kind::ROOK).count(), 2);
/// assert_eq!(board.occupied(), board.of_color(Color::White) | board.of_color(Color::Black));
/// assert_eq!((board.king(Color::White), board.iter().count()), ("e1".parse()?, 32));
/// assert!(position.legal_moves().into_iter().all(|mv| board.victim(mv).is_none()));
/// # Ok::<(), tabiya::ParseSquareError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    colors: [Bitboard; 2],
    kinds: [Bitboard; Kind::SLOTS],
    squares: [Option<Piece>; 64],
}

impl Board {
    /// No piece anywhere.
    pub const EMPTY: Self = Self {
        colors: [Bitboard::EMPTY; 2],
        kinds: [Bitboard::EMPTY; Kind::SLOTS],
        squares: [None; 64],
    };

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn of_color(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    /// The squares of both sides' pieces of one kind.
    #[inline(always)]
    pub fn of_kind(&self, kind: Kind) -> Bitboard {
        self.kinds[kind.index()]
    }

    /// The squares of one side's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: Kind) -> Bitboard {
        self.of_color(color) & self.of_kind(kind)
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// Bishops and queens of both sides.
    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.of_kind(Kind::BISHOP) | self.of_kind(Kind::QUEEN)
    }

    /// Rooks and queens of both sides.
    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.of_kind(Kind::ROOK) | self.of_kind(Kind::QUEEN)
    }

    /// Every piece with its square, from a1 to h8.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.occupied().into_iter().map(|square| (square, self.mover(square)))
    }

    /// Where one side's king stands. If a variant leaves it none, the square means nothing.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Kind::KING).lowest()
    }

    /// The piece on a square that is known to hold one, such as the start of a legal move.
    #[inline(always)]
    pub(crate) fn mover(&self, square: Square) -> Piece {
        self.piece_at(square).expect("a move starts from an occupied square")
    }

    /// The kind of piece that a legal move would capture.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Kind> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion(_) => self.piece_at(mv.to()).map(Piece::kind),
            MoveKind::EnPassant => Some(Kind::PAWN),
            MoveKind::Castle | MoveKind::Null | MoveKind::Drop(_) => None,
        }
    }

    /// Whether a legal move captures or promotes.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        if mv.is_normal() {
            self.piece_at(mv.to()).is_some()
        } else {
            !matches!(mv.kind(), MoveKind::Castle | MoveKind::Drop(_))
        }
    }

    /// Puts a piece on a square, or with `None` clears it, and returns what stood there.
    pub fn set(&mut self, square: Square, piece: Option<Piece>) -> Option<Piece> {
        let old = self.piece_at(square).inspect(|&old| self.remove(square, old));
        piece.inspect(|&piece| self.put(square, piece));
        old
    }

    /// Puts a piece on an empty square.
    #[inline(always)]
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        self.toggle(piece.color(), piece.kind(), Bitboard::of(square));
        self.squares[square.index()] = Some(piece);
    }

    /// Takes away `piece`, which stands on `square`.
    #[inline(always)]
    pub(crate) fn remove(&mut self, square: Square, piece: Piece) {
        self.toggle(piece.color(), piece.kind(), Bitboard::of(square));
        self.squares[square.index()] = None;
    }

    /// Carries `owner`'s piece from one square to another, which is empty.
    #[inline(always)]
    pub(crate) fn shift(&mut self, owner: Color, from: Square, to: Square) -> Piece {
        let piece = self.squares[from.index()].take();
        self.squares[to.index()] = piece;
        // An empty square has the bits of a pawn's kind, so unlike a panic this costs no test.
        let kind = piece.map_or(Kind::PAWN, Piece::kind);
        self.toggle(owner, kind, Bitboard::of(from) ^ Bitboard::of(to));
        kind.of(owner)
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, kind: Kind, squares: Bitboard) {
        self.colors[color.index()] ^= squares;
        self.kinds[kind.index()] ^= squares;
    }
}
