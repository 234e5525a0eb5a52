//! The engine against itself, to make training data.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::data::ScoredGame;
use crate::engine::eval::Network;
use crate::engine::search::{Searcher, Task};
use crate::formats::limits::Limits;
use crate::play::openings::varied_opening;
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::game::Game;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;
use crate::support::memory::ResourceError;

/// A game is won after this many plies with the same side beyond this score.
const WIN: (usize, i32) = (5, 1800);
/// A game is drawn after this many plies within this score, from `DRAW_FROM_PLY` on.
const DRAW: (usize, i32) = (10, 12);
const DRAW_FROM_PLY: usize = 70;

/// One thread's player of games.
pub(crate) struct SelfPlay {
    searcher: Searcher,
    limits: Limits,
}

impl SelfPlay {
    /// Each move finishes the iteration that passes `nodes`.
    pub fn new(network: Option<Arc<Network>>, nodes: u64) -> Result<Self, ResourceError> {
        let mut searcher = Searcher::new();
        searcher.set_network(network);
        searcher.set_threads(1)?;
        searcher.set_hash(1 + (nodes / 4000).min(64) as usize)?;
        Ok(Self {
            searcher,
            limits: Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(10)) },
        })
    }

    /// The game that follows from `seed`, unless it is cancelled.
    pub fn play(&mut self, seed: u64, cancel: &Cancel) -> Option<ScoredGame> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        self.searcher.clear();
        let start = self.opening(&mut rng);
        // Some games are played out, or won endings would never be learned.
        let adjudicates = !rng.random_ratio(1, 10);
        let (mut game, mut plies) = (Game::from_position(start.clone()), Vec::new());
        let winner = loop {
            let status = game.status();
            if status.is_final()
                || status.is_claimable_draw()
                || plies.len() == ScoredGame::MAX_PLIES
            {
                break game.outcome().and_then(|outcome| outcome.winner);
            }
            let (line, mover) = (
                self.searcher.best_line(Task::of(&game, &self.limits, cancel)),
                game.side_to_move(),
            );
            plies.push((line.moves[0], Some(line.value.0 as i16)));
            game.advance(line.moves[0]);
            if let Some(winner) = adjudicate(&plies, mover).filter(|_| adjudicates) {
                break winner;
            }
            if cancel.is_cancelled() {
                return None;
            }
        };
        Some(ScoredGame { start, plies, winner })
    }

    /// A tenth of the games are double Chess960, which brings pieces to unusual squares.
    fn opening(&mut self, rng: &mut impl RngExt) -> Chess {
        let shuffled = Chess::chess960(rng.random_range(0..960), rng.random_range(0..960));
        let start = shuffled.filter(|_| rng.random_ratio(1, 10)).unwrap_or_default();
        match varied_opening(&start.clone().into(), &mut self.searcher, rng) {
            AnyPosition::Chess(opening) => opening,
            AnyPosition::Fairy(_) => start,
        }
    }
}

/// The winner, or `Some(None)` for a draw, once the last scores leave no doubt.
fn adjudicate(plies: &[(Move, Option<i16>)], last_mover: Color) -> Option<Option<Color>> {
    let all_of_last = |count: usize, holds: fn(i32) -> bool| {
        let scores = plies.iter().rev().map(|(_, score)| i32::from(score.unwrap_or(0)));
        let for_last_mover =
            scores.zip([1, -1].into_iter().cycle()).map(|(score, sign)| score * sign);
        plies.len() >= count && for_last_mover.take(count).all(holds)
    };
    if all_of_last(WIN.0, |score| score >= WIN.1) {
        Some(Some(last_mover))
    } else if all_of_last(WIN.0, |score| score <= -WIN.1) {
        Some(Some(!last_mover))
    } else {
        (plies.len() >= DRAW_FROM_PLY && all_of_last(DRAW.0, |score| score.abs() <= DRAW.1))
            .then_some(None)
    }
}
