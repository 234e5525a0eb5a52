//! What an engine says to its client.

use std::fmt;

use super::info::Info;
use super::option::OptionDeclaration;
use super::words::{Words, write_field};
use crate::support::text::one_line;

/// One line from an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    IdName(String),
    IdAuthor(String),
    Option(OptionDeclaration),
    UciOk,
    ReadyOk,
    Info(Info),
    /// Any text. It prints as one line with single spaces.
    InfoString(String),
    /// With no move to play, it prints as `bestmove 0000`.
    BestMove {
        best: Option<String>,
        ponder: Option<String>,
    },
}

impl Reply {
    /// Reads a line. Engines also print banners and diagrams, which are `None`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = Words::new(line);
        Some(match words.next()? {
            "id" if words.take_keyword("name") => Self::IdName(one_line(words.rest())),
            "id" if words.take_keyword("author") => Self::IdAuthor(one_line(words.rest())),
            "option" => Self::Option(OptionDeclaration::parse(words)?),
            "uciok" => Self::UciOk,
            "readyok" => Self::ReadyOk,
            "info" if words.take_keyword("string") => Self::InfoString(words.rest().into()),
            "info" => Self::Info(Info::parse(words)),
            "bestmove" => {
                let best = real_move(words.next());
                let ponder =
                    real_move(words.take_keyword("ponder").then(|| words.next()).flatten());
                Self::BestMove { best, ponder }
            }
            _ => return None,
        })
    }
}

/// Leaves out the ways that engines say "no move".
fn real_move(word: Option<&str>) -> Option<String> {
    word.filter(|word| !matches!(*word, "0000" | "(none)" | "none" | "NULL")).map(String::from)
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdName(name) => write!(f, "id name {name}"),
            Self::IdAuthor(author) => write!(f, "id author {author}"),
            Self::Option(option) => option.fmt(f),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::InfoString(text) => f.write_str(&one_line(&format!("info string {text}"))),
            Self::BestMove { best, ponder } => {
                write!(f, "bestmove {}", best.as_deref().unwrap_or("0000"))?;
                write_field(f, "ponder", ponder.as_ref())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reprint(line: &str) -> String {
        Reply::parse(line).unwrap().to_string()
    }

    #[test]
    fn every_reply_prints_as_it_was_read() {
        let lines = "id name Tabiya 1|id author A B|uciok|readyok|info string pv is a word|\
            option name Clear Hash type button|option name Ponder type check default true|\
            option name Hash type spin default 16 min -1 max 33554432|\
            option name Style type combo default Very solid var Very solid var Wild|\
            option name Book type string default <empty>|option name B type string default a min|\
            bestmove e2e4|bestmove e2e4 ponder e7e5|bestmove 0000|info depth 0 score mate 0|\
            info depth 9 seldepth 12 multipv 2 score cp -31 upperbound wdl 1 900 99 \
            nodes 5000000000 nps 7 hashfull 3 tbhits 0 time 12 pv e2e4 e7e5";
        for line in lines.split('|') {
            assert_eq!(reprint(line), line);
        }
    }

    #[test]
    fn other_engines_habits_are_tolerated() {
        assert_eq!(Reply::parse("Stockfish 15.1 by its developers"), None);
        assert_eq!(Reply::parse(""), None);
        assert_eq!(reprint("bestmove (none)"), "bestmove 0000");
        assert_eq!(reprint("bestmove\te2e4 ponder (none) "), "bestmove e2e4");
        assert_eq!(reprint("option name A type string default"), reprint("option name A type x"));
        assert_eq!(
            reprint("info pv e2e4 e7e5 cpuload 9 depth score mate -2 nodes 4 string depth 8"),
            "info score mate -2 nodes 4 pv e2e4 e7e5"
        );
    }

    #[test]
    fn an_info_string_is_one_clean_line() {
        let reply = Reply::InfoString("a\r\nbestmove  \u{0}x ".into());
        assert_eq!(reply.to_string(), "info string a bestmove \\u{0}x");
        assert_eq!(Reply::InfoString(String::new()).to_string(), "info string");
    }
}
