//! Openings that a player might choose: each move is drawn by how well the evaluation likes it.
//! Uniformly random moves seldom leave the pawn structures and castled kings of real games.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::engine::eval::{Evaluator, Network};
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::position::{Position, Rules};

const PLIES: RangeInclusive<u32> = 10..=24;
/// A move that scores this much less than another is e times less likely.
const TEMPERATURE: f64 = 25.0;
/// How many captures are played out after a move.
const CAPTURES: u32 = 4;

pub(super) struct PlausibleMoves(Evaluator);

impl PlausibleMoves {
    pub fn new(network: Option<Arc<Network>>) -> Self {
        Self(Evaluator::new(network, 0))
    }

    /// It is `None` if the game ends on the way.
    pub fn opening(&mut self, rng: &mut impl RngExt) -> Option<Chess> {
        (0..rng.random_range(PLIES)).try_fold(Chess::default(), |position, _| {
            let value = |mv| (mv, -self.value(&after(&position, mv), CAPTURES));
            let moves: Vec<_> = position.legal_moves().into_iter().map(value).collect();
            let best = moves.iter().map(|&(_, value)| value).max()?;
            let weight = |&(_, value): &(Move, i32)| (f64::from(value - best) / TEMPERATURE).exp();
            Some(after(&position, moves.choose_weighted(rng, weight).ok()?.0))
        })
    }

    /// The evaluation, once the captures that win material are made.
    fn value(&mut self, position: &Chess, captures: u32) -> i32 {
        self.0.reset();
        let standing = self.0.evaluate(position);
        let wins = |&mv: &Move| {
            captures > 0 && position.board().is_noisy(mv) && position.see_at_least(mv, 1)
        };
        let gains = position.legal_moves().into_iter().filter(wins);
        gains.map(|mv| -self.value(&after(position, mv), captures - 1)).fold(standing, i32::max)
    }
}

fn after(position: &Chess, mv: Move) -> Chess {
    let mut next = position.clone();
    next.make(mv);
    next
}
