//! A round's training. Fast games teach the most for their time, but they judge positions as a weak
//! player finds them. So a short finish on the other games alone takes that bias out.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::folder::{CHECKPOINT, Games, Pace, UNFINISHED};
use super::learner::{Event, Learner, Listener, Stage};
use super::plan;
use crate::engine::eval::Network;
use crate::tools::train::{DataFile, Dataset, Recipe, Target, Trainer};

/// Some of the newest data files.
struct Window {
    files: Vec<PathBuf>,
    positions: f64,
    has_fast_games: bool,
    target: Target,
}

impl Window {
    fn of<'a>(newest_first: impl Iterator<Item = &'a Games>, wanted: f64, target: Target) -> Self {
        let mut window = Self { files: Vec::new(), positions: 0.0, has_fast_games: false, target };
        for games in newest_first {
            if window.positions < wanted {
                window.positions += games.positions();
                window.has_fast_games |= games.pace == Pace::Fast;
                window.files.push(games.path.clone());
            }
        }
        window
    }
}

impl Learner {
    pub(super) fn train(
        &mut self,
        best: Option<Arc<Network>>,
        listen: Listener,
    ) -> anyhow::Result<Arc<Network>> {
        let (games, round) = (self.usable_games(listen)?, self.state.round());
        let played = |rounds| (1..=rounds).map(|round| self.round_size(round)).sum::<f64>();
        // Games from elsewhere count as new until the rounds have caught up with them.
        let new = self
            .round_size(round)
            .max(games.iter().map(Games::positions).sum::<f64>() - played(round - 1));
        let all = Window::of(games.iter(), plan::window(new), self.settings.target);
        let experience = self.prior.saturating_add((played(round - 1) + new) as u64);
        let (shape, window) = (self.shape(best.as_deref())?, all.positions as u64);
        let recipe = Recipe::new(shape, experience.saturating_sub(window), window, round as u64)
            .starting_from(best.as_deref(), window);
        let recipe = Recipe { epochs: plan::epochs(new, all.positions), ..recipe };
        let from = best.unwrap_or_else(Network::starting_point);
        let from = Some(&*from).filter(|from| from.shape.hidden <= shape.hidden);

        let slow = games.iter().filter(|games| games.pace == Pace::Slow);
        let finish = Window::of(slow, plan::FINISH_POSITIONS, self.settings.finish_target);
        if !all.has_fast_games || finish.positions < plan::LEAST_FINISH_POSITIONS {
            return self.fit(&all, recipe, from, experience, listen);
        }
        let unfinished = match self.folder.load(UNFINISHED)? {
            Some(network) => network,
            None => {
                let network = self.fit(&all, recipe, from, experience, listen)?;
                self.folder.write(UNFINISHED, &network.to_bytes())?;
                self.folder.remove(CHECKPOINT)?;
                network
            }
        };
        let recipe = Recipe { shape: self.shape(Some(&unfinished))?, ..recipe.for_finish() };
        self.fit(&finish, recipe, Some(&unfinished), experience, listen)
    }

    fn fit(
        &mut self,
        window: &Window,
        recipe: Recipe,
        from: Option<&Network>,
        experience: u64,
        listen: Listener,
    ) -> anyhow::Result<Arc<Network>> {
        let settings = &self.settings;
        let data = Dataset::open(&window.files, &settings.variant, window.target, settings.memory)?;
        let size = data.sizes().0 as u64;
        let mut trainer =
            Trainer::new(recipe, data, from, settings.threads).map_err(anyhow::Error::msg)?;
        if let Some(Err(why)) = self.folder.read(CHECKPOINT)?.map(|saved| trainer.resume(&saved)) {
            listen(Event::Notice(format!("training starts again, without its checkpoint: {why}")));
        }
        let (done, total) = (trainer.history().len() as u64 * size, recipe.epochs as u64 * size);
        listen(Event::Began { round: self.state.round(), stage: Stage::Training, done, total });
        while trainer.history().len() < recipe.epochs {
            let losses = trainer.run_epoch(&mut |batch| listen(Event::Advanced(batch as u64)))?;
            self.folder.write(CHECKPOINT, &trainer.checkpoint())?;
            self.save()?;
            listen(Event::Trained(losses));
        }
        trainer.network(experience).map(Arc::new).context("the trained network cannot be used")
    }

    /// A stray file must not end a run that nobody is watching.
    fn usable_games(&self, listen: Listener) -> anyhow::Result<Vec<Games>> {
        let mut games = self.folder.games()?;
        games.retain(|Games { path, .. }| {
            DataFile::check(path, &self.settings.variant)
                .map_err(|why| listen(Event::Notice(format!("left out {}: {why}", path.display()))))
                .is_ok()
        });
        Ok(games)
    }
}
