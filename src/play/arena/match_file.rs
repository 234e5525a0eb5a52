//! A match's PGN file. It is all that resuming needs, so no other file can fall out of step with it.

use std::io::{BufRead, Read};
use std::path::Path;

use super::game_result::{GameResult, book_plies};
use super::journal::{Conditions, Journal, JournalError};
use super::runner::Rules;
use super::schedule::Schedule;
use super::scoresheet::{EVENT, Scoresheet};
use crate::formats::pgn::{ReadError, Reader, Record};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};

/// This tag's value is the version of the tags that resuming reads.
const VERSION_TAG: &str = "TabiyaMatch";
const VERSION: &str = "1";
const CONDITIONS_TAG: &str = "Conditions";
/// Far more than any game takes. It keeps another kind of file from filling the memory.
const LONGEST_GAME: u64 = 16 << 20;

pub(crate) struct MatchFile {
    journal: Journal,
    variants: Variants,
}

impl MatchFile {
    /// Creates the file. One that exists is opened if `resume` is set, and else refused.
    pub fn open(path: &Path, resume: bool, variants: Variants) -> Result<Self, JournalError> {
        Ok(Self { journal: Journal::open(path, resume)?, variants })
    }

    /// The seed of the games that it holds.
    pub fn seed(&self) -> Result<Option<u64>, JournalError> {
        let first = self.parse(&self.next_text(&mut self.journal.reader()?)?.0);
        Ok(first.ok().and_then(|game| Conditions::parse(game.tag(CONDITIONS_TAG)?).seed()))
    }

    /// Hands over the games that it holds, and adds them to `rules.played`. They must be games of
    /// this very match. A last one that was cut short is dropped, to be played again.
    pub fn resume(
        &mut self,
        schedule: &Schedule,
        rules: &mut Rules,
        conditions: &Conditions,
        mut on_game: impl FnMut(&GameResult),
    ) -> Result<(), JournalError> {
        let (mut source, mut length, mut padding) = (self.journal.reader()?, 0, "");
        for number in 1.. {
            let (text, is_cut) = self.next_text(&mut source)?;
            let game = self.parse(&text);
            if is_cut && game.is_err() && begins_a_game(&text) {
                break;
            }
            let result = game.and_then(|game| recall(&game, schedule, rules, conditions));
            on_game(
                &result.map_err(|problem| {
                    self.journal.unusable(format!("game {number}: {problem}"))
                })?,
            );
            length += text.len() as u64;
            // An editor may have taken the blank line from the end.
            let line_ends = text.iter().rev().take_while(|it| it.is_ascii_whitespace());
            padding = &"\n\n"[line_ends.filter(|&&byte| byte == b'\n').count().min(2)..];
        }
        self.journal.truncate(length)?;
        self.journal.append(padding)
    }

    pub fn append(
        &mut self,
        sheet: &Scoresheet,
        names: &[String],
        conditions: &Conditions,
    ) -> Result<(), JournalError> {
        let tags = [(VERSION_TAG, VERSION), (CONDITIONS_TAG, &conditions.to_string())];
        self.journal.append(&sheet.to_pgn(names, &tags))
    }

    /// The text of one game: its tags and its moves, each with a blank line after them. The flag
    /// says that the file ended first.
    fn next_text(&self, source: &mut impl BufRead) -> Result<(Vec<u8>, bool), JournalError> {
        let (mut source, mut text, mut sections) = (source.take(LONGEST_GAME), Vec::new(), 0);
        let mut was_blank = true;
        while sections < 2 {
            let start = text.len();
            let read = source.read_until(b'\n', &mut text);
            if read.map_err(|error| self.journal.failure("read", error))? == 0 {
                break;
            }
            let is_blank = text[start..].trim_ascii().is_empty();
            sections += u32::from(is_blank && !was_blank);
            was_blank = is_blank;
        }
        Ok((text, sections < 2 && source.limit() > 0))
    }

    /// A game that is whole.
    fn parse(&self, text: &[u8]) -> Result<Record, String> {
        let mut games = Reader::with_variants(text, self.variants.clone(), Variant::Chess);
        let game = games.next().ok_or("it is not PGN")?.map_err(|error| match error {
            ReadError::Game(fault) => fault.cause,
            error => error.to_string(),
        })?;
        let has_its_moves =
            game.tag("PlyCount").is_none_or(|it| it.parse() == Ok(game.moves().len()));
        let is_whole = has_its_moves && text.trim_ascii_end().ends_with(game.result().as_bytes());
        let has_movetext = game.moves().len() > 0 || game.tag("PlyCount").is_some();
        let is_alone = games.next().is_none();
        (is_whole && has_movetext && is_alone)
            .then_some(game)
            .ok_or("it is not as the match wrote it".into())
    }
}

/// Whether `text` could be the start of a game that a match was writing.
fn begins_a_game(text: &[u8]) -> bool {
    let (text, start) = (text.trim_ascii_start(), format!("[Event \"{EVENT}\"]"));
    text.starts_with(start.as_bytes()) || start.as_bytes().starts_with(text)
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
    conditions: &Conditions,
) -> Result<GameResult, String> {
    let index = index_of(game).ok_or(format!("it lacks the tags Round and {VERSION_TAG} \"{VERSION}\", which this version of 'tabiya match' writes"))?;
    conditions.check(&Conditions::parse(game.tag(CONDITIONS_TAG).unwrap_or_default()))?;
    if !schedule.contains(index) {
        return Err("it lies beyond the end of this match; raise --games".into());
    }
    let opening = rules.openings.game(schedule.round(index));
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
