//! Attacks and checks, on the board and after a move that is not made.

use super::pattern::Influence;
use super::state::blast;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square, attacks};
use crate::rules::position::Setup;

/// Whether the piece on `from` attacks `target` when the squares `occupied` are.
#[inline(always)]
pub(super) fn attacks_square(
    tables: &Tables,
    board: &Board,
    from: Square,
    target: Square,
    occupied: Bitboard,
) -> bool {
    tables.attacks(board.mover(from), from, occupied).contains(target)
}

/// The board as a move would leave it. Attacks depend only on what is occupied and on the attacker
/// itself, so no piece has to be moved.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    tables: &'a Tables,
    board: &'a Board,
    occupied: Bitboard,
    /// The pieces that no longer stand where `board` has them.
    gone: Bitboard,
    /// The piece that has moved, unless it has exploded, and the rook that has castled.
    landed: [Option<(Piece, Square)>; 2],
}

impl<'a> Trial<'a> {
    /// With no move.
    #[inline(always)]
    pub fn new(tables: &'a Tables, board: &'a Board) -> Self {
        Self { tables, board, occupied: board.occupied(), gone: Bitboard::EMPTY, landed: [None; 2] }
    }

    /// After a move that the side to move could make if kings did not matter.
    #[inline(always)]
    pub fn after(tables: &'a Tables, setup: &'a Setup, mv: Move) -> Self {
        let (before, us, from, to) =
            (Self::new(tables, &setup.board), setup.side, mv.from(), mv.to());
        match mv.kind() {
            MoveKind::Normal => before.travel(setup.board.mover(from), from, to),
            MoveKind::Promotion(kind) => before.travel(kind.of(us), from, to),
            MoveKind::EnPassant => setup
                .en_passant
                .map_or(before, |chance| before.capture(Kind::PAWN.of(us), from, to, chance.pawn)),
            MoveKind::Castle => before.castle(us, mv),
            MoveKind::Drop(kind) => before.put(kind.of(us), to),
            MoveKind::Null => before,
        }
    }

    /// `piece` arrives on `to`, and captures whatever stands there.
    #[inline(always)]
    pub fn travel(self, piece: Piece, from: Square, to: Square) -> Self {
        match self.occupied.contains(to) {
            true => self.capture(piece, from, to, to),
            false => self.lift(Bitboard::of(from)).put(piece, to),
        }
    }

    #[inline(always)]
    pub fn capture(self, piece: Piece, from: Square, to: Square, victim: Square) -> Self {
        let cleared = self.lift(Bitboard::of(from) | Bitboard::of(victim));
        match self.tables.rules.explosions {
            true => cleared.lift(blast(to, self.board.of_kind(Kind::PAWN))),
            false => cleared.put(piece, to),
        }
    }

    #[inline(always)]
    fn castle(self, us: Color, mv: Move) -> Self {
        let (king, rook) = mv.castling_targets();
        let lifted = self.lift(Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
        lifted.put(Kind::ROOK.of(us), rook).put(Kind::KING.of(us), king)
    }

    #[inline(always)]
    pub fn lift(self, squares: Bitboard) -> Self {
        Self { occupied: self.occupied & !squares, gone: self.gone | squares, ..self }
    }

    #[inline(always)]
    pub fn put(self, piece: Piece, square: Square) -> Self {
        let landed = [Some((piece, square)), self.landed[0]];
        Self { occupied: self.occupied | Bitboard::of(square), landed, ..self }
    }

    /// Whether the rules allow `us` to leave the board like this.
    #[inline(always)]
    pub fn is_legal(&self, us: Color) -> bool {
        !self.loses_king(us)
            && !self.in_check(us)
            && (self.tables.rules.checking || !self.in_check(!us))
    }

    /// Whether the move blows up the king of `color`.
    #[inline(always)]
    pub fn loses_king(&self, color: Color) -> bool {
        self.tables.rules.explosions
            && self.tables.king(self.board, color).is_some()
            && self.king(color).is_none()
    }

    #[inline(always)]
    pub fn in_check(&self, color: Color) -> bool {
        self.king(color).is_some_and(|king| self.is_check_on(king, color))
    }

    /// Whether a king of `color` would be in check on `square`.
    #[inline(always)]
    pub fn is_check_on(&self, square: Square, color: Color) -> bool {
        let mut attackers = self.tables.possible_attackers(self.board, !color, square) & !self.gone;
        if self.tables.rules.explosions {
            // No capture may blow up its own king, and a side whose king is gone has lost.
            match self.king(!color) {
                Some(king) if attacks::king(king).contains(square) => return false,
                Some(king) => attackers &= !Bitboard::of(king),
                None if self.tables.has_king[(!color).index()] => return false,
                None => {}
            }
        }
        let occupied = self.occupied | Bitboard::of(square);
        for from in attackers {
            if attacks_square(self.tables, self.board, from, square, occupied) {
                return true;
            }
        }
        self.is_attacked_by_newcomer(self.landed[0], square, color)
            || self.is_attacked_by_newcomer(self.landed[1], square, color)
    }

    #[inline(always)]
    fn is_attacked_by_newcomer(
        &self,
        landed: Option<(Piece, Square)>,
        square: Square,
        victim: Color,
    ) -> bool {
        let Some((piece, from)) = landed else { return false };
        piece.color() != victim
            && !(self.tables.rules.explosions && self.tables.is_royal(piece.kind()))
            && self.tables.attacks(piece, from, self.occupied).contains(square)
    }

    #[inline(always)]
    fn king(&self, color: Color) -> Option<Square> {
        let king = self.tables.king(self.board, color)?;
        match self.landed[0] {
            _ if !self.gone.contains(king) => Some(king),
            Some((piece, square)) if piece == Kind::KING.of(color) => Some(square),
            _ => None,
        }
    }
}

/// Whether a king is in check, and which plain moves could change that. A side with no king has
/// the default.
#[derive(Clone, Copy, Default)]
pub(super) struct CheckInfo {
    pub in_check: bool,
    /// A move from one of these squares could.
    pub departures: Bitboard,
    /// So could a move to one of these.
    pub arrivals: Bitboard,
}

impl CheckInfo {
    #[inline(always)]
    pub fn new(tables: &Tables, board: &Board, color: Color) -> Self {
        let Some(king) = tables.king(board, color) else { return Self::default() };
        let attackers = tables.possible_attackers(board, !color, king);
        let (mut influence, mut in_check) = (Influence::default(), false);
        for from in attackers {
            let pattern = tables.capture_pattern(board.mover(from));
            in_check |= pattern.add_influence(from, king, board.occupied(), &mut influence);
        }
        if in_check && tables.rules.explosions {
            in_check = Trial::new(tables, board).is_check_on(king, color);
        }
        Self {
            in_check,
            departures: influence.paths | Bitboard::of(king),
            arrivals: if in_check { influence.paths | attackers } else { influence.hurdles },
        }
    }

    /// Those of a piece's `targets` that could change whether the king is in check.
    #[inline(always)]
    pub fn doubtful(&self, from: Square, targets: Bitboard) -> Bitboard {
        if self.departures.contains(from) { targets } else { targets & self.arrivals }
    }
}
