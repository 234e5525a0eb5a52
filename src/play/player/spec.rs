//! A player as the command line names it: `stockfish,Hash=64,name=Fish`.

use std::str::FromStr;

use super::built_in;
use super::engine::{CommandLine, EngineProcess};
use super::minimax::MinimaxPlayer;
use super::random::RandomPlayer;
use super::setup::{PlayerSetup, Setting};
use super::traits::{Action, Assessment, Offer, Player, PlayerError};
use super::uci::{UciPlayer, start_engine};
use crate::rules::game::Game;
use crate::support::cancel::Cancel;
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
    settings: Vec<Setting>,
}

impl PlayerSpec {
    /// Makes the player, and starts its process if it has one. A human is the caller's to make.
    pub fn build(&self, setup: &PlayerSetup) -> Result<Box<dyn Player>, PlayerError> {
        Ok(match &self.kind {
            PlayerKind::Human => {
                return Err(PlayerError::Failed("a human plays in 'tabiya play' only".into()));
            }
            PlayerKind::Random => self.rename(RandomPlayer::new(setup.seed)),
            PlayerKind::Minimax => self.rename(self.start_minimax(setup)?),
            PlayerKind::Engine(command) => {
                let mut player = UciPlayer::launch(command.clone(), &self.settings, setup.clone())?;
                if let Some(name) = &self.name {
                    player.set_name(name.clone());
                }
                Box::new(player)
            }
        })
    }

    /// Makes this engine with the options set.
    pub fn start_minimax(&self, setup: &PlayerSetup) -> Result<MinimaxPlayer, PlayerError> {
        built_in::minimax(&self.settings, setup)
    }

    /// Starts another engine with its options set, for work other than playing.
    pub fn start_engine(&self, setup: &PlayerSetup) -> Result<EngineProcess, PlayerError> {
        let PlayerKind::Engine(command) = &self.kind else {
            return Err(PlayerError::Failed("this needs the command of a UCI engine".into()));
        };
        start_engine(command, &self.settings, setup).map(|(process, _)| process)
    }

    /// The options as they were given, without the name: `Hash=64, Threads=2`.
    pub fn options_text(&self) -> String {
        let text = |Setting { name, value }: &Setting| match value {
            Some(value) => format!("{name}={value}"),
            None => name.clone(),
        };
        one_line(&self.settings.iter().map(text).collect::<Vec<_>>().join(", "))
    }

    fn rename(&self, player: impl Player + 'static) -> Box<dyn Player> {
        match self.name.clone() {
            Some(name) => Box::new(Renamed { name, player }),
            None => Box::new(player),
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
        let mut spec = Self { kind, name: None, settings: Vec::new() };
        for field in fields[1..].iter().filter(|field| !field.is_empty()) {
            let setting = parse_setting(field);
            if setting.name.eq_ignore_ascii_case("name") {
                let name = setting.value.map(|name| one_line(&name)).filter(|it| !it.is_empty());
                spec.name = Some(name.ok_or("a name is written name=TEXT")?);
            } else if matches!(spec.kind, PlayerKind::Human | PlayerKind::Random) {
                let option = excerpt(&setting.name);
                return Err(format!("{} has no option '{option}'; it takes name", fields[0]));
            } else {
                spec.settings.push(setting);
            }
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

/// A player under another name.
struct Renamed<P> {
    name: String,
    player: P,
}

impl<P: Player> Player for Renamed<P> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn prepare(&mut self, game: &Game) -> Result<(), PlayerError> {
        self.player.prepare(game)
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        self.player.act(game, cancel)
    }

    fn accepts(&mut self, game: &Game, offer: Offer) -> bool {
        self.player.accepts(game, offer)
    }

    fn assessment(&self) -> Option<Assessment> {
        self.player.assessment()
    }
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
    fn built_in_players_can_be_renamed() {
        let spec: PlayerSpec = "Random,name=Dice".parse().unwrap();
        assert_eq!(spec.build(&PlayerSetup::default()).unwrap().name(), "Dice");
    }

    #[test]
    fn bad_specs_are_refused() {
        for text in ["", ",Hash=1", "a \"b", "a,B=\"c", "random,Hash=1", "human,name", "a,name="] {
            assert!(text.parse::<PlayerSpec>().is_err(), "{text}");
        }
    }
}
