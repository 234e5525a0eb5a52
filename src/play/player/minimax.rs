//! The engine as a player.

use std::time::Duration;

use super::traits::{Action, Assessment, Offer, Player, PlayerError};
use crate::engine::search::{Searcher, Task};
use crate::formats::limits::{Limits, TimeLeft};
use crate::formats::report::{Report, Score};
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// The time for a move when neither a clock nor a limit says otherwise.
const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);

/// Tabiya's own search.
///
/// ```
/// use tabiya::{Cancel, Chess, Game, Limits, MinimaxPlayer, Score, notation};
///
/// let game = Game::from_position(Chess::from_fen("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1")?);
/// let mut engine = MinimaxPlayer::new(Limits::default());
/// let report = engine.analyse(&game, &Limits::depth(8), &Cancel::new(), |line| {
///     println!("depth {}: {}", line.depth, line.score);
/// });
/// assert_eq!(report.score, Score::Mate(2));
/// println!("{}", notation::san(game.position(), report.best_move().unwrap()));
/// # Ok::<(), tabiya::FenError>(())
/// ```
pub struct MinimaxPlayer {
    searcher: Searcher,
    limits: Limits,
    assessment: Option<Assessment>,
}

impl MinimaxPlayer {
    /// A player that keeps to `limits` and to the game's clock. With neither, it takes a second.
    pub fn new(limits: Limits) -> Self {
        Self { searcher: Searcher::new(), limits, assessment: None }
    }

    /// Its settings.
    pub fn searcher_mut(&mut self) -> &mut Searcher {
        &mut self.searcher
    }

    /// Searches the game's position and returns the best line. `listen` hears each iteration.
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        cancel: &Cancel,
        mut listen: impl FnMut(&Report),
    ) -> Report {
        self.searcher.search(Task::of(game, limits, cancel), &mut listen)
    }

    /// What to do after a search.
    pub(super) fn decide(
        &mut self,
        report: &Report,
        cancel: &Cancel,
    ) -> Result<Action, PlayerError> {
        if cancel.is_cancelled() {
            return Err(PlayerError::Cancelled);
        }
        self.assessment = Some(Assessment { score: report.score, depth: report.depth });
        Ok(report.best_move().map_or(Action::Resign, Action::Move))
    }

    pub(super) fn limits_for(&self, game: &Game) -> Limits {
        let (mut limits, us) = (self.limits.clone(), game.side_to_move());
        limits.clock = game.clock().and_then(|clock| {
            let increment = clock.control_of(us)?.increment();
            Some(TimeLeft {
                remaining: clock.remaining(us),
                increment,
                moves_to_go: clock.moves_to_go(us),
            })
        });
        if !limits.is_bounded() {
            limits.movetime = Some(DEFAULT_MOVETIME);
        }
        limits
    }
}

impl Player for MinimaxPlayer {
    fn name(&self) -> String {
        "Tabiya".into()
    }

    fn prepare(&mut self, game: &Game) -> Result<(), PlayerError> {
        self.searcher.check_network(game.position()).map_err(PlayerError::Failed)?;
        self.searcher.clear();
        self.searcher.prepare();
        self.assessment = None;
        Ok(())
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        let report = self.analyse(game, &self.limits_for(game), cancel, |_| {});
        self.decide(&report, cancel)
    }

    /// It takes a draw when it stands worse, or when a long game is level.
    fn accepts(&mut self, game: &Game, offer: Offer) -> bool {
        match (offer, self.assessment.map(|assessment| assessment.score)) {
            (Offer::TakeBack(_), _) => true,
            (Offer::Draw, Some(Score::Centipawns(score))) => {
                score <= if game.moves().len() >= 60 { 10 } else { -50 }
            }
            (Offer::Draw, Some(Score::Mate(moves))) => moves <= 0,
            (Offer::Draw, None) => false,
        }
    }

    fn assessment(&self) -> Option<Assessment> {
        self.assessment
    }
}
