//! Writes a review into a game's record.

use super::game::{Review, ReviewedMove};
use super::marks::{EVALS_TAG, Marks, mark};
use crate::formats::pgn::{LineId, Record};
use crate::formats::score::Score;
use crate::rules::board::Move;

impl Review {
    /// Gives each move of the record that was reviewed its `%eval`, and each fault its glyph, its
    /// comment and the better lines. It replaces what an earlier review has written, and keeps all
    /// else: an annotator's glyph stands, and another program's `%eval` becomes `%oldeval`.
    pub fn annotate(&self, record: &mut Record) {
        // The moves of some other game could make the record illegal.
        let shared =
            self.moves().iter().zip(record.moves()).take_while(|(it, mv)| it.played == *mv);
        let moves = &self.moves()[..shared.count()];
        let tag = record.tag(EVALS_TAG).map(String::from);
        let marked = record.plies_mut().iter_mut().zip(moves.iter().map(marks)).collect();
        if let Some(tag) = mark(marked, tag.as_deref()) {
            record.set_tag(EVALS_TAG, tag);
        }
        for (index, reviewed) in moves.iter().enumerate() {
            for (line, score) in reviewed.fault.iter().flat_map(|fault| &fault.better) {
                add_line(record, index, line, *score);
            }
        }
    }
}

fn marks(reviewed: &ReviewedMove) -> Marks<'_> {
    let fault = reviewed.fault.as_ref().map(|fault| (fault.judgement, fault.comment.as_str()));
    Marks { score: reviewed.score, fault }
}

fn add_line(record: &mut Record, index: usize, line: &[Move], score: Score) {
    let variations = record.main_line().plies()[index].variations();
    let mut first_moves = variations.iter().filter_map(|&id| record.line(id).plies().first());
    if !first_moves.any(|first| first.mv() == line[0])
        && let Some(id) = record.add_variation(LineId::MAIN, index, line)
    {
        record.line_mut(id)[0].set_eval(score);
    }
}
