//! Who attacks what: checks, pins, and the squares that a king must avoid.

use crate::board::{Bitboard, Board, Color, Kind, Square, attacks};

/// Bishops and queens of both sides.
#[inline(always)]
pub(super) fn diagonal_sliders(board: &Board) -> Bitboard {
    board.of_kind(Kind::BISHOP) | board.of_kind(Kind::QUEEN)
}

/// Rooks and queens of both sides.
#[inline(always)]
pub(super) fn straight_sliders(board: &Board) -> Bitboard {
    board.of_kind(Kind::ROOK) | board.of_kind(Kind::QUEEN)
}

/// The pieces of `side` that would attack `square` if just the squares `occupied` blocked.
#[inline(always)]
pub(crate) fn attackers(
    board: &Board,
    side: Color,
    square: Square,
    occupied: Bitboard,
) -> Bitboard {
    let any_side = attacks::pawn(!side, square) & board.of_kind(Kind::PAWN)
        | attacks::knight(square) & board.of_kind(Kind::KNIGHT)
        | attacks::king(square) & board.of_kind(Kind::KING)
        | attacks::bishop(square, occupied) & diagonal_sliders(board)
        | attacks::rook(square, occupied) & straight_sliders(board);
    any_side & board.of_color(side)
}

/// Every square that `side` would attack if just the squares `occupied` blocked.
#[inline(always)]
pub(super) fn attacked_by(board: &Board, side: Color, occupied: Bitboard) -> Bitboard {
    let own = board.of_color(side);
    let mut attacked =
        attacks::pawns(side, board.pieces(side, Kind::PAWN)) | attacks::king(board.king(side));
    for from in board.pieces(side, Kind::KNIGHT) {
        attacked |= attacks::knight(from);
    }
    for from in own & diagonal_sliders(board) {
        attacked |= attacks::bishop(from, occupied);
    }
    for from in own & straight_sliders(board) {
        attacked |= attacks::rook(from, occupied);
    }
    attacked
}

/// What the safety of its king allows a side's other pieces to do.
pub(super) struct Restraints {
    pub checkers: Bitboard,
    /// Where a move must land: anywhere, or in check on the checker or in its way.
    pub allowed: Bitboard,
    /// The rays from the king through a pinned piece to the pinner, along ranks and files.
    pub straight_pins: Bitboard,
    /// The same along diagonals. A pinned piece cannot reach a second ray of the same set.
    pub diagonal_pins: Bitboard,
}

impl Restraints {
    #[inline(always)]
    pub fn new(board: &Board, us: Color, king: Square) -> Self {
        let theirs = board.of_color(!us);
        let mut checkers = theirs
            & (attacks::pawn(us, king) & board.of_kind(Kind::PAWN)
                | attacks::knight(king) & board.of_kind(Kind::KNIGHT));
        let straight = attacks::rook_rays(king) & straight_sliders(board) & theirs;
        let diagonal = attacks::bishop_rays(king) & diagonal_sliders(board) & theirs;
        let straight_pins = pin_rays(board, us, king, straight, &mut checkers);
        let diagonal_pins = pin_rays(board, us, king, diagonal, &mut checkers);
        let allowed = match checkers.first() {
            None => Bitboard::FULL,
            Some(_) if checkers.several() => Bitboard::EMPTY,
            Some(checker) => checkers | attacks::between(king, checker),
        };
        Self { checkers, allowed, straight_pins, diagonal_pins }
    }
}

/// Of the sliders in line with the king, one with nothing in its way checks, and one with a
/// single piece of ours in its way pins.
#[inline(always)]
fn pin_rays(
    board: &Board,
    us: Color,
    king: Square,
    sliders: Bitboard,
    checkers: &mut Bitboard,
) -> Bitboard {
    let mut rays = Bitboard::EMPTY;
    for slider in sliders {
        let ray = attacks::between(king, slider);
        let blockers = ray & board.occupied();
        if blockers.is_empty() {
            *checkers |= Bitboard::of(slider);
        } else if !blockers.several() && (blockers & board.of_color(us)).any() {
            rays |= ray | Bitboard::of(slider);
        }
    }
    rays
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
