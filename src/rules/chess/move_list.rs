//! A list of moves on the stack.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use crate::rules::board::Move;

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(super) ArrayVec<Move, CAPACITY>);

impl MoveList {
    /// Keeps only the moves that `is_wanted` accepts, in their order.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(Move) -> bool) {
        self.0.retain(|mv| is_wanted(*mv));
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = Moves;

    #[inline]
    fn into_iter(self) -> Moves {
        Moves(self.0.into_iter())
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
pub struct Moves(arrayvec::IntoIter<Move, CAPACITY>);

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
