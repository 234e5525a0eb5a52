//! The attacks of many pieces at once, with a vector lane for each of eight directions.
//!
//! The work is the same however many pieces there are, and takes no branch and no table.

use fearless_simd::prelude::*;
use fearless_simd::{u64x4, u64x8};

use super::bitboard::Bitboard;
use super::piece::{Color, Kind};
use super::piece_set::{self, PieceSet};
use super::placement::Board;
use super::square::Square;

/// East, north, north-west and north-east, then their opposites.
const SLIDES: Directions = Directions::new([(1, 0), (0, 1), (-1, 1), (1, 1)]);
const LEAPS: Directions = Directions::new([(-2, 1), (2, 1), (-1, 2), (1, 2)]);

// Which lanes of `SLIDES` a kind of piece attacks along.
const ROOK_LANES: [u64; 8] = [!0, !0, 0, 0, !0, !0, 0, 0];
const WHITE_PAWN_LANES: [u64; 8] = [0, 0, !0, !0, 0, 0, 0, 0];
const BLACK_PAWN_LANES: [u64; 8] = [0, 0, 0, 0, 0, 0, !0, !0];

/// Whether lanes beat tables at this level. They need wide vectors with a shift for each lane.
#[inline(always)]
pub(crate) fn is_fast(simd: impl Simd) -> bool {
    vector_bits(simd) >= 256
}

/// Numbers that add up to the pieces' number of moves to `targets`. No two pieces reach a square
/// from the same direction, so within a lane each move has a bit of its own.
#[inline(always)]
pub(crate) fn count_moves<S: Simd>(simd: S, pieces: PieceSet, targets: Bitboard) -> u64x8<S> {
    let (slides, leaps) =
        (SLIDES.advance(spread_sliders(simd, pieces)), leap_knights(simd, pieces));
    (slides & targets.0).count_ones() + (leaps & targets.0).count_ones()
}

/// Every square that `side` attacks, by lanes or by tables, whichever is faster at this level.
#[inline(always)]
pub(crate) fn fastest_attack_map(simd: impl Simd, board: &Board, side: Color) -> Bitboard {
    if is_fast(simd) { attack_map(simd, board, side) } else { piece_set::attack_map(board, side) }
}

/// Every square that `side` attacks. The king and the pawns join the sliders' last step.
#[inline(always)]
fn attack_map<S: Simd>(simd: S, board: &Board, side: Color) -> Bitboard {
    let pieces = PieceSet { board, squares: board.of_color(side) };
    let pawn_lanes = u64x8::simd_from(simd, side.choose(WHITE_PAWN_LANES, BLACK_PAWN_LANES));
    let steppers = pawn_lanes & board.of_kind(Kind::PAWN).0 | board.of_kind(Kind::KING).0;
    let slides = SLIDES.advance(spread_sliders(simd, pieces) | steppers & pieces.squares.0);
    let (low, high) = (slides | leap_knights(simd, pieces)).split();
    let (low, high) = (low | high).split();
    let pair = low | high;
    Bitboard(pair[0] | pair[1])
}

/// The sliders, and the empty squares that they reach. This is a Kogge-Stone fill: they spread
/// over one open square, then two more, then four more.
#[inline(always)]
fn spread_sliders<S: Simd>(simd: S, PieceSet { board, squares }: PieceSet) -> u64x8<S> {
    let rook_lanes = u64x8::simd_from(simd, ROOK_LANES);
    let sliders = rook_lanes & board.of_kind(Kind::ROOK).0
        | !rook_lanes & board.of_kind(Kind::BISHOP).0
        | board.of_kind(Kind::QUEEN).0;
    let mut reached = sliders & squares.0;
    let mut open = SLIDES.landings(simd) & !board.occupied().0;
    for times in [1, 2, 4] {
        reached |= open & SLIDES.shift(reached, times);
        open &= SLIDES.shift(open, times);
    }
    reached
}

#[inline(always)]
fn leap_knights<S: Simd>(simd: S, PieceSet { board, squares }: PieceSet) -> u64x8<S> {
    LEAPS.advance(u64x8::splat(simd, board.of_kind(Kind::KNIGHT).0) & squares.0)
}

/// Four directions that raise a square's index, then their opposites.
struct Directions {
    /// What a step in each of the first four adds to an index.
    strides: [u64; 4],
    /// The squares where a step can end without having crossed an edge.
    landings: [u64; 8],
}

impl Directions {
    /// From steps in files to the east and ranks to the north.
    const fn new(steps: [(i8, i8); 4]) -> Self {
        let (mut directions, mut index) = (Self { strides: [0; 4], landings: [0; 8] }, 0);
        while index < 4 * 64 {
            let (lane, from) = (index / 64, Square::from_index(index as u8));
            if let Some(to) = from.offset(steps[lane].0, steps[lane].1) {
                directions.strides[lane] = (to.index() - from.index()) as u64;
                directions.landings[lane] |= Bitboard::of(to).0;
                directions.landings[lane + 4] |= Bitboard::of(from).0;
            }
            index += 1;
        }
        directions
    }

    #[inline(always)]
    fn landings<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::simd_from(simd, self.landings)
    }

    /// Moves each lane's squares one step its own way.
    #[inline(always)]
    fn advance<S: Simd>(&self, squares: u64x8<S>) -> u64x8<S> {
        self.shift(squares, 1) & self.landings(squares.simd)
    }

    /// Moves each lane's squares several steps. The caller removes those that cross an edge.
    #[inline(always)]
    fn shift<S: Simd>(&self, squares: u64x8<S>, times: u64) -> u64x8<S> {
        let (simd, [a, b, c, d]) = (squares.simd, self.strides);
        let up = u64x4::simd_from(simd, [a * times, b * times, c * times, d * times]);
        if vector_bits(simd) == 512 {
            // This compiles to one rotation, which serves both halves.
            let down = u64x4::splat(simd, 64) - up;
            return (squares << up.combine(down)) | (squares >> down.combine(up));
        }
        let (low, high) = squares.split();
        (low << up).combine(high >> up)
    }
}

#[inline(always)]
fn vector_bits<S: Simd>(_: S) -> usize {
    64 * S::u64s::LEN
}
