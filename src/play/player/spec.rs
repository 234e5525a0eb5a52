//! A player as the command line names it: `stockfish,Hash=64,name=Fish`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::external::CommandLine;
use super::setup::{PlayerSetup, Setting};
use super::traits::PlayerError;
use super::uci::UciPlayer;
use crate::engine::search::Limits;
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
    pub(super) settings: Vec<Setting>,
}

impl PlayerSpec {
    pub(super) fn plain(kind: PlayerKind) -> Self {
        let (limits, settings) = Default::default();
        Self { kind, name: None, control: None, limits, restarts: false, settings }
    }

    /// Starts another engine with its options set, for work other than playing.
    pub fn start_engine(&self, setup: &PlayerSetup) -> Result<UciPlayer, PlayerError> {
        let PlayerKind::Engine(command) = &self.kind else {
            return Err(PlayerError::Setting("this needs the command of a UCI engine".into()));
        };
        self.refuse_limits()?;
        UciPlayer::launch(command.clone(), &self.settings, setup.clone())
    }

    pub(super) fn refuse_limits(&self) -> Result<(), PlayerError> {
        let refusal = "tc=, depth=, nodes= and movetime= are for playing; here, use the flags";
        let has_none = self.control.is_none() && !self.limits.is_bounded();
        has_none.then_some(()).ok_or_else(|| PlayerError::Setting(refusal.into()))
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
