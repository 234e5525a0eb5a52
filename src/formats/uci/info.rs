//! The `info` line of a search.

use std::fmt;
use std::time::Duration;

use super::words::{Words, count, list, narrow, write_field, write_list};
use crate::formats::score::{Bound, Score};

/// What ends a `pv` in engines that do not put it last.
const KEYWORDS: &[&str] = &[
    "depth",
    "seldepth",
    "multipv",
    "score",
    "wdl",
    "nodes",
    "nps",
    "hashfull",
    "tbhits",
    "sbhits",
    "time",
    "currmove",
    "currmovenumber",
    "cpuload",
    "refutation",
    "currline",
    "string",
];

/// What an engine tells of its search. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub depth: Option<u32>,
    pub selective_depth: Option<u32>,
    /// `multipv`: 1 for the best line.
    pub rank: Option<u32>,
    pub score: Option<Score>,
    pub bound: Option<Bound>,
    pub wdl: Option<[u32; 3]>,
    pub nodes: Option<u64>,
    pub nodes_per_second: Option<u64>,
    pub hash_full: Option<u32>,
    pub tablebase_hits: Option<u64>,
    pub time: Option<Duration>,
    /// `currmove` and `currmovenumber`.
    pub current_move: Option<String>,
    pub current_move_number: Option<u32>,
    pub pv: Vec<String>,
}

impl Info {
    /// Reads what follows the word `info`, and skips whatever it does not know.
    pub(super) fn parse(mut words: Words<'_>) -> Self {
        let mut info = Self::default();
        while let Some(field) = words.next() {
            let mut number = || words.next_if(|word| count(word).is_some()).and_then(count);
            match field {
                "depth" => info.depth = number().map(narrow),
                "seldepth" => info.selective_depth = number().map(narrow),
                "multipv" => info.rank = number().map(narrow),
                "cp" => info.score = signed(&mut words).map(Score::Centipawns),
                "mate" => info.score = signed(&mut words).map(Score::Mate),
                "lowerbound" => info.bound = Some(Bound::Lower),
                "upperbound" => info.bound = Some(Bound::Upper),
                "wdl" => {
                    if let [Some(win), Some(draw), Some(loss)] = [number(), number(), number()] {
                        info.wdl = Some([win, draw, loss].map(narrow));
                    }
                }
                "nodes" => info.nodes = number(),
                "nps" => info.nodes_per_second = number(),
                "hashfull" => info.hash_full = number().map(narrow),
                "tbhits" => info.tablebase_hits = number(),
                "time" => info.time = number().map(Duration::from_millis),
                "currmovenumber" => info.current_move_number = number().map(narrow),
                "currmove" => info.current_move = words.next().map(String::from),
                "pv" => info.pv = list(words.until(KEYWORDS)),
                "string" => break,
                _ => {}
            }
        }
        info
    }
}

fn signed(words: &mut Words<'_>) -> Option<i32> {
    words.next_if(|word| count(word).is_some())?.parse().ok()
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "seldepth", self.selective_depth)?;
        write_field(f, "multipv", self.rank)?;
        match self.score {
            Some(Score::Centipawns(value)) => write!(f, " score cp {value}")?,
            Some(Score::Mate(moves)) => write!(f, " score mate {moves}")?,
            None => {}
        }
        match self.bound {
            Some(Bound::Lower) => f.write_str(" lowerbound")?,
            Some(Bound::Upper) => f.write_str(" upperbound")?,
            None => {}
        }
        write_field(f, "wdl", self.wdl.map(|[win, draw, loss]| format!("{win} {draw} {loss}")))?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "nps", self.nodes_per_second)?;
        write_field(f, "hashfull", self.hash_full)?;
        write_field(f, "tbhits", self.tablebase_hits)?;
        write_field(f, "time", self.time.map(|time| time.as_millis()))?;
        write_field(f, "currmove", self.current_move.as_ref())?;
        write_field(f, "currmovenumber", self.current_move_number)?;
        // Last, because clients read the rest of the line as moves.
        write_list(f, "pv", &self.pv)
    }
}
