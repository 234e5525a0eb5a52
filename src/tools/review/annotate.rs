//! Writes a review into a game's record.

use super::game::Review;
use super::judgement::Judgement;
use super::reason::is_reason;
use crate::formats::pgn::{Ply, Record};
use crate::formats::report::Score;
use crate::rules::board::Move;

impl Review {
    /// Gives each move of the record that was reviewed its `%eval`, and each fault its glyph, its
    /// comment and the better lines. It repeats nothing that an earlier review has written.
    pub fn annotate(&self, record: &mut Record) {
        for (index, reviewed) in self.moves().iter().enumerate() {
            // The moves of some other game could make the record illegal.
            let ply = record.plies_mut().get_mut(index).filter(|ply| ply.mv() == reviewed.played);
            let Some(ply) = ply else { return };
            reviewed.score.into_iter().for_each(|score| ply.set_eval(score));
            let Some(fault) = &reviewed.fault else { continue };
            mark_fault(ply, fault.judgement, &fault.comment);
            for (line, score) in &fault.better {
                add_line(record, index, line, *score);
            }
        }
    }
}

/// The judgement replaces any other of the same move, be it a glyph or an earlier review's comment.
pub(crate) fn mark_fault(ply: &mut Ply, judgement: Judgement, comment: &str) {
    ply.set_move_glyph(judgement.nag());
    match ply.comments_mut().iter_mut().find(|old| is_from_a_review(old)) {
        Some(old) => *old = comment.into(),
        None => ply.add_comment(comment),
    }
}

/// Whether it is a judgement, the best move and at most one more sentence: nobody has added to it.
fn is_from_a_review(comment: &str) -> bool {
    let is_judgement = |word| Judgement::ALL.iter().any(|it| it.to_string() == word);
    let is_best = |words: &str| words.trim_end_matches('.').ends_with(" was best");
    match comment.split(". ").collect::<Vec<_>>()[..] {
        [judgement, best] => is_judgement(judgement) && is_best(best),
        [judgement, best, reason] => is_judgement(judgement) && is_best(best) && is_reason(reason),
        _ => false,
    }
}

fn add_line(record: &mut Record, index: usize, line: &[Move], score: Score) {
    let variations = record.main_line().plies()[index].variations();
    let mut first_moves = variations.iter().filter_map(|&id| record.line(id).plies().first());
    if !first_moves.any(|first| first.mv() == line[0]) {
        record.add_variation(index, line)[0].set_eval(score);
    }
}
