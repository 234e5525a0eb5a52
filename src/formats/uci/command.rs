//! What a client says to an engine.

use std::fmt;

use super::go::Go;
use super::words::{EMPTY, Words, list, single_spaced, string_value, write_field, write_list};
use crate::rules::board::Move;
use crate::rules::chess::STANDARD_FEN;
use crate::rules::notation;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::text::excerpt;

/// One line from a client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Uci,
    Debug(bool),
    IsReady,
    /// A button has no value, and `<empty>` reads as an empty one.
    SetOption {
        name: String,
        value: Option<String>,
    },
    /// With the rest of its line.
    Register(String),
    NewGame,
    /// With no FEN, it starts from `startpos`.
    Position {
        fen: Option<String>,
        moves: Vec<String>,
    },
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// `d`: show the board.
    Display,
    /// `eval`: show the static evaluation.
    Eval,
    /// `flip`: swap the colours.
    Flip,
    /// `bench [DEPTH]`.
    Bench(Option<u32>),
    Help,
    GenFens(GenFens),
}

/// OpenBench's request for openings: `genfens N seed S book None|PATH EXTRA`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GenFens {
    pub count: u64,
    pub seed: u64,
    pub book: Option<String>,
    pub extra: String,
}

/// Why a line is not a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("unknown command '{0}'; try 'help'")]
    Unknown(String),
    #[error("cannot read '{line}'; write {usage}")]
    Malformed { line: String, usage: &'static str },
}

impl Command {
    /// The command that sets up the position after `moves`.
    pub fn position(start: &AnyPosition, moves: impl Iterator<Item = Move>) -> Self {
        let is_usual = |fen: &String| fen == STANDARD_FEN && matches!(start, AnyPosition::Chess(_));
        let mut position = start.clone();
        let moves = moves.map(|mv| {
            let text = notation::coordinates(&position, mv);
            position.make(mv);
            text
        });
        Self::Position {
            fen: Some(start.fen()).filter(|fen| !is_usual(fen)),
            moves: moves.collect(),
        }
    }

    /// Reads a line. A blank one is `None`.
    pub fn parse(line: &str) -> Result<Option<Self>, CommandError> {
        let mut words = Words::new(line);
        let Some(keyword) = words.keyword() else { return Ok(None) };
        let malformed = |usage| move || CommandError::Malformed { line: excerpt(line), usage };
        Ok(Some(match keyword.as_str() {
            "uci" => Self::Uci,
            "debug" => parse_debug(words).ok_or_else(malformed("debug on|off"))?,
            "isready" => Self::IsReady,
            "setoption" => {
                parse_option(words).ok_or_else(malformed("setoption name NAME [value VALUE]"))?
            }
            "register" => Self::Register(words.rest().into()),
            "ucinewgame" => Self::NewGame,
            "position" => parse_position(words)
                .ok_or_else(malformed("position startpos|fen FEN [moves MOVE ...]"))?,
            "go" => Self::Go(Go::parse(words)),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "d" => Self::Display,
            "flip" => Self::Flip,
            "eval" => Self::Eval,
            "bench" => parse_bench(words).ok_or_else(malformed("bench [DEPTH]"))?,
            "help" => Self::Help,
            "genfens" => {
                parse_genfens(words).ok_or_else(malformed("genfens N seed S book None|PATH"))?
            }
            _ => return Err(CommandError::Unknown(excerpt(line))),
        }))
    }
}

fn parse_debug(mut words: Words<'_>) -> Option<Command> {
    match words.keyword().as_deref() {
        None | Some("on") => Some(Command::Debug(true)),
        Some("off") => Some(Command::Debug(false)),
        Some(_) => None,
    }
}

fn parse_option(mut words: Words<'_>) -> Option<Command> {
    let name = words.take_keyword("name").then(|| single_spaced(words.until(&["value"])))?;
    let value = words.take_keyword("value").then(|| string_value(words.rest()));
    (!name.is_empty()).then_some(Command::SetOption { name, value })
}

fn parse_position(mut words: Words<'_>) -> Option<Command> {
    let fen = match (words.keyword()?.as_str(), words.until(&["moves"])) {
        ("startpos", "") => None,
        ("fen", fen) if !fen.is_empty() => Some(single_spaced(fen)),
        _ => return None,
    };
    words.take_keyword("moves");
    Some(Command::Position { fen, moves: list(words.rest()) })
}

fn parse_bench(mut words: Words<'_>) -> Option<Command> {
    match words.rest() {
        "" => Some(Command::Bench(None)),
        depth => Some(Command::Bench(Some(depth.parse().ok()?))),
    }
}

fn parse_genfens(mut words: Words<'_>) -> Option<Command> {
    let count = words.next()?.parse().ok()?;
    let seed = if words.take_keyword("seed") { words.next()?.parse().ok()? } else { 0 };
    let book = if words.take_keyword("book") { words.next()? } else { "None" };
    let book = (!book.eq_ignore_ascii_case("None")).then(|| book.into());
    Some(Command::GenFens(GenFens { count, seed, book, extra: words.rest().into() }))
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::Debug(on) => f.write_str(if *on { "debug on" } else { "debug off" }),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", single_spaced(name))?;
                // A line break would start a command of the value's own.
                let value = value.as_ref().map(|value| value.replace(['\n', '\r'], " "));
                let value = value.as_deref().map(|text| if text.is_empty() { EMPTY } else { text });
                write_field(f, "value", value)
            }
            Self::Register(details) => f.write_str(format!("register {details}").trim_end()),
            Self::NewGame => f.write_str("ucinewgame"),
            Self::Position { fen, moves } => {
                f.write_str(if fen.is_some() { "position" } else { "position startpos" })?;
                write_field(f, "fen", fen.as_ref())?;
                write_list(f, "moves", moves)
            }
            Self::Go(go) => go.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
            Self::Display => f.write_str("d"),
            Self::Flip => f.write_str("flip"),
            Self::Eval => f.write_str("eval"),
            Self::Bench(None) => f.write_str("bench"),
            Self::Bench(Some(depth)) => write!(f, "bench {depth}"),
            Self::Help => f.write_str("help"),
            Self::GenFens(GenFens { count, seed, book, extra }) => {
                let book = book.as_deref().unwrap_or("None");
                f.write_str(format!("genfens {count} seed {seed} book {book} {extra}").trim_end())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Command {
        Command::parse(line).unwrap().unwrap()
    }

    #[test]
    fn every_command_prints_as_it_was_read() {
        let lines = "uci|debug on|debug off|isready|setoption name Clear Hash|register later|\
            setoption name Move Overhead value 30|setoption name Book value <empty>|ucinewgame|\
            position startpos|position startpos moves e2e4 e7e5|stop|ponderhit|quit|d|eval|help|\
            position fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1 moves e1e2|go|go perft 3|bench|bench 9|\
            go wtime 1 btime 2 winc 3 binc 4 movestogo 5 depth 6 nodes 7 mate 8 movetime 9|\
            genfens 8 seed 18446744073709551615 book None|genfens 1 seed 2 book a.epd plies 8";
        for line in lines.split('|') {
            assert_eq!(parse(line).to_string(), line);
        }
    }

    #[test]
    fn spacing_and_case_do_not_matter() {
        assert_eq!(Command::parse(" \t"), Ok(None));
        assert_eq!(parse("\u{feff}  UCI\r"), Command::Uci);
        assert_eq!(parse("position\tstartpos  moves "), parse("position startpos"));
    }

    #[test]
    fn a_value_keeps_its_spaces_and_keywords() {
        let value = Some("/my  files/value name".into());
        let expected = Command::SetOption { name: "Book File".into(), value };
        assert_eq!(parse("setoption name Book  File value /my  files/value name "), expected);
    }

    #[test]
    fn a_value_cannot_start_another_command() {
        let command = Command::SetOption { name: "A".into(), value: Some("1\nquit".into()) };
        assert_eq!(command.to_string(), "setoption name A value 1 quit");
    }

    #[test]
    fn bad_lines_are_refused() {
        let lines = "position|position fen|position fen moves e2e4|position startpos e2e4|\
            setoption|setoption name|setoption Hash 1|debug maybe|bench deep|genfens|\
            genfens 1 seed x";
        for line in lines.split('|') {
            assert!(matches!(Command::parse(line), Err(CommandError::Malformed { .. })), "{line}");
        }
        let error = Command::parse(&"\u{1b}x".repeat(1000)).unwrap_err().to_string();
        assert!(error.starts_with("unknown command") && !error.contains('\u{1b}'));
        assert!(error.len() < 300);
    }
}
