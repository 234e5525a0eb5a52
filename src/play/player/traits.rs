//! What a player is.

use super::external::EngineError;
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// What a player does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Plays a move.
    Move(Move),
    /// Gives up.
    Resign,
    /// Asks the opponent for something. If that is declined, the turn goes on.
    Offer(Offer),
    /// Replays the whole turn that was last taken back.
    Redo,
}

/// Something that needs the opponent's consent.
///
/// ```
/// use tabiya::{Game, Offer, Player, RandomPlayer};
///
/// assert!(!RandomPlayer::new(1).accepts(&Game::new(), Offer::Draw));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Offer {
    /// End the game as a draw.
    Draw,
    /// Take back this many half-moves.
    TakeBack(usize),
}

/// Why a player did nothing. Unless it was cancelled, it forfeits the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// It was asked to stop. The game is left unfinished.
    #[error("cancelled")]
    Cancelled,
    /// Another engine has failed.
    #[error("{name} {error}")]
    Engine {
        /// Its name, or its command if it has not given one.
        name: String,
        /// How it failed.
        error: EngineError,
    },
    /// One of its settings cannot be used, as described.
    #[error("{0}")]
    Setting(String),
    /// It cannot go on, for another reason.
    #[error("{0}")]
    Failed(String),
}

/// What an engine thought of its move.
///
/// ```
/// use tabiya::{Assessment, Score};
///
/// assert_eq!(Assessment::new(Score::Mate(2), 5).depth, 5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment {
    /// From the mover's side.
    pub score: Score,
    /// In plies.
    pub depth: u32,
    /// The deepest ply that it reached, if it says.
    pub selective_depth: Option<u32>,
    /// The positions that it searched, if it says.
    pub nodes: Option<u64>,
}

impl Assessment {
    /// The result of a search to this depth.
    pub fn new(score: Score, depth: u32) -> Self {
        Self { score, depth, selective_depth: None, nodes: None }
    }
}

/// Anything that can play a game.
///
/// ```
/// use tabiya::{Action, Cancel, Game, Player, PlayerError, RandomPlayer, play_game};
///
/// struct Pessimist;
///
/// impl Player for Pessimist {
///     fn name(&self) -> String {
///         "Pessimist".into()
///     }
///
///     fn act(&mut self, _: &Game, _: &Cancel) -> Result<Action, PlayerError> {
///         Ok(Action::Resign)
///     }
/// }
///
/// let players: [&mut dyn Player; 2] = [&mut RandomPlayer::new(1), &mut Pessimist];
/// let outcome = play_game(&mut Game::new(), players, &Cancel::new(), |_, _| {});
/// assert_eq!(outcome.unwrap().to_string(), "White wins by resignation");
/// ```
pub trait Player: Send {
    /// The name for a game's record.
    fn name(&self) -> String;

    /// Gets ready for a game, before its clock starts.
    fn prepare(&mut self, _game: &Game) -> Result<(), PlayerError> {
        Ok(())
    }

    /// Decides what to do as the side to move. It should return soon after `cancel` is set.
    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError>;

    /// Answers an offer from the opponent. By default it allows a take-back and declines a draw.
    fn accepts(&mut self, _game: &Game, offer: Offer) -> bool {
        matches!(offer, Offer::TakeBack(_))
    }

    /// What it thought of the move that it last chose.
    fn assessment(&self) -> Option<Assessment> {
        None
    }

    /// Hears that the game is over or broken off, so that it can stop pondering.
    fn finish(&mut self) {}
}
