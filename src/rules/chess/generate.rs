//! The one move generator. Every move that it hands out is legal, so none is tried first.

use std::hint::cold_path;

use super::castling;
use super::threats::{ChecksAndPins, attackers};
use crate::rules::board::{
    Bitboard, Board, Color, Kind, Move, MoveKind, PieceSet, Square, attacks,
};
use crate::rules::position::{EnPassant, Scope, Setup, Sink};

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
        masks: ChecksAndPins::new(board, us, king),
    };
    generator.pawn_moves(sink);
    if let Some(chance) = setup.en_passant {
        cold_path();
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
    masks: ChecksAndPins,
}

impl Generator<'_> {
    /// Our pieces among `squares` that the scope asks for.
    #[inline(always)]
    fn movers(&self, squares: Bitboard) -> Bitboard {
        squares & self.board.of_color(self.us) & self.scope.from
    }

    #[inline(always)]
    fn pawn_moves(&self, sink: &mut impl Sink) {
        let (us, up) = (self.us, self.us.forward());
        let pawns = self.movers(self.board.of_kind(Kind::PAWN));
        let (mut pushers, mut westward, mut eastward) =
            (pawns, pawns & !Bitboard::file(0), pawns & !Bitboard::file(7));
        let pinned = pawns & self.masks.pinned;
        if pinned.any() {
            cold_path();
            pushers &= !pinned | attacks::line(self.king, up);
            westward &= !pinned | attacks::line(self.king, up - 1);
            eastward &= !pinned | attacks::line(self.king, up + 1);
        }

        let (empty, check_mask) = (!self.occupied, self.masks.check_mask);
        let victims = self.scope.noisy_to(self.board.of_color(!us)) & check_mask;
        let single = pushers.step(up) & empty;
        let double = (single & Bitboard::relative_rank(us, 2)).step(up) & empty & check_mask;
        let mut single = single & check_mask;
        let mut west = westward.step(up - 1) & victims;
        let mut east = eastward.step(up + 1) & victims;

        if (pawns & Bitboard::relative_rank(us, 6)).any() {
            cold_path();
            let last_rank = Bitboard::relative_rank(us, 7);
            sink.promotions(up, self.scope.noisy_to(single & last_rank));
            sink.promotions(up - 1, west & last_rank);
            sink.promotions(up + 1, east & last_rank);
            (single, west, east) = (single & !last_rank, west & !last_rank, east & !last_rank);
        }
        sink.pawns(up - 1, west);
        sink.pawns(up + 1, east);
        sink.pawns(up, self.scope.quiet_to(single));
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

    #[inline(always)]
    fn piece_moves(&self, sink: &mut impl Sink) {
        let (board, targets) = (self.board, self.targets & self.masks.check_mask);
        sink.pieces(PieceSet { board, squares: self.movers(!self.masks.pinned) }, targets);

        let pinned = self.masks.pinned & self.scope.from;
        if pinned.any() {
            cold_path();
            // Of the king's lines, a pinned slider reaches only the one that it stands on.
            let (diagonals, straights) =
                (attacks::bishop_rays(self.king), attacks::rook_rays(self.king));
            for from in pinned & diagonals & board.diagonal_sliders() {
                sink.piece(from, attacks::bishop(from, self.occupied) & diagonals & targets);
            }
            for from in pinned & straights & board.straight_sliders() {
                sink.piece(from, attacks::rook(from, self.occupied) & straights & targets);
            }
        }
    }

    #[inline(always)]
    fn king_moves(&self, castling_rooks: Bitboard, sink: &mut impl Sink) {
        let steps = attacks::king(self.king) & self.targets;
        let mut rooks = self.scope.quiet_to(castling_rooks);
        if rooks.any() {
            // The king must see the rook. In Chess960 a pinned one may shield the king's new square.
            rooks &= attacks::along_rank(self.king, self.occupied) & !self.masks.pinned;
        }
        if (steps | rooks).is_empty() {
            return;
        }
        let king_danger = self.king_danger(sink);
        sink.piece(self.king, steps & !king_danger);
        for rook in rooks {
            cold_path();
            let castle = Move::new(self.king, rook, MoveKind::Castle);
            if castling::path_is_clear(self.us, castle, self.occupied, king_danger) {
                sink.one(castle);
            }
        }
    }

    /// The squares where the king would be attacked.
    #[inline(always)]
    fn king_danger(&self, sink: &impl Sink) -> Bitboard {
        let board = self.board;
        let mut king_danger = sink.attack_map(board, !self.us);
        for checker in self.masks.checkers {
            cold_path();
            // The king must not count on itself to hide the square behind it.
            let lifted = self.occupied ^ Bitboard::of(self.king);
            if board.diagonal_sliders().contains(checker) {
                king_danger |= attacks::bishop(checker, lifted);
            }
            if board.straight_sliders().contains(checker) {
                king_danger |= attacks::rook(checker, lifted);
            }
        }
        king_danger
    }
}

/// The pawns that may capture en passant. Two pawns leave their squares at once, which pin masks
/// cannot express, so each capture is tested on the occupancy that it would leave.
#[inline(always)]
pub(super) fn en_passant_capturers(board: &Board, us: Color, chance: EnPassant) -> Bitboard {
    let (passed, victim) = (Bitboard::of(chance.passed), Bitboard::of(chance.pawn));
    let mut capturers = Bitboard::EMPTY;
    for from in attacks::pawn(!us, chance.passed) & board.pieces(us, Kind::PAWN) {
        cold_path();
        let occupied = board.occupied() ^ Bitboard::of(from) ^ passed ^ victim;
        if (attackers(board, !us, board.king(us), occupied) & !victim).is_empty() {
            capturers |= Bitboard::of(from);
        }
    }
    capturers
}
