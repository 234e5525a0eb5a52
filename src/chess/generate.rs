//! The one move generator. Every move that it hands out is legal, so none is tried first.

use super::threats::{Restraints, attacked_by, attackers, diagonal_sliders, straight_sliders};
use crate::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Square, attacks};
use crate::position::{EnPassant, Scope, Setup, Sink};

#[inline(always)]
pub(super) fn generate(setup: &Setup, us: Color, scope: Scope, sink: &mut impl Sink) {
    let board = &setup.board;
    let (king, occupied) = (board.king(us), board.occupied());
    let generator = Generator {
        board,
        us,
        king,
        occupied,
        scope,
        targets: scope.noisy_to(board.of_color(!us)) | scope.quiet_to(!occupied),
        restraints: Restraints::new(board, us, king),
    };
    generator.pawn_moves(sink);
    if let Some(chance) = setup.en_passant {
        generator.en_passant(chance, sink);
    }
    generator.piece_moves(sink);
    if scope.from.contains(king) {
        generator.king_moves(setup.castling & board.of_color(us), sink);
    }
}

struct Generator<'a> {
    board: &'a Board,
    us: Color,
    king: Square,
    occupied: Bitboard,
    scope: Scope,
    /// The empty and enemy squares that the scope asks for.
    targets: Bitboard,
    restraints: Restraints,
}

impl Generator<'_> {
    /// Our pieces among `squares` that the scope asks for.
    #[inline(always)]
    fn movers(&self, squares: Bitboard) -> Bitboard {
        squares & self.board.of_color(self.us) & self.scope.from
    }

    #[inline(always)]
    fn pawn_moves(&self, sink: &mut impl Sink) {
        let Restraints { allowed, straight_pins, diagonal_pins, .. } = self.restraints;
        let (us, up) = (self.us, self.us.forward());
        let pawns = self.movers(self.board.of_kind(Kind::PAWN));

        let pushers = pawns & !diagonal_pins;
        let single = step_within(pushers, up, straight_pins) & !self.occupied;
        let double = (single & Bitboard::relative_rank(us, 2)).step(up) & !self.occupied & allowed;
        let single = single & allowed;

        let capturers = pawns & !straight_pins;
        let victims = self.scope.noisy_to(self.board.of_color(!us)) & allowed;
        let west = step_within(capturers & !Bitboard::file(0), up - 1, diagonal_pins) & victims;
        let east = step_within(capturers & !Bitboard::file(7), up + 1, diagonal_pins) & victims;

        let last_rank = Bitboard::relative_rank(us, 7);
        if ((single | west | east) & last_rank).any() {
            sink.promotions(up, self.scope.noisy_to(single & last_rank));
            sink.promotions(up - 1, west & last_rank);
            sink.promotions(up + 1, east & last_rank);
        }
        sink.pawns(up - 1, west & !last_rank);
        sink.pawns(up + 1, east & !last_rank);
        sink.pawns(up, self.scope.quiet_to(single & !last_rank));
        sink.pawns(2 * up, self.scope.quiet_to(double));
    }

    #[inline(always)]
    fn en_passant(&self, chance: EnPassant, sink: &mut impl Sink) {
        if self.scope.noisy_to(Bitboard::of(chance.passed)).any() {
            for from in en_passant_capturers(self.board, self.us, chance) & self.scope.from {
                sink.one(Move::new(from, chance.passed, MoveKind::EnPassant));
            }
        }
    }

    /// A queen moves once as a bishop and once as a rook.
    #[inline(always)]
    fn piece_moves(&self, sink: &mut impl Sink) {
        let Restraints { allowed, straight_pins, diagonal_pins, .. } = self.restraints;
        let (targets, free) = (self.targets & allowed, !(straight_pins | diagonal_pins));
        let bishops = self.movers(diagonal_sliders(self.board));
        let rooks = self.movers(straight_sliders(self.board));
        for from in self.movers(self.board.of_kind(Kind::KNIGHT)) & free {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in bishops & free {
            sink.piece(from, attacks::bishop(from, self.occupied) & targets);
        }
        for from in rooks & free {
            sink.piece(from, attacks::rook(from, self.occupied) & targets);
        }
        for from in bishops & diagonal_pins {
            sink.piece(from, attacks::bishop(from, self.occupied) & targets & diagonal_pins);
        }
        for from in rooks & straight_pins {
            sink.piece(from, attacks::rook(from, self.occupied) & targets & straight_pins);
        }
    }

    #[inline(always)]
    fn king_moves(&self, castling_rooks: Bitboard, sink: &mut impl Sink) {
        let steps = attacks::king(self.king) & self.targets;
        let rooks = self.scope.quiet_to(castling_rooks);
        if (steps | rooks).is_empty() {
            return;
        }
        // The king is lifted, or it would hide the square behind it from a slider.
        let danger = attacked_by(self.board, !self.us, self.occupied ^ Bitboard::of(self.king));
        sink.piece(self.king, steps & !danger);
        for rook in rooks {
            let castle = Move::new(self.king, rook, MoveKind::Castle);
            if self.may_castle(castle, danger) {
                sink.one(castle);
            }
        }
    }

    #[inline(always)]
    fn may_castle(&self, castle: Move, danger: Bitboard) -> bool {
        let (king, rook) = (castle.from(), castle.to());
        let (king_to, rook_to) = castle.castling_targets();
        let king_path = attacks::between(king, king_to) | Bitboard::of(king_to);
        let rook_path = attacks::between(rook, rook_to) | Bitboard::of(rook_to);
        let others = self.occupied ^ Bitboard::of(king) ^ Bitboard::of(rook);
        ((king_path | rook_path) & others | king_path & danger | self.restraints.checkers).is_empty()
            // In Chess960 the rook may be all that shields the king's new square.
            && !self.restraints.straight_pins.contains(rook)
    }
}

/// Steps pawns on, where those on `pins` must stay on them.
#[inline(always)]
fn step_within(pawns: Bitboard, step: i8, pins: Bitboard) -> Bitboard {
    (pawns & !pins).step(step) | (pawns & pins).step(step) & pins
}

/// The pawns that may capture en passant. Two pawns leave their squares at once, which pin masks
/// cannot express, so each capture is tested on the occupancy that it would leave.
#[inline(always)]
pub(super) fn en_passant_capturers(board: &Board, us: Color, chance: EnPassant) -> Bitboard {
    let (passed, victim) = (Bitboard::of(chance.passed), Bitboard::of(chance.pawn));
    let mut capturers = Bitboard::EMPTY;
    for from in attacks::pawn(!us, chance.passed) & board.pieces(us, Kind::PAWN) {
        let occupied = board.occupied() ^ Bitboard::of(from) ^ passed ^ victim;
        if (attackers(board, !us, board.king(us), occupied) & !victim).is_empty() {
            capturers |= Bitboard::of(from);
        }
    }
    capturers
}
