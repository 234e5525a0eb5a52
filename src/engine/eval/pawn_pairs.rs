//! The inputs for pawn structure: one for any two pawns on the same or neighbouring files.

use fearless_simd::{i16x32, prelude::*};

use super::features::View;
use super::rows::{Block, Lanes};
use crate::rules::board::{Bitboard, Board, Color, Kind, Square};

/// A file has six squares for a pawn of either side. Pawns are numbered file by file.
const PER_FILE: usize = 12;
const PAWNS: usize = 8 * PER_FILE;
pub(crate) const PAWN_PAIRS: usize = first_pair(PAWNS);

/// They feed only this many blocks of neurons, because a pawn's move changes so many of them.
pub(crate) const PAIR_WIDTH: usize = 8;
pub(super) type PairRows<W> = [[W; PAIR_WIDTH]; PAWN_PAIRS];

/// Takes some sums from one pawn structure to another.
#[inline(always)]
pub(super) fn update<S: Simd>(
    simd: S,
    rows: &PairRows<impl Lanes>,
    view: View,
    [before, now]: [Pawns; 2],
    sums: &mut [Block],
) {
    let mut changes = [i16x32::splat(simd, 0); PAIR_WIDTH];
    now.for_each_pair_not_in(
        before,
        view,
        #[inline(always)]
        |pair| {
            for (change, weights) in changes.iter_mut().zip(&rows[pair]) {
                *change += weights.load(simd);
            }
        },
    );
    before.for_each_pair_not_in(
        now,
        view,
        #[inline(always)]
        |pair| {
            for (change, weights) in changes.iter_mut().zip(&rows[pair]) {
                *change -= weights.load(simd);
            }
        },
    );
    for (sum, change) in sums.iter_mut().zip(changes) {
        (sum.load(simd) + change).store_slice(&mut sum.0);
    }
}

/// One past the last pawn that can pair with this one.
const fn last_partner(pawn: usize) -> usize {
    let end = (pawn / PER_FILE + 2) * PER_FILE;
    if end < PAWNS { end } else { PAWNS }
}

/// Pairs are numbered by their first pawn, and then by their second.
const fn first_pair(pawn: usize) -> usize {
    if pawn == 0 { 0 } else { first_pair(pawn - 1) + last_partner(pawn - 1) - pawn }
}

/// By a piece's input among the pawns: its number, and what a later pawn's number is added to.
static NUMBERS: [(u8, i16); 128] = {
    let (mut table, mut pawn) = ([(0, 0); 128], 0);
    while pawn < PAWNS {
        let (file, rank, is_theirs) = place(pawn);
        let offset = first_pair(pawn) as i16 - pawn as i16 - 1;
        table[64 * is_theirs + 8 * rank + file] = (pawn as u8, offset);
        pawn += 1;
    }
    table
};

/// A pawn's file and rank, and 1 if it is the other side's.
pub(crate) const fn place(pawn: usize) -> (usize, usize, usize) {
    (pawn / PER_FILE, pawn % PER_FILE / 2 + 1, pawn % 2)
}

/// The two pawns of each pair, in order.
#[cfg(feature = "cli")]
pub(crate) fn all() -> impl Iterator<Item = [usize; 2]> {
    (0..PAWNS).flat_map(|first| (first + 1..last_partner(first)).map(move |second| [first, second]))
}

/// Where the pawns stand.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pawns {
    all: Bitboard,
    black: Bitboard,
}

impl Pawns {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        Self { all: board.of_kind(Kind::PAWN), black: board.pieces(Color::Black, Kind::PAWN) }
    }

    /// Puts a pawn on an empty square, or takes it away.
    #[inline(always)]
    pub fn toggle(&mut self, color: Color, square: Square) {
        self.all ^= Bitboard::of(square);
        self.black ^= color.choose(Bitboard::EMPTY, Bitboard::of(square));
    }

    /// Visits each pair that is here and not in `other`.
    #[inline(always)]
    pub fn for_each_pair_not_in(self, other: Self, view: View, mut visit: impl FnMut(usize)) {
        let number = |square| {
            let color = if self.black.contains(square) { Color::Black } else { Color::White };
            NUMBERS[view.piece(Kind::PAWN.of(color), square) % NUMBERS.len()]
        };
        let mut partners = self.all;
        for square in self.all & (!other.all | self.black ^ other.black) {
            partners ^= Bitboard::of(square);
            let (file, one) = (Bitboard::file(square.file()), number(square));
            for partner in partners & (file | file.east() | file.west()) {
                let two = number(partner);
                // A later pawn has both the larger number and the larger offset.
                visit((one.1.min(two.1) + i16::from(one.0.max(two.0))) as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_has_its_own_number() {
        let view = View::of_chess(Color::White, Square::at(0, 0), false);
        for (index, pair) in all().enumerate() {
            let (mut pawns, mut found) = (Pawns::default(), Vec::new());
            for (file, rank, is_theirs) in pair.map(place) {
                pawns.toggle(Color::ALL[is_theirs], Square::at(file as u8, rank as u8));
            }
            pawns.for_each_pair_not_in(Pawns::default(), view, |pair| found.push(pair));
            assert!(found == [index] || pair[0] ^ pair[1] == 1 && found.is_empty(), "{pair:?}");
        }
        assert_eq!((all().count(), PAWN_PAIRS), (1536, 1536));
    }
}
