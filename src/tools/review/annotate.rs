//! Writes a review into a game's record. It signs what it writes with checksums, so that the next
//! review replaces only that, and not what a person or another program has written or edited.

use std::ops::Range;

use super::game::{Review, ReviewedMove};
use super::judgement::Judgement;
use crate::formats::pgn::{LineId, Ply, Record};
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::support::text::one_line;

/// This tag holds the checksum of the evaluations that the last review wrote.
pub(crate) const EVALS_TAG: &str = "ReviewEvals";
/// It follows a fault's sentences: `[%review CHECKSUM]`, or `[%review CHECKSUM,GLYPH]` if the
/// glyph is the review's too.
const SIGNATURE: &str = "[%review";
/// The glyphs from 1 on, of which a move has one at most.
const MOVE_GLYPHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// Other annotators write sentences just like ours, so in their games ours begin with this.
const BYLINE: &str = "Tabiya's review:";
/// In bytes. No fault's sentences are longer.
const LONGEST_COMMENT: usize = 1000;

/// What a review says of one move.
pub(crate) struct Marks<'a> {
    pub score: Option<Score>,
    /// With its comment.
    pub fault: Option<(Judgement, &'a str)>,
}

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

/// Marks each move. `tag` is the game's [`EVALS_TAG`], and the result is its new value.
pub(crate) fn mark(mut moves: Vec<(&mut Ply, Marks<'_>)>, tag: Option<&str>) -> Option<String> {
    let scored = || moves.iter().filter(|(_, marks)| marks.score.is_some());
    let are_ours = tag == Some(&evals_checksum(scored().filter_map(|(ply, _)| ply.eval())));
    let new_tag = scored().next().map(|_| evals_checksum(scored().filter_map(|it| it.1.score)));
    for (ply, marks) in &mut moves {
        if let Some(score) = marks.score.filter(|&score| ply.eval() != Some(score)) {
            if !are_ours {
                ply.rename_command("eval", "oldeval");
            }
            ply.set_eval(score);
        }
        erase_faults(ply);
    }
    let is_shared = moves.iter().any(|(ply, _)| is_faulted(ply));
    moves.iter_mut().for_each(|(ply, marks)| write_verdict(ply, marks.fault, is_shared));
    new_tag
}

/// How many moves of the main line someone else has marked as faults.
#[cfg(feature = "cli")]
pub(crate) fn faults_by_others(record: &Record) -> usize {
    let mut plies = record.main_line().plies().to_vec();
    plies.iter_mut().for_each(erase_faults);
    plies.into_iter().filter(is_faulted).count()
}

fn is_faulted(ply: &Ply) -> bool {
    Judgement::ALL.iter().any(|judgement| ply.nags().contains(&judgement.nag()))
}

/// `is_shared` says that the game has another annotator's faults.
fn write_verdict(ply: &mut Ply, fault: Option<(Judgement, &str)>, is_shared: bool) {
    let theirs = ply.nags().iter().find_map(|&it| MOVE_GLYPHS.get(usize::from(it).checked_sub(1)?));
    let verdict = fault.map(|(_, comment)| comment).or(is_faulted(ply).then_some("No fault."));
    let Some(verdict) = verdict else { return };
    if theirs.is_some() && ply.comments().iter().any(|old| one_line(old).contains(verdict)) {
        return;
    }
    let comment = match theirs {
        Some(glyph) => format!("{BYLINE} {verdict} The {glyph} came with the game."),
        None if is_shared => format!("{BYLINE} {verdict}"),
        None => verdict.into(),
    };
    let mut signature = checksum(&comment);
    if let Some((judgement, _)) = fault.filter(|_| theirs.is_none()) {
        ply.add_nag(judgement.nag());
        signature += &format!(",{}", judgement.nag());
    }
    ply.add_comment(&format!("{comment} {SIGNATURE} {signature}]"));
}

fn erase_faults(ply: &mut Ply) {
    for index in (0..ply.comments().len()).rev() {
        let Some((place, glyph)) = find_fault(&ply.comments()[index]) else { continue };
        glyph.into_iter().for_each(|glyph| ply.remove_nag(glyph));
        let comment = &mut ply.comments_mut()[index];
        let (before, after) =
            (comment[..place.start].trim_end(), comment[place.end..].trim_start());
        *comment = format!("{before} {after}").trim().into();
        if comment.is_empty() {
            ply.remove_comment(index);
        }
    }
}

/// Signed sentences that nobody has changed, and the glyph that came with them. Other programs
/// join comments and wrap their lines.
fn find_fault(comment: &str) -> Option<(Range<usize>, Option<u8>)> {
    let at = comment.rfind(SIGNATURE)?;
    let (value, after) = comment[at + SIGNATURE.len()..].split_once(']')?;
    let (signed, glyph) = value.split_once(',').unwrap_or((value, ""));
    let fits = |&start: &usize| {
        let text = comment.get(start..at).filter(|text| text.starts_with(char::is_uppercase));
        text.is_some_and(|text| checksum(text) == signed.trim())
    };
    let start = (at.saturating_sub(LONGEST_COMMENT)..at).rfind(fits)?;
    Some((start..comment.len() - after.len(), glyph.trim().parse().ok()))
}

fn evals_checksum(scores: impl Iterator<Item = Score>) -> String {
    let text = |score| match score {
        Score::Centipawns(value) => format!("{value} "),
        Score::Mate(moves) => format!("#{moves} "),
    };
    checksum(&scores.map(text).collect::<String>())
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(one_line(text).as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLUNDER: Option<(Judgement, &str)> = Some((Judgement::Blunder, "Blunder. e4 was best."));
    const MISTAKE: Option<(Judgement, &str)> = Some((Judgement::Mistake, "Mistake. d4 was best."));

    /// The game after a review of its first move.
    fn review(pgn: &str, score: i32, fault: Option<(Judgement, &str)>) -> String {
        let mut record: Record = pgn.parse().unwrap();
        let tag = record.tag(EVALS_TAG).map(String::from);
        let marks = Marks { score: Some(Score::Centipawns(score)), fault };
        let tag = mark(vec![(&mut record.plies_mut()[0], marks)], tag.as_deref());
        record.set_tag(EVALS_TAG, tag.unwrap());
        record.to_string()
    }

    fn moves(pgn: &str) -> String {
        one_line(pgn.split_once("\n\n").unwrap().1)
    }

    #[test]
    fn a_review_replaces_all_of_an_earlier_one() {
        let first = review("1. g4 *", -90, BLUNDER);
        assert_eq!(review(&first, -50, MISTAKE), review("1. g4 *", -50, MISTAKE));
        assert_eq!(moves(&review(&first, 0, None)), "1. g4 { [%eval 0.00] } *");
    }

    #[test]
    fn what_others_wrote_stays() {
        let theirs = "1. g4!? {Mistake. My coach says e4 was best.} {[%eval 0.17,20]} *";
        let first = review(theirs, -90, BLUNDER);
        assert!(moves(&first).starts_with("1. g4 $5 { Mistake. My") && first.contains("Blunder."));
        assert_eq!(
            moves(&review(&first, 0, None)),
            "1. g4 $5 { Mistake. My coach says e4 was best. } { [%eval 0.00] [%oldeval 0.17,20] } *"
        );
    }

    #[test]
    fn another_annotators_fault_is_told_from_ours() {
        let theirs = "1. g4?! {Inaccuracy. e4 was best.} *";
        let (sound, faulty) = (review(theirs, 0, None), review(theirs, -90, BLUNDER));
        assert!(
            moves(&sound).contains("{ Tabiya's review: No fault. The ?! came with the game. [")
        );
        assert!(
            moves(&faulty).contains("review: Blunder. e4 was best. The ?! came with the game.")
        );
        assert_eq!(review(&sound, -90, BLUNDER), faulty);
    }

    #[test]
    fn whatever_is_edited_becomes_the_editors() {
        let edited =
            review("1. g4 *", -90, BLUNDER).replace("e4 was", "e4!! was").replace("-0.90", "-2");
        let again = moves(&review(&edited, 0, None));
        assert!(
            again.starts_with("1. g4 $4 { [%eval 0.00] [%oldeval -2] } { Blunder. e4!! was"),
            "{again}"
        );
    }

    #[test]
    fn signed_words_are_found_in_a_joined_and_wrapped_comment() {
        let joined = review("1. g4 *", -90, BLUNDER).replace("} { Blunder. ", "Oh. Blunder.\n");
        let joined = joined.replace(",4] }", ",4] Again. }");
        assert_eq!(moves(&review(&joined, 0, None)), "1. g4 { [%eval 0.00] Oh. Again. } *");
    }
}
