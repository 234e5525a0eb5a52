//! The engine as a player.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::ponder::{Pondering, expected_game};
use super::traits::{Action, Assessment, Offer, Player, PlayerError};
use crate::engine::Searcher;
use crate::engine::search::{Limits, PonderHit, Report, Task, TimeLeft};
use crate::formats::score::Score;
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// The time for a move when neither a clock nor a limit says otherwise.
pub(super) const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);

/// Tabiya's own engine. It plays from its book and ponders, if its options say so.
///
/// ```
/// use tabiya::{Cancel, Game, Limits, MinimaxPlayer, Player};
///
/// let mut player = MinimaxPlayer::new(Limits::depth(6));
/// player.searcher_mut().set_hash(1)?;
/// player.act(&Game::new(), &Cancel::new())?;
/// assert_eq!(player.assessment().unwrap().depth, 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MinimaxPlayer {
    pub(super) name: String,
    /// Shared with the pondering thread, while there is one.
    searcher: Arc<Mutex<Searcher>>,
    limits: Limits,
    pondering: Option<Pondering>,
    assessment: Option<Assessment>,
}

impl MinimaxPlayer {
    /// A player that keeps to `limits` and to the game's clock. With neither, it takes a second.
    pub fn new(limits: Limits) -> Self {
        Self::with(Searcher::new(), limits)
    }

    pub(super) fn with(searcher: Searcher, limits: Limits) -> Self {
        let (name, searcher) = ("Tabiya".into(), Arc::new(Mutex::new(searcher)));
        Self { name, searcher, limits, pondering: None, assessment: None }
    }

    /// Its engine. Any pondering stops.
    pub fn searcher_mut(&mut self) -> &mut Searcher {
        self.pondering = None;
        let searcher = Arc::get_mut(&mut self.searcher).expect("no other thread is left");
        searcher.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn ponder(&mut self, expected: Game) {
        let (searcher, limits) = (Arc::clone(&self.searcher), self.limits_for(&expected));
        self.pondering = Pondering::start(expected, move |game, stop, hit| {
            let mut searcher = searcher.lock().unwrap_or_else(PoisonError::into_inner);
            think(&mut searcher, game, limits, stop, Some(hit))
        });
    }

    fn limits_for(&self, game: &Game) -> Limits {
        let (mut limits, us) = (self.limits.clone(), game.side_to_move());
        limits.clock = game
            .clock()
            .and_then(|clock| {
                let increment = clock.control_of(us)?.increment();
                Some(TimeLeft {
                    remaining: clock.remaining(us),
                    increment,
                    moves_to_go: clock.moves_to_go(us),
                })
            })
            .or(limits.clock);
        if !limits.is_bounded() {
            limits.movetime = Some(DEFAULT_MOVETIME);
        }
        limits
    }
}

fn think(
    searcher: &mut Searcher,
    game: &Game,
    mut limits: Limits,
    cancel: &Cancel,
    ponder_hit: Option<&PonderHit>,
) -> Report {
    searcher.consult_book(game, &mut limits);
    searcher.search(Task { ponder_hit, ..Task::of(game, &limits, cancel) }, &mut |_| {})
}

impl Player for MinimaxPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn prepare(&mut self, game: &Game) -> Result<(), PlayerError> {
        self.assessment = None;
        let searcher = self.searcher_mut();
        searcher.check_network(game.position()).map_err(PlayerError::Setting)?;
        searcher.clear();
        searcher.prepare();
        Ok(())
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        let pondered = self.pondering.take().and_then(|it| it.conclude(game, cancel));
        let (limits, searcher) = (self.limits_for(game), self.searcher_mut());
        let report = pondered.unwrap_or_else(|| think(searcher, game, limits, cancel, None));
        if cancel.is_cancelled() {
            return Err(PlayerError::Cancelled);
        }
        if let (true, &[best, reply, ..]) = (searcher.settings.ponder, &report.line[..])
            && let Some(expected) = expected_game(game, best, reply)
        {
            self.ponder(expected);
        }
        let Report { score, depth, selective_depth, nodes, .. } = report;
        let (selective_depth, nodes) = (Some(selective_depth), Some(nodes));
        self.assessment = Some(Assessment { score, depth, selective_depth, nodes });
        Ok(report.best_move().map_or(Action::Resign, Action::Move))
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

    fn finish(&mut self) {
        self.pondering = None;
    }
}
