//! What each piece attacks, and its input for mobility. Every piece has a vector lane: the side to
//! move has the low four, and each kind always the same ones, so nothing depends on what is left.

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::numbering::{Inputs, MOBILITY, PER_SIDE};
use super::side::{Side, beside};
use crate::rules::board::{Bitboard, Board, Kind, attacks, piece_lanes};

/// The kind in each of a side's lanes. A king's lane finds the lines that lead to it.
type Roles = [Kind; 4];
const DIAGONAL: Roles = [Kind::BISHOP, Kind::BISHOP, Kind::QUEEN, Kind::KING];
const STRAIGHT: Roles = [Kind::ROOK, Kind::ROOK, Kind::QUEEN, Kind::KING];
const OTHERS: Roles = [Kind::ROOK, Kind::ROOK, Kind::KNIGHT, Kind::KNIGHT];

/// Adds the pieces' attacks to both sides. Only promotions can leave pieces over for another round.
#[inline(always)]
pub(super) fn survey<S: Simd>(simd: S, sides: &mut [Side; 2], inputs: &mut impl Inputs) {
    let (board, mut is_first) = (sides[0].board, true);
    let mut left = board.occupied() ^ board.of_kind(Kind::PAWN);
    while left.any() {
        let own = by_side(simd, [sides[0].own & left, sides[1].own & left]);
        let (diagonal, others) = (pick(own, board, DIAGONAL), pick(own, board, OTHERS));
        let as_bishops = piece_lanes::bishops(diagonal, board.occupied());
        let as_rooks = piece_lanes::rooks(pick(own, board, STRAIGHT), board.occupied());
        let of_diagonal = as_bishops | as_rooks & lanes_of(simd, DIAGONAL, Kind::QUEEN);
        let of_others = as_rooks & lanes_of(simd, OTHERS, Kind::ROOK)
            | piece_lanes::knights(others) & lanes_of(simd, OTHERS, Kind::KNIGHT);

        let found = [
            mobility(sides, DIAGONAL, diagonal, of_diagonal).to_array(),
            mobility(sides, OTHERS, others, of_others).to_array(),
        ];
        let present = diagonal.simd_ne(0).to_bitmask() & 0x77 | others.simd_ne(0).to_bitmask() << 8;
        for lane in Bitboard(present) {
            inputs.set(found.as_flattened()[lane.index() % 16] as usize);
        }

        for (side, first) in sides.iter_mut().zip([0, 4]) {
            for lane in 0..4 {
                side.add(DIAGONAL[lane], Bitboard(of_diagonal[first + lane]));
                side.add(OTHERS[lane], Bitboard(of_others[first + lane]));
            }
            if is_first {
                let view =
                    |lane| [Bitboard(as_bishops[first + lane]), Bitboard(as_rooks[first + lane])];
                (side.queen_view, side.king_view) = (view(2), view(3));
            }
        }
        // No piece has two of these lanes.
        (left.0, is_first) = (left.0 ^ (diagonal | others).reduce_sum(), false);
    }
}

/// Each lane's input: by the piece's moves to squares that no enemy pawn guards, its attacks next
/// to the enemy king, and whether it is well placed.
#[inline(always)]
fn mobility<S: Simd>(
    [ours, theirs]: &[Side; 2],
    roles: Roles,
    pieces: u64x8<S>,
    attacked: u64x8<S>,
) -> u64x8<S> {
    let simd = pieces.simd;
    let area = by_side(simd, [!ours.own & !theirs.by_kind[0], !theirs.own & !ours.by_kind[0]]);
    let ring = attacked & by_side(simd, [attacks::king(theirs.king), attacks::king(ours.king)]);
    let good = by_side(simd, [ours.good_squares(theirs), theirs.good_squares(ours)]);
    let (moves, queens) = ((attacked & area).count_ones(), lanes_of(simd, roles, Kind::QUEEN));
    let moves = moves & !queens | moves >> 1 & queens;
    let first = |lane: usize| {
        PER_SIDE * (lane / 4) + MOBILITY.input([(roles[lane % 4].index() - 1) % 4, 0, 0, 0])
    };
    let (zero, two) = (u64x8::splat(simd, 0), u64x8::splat(simd, 2));
    u64x8::from_fn(simd, |lane| first(lane) as u64)
        + (moves << 2)
        + (moves << 1)
        + ring.simd_eq(0).select(zero, two)
        + (ring & (ring - 1)).simd_eq(0).select(zero, two)
        + (pieces & good).simd_eq(0).select(zero, two >> 1)
}

/// For each lane a piece of its kind: the lowest, or the next if the lane before has that one.
#[inline(always)]
fn pick<S: Simd>(own: u64x8<S>, board: &Board, roles: Roles) -> u64x8<S> {
    let simd = own.simd;
    let mut kinds = u64x8::splat(simd, 0);
    for kind in roles {
        kinds |= lanes_of(simd, roles, kind) & board.of_kind(kind).0;
    }
    let is_second = |lane: usize| lane % 2 == 1 && roles[lane % 4] == roles[lane % 4 - 1];
    let pieces = own & kinds;
    let pieces = pieces & (pieces - u64x8::from_fn(simd, |lane| is_second(lane).into()));
    pieces & !(pieces - 1)
}

#[inline(always)]
fn lanes_of<S: Simd>(simd: S, roles: Roles, kind: Kind) -> u64x8<S> {
    u64x8::from_fn(simd, |lane| if roles[lane % 4] == kind { !0 } else { 0 })
}

#[inline(always)]
fn by_side<S: Simd>(simd: S, [ours, theirs]: [Bitboard; 2]) -> u64x8<S> {
    u64x4::splat(simd, ours.0).combine(u64x4::splat(simd, theirs.0))
}

impl Side<'_> {
    /// A minor piece is well placed where no enemy pawn can ever attack it, and a major one on a
    /// file with no pawn of its own.
    #[inline(always)]
    fn good_squares(&self, enemy: &Self) -> Bitboard {
        let outposts = !beside(enemy.front_span) & !self.own_half();
        let open_files = !Bitboard(self.files.0.wrapping_mul(Bitboard::file(0).0));
        let majors = self.board.straight_sliders();
        outposts & !majors | open_files & majors
    }

    #[inline(always)]
    fn add(&mut self, kind: Kind, attacked: Bitboard) {
        if kind != Kind::KING {
            self.twice |= self.once & attacked;
            self.once |= attacked;
            self.by_kind[kind.index()] |= attacked;
        }
    }
}
