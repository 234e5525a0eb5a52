//! One game, as PGN holds it.

#[cfg(feature = "cli")]
use std::time::SystemTime;

#[cfg(feature = "cli")]
use super::date;
use super::line::{Annotations, Line, LineId, Ply};
use super::tag::Tags;
use super::word::Word;
use crate::rules::board::Move;
use crate::rules::game::{Ending, Game};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

/// A game with its tags, comments and variations. All its moves are legal or null. It prints as
/// PGN that ends in a blank line, and parses from PGN.
///
/// ```
/// use tabiya::Game;
/// use tabiya::pgn::Record;
///
/// let mut game = Game::new();
/// for mv in ["f2f3", "e7e5", "g2g4", "d8h4"] {
///     game.play(mv)?;
/// }
/// let mut record = Record::from_game(&game);
/// record.set_tag("White", "A. Fool");
/// record.plies_mut()[2].add_comment("Oops.");
/// assert!(record.to_string().ends_with("1. f3 e5 2. g4 { Oops. } 2... Qh4# 0-1\n\n"));
/// assert_eq!(record.to_game().outcome(), game.outcome());
/// # Ok::<(), tabiya::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) tags: Tags,
    pub(super) start: AnyPosition,
    pub(super) end: AnyPosition,
    /// The main line, and then every variation.
    pub(super) lines: Vec<Line>,
}

impl Record {
    /// The record of a game so far. It has the tags Result, Termination, TimeControl, Variant,
    /// SetUp and FEN, each where it applies.
    pub fn from_game(game: &Game) -> Self {
        let (start, end) = (game.start().clone(), game.start().clone());
        let lines = vec![Line::default()];
        let mut record = Self { tags: Tags::default(), start, end, lines };
        record.set_tag("Result", "*");
        record.describe_start();
        record.follow(game);
        record
    }

    /// Makes the main line and the result those of `game`, which has the same start. The moves that
    /// the two share keep their annotations.
    pub(crate) fn follow(&mut self, game: &Game) {
        let shared = self.shared_plies(game);
        self.lines[0].plies.truncate(shared);
        self.lines[0].plies.extend(game.moves().skip(shared).map(Ply::new));
        self.end = game.position().clone();
        let outcome = game.outcome();
        self.set_tag("Result", outcome.as_ref().map_or("*", |outcome| outcome.result()));
        self.remove_tag("Termination");
        self.remove_tag("PlyCount");
        if let Some(clock) = game.clock() {
            self.set_tag("TimeControl", clock.control());
        }
        if let Some(outcome) = outcome {
            self.set_tag("Termination", termination(&outcome.ending));
        }
    }

    /// Like [`follow`](Self::follow), but the moves that `game` has left stay as a variation. Only a
    /// game without moves has no place for them.
    #[cfg(feature = "cli")]
    pub(crate) fn branch_to(&mut self, game: &Game) {
        let shared = self.shared_plies(game);
        let mut left = self.lines[0].plies.split_off(shared);
        self.follow(game);
        let Some(last) = game.moves().len().checked_sub(1).filter(|_| !left.is_empty()) else {
            return;
        };
        let id = LineId(self.lines.len());
        let fork = &mut self.lines[0].plies[shared.min(last)];
        let mut siblings = Vec::new();
        if shared > last {
            // A variation replaces a move, so one that goes on from the end repeats the last.
            left.insert(0, Ply::new(fork.mv()));
        } else if left[0].notes.get().late_comments.is_empty() {
            siblings = std::mem::take(&mut left[0].notes.edit().variations);
        }
        fork.notes.edit().variations.extend([id].into_iter().chain(siblings));
        self.lines.push(Line { plies: left, ..Line::default() });
    }

    /// How many moves of the main line `game` begins with.
    pub(crate) fn shared_plies(&self, game: &Game) -> usize {
        self.moves().zip(game.moves()).take_while(|(ours, theirs)| ours == theirs).count()
    }

    fn describe_start(&mut self) {
        let (variant, fen) = (Variant::of(&self.start), self.start.fen());
        match variant {
            Variant::Chess if fen == variant.start().fen() => return,
            Variant::Chess => {}
            Variant::Chess960 => self.set_tag("Variant", "Chess960"),
            Variant::Fairy(_) => self.set_tag("Variant", variant.pgn_name()),
        }
        self.set_tag("SetUp", 1);
        self.set_tag("FEN", fen);
    }

    /// The main line as a game, without a clock. A result that the board does not show is left
    /// out, so that play can go on.
    pub fn to_game(&self) -> Game {
        let mut game = Game::from_position(self.start.clone());
        self.moves().for_each(|mv| game.advance(mv));
        game
    }

    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// Every tag's name and value, in the order in which they came.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter()
    }

    /// Adds a tag or replaces its value. Any text is safe. FEN and Variant only describe the
    /// start, and setting them does not change it.
    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        self.tags.set(name, &value.to_string());
    }

    /// Removes a tag, and returns its value.
    pub fn remove_tag(&mut self, name: &str) -> Option<String> {
        let value = self.tag(name)?.into();
        self.tags.remove(name);
        Some(value)
    }

    /// The day from the tag Date or else UTCDate, as in `2024.06.30`, with `?` for what is not known.
    #[cfg(feature = "cli")]
    pub(crate) fn date(&self) -> Option<String> {
        ["Date", "UTCDate"].into_iter().find_map(|tag| date::exported(self.tag(tag)?))
    }

    /// Sets the Date tag to the day of `time` in UTC.
    #[cfg(feature = "cli")]
    pub(crate) fn set_date(&mut self, time: SystemTime) {
        self.set_tag("Date", date::of(time));
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`. The reader fills in the Result tag from the end of the moves.
    /// Any other tag, such as `0-0` for a double forfeit, counts as `*`.
    pub fn result(&self) -> &'static str {
        match self.tag("Result").map(|text| Word::of(text.trim())) {
            Some(Word::Result(result)) => result,
            _ => "*",
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &AnyPosition {
        &self.start
    }

    /// The position at the end of the main line.
    pub fn end(&self) -> &AnyPosition {
        &self.end
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator + '_ {
        self.main_line().plies.iter().map(Ply::mv)
    }

    /// The game as it was played.
    pub fn main_line(&self) -> &Line {
        &self.lines[0]
    }

    /// A variation.
    ///
    /// # Panics
    ///
    /// It may panic if `id` comes from another record.
    pub fn line(&self, id: LineId) -> &Line {
        &self.lines[id.0]
    }

    /// The moves of the main line, to annotate. If one is moved or replaced, later use of the record
    /// may panic.
    pub fn plies_mut(&mut self) -> &mut [Ply] {
        &mut self.lines[0].plies
    }

    /// The same for any line. It may panic if `id` comes from another record.
    pub fn line_mut(&mut self, id: LineId) -> &mut [Ply] {
        &mut self.lines[id.0].plies
    }

    /// Adds moves that could have been played instead of a line's move at `index`. It is `None`,
    /// and nothing changes, if the line has no such move or one of the new ones is illegal.
    pub fn add_variation(&mut self, line: LineId, index: usize, moves: &[Move]) -> Option<LineId> {
        let mut position = self.position_before(line, index)?;
        moves.iter().try_for_each(|&mv| position.is_legal(mv).then(|| _ = position.make(mv)))?;
        let (id, plies) = (LineId(self.lines.len()), moves.iter().copied().map(Ply::new).collect());
        self.lines.push(Line { plies, ..Line::default() });
        self.lines[line.0].plies[index].notes.edit().variations.push(id);
        Some(id)
    }

    /// Removes every comment, also in the variations. Clocks and evaluations are comments too.
    pub fn remove_comments(&mut self) {
        self.edit_notes(|notes| (notes.comments, notes.late_comments) = Default::default());
    }

    /// Leaves only the main line. No other [`LineId`] is valid afterwards.
    pub fn remove_variations(&mut self) {
        self.lines.truncate(1);
        self.edit_notes(|notes| (notes.variations, notes.late_comments) = Default::default());
    }

    fn edit_notes(&mut self, edit: impl Fn(&mut Annotations)) {
        for Line { before, plies } in &mut self.lines {
            let notes = plies.iter_mut().map(|ply| &mut ply.notes).chain([before]);
            notes.for_each(|notes| notes.revise(&edit));
        }
    }

    /// The position from which a line's move at `index` is played, if it has one.
    pub fn position_before(&self, mut line: LineId, index: usize) -> Option<AnyPosition> {
        let mut stretches = vec![self.lines.get(line.0)?.plies.get(..=index)?.split_last()?.1];
        while line != LineId::MAIN {
            let fork_in =
                |outer: &Line| outer.plies.iter().position(|it| it.variations().contains(&line));
            let (outer, fork) =
                (0..).zip(&self.lines).find_map(|(id, it)| Some((id, fork_in(it)?)))?;
            stretches.push(&self.lines[outer].plies[..fork]);
            line = LineId(outer);
        }
        let mut position = self.start.clone();
        stretches.into_iter().rev().flatten().for_each(|ply| _ = position.make(ply.mv()));
        Some(position)
    }
}

/// The words that the PGN standard has for each ending.
fn termination(ending: &Ending) -> &'static str {
    match ending {
        Ending::Rule(_) | Ending::Resignation | Ending::Agreement => "normal",
        Ending::FlagFall(_) => "time forfeit",
        Ending::Forfeit(_) => "rules infraction",
        Ending::Adjudication => "adjudication",
    }
}
