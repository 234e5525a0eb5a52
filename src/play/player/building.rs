//! Makes the players that a command names, and says what each is made of.

use std::io;
use std::path::PathBuf;

use log::Level;

use super::external::CommandLine;
use super::minimax::MinimaxPlayer;
use super::random::RandomPlayer;
use super::setup::{PlayerSetup, Setting};
use super::spec::{PlayerKind, PlayerSpec};
use super::traits::{Player, PlayerError};
use super::uci::UciPlayer;
use crate::engine::Searcher;
use crate::engine::options::{self, Client};
use crate::engine::search::Limits;
use crate::rules::game::TimeControl;
use crate::support::text::one_line;

impl PlayerSpec {
    /// An engine with its own defaults.
    pub fn of(command: CommandLine) -> Self {
        Self::plain(PlayerKind::Engine(command))
    }

    /// Makes the player, and starts its process if it has one. A human is the caller's to make.
    pub fn build(&self, setup: &PlayerSetup) -> Result<Box<dyn Player>, PlayerError> {
        if self.control.is_some() {
            return Err(PlayerError::Setting("tc= is for 'tabiya match' only".into()));
        }
        let setup = &PlayerSetup { limits: self.limits_over(&setup.limits), ..setup.clone() };
        Ok(match &self.kind {
            PlayerKind::Human => {
                return Err(PlayerError::Setting("a human plays in 'tabiya play' only".into()));
            }
            PlayerKind::Random => {
                let mut player = RandomPlayer::new(setup.seed);
                self.rename(&mut player.name);
                Box::new(player)
            }
            // The search constants are global, so each set of them needs a process.
            PlayerKind::Minimax if self.settings.iter().any(|it| options::is_tunable(&it.name)) => {
                let program = std::env::current_exe().map_err(|error| {
                    PlayerError::Setting(format!("minimax cannot be started: {error}"))
                })?;
                let kind = PlayerKind::Engine(CommandLine::of(&program.to_string_lossy()));
                let name = self.name.clone().or(Some("Tabiya".into()));
                Self { kind, name, ..self.clone() }.build(setup)?
            }
            PlayerKind::Minimax => {
                let mut player =
                    MinimaxPlayer::with(setup.searcher(&self.settings)?, setup.limits.clone());
                self.rename(&mut player.name);
                Box::new(player)
            }
            PlayerKind::Engine(command) => {
                let mut player = UciPlayer::launch(command.clone(), &self.settings, setup.clone())?;
                self.rename(&mut player.name);
                Box::new(player)
            }
        })
    }

    fn rename(&self, name: &mut String) {
        self.name.iter().for_each(|own| name.clone_from(own));
    }

    /// Makes this engine with the options set.
    pub fn start_minimax(&self, setup: &PlayerSetup) -> Result<Searcher, PlayerError> {
        self.refuse_limits()?;
        setup.searcher(&self.settings)
    }

    /// The command's limits, with each that this player has of its own put in its place.
    pub fn limits_over(&self, shared: &Limits) -> Limits {
        let Limits { depth, nodes, movetime, .. } = self.limits;
        Limits {
            depth: depth.or(shared.depth),
            nodes: nodes.or(shared.nodes),
            movetime: movetime.or(shared.movetime),
            ..shared.clone()
        }
    }

    /// Adds an option, which outranks any earlier one of its name.
    pub fn set_option(&mut self, name: &str, value: String) {
        self.settings.push(Setting { name: name.into(), value: Some(value) });
    }

    /// The value that an option is given.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.settings.iter().rfind(|setting| setting.is_named(name))?.value.as_deref()
    }

    /// The limits and options, without the name: `nodes=500, Hash=64, Threads=2`.
    pub fn options_text(&self) -> String {
        let text = |Setting { name, value }: &Setting| match value {
            Some(value) => format!("{name}={value}"),
            None => name.clone(),
        };
        let limits =
            named_limits(self.control, &self.limits).map(|(name, value)| format!("{name}={value}"));
        one_line(&limits.chain(self.settings.iter().map(text)).collect::<Vec<_>>().join(", "))
    }

    /// The files that it is made of, each under a name such as `program` or `EvalFile`: its program,
    /// and whatever its arguments and options name, apart from logs.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let (mut files, mut named, mut folder) = (Vec::new(), Vec::new(), PathBuf::new());
        let is_log = |name: &str| name.to_ascii_lowercase().contains("log");
        if let PlayerKind::Engine(command) = &self.kind {
            files.extend(command.program_file().map(|path| ("program".into(), path)));
            let arguments = command.labelled_arguments().zip(1..).filter(|(it, _)| !is_log(it.0));
            named.extend(arguments.map(|(it, number)| (format!("argument {number}"), it.1)));
            folder.extend(&command.folder);
        }
        let settings = self.settings.iter().filter(|it| !is_log(&it.name));
        named.extend(settings.filter_map(|it| Some((it.name.clone(), it.value.as_deref()?))));
        let paths = named.into_iter().map(|(name, value)| (name, folder.join(value)));
        files.extend(paths.filter(|(_, path)| path.is_file()));
        files
    }
}

/// Each limit that is set, under the name of its flag.
pub(crate) fn named_limits(
    control: Option<TimeControl>,
    limits: &Limits,
) -> impl Iterator<Item = (&'static str, String)> {
    let named = [
        control.map(|control| ("tc", control.to_string())),
        limits.depth.map(|depth| ("depth", depth.to_string())),
        limits.nodes.map(|nodes| ("nodes", nodes.to_string())),
        limits.movetime.map(|time| ("movetime", time.as_millis().to_string())),
    ];
    named.into_iter().flatten()
}

impl PlayerSetup {
    /// This engine, with a player's own settings and the command's.
    fn searcher(&self, own: &[Setting]) -> Result<Searcher, PlayerError> {
        let refuse = |reason| PlayerError::Setting(format!("minimax: {reason}"));
        let mut engine = Searcher::new();
        // Now, memory that cannot be had is a refusal and not a failure in mid-game.
        engine.set_threads(1).map_err(|error| refuse(error.to_string()))?;
        for Setting { name, value } in self.shared_settings(own).iter().chain(own) {
            if !options::is_offered(&engine, name) {
                return Err(refuse(options::unknown(&engine, name)));
            }
            options::set(&mut engine, &mut Logger, name, value.as_deref()).map_err(refuse)?;
        }
        // Here `UCI_Elo` needs no `UCI_LimitStrength`, and the later of it and `Skill Level` holds.
        if !own.iter().any(|it| it.is_named("UCI_LimitStrength")) {
            let last = own.iter().rfind(|it| it.is_named("UCI_Elo") || it.is_named("Skill Level"));
            engine.settings.limit_strength = last.is_some_and(|it| it.is_named("UCI_Elo"));
        }
        Ok(engine)
    }
}

/// Stands in for a UCI client.
struct Logger;

impl Client for Logger {
    fn inform(&mut self, level: Level, message: &str) {
        log::log!(level, "minimax: {message}");
    }

    fn log_to(&mut self, _: &str) -> io::Result<()> {
        self.inform(Level::Warn, "there is no UCI traffic to log inside this process");
        Ok(())
    }
}
