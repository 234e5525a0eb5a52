//! The terminal at which the game is played.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::ensure;

use super::keyboard::Keyboard;
use super::panels::dial;
use super::saves::Saves;
use super::screen::Screen;
use crate::formats::pgn::Record;
use crate::play::player::human::Desk;
use crate::rules::game::{Game, GameEvent, Observer};
use crate::support::cancel::Cancel;
use crate::support::text::{excerpt, one_line};

pub(super) struct Table {
    screen: Arc<Mutex<Screen>>,
    keyboard: Mutex<Keyboard>,
    /// The game as it was resumed or last saved, with its tags and annotations.
    stored: Mutex<Record>,
    saves: Mutex<Saves>,
    /// Why the output could not be written. That stops the game.
    failure: Mutex<Option<io::Error>>,
    cancel: Cancel,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    /// A table whose screen follows `game`.
    pub fn new(
        game: &mut Game,
        screen: Screen,
        origin: Record,
        saves: Saves,
        cancel: Cancel,
    ) -> Self {
        let screen = Arc::new(Mutex::new(screen));
        let observer = Arc::clone(&screen);
        game.observe(move |game: &Game, event: &GameEvent| lock(&observer).notify(game, event));
        let (keyboard, saves) = (Mutex::new(Keyboard::new()), Mutex::new(saves));
        Self {
            screen,
            keyboard,
            stored: Mutex::new(origin),
            saves,
            failure: Mutex::default(),
            cancel,
        }
    }

    pub fn screen(&self) -> MutexGuard<'_, Screen> {
        lock(&self.screen)
    }

    pub fn show(&self) {
        let picture = self.screen().draw(console::colors_enabled());
        self.say(&picture);
    }

    pub fn is_interactive(&self) -> bool {
        lock(&self.keyboard).is_interactive
    }

    pub fn can_ask(&self) -> bool {
        lock(&self.keyboard).can_ask() && !self.cancel.is_cancelled()
    }

    pub fn record(&self, game: &Game) -> Record {
        let mut record = lock(&self.stored).clone();
        let known = record.shared_plies(game);
        record.branch_to(game);
        for (ply, time) in
            record.plies_mut().iter_mut().zip(self.screen().clocks.after_moves()).skip(known)
        {
            time.iter().for_each(|&time| ply.set_clock(time));
        }
        record
    }

    /// The first failure to write, if there was one.
    pub fn finish(&self) -> io::Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    fn write(&self, text: &str) {
        let mut out = io::stdout().lock();
        if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            lock(&self.failure).get_or_insert(error);
            self.cancel.cancel();
        }
    }

    fn write_file(&self, game: &Game, name: &str) -> anyhow::Result<()> {
        let in_home =
            name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| name.into());
        let (record, mut stored) = (self.record(game), lock(&self.stored));
        let is_taken_back = stored.shared_plies(game) == game.moves().len()
            && stored.moves().len() > game.moves().len();
        ensure!(
            !(is_taken_back && game.moves().len() == 0 && path.exists()),
            "the moves that were taken back would be lost; play one first, or choose another name"
        );
        lock(&self.saves).save(&path, &record)?;
        // After a mere take-back, `redo` must still find its moves on the main line.
        if !is_taken_back {
            *stored = record;
        }
        Ok(())
    }
}

impl Desk for Table {
    fn ask(&self, game: &Game, prompt: &str, completions: &[Vec<String>]) -> Option<String> {
        let time = || game.clock().and_then(|clock| Some(clock.remaining(clock.running()?)));
        let shown = || time().map(|time| format!("{:>7}  ", dial(time))).unwrap_or_default();
        let is_interactive = self.is_interactive();
        let is_live = is_interactive && console::colors_enabled() && time().is_some();
        let line = lock(&self.keyboard).read(shown() + prompt, completions, || {
            if is_live {
                // Rewrites the start of the prompt, and puts the cursor back.
                self.write(&format!("\x1b7\r{}\x1b8", shown()));
            }
            !self.cancel.is_cancelled() && time().is_none_or(|time| !time.is_zero())
        });
        match &line {
            Some(line) if !is_interactive => self.say(&format!("{prompt}{}", excerpt(line))),
            None if is_interactive && !self.can_ask() => self.say(""),
            _ => {}
        }
        line.filter(|_| !self.cancel.is_cancelled())
    }

    fn say(&self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    fn flip(&self) {
        let viewer = self.screen().board.viewer;
        self.screen().board.viewer = !viewer;
        self.show();
    }

    fn save(&self, game: &Game, path: &str) {
        self.say(&one_line(&match self.write_file(game, path) {
            Ok(()) => format!("Saved to {path}."),
            Err(error) => format!("Not saved: {error:#}."),
        }));
    }
}
