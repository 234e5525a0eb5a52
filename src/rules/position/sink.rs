//! How a generator is told which moves are wanted, and how it hands them over.

use crate::rules::board::{
    Bitboard, Board, Color, Kind, Move, MoveKind, PieceSet, Square, attack_map,
};

/// Which legal moves to generate. Constant fields cost nothing once the generator is inlined.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub from: Bitboard,
    /// For castling, this holds the rook's square.
    pub to: Bitboard,
    /// Captures and promotions.
    pub noisy: bool,
    /// All other moves.
    pub quiet: bool,
}

impl Scope {
    pub const ALL: Self = Self::between(Bitboard::FULL, Bitboard::FULL);
    pub const NOISY: Self = Self { quiet: false, ..Self::ALL };
    pub const QUIET: Self = Self { noisy: false, ..Self::ALL };

    #[inline(always)]
    pub const fn between(from: Bitboard, to: Bitboard) -> Self {
        Self { from, to, noisy: true, quiet: true }
    }

    /// Those of `squares` where a capture or a promotion is wanted.
    #[inline(always)]
    pub fn noisy_to(self, squares: Bitboard) -> Bitboard {
        if self.noisy { squares & self.to } else { Bitboard::EMPTY }
    }

    /// Those of `squares` where a quiet move is wanted.
    #[inline(always)]
    pub fn quiet_to(self, squares: Bitboard) -> Bitboard {
        if self.quiet { squares & self.to } else { Bitboard::EMPTY }
    }
}

/// Receives legal moves as sets of targets. A list expands them; a counter only counts bits.
pub(crate) trait Sink {
    fn one(&mut self, mv: Move);

    /// One piece's plain moves and captures.
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.one(Move::new(from, to, MoveKind::Normal));
        }
    }

    /// The moves of several pieces, each to those of `targets` that it attacks.
    #[inline(always)]
    fn pieces(&mut self, pieces: PieceSet, targets: Bitboard) {
        pieces.for_each(
            #[inline(always)]
            |from, attacked| self.piece(from, attacked & targets),
        );
    }

    /// Tells the generator every square that `side` attacks. A sink with vectors does it faster.
    #[inline(always)]
    fn attack_map(&self, board: &Board, side: Color) -> Bitboard {
        attack_map(board, side)
    }

    /// Moves of several pawns, each of which goes `step` indices on.
    #[inline(always)]
    fn pawns(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            self.one(Move::new(to.step(-step), to, MoveKind::Normal));
        }
    }

    /// Like `pawns`, where each move stands for the four promotions of chess.
    #[inline(always)]
    fn promotions(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            for kind in [Kind::QUEEN, Kind::KNIGHT, Kind::ROOK, Kind::BISHOP] {
                self.one(Move::new(to.step(-step), to, MoveKind::Promotion(kind)));
            }
        }
    }

    /// Drops of one kind of piece.
    #[inline(always)]
    fn drops(&mut self, kind: Kind, targets: Bitboard) {
        for to in targets {
            self.one(Move::new(to, to, MoveKind::Drop(kind)));
        }
    }
}

impl<F: FnMut(Move)> Sink for F {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self(mv);
    }
}
