//! Who attacks what: checks, pins, and the squares that a king must avoid.

use std::hint::cold_path;

use crate::rules::board::{Bitboard, Board, Color, Kind, Square, attacks};

/// The pieces of `side` that would attack `square` if just the squares `occupied` blocked.
#[inline(always)]
pub(crate) fn attackers(
    board: &Board,
    side: Color,
    square: Square,
    occupied: Bitboard,
) -> Bitboard {
    let pawns = attacks::pawn(!side, square) & board.of_kind(Kind::PAWN);
    (pawns | attacking_pieces(board, square, occupied)) & board.of_color(side)
}

/// The same for both sides.
#[inline(always)]
pub(super) fn all_attackers(board: &Board, square: Square, occupied: Bitboard) -> Bitboard {
    let pawns = |side: Color| attacks::pawn(!side, square) & board.pieces(side, Kind::PAWN);
    pawns(Color::White) | pawns(Color::Black) | attacking_pieces(board, square, occupied)
}

#[inline(always)]
fn attacking_pieces(board: &Board, square: Square, occupied: Bitboard) -> Bitboard {
    attacks::knight(square) & board.of_kind(Kind::KNIGHT)
        | attacks::king(square) & board.of_kind(Kind::KING)
        | attacks::bishop(square, occupied) & board.diagonal_sliders()
        | attacks::rook(square, occupied) & board.straight_sliders()
}

/// What the safety of its king allows a side's other pieces to do.
pub(super) struct ChecksAndPins {
    pub checkers: Bitboard,
    /// Where a move must land: anywhere, or in check on the checker or in its way.
    pub check_mask: Bitboard,
    /// The pieces that must stay on their line through the king.
    pub pinned: Bitboard,
}

impl ChecksAndPins {
    /// Of the sliders in line with the king, one with nothing in its way checks, and one with a
    /// single piece of ours in its way pins.
    #[inline(always)]
    pub fn new(board: &Board, us: Color, king: Square) -> Self {
        let theirs = board.of_color(!us);
        let mut checkers = theirs
            & (attacks::pawn(us, king) & board.of_kind(Kind::PAWN)
                | attacks::knight(king) & board.of_kind(Kind::KNIGHT));
        let in_line = attacks::rook_rays(king) & board.straight_sliders()
            | attacks::bishop_rays(king) & board.diagonal_sliders();
        let mut pinned = Bitboard::EMPTY;
        for slider in in_line & theirs {
            let blockers = attacks::between(king, slider) & board.occupied();
            if blockers.is_empty() {
                checkers |= Bitboard::of(slider);
            } else if !blockers.several() {
                pinned |= blockers;
            }
        }
        let mut check_mask = Bitboard::FULL;
        for checker in checkers {
            cold_path();
            check_mask &= attacks::between(king, checker) | Bitboard::of(checker);
        }
        Self { checkers, check_mask, pinned: pinned & board.of_color(us) }
    }
}

/// Whether no series of moves lets `color` mate, judged by ordinary chess material alone.
#[inline(always)]
pub(crate) fn lacks_mating_material(board: &Board, color: Color) -> bool {
    let men = !board.of_kind(Kind::KING);
    let (own, theirs) = (board.of_color(color) & men, board.of_color(!color) & men);
    let (knights, bishops) = (board.of_kind(Kind::KNIGHT), board.of_kind(Kind::BISHOP));
    if (own & !(knights | bishops)).any() {
        return false;
    }
    if (own & knights).any() {
        // A lone knight mates only a king hemmed in by men that cannot take it, as a queen could.
        return !own.several() && (theirs & !board.of_kind(Kind::QUEEN)).is_empty();
    }
    // Bishops of one colour need a man on the other colour that can neither take nor block them.
    let one_colour =
        (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
    own.is_empty() || one_colour && (knights | board.of_kind(Kind::PAWN)).is_empty()
}
