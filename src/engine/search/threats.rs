//! Which of our pieces are in danger, and from where they would give check.

use std::hint::select_unpredictable;

use crate::engine::eval::Evaluate;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, Square, attacks};

/// In variants, whose pieces may move otherwise, only the checks are known.
#[derive(Clone, Copy, Default)]
pub(super) struct Threats {
    /// Every square that the opponent attacks, or in a variant might.
    pub attacked: Bitboard,
    /// For each kind, the squares where a cheaper piece would attack it.
    unsafe_for: [Bitboard; KINDS],
    /// For each kind, the squares from which it would attack the opponent's king.
    checks: [Bitboard; KINDS],
}

const KINDS: usize = 8;

impl Threats {
    /// Kinds past the eighth share their entries with the first ones.
    #[inline(always)]
    pub fn in_variant(position: &impl Evaluate) -> Self {
        let mut threats = Self { attacked: Bitboard::FULL, ..Self::default() };
        position.visit_forcing_squares(|kind, to| threats.checks[kind.index() % KINDS] |= to);
        threats
    }

    #[inline(always)]
    pub fn in_chess(board: &Board, them: Color) -> Self {
        let (occupied, king, none) = (board.occupied(), board.king(them), Bitboard::EMPTY);
        let pawns = attacks::pawns(them, board.pieces(them, Kind::PAWN));
        let mut minors = pawns;
        for from in board.pieces(them, Kind::KNIGHT) {
            minors |= attacks::knight(from);
        }
        for from in board.pieces(them, Kind::BISHOP) {
            minors |= attacks::bishop(from, occupied);
        }
        let mut rooks = minors;
        for from in board.pieces(them, Kind::ROOK) {
            rooks |= attacks::rook(from, occupied);
        }
        let mut attacked = rooks | attacks::king(king);
        for from in board.pieces(them, Kind::QUEEN) {
            attacked |= attacks::bishop(from, occupied) | attacks::rook(from, occupied);
        }
        let (pawn, knight) = (attacks::pawn(them, king), attacks::knight(king));
        let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        Self {
            attacked,
            unsafe_for: [none, pawns, pawns, minors, rooks, none, none, none],
            checks: [pawn, knight, bishop, rook, bishop | rook, none, none, none],
        }
    }

    #[inline(always)]
    pub fn gives_check(&self, mover: Kind, mv: Move) -> bool {
        self.checks_by(mover).contains(mv.to())
    }

    /// The squares from which any piece would give check.
    #[inline(always)]
    pub fn checking_squares(&self) -> Bitboard {
        self.checks.into_iter().fold(Bitboard::EMPTY, |all, more| all | more)
    }

    #[inline(always)]
    pub fn checks_by(&self, mover: Kind) -> Bitboard {
        self.checks[mover.index() % KINDS]
    }

    /// Whether nothing attacks the target, not even through the square that the piece leaves.
    #[inline(always)]
    pub fn is_out_of_reach(&self, mv: Move) -> bool {
        (self.attacked & (Bitboard::of(mv.from()) | Bitboard::of(mv.to()))).is_empty()
    }

    /// By target, an ordering bonus for escaping a cheaper attacker, or a penalty for walking into one.
    #[inline(always)]
    pub fn escape_bonus(&self, mover: Kind, from: Square) -> impl Fn(Square) -> i32 + use<> {
        const ESCAPE: [i32; KINDS] = [0, 6000, 6000, 9000, 13_000, 0, 0, 0];
        const BLUNDER: i32 = -6000;
        let (kind, squares) = (mover.index() % KINDS, self.unsafe_for[mover.index() % KINDS]);
        let escape = i32::from(squares.contains(from)) * ESCAPE[kind];
        move |to| select_unpredictable(squares.contains(to), BLUNDER, escape)
    }
}
