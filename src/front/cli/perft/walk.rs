//! Follows two divides down to the first position where they part.

use anyhow::Context;

use super::difference::{Difference, Fault};
use super::line::Line;
use super::rival::Rival;
use crate::rules::notation::parse_coordinates;
use crate::rules::perft::{self, Options};
use crate::support::cancel::Cancel;

pub(super) struct Walk<'a> {
    pub rival: &'a mut Rival,
    pub options: &'a Options,
    pub cancel: &'a Cancel,
}

/// How the rival's divide stands to ours.
enum Comparison {
    Same,
    Lists {
        missing: Vec<String>,
        extra: Vec<String>,
    },
    /// The first move whose count differs.
    Count {
        mv: String,
        ours: u128,
        theirs: u128,
    },
}

impl Walk<'_> {
    /// The nearest difference within `depth` plies. Each depth is tried in turn, which costs little
    /// and gives the shortest path.
    pub fn find(&mut self, line: &Line, depth: u32) -> anyhow::Result<Option<Difference>> {
        for depth in 1..=depth {
            if let Some(difference) = self.descend(line, depth)? {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }

    fn descend(&mut self, line: &Line, depth: u32) -> anyhow::Result<Option<Difference>> {
        Ok(Some(match self.compare(line, depth)? {
            Comparison::Same => return Ok(None),
            Comparison::Lists { missing, extra } => {
                Difference::new(line, missing, extra, self.diagnose(line, depth)?)
            }
            Comparison::Count { mv, ours, theirs } => {
                let (mut next, depth) = (line.clone(), depth - 1);
                next.push(parse_coordinates(line.position(), &mv)?);
                self.descend(&next, depth)?.unwrap_or_else(|| {
                    let fault = Fault::Unmaking { depth, within: theirs, alone: ours };
                    Difference::new(&next, Vec::new(), Vec::new(), fault)
                })
            }
        }))
    }

    /// Gives the rival the bare FEN, then ever more of the moves to make, until it goes wrong.
    fn diagnose(&mut self, line: &Line, depth: u32) -> anyhow::Result<Fault> {
        let mut skipped = line.moves().len();
        while skipped > 0 && !self.lists_differ(&line.skipping(skipped), depth)? {
            skipped -= 1;
        }
        let culprit = line.moves().get(skipped).cloned();
        Ok(culprit.map_or(Fault::Generating, |culprit| Fault::Making { culprit }))
    }

    fn lists_differ(&mut self, line: &Line, depth: u32) -> anyhow::Result<bool> {
        Ok(matches!(self.compare(line, depth)?, Comparison::Lists { .. }))
    }

    fn compare(&mut self, line: &Line, depth: u32) -> anyhow::Result<Comparison> {
        let cancelled = || self.cancel.is_cancelled();
        let ours = perft::divide_until(line.position(), depth, self.options, &cancelled)?;
        let ours = ours.context("interrupted")?;
        let mut unmatched = self.rival.divide(line, depth, ours.total)?;
        let (mut missing, mut miscounted) = (Vec::new(), None);
        for (mv, count) in ours.moves {
            let place = unmatched.iter().position(|(theirs, _)| *theirs == mv);
            match place.map(|place| unmatched.remove(place).1) {
                // Some engines print no line for a count of 0.
                None if count == 0 => {}
                None => missing.push(mv),
                Some(theirs) if theirs == count => {}
                Some(theirs) => {
                    miscounted = miscounted.or(Some(Comparison::Count { mv, ours: count, theirs }))
                }
            }
        }
        if missing.is_empty() && unmatched.is_empty() {
            return Ok(miscounted.unwrap_or(Comparison::Same));
        }
        Ok(Comparison::Lists { missing, extra: unmatched.into_iter().map(|(mv, _)| mv).collect() })
    }
}
