//! Follows two engines' counts down to the first position where they part.

use super::difference::{Cause, Difference, WrongMoves};
use super::error::DiagnoseError;
use super::perft_client::{Counts, PerftClient};
use super::test_position::TestPosition;
use crate::rules::notation::parse_coordinates;
use crate::rules::perft::{self, Divide, Options};
use crate::support::cancel::Cancel;

pub(super) struct Descent<'a> {
    pub client: &'a mut PerftClient,
    pub options: &'a Options,
    pub cancel: &'a Cancel,
}

/// How the other engine's counts stand to ours.
enum Comparison {
    Same,
    Moves(WrongMoves),
    /// The first move whose count differs.
    Subtree {
        mv: String,
        ours: u128,
        theirs: u128,
    },
    /// The total differs, though no move's does.
    Sum {
        ours: u128,
        theirs: u128,
    },
}

impl Descent<'_> {
    /// The nearest difference within `depth` plies. Each depth is tried in turn, which costs little
    /// and gives the shortest path.
    pub fn find(
        &mut self,
        position: &TestPosition,
        depth: u32,
    ) -> Result<Option<Difference>, DiagnoseError> {
        (1..=depth).find_map(|depth| self.descend(position, depth).transpose()).transpose()
    }

    fn descend(
        &mut self,
        position: &TestPosition,
        depth: u32,
    ) -> Result<Option<Difference>, DiagnoseError> {
        Ok(Some(match self.compare(position, depth)? {
            Comparison::Same => return Ok(None),
            Comparison::Moves(wrong) => {
                Difference::new(position, wrong, self.blame(position, depth)?)
            }
            Comparison::Subtree { mv, ours, theirs } => {
                let (next, depth) = (after(position, &mv), depth - 1);
                self.descend(&next, depth)?.unwrap_or_else(|| {
                    let fault = Cause::Unmaking { depth, within: theirs, alone: ours };
                    Difference::new(&next, WrongMoves::default(), fault)
                })
            }
            Comparison::Sum { ours, theirs } => Difference::new(
                position,
                WrongMoves::default(),
                Cause::Summing { depth, total: theirs, sum: ours },
            ),
        }))
    }

    /// Gives the engine the bare FEN, then ever more of the moves to make, until it goes wrong.
    fn blame(&mut self, position: &TestPosition, depth: u32) -> Result<Cause, DiagnoseError> {
        let mut skipped = position.moves().len();
        while skipped > 0
            && !matches!(self.compare(&position.skipping(skipped), depth)?, Comparison::Moves(_))
        {
            skipped -= 1;
        }
        let culprit = position.moves().get(skipped).cloned();
        Ok(culprit.map_or(Cause::Generating, |culprit| Cause::Making { culprit }))
    }

    fn compare(
        &mut self,
        position: &TestPosition,
        depth: u32,
    ) -> Result<Comparison, DiagnoseError> {
        let cancelled = || self.cancel.is_cancelled();
        let ours = perft::divide_until(position.position(), depth, self.options, &cancelled)?;
        let ours = ours.ok_or(DiagnoseError::Cancelled)?;
        match self.client.count(position, depth, ours.total)? {
            Counts::Divide(theirs) => Ok(compare_divides(ours, theirs)),
            Counts::Total(theirs) if theirs == ours.total => Ok(Comparison::Same),
            Counts::Total(theirs) if depth == 1 => {
                Ok(Comparison::Moves(WrongMoves { counted: Some(theirs), ..WrongMoves::default() }))
            }
            Counts::Total(theirs) => self.divide_by_totals(position, depth, ours, theirs),
        }
    }

    /// For an engine without a divide: asks for the number of moves, and then the total after each.
    fn divide_by_totals(
        &mut self,
        position: &TestPosition,
        depth: u32,
        ours: Divide,
        total: u128,
    ) -> Result<Comparison, DiagnoseError> {
        if let wrong @ Comparison::Moves(_) = self.compare(position, 1)? {
            return Ok(wrong);
        }
        for (mv, ours) in ours.moves {
            if let Counts::Total(theirs) =
                self.client.count(&after(position, &mv), depth - 1, ours)?
                && theirs != ours
            {
                return Ok(Comparison::Subtree { mv, ours, theirs });
            }
        }
        Ok(Comparison::Sum { ours: ours.total, theirs: total })
    }
}

fn compare_divides(ours: Divide, mut unmatched: Vec<(String, u128)>) -> Comparison {
    let (mut missing, mut miscounted) = (Vec::new(), None);
    for (mv, count) in ours.moves {
        let place = unmatched.iter().position(|(theirs, _)| *theirs == mv);
        match place.map(|place| unmatched.remove(place).1) {
            // Some engines print no line for a count of 0.
            None if count == 0 => {}
            None => missing.push(mv),
            Some(theirs) if theirs == count => {}
            Some(theirs) => {
                miscounted = miscounted.or(Some(Comparison::Subtree { mv, ours: count, theirs }))
            }
        }
    }
    if missing.is_empty() && unmatched.is_empty() {
        return miscounted.unwrap_or(Comparison::Same);
    }
    let extra = unmatched.into_iter().map(|(mv, _)| mv).collect();
    Comparison::Moves(WrongMoves { missing, extra, counted: None })
}

fn after(position: &TestPosition, mv: &str) -> TestPosition {
    let mut next = position.clone();
    next.push(
        parse_coordinates(position.position(), mv).expect("our own divide lists legal moves"),
    );
    next
}
