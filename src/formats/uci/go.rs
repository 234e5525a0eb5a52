//! The `go` command.

use std::fmt;
use std::time::Duration;

use super::words::{Words, count, is_among, list, narrow, write_field, write_list};
use crate::rules::board::Color;
use crate::support::text::excerpt;

const KEYWORDS: &[&str] = &[
    "searchmoves",
    "ponder",
    "infinite",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "perft",
];

/// Longer times are cut to this (35 years), so that adding one to an `Instant` cannot overflow.
const LONGEST_MILLISECONDS: u64 = 1 << 40;

/// What a client asks of a search. A negative value reads as zero, and a huge one as the largest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    /// `wtime` and `btime`, by `Color::index`.
    pub time: [Option<Duration>; 2],
    /// `winc` and `binc`.
    pub increment: [Option<Duration>; 2],
    /// Never zero: clients that send `movestogo 0` mean the rest of the game.
    pub moves_to_go: Option<u32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub mate: Option<u32>,
    pub movetime: Option<Duration>,
    pub search_moves: Vec<String>,
    pub ponder: bool,
    pub infinite: bool,
    pub perft: Option<u32>,
    /// What could not be read and was left out. A bad `go` is still owed its `bestmove`.
    pub problems: Vec<String>,
}

impl Go {
    /// Reads what follows the word `go`.
    pub(super) fn parse(mut words: Words<'_>) -> Self {
        let mut go = Self::default();
        while let Some(word) = words.next() {
            if let Err(problem) = go.read_field(word, &mut words) {
                go.problems.push(problem);
            }
        }
        go
    }

    fn read_field(&mut self, name: &str, words: &mut Words<'_>) -> Result<(), String> {
        let mut number = || read_number(name, words);
        let time = |value: u64| Some(Duration::from_millis(value.min(LONGEST_MILLISECONDS)));
        match name.to_ascii_lowercase().as_str() {
            "wtime" => self.time[Color::White.index()] = time(number()?),
            "btime" => self.time[Color::Black.index()] = time(number()?),
            "winc" => self.increment[Color::White.index()] = time(number()?),
            "binc" => self.increment[Color::Black.index()] = time(number()?),
            "movestogo" => self.moves_to_go = Some(narrow(number()?)).filter(|&moves| moves > 0),
            "depth" => self.depth = Some(narrow(number()?)),
            "nodes" => self.nodes = Some(number()?),
            "mate" => self.mate = Some(narrow(number()?)),
            "movetime" => self.movetime = time(number()?),
            "perft" => self.perft = Some(narrow(number()?)),
            "ponder" => self.ponder = true,
            "infinite" => self.infinite = true,
            // Clients write an empty list as the null move.
            "searchmoves" => self
                .search_moves
                .extend(list(words.until(KEYWORDS)).into_iter().filter(|mv| mv != "0000")),
            _ => {
                // One problem covers the word and whatever belongs to it.
                words.until(KEYWORDS);
                return Err(format!("go has no parameter '{}'", excerpt(name)));
            }
        }
        Ok(())
    }
}

fn read_number(name: &str, words: &mut Words<'_>) -> Result<u64, String> {
    let word = words
        .next_if(|word| !is_among(word, KEYWORDS))
        .ok_or_else(|| format!("go {name} needs a number"))?;
    count(word).ok_or_else(|| format!("go {name} needs a whole number, not '{}'", excerpt(word)))
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = |time: Option<Duration>| time.map(|time| time.as_millis());
        let [white, black] = Color::ALL.map(Color::index);
        f.write_str(if self.ponder { "go ponder" } else { "go" })?;
        write_field(f, "wtime", milliseconds(self.time[white]))?;
        write_field(f, "btime", milliseconds(self.time[black]))?;
        write_field(f, "winc", milliseconds(self.increment[white]))?;
        write_field(f, "binc", milliseconds(self.increment[black]))?;
        write_field(f, "movestogo", self.moves_to_go)?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "mate", self.mate)?;
        write_field(f, "movetime", milliseconds(self.movetime))?;
        write_field(f, "perft", self.perft)?;
        f.write_str(if self.infinite { " infinite" } else { "" })?;
        // Last, because some engines read the rest of the line as moves.
        write_list(f, "searchmoves", &self.search_moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go(text: &str) -> Go {
        Go::parse(Words::new(text))
    }

    #[test]
    fn fields_come_in_any_order() {
        let parsed = go("searchmoves e2e4 d2d4 depth 3 infinite btime 20 ponder winc 1");
        assert!(parsed.problems.is_empty());
        assert_eq!(
            parsed.to_string(),
            "go ponder btime 20 winc 1 depth 3 infinite searchmoves e2e4 d2d4"
        );
        assert_eq!(go("searchmoves 0000"), Go::default());
    }

    #[test]
    fn values_out_of_range_are_brought_into_it() {
        let huge = "9".repeat(50);
        let parsed =
            go(&format!("wtime -5 movestogo 0 depth 5000000000 nodes {huge} mate -{huge}"));
        assert_eq!(parsed.time, [Some(Duration::ZERO), None]);
        assert_eq!((parsed.moves_to_go, parsed.mate), (None, Some(0)));
        assert_eq!((parsed.depth, parsed.nodes), (Some(u32::MAX), Some(u64::MAX)));
        assert_eq!(go("nodes 5000000000").nodes, Some(5_000_000_000));
        let longest = go(&format!("movetime {huge}")).movetime.unwrap();
        assert!(std::time::Instant::now().checked_add(longest).is_some());
    }

    #[test]
    fn a_bad_field_is_reported_and_the_others_are_kept() {
        let parsed = go("depth many movetime nodes 7 speed 3 4");
        assert_eq!(parsed.to_string(), "go nodes 7");
        let expected = [
            "go depth needs a whole number, not 'many'",
            "go movetime needs a number",
            "go has no parameter 'speed'",
        ];
        assert_eq!(parsed.problems, expected);
    }
}
