//! Lines of play, and what annotators write beside their moves.

use std::time::Duration;

use super::commands;
use crate::formats::score::Score;
use crate::rules::board::Move;

/// Names a line within its [`Record`](super::Record). Lines refer to each other by these, so
/// no depth of nesting makes anything recurse.
///
/// ```
/// let record: tabiya::pgn::Record = "1. e4 (1. d4 d5) *".parse()?;
/// let id = record.main_line().plies()[0].variations()[0];
/// assert_eq!(record.line(id).plies().len(), 2);
/// # Ok::<(), tabiya::pgn::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineId(pub(super) usize);

impl LineId {
    /// The game as it was played.
    pub const MAIN: Self = Self(0);
}

/// The main line or a variation.
///
/// ```
/// let record: tabiya::pgn::Record = "{A short one.} 1. e4 e5 *".parse()?;
/// assert_eq!(record.main_line().comments(), ["A short one."]);
/// assert_eq!(record.main_line().plies().len(), 2);
/// # Ok::<(), tabiya::pgn::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub(super) before: Notes,
    pub(super) plies: Vec<Ply>,
}

impl Line {
    /// The comments before the first move.
    pub fn comments(&self) -> &[String] {
        &self.before.get().comments
    }

    /// The moves, each with its annotations.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// Where an annotation that comes now belongs.
    pub(super) fn last_notes(&mut self) -> &mut Annotations {
        self.plies.last_mut().map_or(&mut self.before, |ply| &mut ply.notes).edit()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Annotations {
    pub nags: Vec<u8>,
    pub comments: Vec<String>,
    pub variations: Vec<LineId>,
    /// For each of the last comments that follow a variation, how many variations it follows.
    pub late_comments: Vec<usize>,
}

/// Most moves have no annotations, and then take no room for them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Notes(Option<Box<Annotations>>);

impl Notes {
    pub fn get(&self) -> &Annotations {
        static NONE: Annotations = Annotations {
            nags: Vec::new(),
            comments: Vec::new(),
            variations: Vec::new(),
            late_comments: Vec::new(),
        };
        self.0.as_deref().unwrap_or(&NONE)
    }

    pub fn edit(&mut self) -> &mut Annotations {
        self.0.get_or_insert_default()
    }

    /// Changes the annotations that there are.
    pub fn revise(&mut self, change: impl Fn(&mut Annotations)) {
        self.0.as_deref_mut().into_iter().for_each(change);
        self.0.take_if(|notes| **notes == Annotations::default());
    }
}

impl Annotations {
    /// Adds a comment after everything so far.
    pub fn append(&mut self, comment: &str) {
        self.comments.push(comment.into());
        if !self.variations.is_empty() {
            self.late_comments.push(self.variations.len());
        }
    }

    /// The comments that follow exactly this many of the variations.
    pub fn comments_after(&self, variations: usize) -> &[String] {
        let early = self.comments.len() - self.late_comments.len();
        let end_of = |count| early + self.late_comments.partition_point(|&after| after <= count);
        &self.comments[variations.checked_sub(1).map_or(0, end_of)..end_of(variations)]
    }
}

/// One side's move, with its annotations.
///
/// ```
/// use std::time::Duration;
/// use tabiya::Score;
///
/// let mut record: tabiya::pgn::Record = "1. e4! {[%clk 0:02:59.5] Best by test.} *".parse()?;
/// let ply = &mut record.plies_mut()[0];
/// assert_eq!((ply.nags(), ply.clock()), (&[1][..], Some(Duration::from_millis(179_500))));
/// ply.set_eval(Score::Centipawns(30));
/// assert_eq!(ply.comments(), ["[%eval 0.30] [%clk 0:02:59.5] Best by test."]);
/// # Ok::<(), tabiya::pgn::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    mv: Move,
    pub(super) notes: Notes,
}

impl Ply {
    pub(super) fn new(mv: Move) -> Self {
        Self { mv, notes: Notes::default() }
    }

    /// The move, which may be [`Move::NULL`].
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// The numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub fn nags(&self) -> &[u8] {
        &self.notes.get().nags
    }

    /// The comments after the move, as written, with their commands.
    pub fn comments(&self) -> &[String] {
        &self.notes.get().comments
    }

    /// The lines that could have been played instead of this move.
    pub fn variations(&self) -> &[LineId] {
        &self.notes.get().variations
    }

    /// The mover's time after the move, from `%clk`.
    pub fn clock(&self) -> Option<Duration> {
        commands::parse_clock(self.command("clk")?)
    }

    /// The worth of the position after the move, from `%eval`. It is from White's side.
    pub fn eval(&self) -> Option<Score> {
        commands::parse_eval(self.command("eval")?)
    }

    /// Adds a glyph, unless the move has it already.
    pub fn add_nag(&mut self, nag: u8) {
        if !self.nags().contains(&nag) {
            self.notes.edit().nags.push(nag);
        }
    }

    pub(crate) fn remove_nag(&mut self, nag: u8) {
        self.notes.edit().nags.retain(|&old| old != nag);
    }

    /// Gives each command `[%old VALUE]` the name `new`.
    pub(crate) fn rename_command(&mut self, old: &str, new: &str) {
        for comment in self.comments_mut() {
            while let Some((place, value)) = commands::find(comment, old) {
                let renamed = format!("[%{new} {value}]");
                comment.replace_range(place, &renamed);
            }
        }
    }

    pub(crate) fn comments_mut(&mut self) -> &mut [String] {
        &mut self.notes.edit().comments
    }

    /// Adds a comment, ahead of any variation. Any text is safe.
    pub fn add_comment(&mut self, comment: &str) {
        let notes = self.notes.edit();
        notes.comments.insert(notes.comments_after(0).len(), comment.trim().into());
    }

    /// Removes one of the [`comments`](Self::comments), if there are so many, and returns it.
    pub fn remove_comment(&mut self, index: usize) -> Option<String> {
        self.comments().get(index)?;
        let notes = self.notes.edit();
        if let Some(late) = index.checked_sub(notes.comments_after(0).len()) {
            notes.late_comments.remove(late);
        }
        Some(notes.comments.remove(index))
    }

    /// Sets `%clk`.
    pub fn set_clock(&mut self, remaining: Duration) {
        self.set_command("clk", &commands::clock_text(remaining));
    }

    /// Sets `%eval`, from White's side.
    pub fn set_eval(&mut self, score: Score) {
        self.set_command("eval", &commands::eval_text(score));
    }

    fn command(&self, name: &str) -> Option<&str> {
        self.comments().iter().find_map(|comment| Some(commands::find(comment, name)?.1))
    }

    fn set_command(&mut self, name: &str, value: &str) {
        let (command, notes) = (format!("[%{name} {value}]"), self.notes.edit());
        for comment in &mut notes.comments {
            if let Some((place, _)) = commands::find(comment, name) {
                return comment.replace_range(place, &command);
            }
        }
        match notes.comments_after(0).iter().position(|comment| comment.starts_with("[%")) {
            Some(index) => notes.comments[index].insert_str(0, &(command + " ")),
            None => self.add_comment(&command),
        }
    }
}
