//! A list of moves on the stack.

use std::fmt;
use std::ops::{Deref, DerefMut};

use fearless_simd::Simd;

use crate::rules::board::{Bitboard, Board, Color, Move, kogge_stone};
use crate::rules::position::Sink;

/// A FEN may hold more moves than the 218 of any game. Each of 64 squares is reached from at most
/// eight directions, a knight's eight moves are those of the square that it takes up, and there are
/// 66 underpromotions and two ways to castle.
const CAPACITY: usize = 64 * 8 + 66 + 2;

/// The legal moves of a position, which take no allocation. It derefs to a slice.
///
/// ```
/// let mut moves = tabiya::Chess::default().moves();
/// moves.retain(|mv| mv.to().rank() == 3);
/// moves.sort_by_key(|mv| mv.to());
/// assert_eq!((moves.len(), moves[4].to_string()), (8, "e2e4".into()));
/// ```
#[derive(Clone)]
pub struct MoveList {
    slots: [Move; CAPACITY],
    length: usize,
}

impl MoveList {
    /// Keeps only the moves that `is_wanted` accepts, in their order.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(Move) -> bool) {
        for index in 0..std::mem::take(&mut self.length) {
            self.slots[self.length] = self.slots[index];
            self.length += usize::from(is_wanted(self.slots[index]));
        }
    }

    /// Replaces the moves with those that `generate` hands over.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, generate: impl FnOnce(&mut Writer<S>)) {
        let mut writer = Writer { simd, slots: &mut self.slots, length: 0 };
        generate(&mut writer);
        self.length = writer.length;
    }
}

/// Has the length apart from the slots, so that it stays in a register.
pub(super) struct Writer<'a, S> {
    simd: S,
    slots: &'a mut [Move; CAPACITY],
    length: usize,
}

impl<S: Simd> Sink for Writer<'_, S> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.slots[self.length] = mv;
        self.length += 1;
    }

    #[inline(always)]
    fn attack_map(&self, board: &Board, side: Color) -> Bitboard {
        kogge_stone::fastest_attack_map(self.simd, board, side)
    }
}

impl Default for MoveList {
    #[inline]
    fn default() -> Self {
        Self { slots: [Move::NULL; CAPACITY], length: 0 }
    }
}

impl PartialEq for MoveList {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for MoveList {}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.slots[..self.length]
    }
}

impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.slots[..self.length]
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = Moves;

    #[inline]
    fn into_iter(self) -> Moves {
        Moves(self.slots.into_iter().take(self.length))
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The moves of a [`MoveList`], in order.
#[derive(Clone, Debug)]
pub struct Moves(std::iter::Take<std::array::IntoIter<Move, CAPACITY>>);

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Moves {}
