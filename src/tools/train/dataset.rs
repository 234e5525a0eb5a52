//! The positions worth learning from.

use std::io;

use super::data::{ScoredGame, read_games};
use super::sample::Sample;
use crate::rules::board::zobrist::scramble;
use crate::rules::position::Position;

/// One game in this many is held out. Positions of one game share a result, so they stay together.
const HELD_OUT: u64 = 50;
/// Larger scores are mates, or come from the evaluation of a bare king.
const LARGEST_SCORE: u16 = 5000;

#[derive(Default)]
pub(crate) struct Dataset {
    pub(super) training: Vec<Sample>,
    pub(super) validation: Vec<Sample>,
    pub games: u64,
}

impl Dataset {
    /// Adds the games in a data file's content, and returns how many bytes were damaged.
    pub fn add(&mut self, content: &[u8]) -> io::Result<usize> {
        // A position takes at least four bytes of the file.
        self.training.try_reserve(content.len() / 4).map_err(|_| io::ErrorKind::OutOfMemory)?;
        read_games(content, |game| self.add_game(game))
    }

    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }

    /// Only quiet positions are kept: the search never trusts an evaluation of the others.
    fn add_game(&mut self, game: ScoredGame) {
        self.games += 1;
        // The choice follows from the game alone, so it holds in every run and for every copy.
        let identity =
            game.plies.iter().fold(0, |hash, (mv, _)| scramble(hash ^ u64::from(mv.bits())));
        let samples = if identity.is_multiple_of(HELD_OUT) {
            &mut self.validation
        } else {
            &mut self.training
        };
        let mut position = game.start;
        for (mv, score) in game.plies {
            let is_quiet = !position.in_check() && !position.board().is_noisy(mv);
            let score = score.filter(|score| is_quiet && score.unsigned_abs() <= LARGEST_SCORE);
            samples.extend(score.map(|score| Sample::new(&position, score, game.winner)));
            position.make(mv);
        }
    }
}
