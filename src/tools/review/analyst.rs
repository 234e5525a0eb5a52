//! The engine that does the analysis: this one, or any that speaks UCI.

use anyhow::{anyhow, bail};

use super::game::Review;
use super::pv::{MultiPv, Pv};
use super::schedule::{Effort, Progress};
use crate::engine::Searcher;
use crate::engine::search::{Limits, Report};
use crate::formats::pgn::Record;
use crate::play::player::{Player, PlayerError, PlayerKind, PlayerSetup, PlayerSpec, UciPlayer};
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;

enum Engine {
    Own(Box<Searcher>),
    Other(Box<UciPlayer>),
}

pub(crate) struct Analyst {
    pub name: String,
    engine: Engine,
    cancel: Cancel,
}

impl Analyst {
    pub fn new(spec: PlayerSpec, setup: PlayerSetup, lines: usize) -> anyhow::Result<Self> {
        let (engine, name) = match spec.kind {
            PlayerKind::Minimax => {
                let mut searcher = spec.start_minimax(&setup)?;
                searcher.set_lines(lines);
                (Engine::Own(Box::new(searcher)), format!("Tabiya {}", env!("CARGO_PKG_VERSION")))
            }
            PlayerKind::Engine(_) => {
                let mut player = spec.start_engine(&setup)?;
                if lines > 1 && player.has_option("MultiPV") {
                    player.set_option("MultiPV", &lines.to_string())?;
                }
                let name = player.name();
                (Engine::Other(Box::new(player)), name)
            }
            _ => bail!("--engine takes minimax or the command of a UCI engine"),
        };
        Ok(Self { name: spec.name.unwrap_or(name), engine, cancel: setup.cancel })
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Forgets what was analysed before, and gets ready for the rules of `position`.
    pub fn begin(&mut self, position: &AnyPosition) -> anyhow::Result<()> {
        match &mut self.engine {
            Engine::Own(searcher) => searcher.clear(),
            Engine::Other(player) => match player.prepare(&Game::from_position(position.clone())) {
                Err(PlayerError::Cancelled) => {}
                ready => ready?,
            },
        }
        Ok(())
    }

    /// The best line, or `None` if it was cancelled. `listen` hears each line as it improves.
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut listen: impl FnMut(&Pv),
    ) -> anyhow::Result<Option<Pv>> {
        // Engines disagree on what to say when there is no move.
        if game.legal_moves().is_empty() {
            return Ok(Pv::of_finished(game));
        }
        let listen = |report: &Report| listen(&report.into());
        let best = match &mut self.engine {
            Engine::Own(searcher) => Ok(searcher.analyse(game, limits, &self.cancel, listen)),
            Engine::Other(player) => player.analyse(game, limits, &self.cancel, listen),
        };
        if self.cancel.is_cancelled() {
            return Ok(None);
        }
        best.map(|best| Some(Pv::from(&best)))
            .map_err(|error| anyhow!("{error}, in {}", game.position().fen()))
    }

    /// The review of a game, or `None` if it was cancelled.
    pub fn review(
        &mut self,
        record: &Record,
        effort: &Effort,
        mut listen: impl FnMut(Progress),
    ) -> anyhow::Result<Option<Review>> {
        self.begin(record.start())?;
        let review = Review::of_record(record, effort, |game, limits, progress| {
            listen(progress);
            let mut found = MultiPv::default();
            let best = self.analyse(game, limits, |pv| found.update(pv.clone()));
            found.update(best.map_err(Some)?.ok_or(None)?);
            Ok(found.lines())
        });
        review.map(Some).or_else(|error: Option<_>| error.map_or(Ok(None), Err))
    }
}
