//! A player as the command line names it: `stockfish,Hash=64,name=Fish`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::external::CommandLine;
use super::minimax::MinimaxPlayer;
use super::random::RandomPlayer;
use super::setup::{PlayerSetup, Setting};
use super::traits::{Player, PlayerError};
use super::uci::UciPlayer;
use crate::engine::search::Limits;
use crate::engine::{Searcher, options};
use crate::rules::game::TimeControl;
use crate::support::text::{excerpt, one_line};

/// Who plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PlayerKind {
    Human,
    Random,
    Minimax,
    Engine(CommandLine),
}

/// `human`, `random`, `minimax` or an engine's command, with options after commas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlayerSpec {
    pub kind: PlayerKind,
    /// From `name=`.
    pub name: Option<String>,
    /// From `tc=`. Whoever runs the clocks takes it out.
    pub control: Option<TimeControl>,
    /// From `depth=`, `nodes=` and `movetime=`.
    pub limits: Limits,
    /// Whether it gets a fresh process for each game.
    pub restarts: bool,
    settings: Vec<Setting>,
}

impl PlayerSpec {
    /// An engine with its own defaults.
    pub fn of(command: CommandLine) -> Self {
        Self::plain(PlayerKind::Engine(command))
    }

    fn plain(kind: PlayerKind) -> Self {
        let (limits, settings) = Default::default();
        Self { kind, name: None, control: None, limits, restarts: false, settings }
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

    /// Starts another engine with its options set, for work other than playing.
    pub fn start_engine(&self, setup: &PlayerSetup) -> Result<UciPlayer, PlayerError> {
        let PlayerKind::Engine(command) = &self.kind else {
            return Err(PlayerError::Setting("this needs the command of a UCI engine".into()));
        };
        self.refuse_limits()?;
        UciPlayer::launch(command.clone(), &self.settings, setup.clone())
    }

    fn refuse_limits(&self) -> Result<(), PlayerError> {
        let refusal = "tc=, depth=, nodes= and movetime= are for playing; here, use the flags";
        let has_none = self.control.is_none() && !self.limits.is_bounded();
        has_none.then_some(()).ok_or_else(|| PlayerError::Setting(refusal.into()))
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

    /// Takes one field after the command. Our own keys are in lower case, so that `Depth=` can
    /// still name an engine's option.
    fn add_field(&mut self, setting: Setting) -> Result<(), String> {
        let value = setting.value.as_deref().unwrap_or_default();
        match (setting.name.as_str(), &mut self.kind) {
            _ if setting.is_named("name") => {
                let name = Some(one_line(value)).filter(|name| !name.is_empty());
                self.name = Some(name.ok_or("a name is written name=TEXT")?);
            }
            ("tc", _) => self.control = Some(value.parse().map_err(|error| format!("{error}"))?),
            ("depth", _) => self.limits.depth = Some(whole_number(&setting)?),
            ("nodes", _) => self.limits.nodes = Some(whole_number(&setting)?),
            ("movetime", _) => {
                self.limits.movetime = Some(Duration::from_millis(whole_number(&setting)?))
            }
            ("dir", PlayerKind::Engine(command)) if !value.is_empty() => {
                command.folder = Some(value.into())
            }
            ("dir", _) => return Err("dir=FOLDER goes with the command of a UCI engine".into()),
            (option, PlayerKind::Human | PlayerKind::Random) => {
                return Err(format!(
                    "{} has no option '{}'; it takes name",
                    self.kind,
                    excerpt(option)
                ));
            }
            _ => self.settings.push(setting),
        }
        Ok(())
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

fn whole_number<T: FromStr>(Setting { name, value }: &Setting) -> Result<T, String> {
    let value = value.as_deref().unwrap_or_default();
    value.parse().map_err(|_| format!("{name} takes a whole number, not '{}'", excerpt(value)))
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Random => f.write_str("random"),
            Self::Minimax => f.write_str("minimax"),
            Self::Engine(command) => match &command.folder {
                Some(folder) => write!(f, "{command} in {}", folder.display()),
                None => command.fmt(f),
            },
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields = split_fields(text)?;
        let kind = match fields[0].to_ascii_lowercase().as_str() {
            "human" => PlayerKind::Human,
            "random" => PlayerKind::Random,
            "minimax" => PlayerKind::Minimax,
            _ => PlayerKind::Engine(CommandLine::parse(fields[0]).map_err(|e| format!("it {e}"))?),
        };
        let mut spec = Self::plain(kind);
        for field in fields[1..].iter().filter(|field| !field.is_empty()) {
            spec.add_field(parse_setting(field))?;
        }
        Ok(spec)
    }
}

/// Splits at commas outside quotes. Only the command knows single quotes, since a name may hold
/// an apostrophe. There is always a first field.
fn split_fields(text: &str) -> Result<Vec<&str>, String> {
    let (mut fields, mut start, mut quote) = (Vec::new(), 0, None);
    for (index, symbol) in text.char_indices() {
        match (quote, symbol) {
            (Some(open), _) if symbol == open => quote = None,
            (None, '"') => quote = Some(symbol),
            (None, '\'') if fields.is_empty() && text[index + 1..].contains('\'') => {
                quote = Some(symbol);
            }
            (None, ',') => {
                fields.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    fields.push(text[start..].trim());
    quote.map_or(Ok(fields), |_| Err("a quote is not closed".into()))
}

fn parse_setting(field: &str) -> Setting {
    let (name, value) = field.split_once('=').map_or((field, None), |(n, v)| (n, Some(v.trim())));
    let unquoted = value.and_then(|value| value.strip_prefix('"')?.strip_suffix('"'));
    Setting { name: one_line(name), value: unquoted.or(value).map(String::from) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_follow_commas_outside_quotes() {
        let text = r#"fish --net 'a,b' , Skill  Level = 3,Path="x, y=z",Clear Hash,name=O'Hara,"#;
        let spec: PlayerSpec = text.parse().unwrap();
        assert_eq!(spec.kind, PlayerKind::Engine(CommandLine::parse("fish --net a,b").unwrap()));
        assert_eq!(spec.name.as_deref(), Some("O'Hara"));
        assert_eq!(spec.options_text(), "Skill Level=3, Path=x, y=z, Clear Hash");
        assert_eq!(spec.settings.len(), 3);
    }

    #[test]
    fn own_limits_replace_the_commands_one_by_one() {
        let spec: PlayerSpec = "fish,Depth=2,nodes=500,tc=1+0.5".parse().unwrap();
        assert_eq!(spec.options_text(), "tc=1+0.5, nodes=500, Depth=2");
        let limits = spec.limits_over(&Limits { depth: Some(9), ..Limits::nodes(7) });
        assert_eq!((limits.depth, limits.nodes), (Some(9), Some(500)));
    }

    #[test]
    fn built_in_players_can_be_renamed() {
        let spec: PlayerSpec = "Random,name=Dice".parse().unwrap();
        assert_eq!(spec.build(&PlayerSetup::default()).unwrap().name(), "Dice");
    }

    #[test]
    fn bad_specs_are_refused() {
        for text in [
            "",
            ",Hash=1",
            "a \"b",
            "a,B=\"c",
            "random,Hash=1",
            "human,name",
            "a,name=",
            "a,tc=x",
            "a,nodes=-1",
            "a,dir=",
            "minimax,dir=.",
        ] {
            assert!(text.parse::<PlayerSpec>().is_err(), "{text}");
        }
    }
}
