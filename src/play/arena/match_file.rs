//! A match's PGN file. It is all that resuming needs, so no other file can fall out of step with it.

use std::io::Read;
use std::path::Path;

use super::fingerprints::Fingerprints;
use super::game_result::{GameResult, book_plies};
use super::journal::{Conditions, Journal, JournalError};
use super::runner::Rules;
use super::schedule::Schedule;
use super::scoresheet::{PgnStyle, Scoresheet};
use super::torn_game::torn_game;
use crate::formats::pgn::{Reader, Record};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};

/// This tag's value is the version of the tags that resuming reads.
const VERSION_TAG: &str = "TabiyaMatch";
const VERSION: &str = "1";
const CONDITIONS_TAG: &str = "Conditions";
const FINGERPRINTS_TAG: &str = "Fingerprints";
/// In bytes, and far more than any game takes.
const LONGEST_GAME: u64 = 4 << 20;

pub(crate) struct MatchFile {
    journal: Journal,
    variants: Variants,
    /// What it lacks of a blank line at its end.
    padding: &'static str,
    pub style: PgnStyle,
}

/// What becomes of a file that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    /// Its games count for this match.
    Resume,
    /// It keeps what it has, unread.
    Append,
    /// It keeps what it has until the first game ends.
    Replace,
}

/// What further games must share with those in the file.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub conditions: &'a Conditions,
    pub fingerprints: &'a Fingerprints,
}

impl MatchFile {
    /// Creates the file, unless it exists.
    pub fn open(path: &Path, existing: Existing, variants: Variants) -> Result<Self, JournalError> {
        let (mut journal, mut padding) = (Journal::open(path, existing != Existing::Refuse)?, "");
        let end = journal.length()?;
        match existing {
            Existing::Append => padding = padding_after(&journal.read(end.saturating_sub(4)..end)?),
            Existing::Replace => journal.mark_torn(0..end),
            Existing::Refuse | Existing::Resume => {}
        }
        Ok(Self { journal, variants, padding, style: PgnStyle::default() })
    }

    /// The seed of the games that it holds.
    pub fn seed(&self) -> Result<Option<u64>, JournalError> {
        Ok(first_tag(&self.head()?, CONDITIONS_TAG).and_then(|it| Conditions::parse(it).seed()))
    }

    /// Hands over the games that it holds, and adds them to `rules.played`. They must be games of
    /// this very match. A last one that a kill cut short is left out, to be played again.
    pub fn resume(
        &mut self,
        schedule: &Schedule,
        rules: &mut Rules,
        terms: Terms<'_>,
        mut on_game: impl FnMut(&GameResult),
    ) -> Result<(), JournalError> {
        let length = self.length_of_whole_games()?;
        let refuse = |number, problem| self.journal.unusable(format!("game {number}: {problem}"));
        self.check_head(terms, length).map_err(|problem| refuse(1, problem))?;
        let source = self.journal.reader()?.take(length);
        let games = Reader::with_variants(source, self.variants.clone(), Variant::Chess).lossy();
        for (game, number) in games.zip(1..) {
            let game = game.map_err(|error| self.journal.unusable(error))?;
            on_game(&recall(&game, schedule, rules, terms).map_err(|it| refuse(number, it))?);
        }
        Ok(())
    }

    pub fn append(
        &mut self,
        sheet: &Scoresheet,
        names: &[String],
        terms: Terms<'_>,
    ) -> Result<(), JournalError> {
        let tags = [
            (VERSION_TAG, VERSION),
            (CONDITIONS_TAG, &terms.conditions.to_string()),
            (FINGERPRINTS_TAG, &terms.fingerprints.to_string()),
        ];
        let padding = std::mem::take(&mut self.padding);
        self.journal.append(&(padding.to_owned() + &sheet.to_pgn(names, &tags, &self.style)))
    }

    fn head(&self) -> Result<String, JournalError> {
        Ok(String::from_utf8_lossy(&self.journal.read(0..LONGEST_GAME)?).into())
    }

    /// Looks at the first tags before any move is read, since other rules could make those illegal.
    fn check_head(&self, terms: Terms<'_>, length: u64) -> Result<(), String> {
        let head = self.head().map_err(|error| error.to_string())?;
        match first_tag(&head, CONDITIONS_TAG) {
            _ if length == 0 || head.trim().is_empty() => Ok(()),
            Some(conditions) => terms.check(conditions, first_tag(&head, FINGERPRINTS_TAG)),
            None if head.contains('\0') => Err("it is not UTF-8 text, as a match writes".into()),
            None => Err(lacks_tags()),
        }
    }

    /// Sets a torn game aside, and notes how the rest ends.
    fn length_of_whole_games(&mut self) -> Result<u64, JournalError> {
        let end = self.journal.length()?;
        let start = end.saturating_sub(LONGEST_GAME);
        let tail = self.journal.read(start..end)?;
        let whole = &tail[..torn_game(&tail).unwrap_or(tail.len())];
        self.padding = padding_after(whole);
        let length = start + whole.len() as u64;
        self.journal.mark_torn(length..end);
        Ok(length)
    }
}

/// What a text lacks of a blank line at its end.
fn padding_after(text: &[u8]) -> &'static str {
    let line_ends = text.iter().rev().take_while(|byte| byte.is_ascii_whitespace());
    let blank = if text.is_empty() { 2 } else { line_ends.filter(|it| **it == b'\n').count() };
    &"\n\n"[blank.min(2)..]
}

impl Terms<'_> {
    fn check(self, conditions: &str, fingerprints: Option<&str>) -> Result<(), String> {
        self.conditions.check(&Conditions::parse(conditions))?;
        self.fingerprints.check(fingerprints.unwrap_or_default())
    }
}

/// The first value of one of the match's own tags, which hold nothing that needs escaping.
fn first_tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("[{name} \""))?.1.split_once('"')?.0)
}

fn lacks_tags() -> String {
    format!(
        "it lacks the tags Round and {VERSION_TAG} \"{VERSION}\", \
         which this version of 'tabiya match' writes"
    )
}

/// The index of a game that a match wrote.
fn index_of(game: &Record) -> Option<u64> {
    game.tag(VERSION_TAG).filter(|&version| version == VERSION)?;
    game.tag("Round")?.parse::<u64>().ok()?.checked_sub(1)
}

/// The pair that a game belongs to, if a match wrote it.
pub(super) fn pair_of(game: &Record) -> Option<u64> {
    index_of(game).map(|index| index / 2)
}

fn recall(
    game: &Record,
    schedule: &Schedule,
    rules: &mut Rules,
    terms: Terms<'_>,
) -> Result<GameResult, String> {
    let index = index_of(game).ok_or_else(lacks_tags)?;
    terms.check(game.tag(CONDITIONS_TAG).unwrap_or_default(), game.tag(FINGERPRINTS_TAG))?;
    if game.tag("PlyCount").is_some_and(|count| count.parse() != Ok(game.moves().len())) {
        return Err("it has not as many moves as its PlyCount tag says".into());
    }
    if !schedule.contains(index) {
        return Err("it lies beyond the end of this match; raise --games".into());
    }
    let opening = rules.opening(schedule, index);
    let describe = |start: &AnyPosition| (Variant::of(start).name().to_owned(), start.fen());
    if describe(opening.start()) != describe(game.start())
        || !opening.moves().eq(game.moves().take(book_plies(game)))
    {
        return Err("it has another opening; keep the book, --opening-plies and --variant".into());
    }
    if !rules.played.insert(index) {
        return Err(format!("round {} is there twice", index + 1));
    }
    GameResult::of_record(game, schedule.players(index), Some(index / 2))
        .ok_or("it has no result".into())
}
