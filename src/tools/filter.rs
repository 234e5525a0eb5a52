//! Chooses games by their tags, their place in the file, or a position that they reach.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use crate::formats::pgn::{Record, exported_date};
use crate::rules::board::{Board, Color};
use crate::rules::position::Position;
use crate::support::text::{excerpt, one_line, plain_name};

/// A game must meet every condition that is set. One that lacks a tag does not meet a condition on it.
#[derive(Default)]
pub(crate) struct Filter {
    pub player: Option<Name>,
    /// That player's.
    pub colour: Option<Color>,
    pub result: Option<Ending>,
    /// Of both players.
    pub rating: Option<Span<u32>>,
    pub date: Option<Span<Date>>,
    pub eco: Option<Span<Eco>>,
    /// Numbered from 1 in each file.
    pub games: Option<Span<u64>>,
    /// With the side to move.
    pub reaches: Option<(Board, Color)>,
    /// If duplicates are left out, the games so far.
    pub seen: Option<HashSet<u64>>,
}

/// How a game has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    WonBy(Color),
    Draw,
    /// For the player that is chosen.
    Win,
    Loss,
}

impl Filter {
    pub fn is_set(&self) -> bool {
        let Self { player, result, rating, date, eco, games, reaches, seen, colour: _ } = self;
        let by_tags = player.is_some() || result.is_some() || rating.is_some() || date.is_some();
        by_tags || eco.is_some() || games.is_some() || reaches.is_some() || seen.is_some()
    }

    /// Whether no game after this number can be chosen.
    pub fn is_past(&self, number: u64) -> bool {
        self.games.as_ref().is_some_and(|span| span.last.is_some_and(|last| number >= last))
    }

    pub fn admits(&mut self, record: &Record, number: u64) -> bool {
        self.may_admit(record, number)
            && self.side_in(record).is_some()
            && self.reaches.as_ref().is_none_or(|(board, turn)| reaches(record, board, *turn))
            && self.seen.as_mut().is_none_or(|seen| seen.insert(identity(record)))
    }

    /// As far as the tags can tell. A result that they leave open may yet follow the moves.
    pub fn may_admit(&self, record: &Record, number: u64) -> bool {
        let ratings = || ["WhiteElo", "BlackElo"].map(|tag| record.tag(tag)?.trim().parse().ok());
        let date = || record.date().map(Date::known);
        let eco = || record.tag("ECO")?.get(..3)?.parse().ok();
        let is_open = || self.result.is_some() && record.result() == "*";
        self.games.as_ref().is_none_or(|span| span.holds(Some(number)))
            && self
                .rating
                .as_ref()
                .is_none_or(|span| ratings().into_iter().all(|it| span.holds(it)))
            && self.date.as_ref().is_none_or(|span| span.holds_start_of(date()))
            && self.eco.as_ref().is_none_or(|span| span.holds_start_of(eco()))
            && (is_open() || self.side_in(record).is_some())
    }

    /// The side that meets the conditions on the player and the result.
    pub fn side_in(&self, record: &Record) -> Option<Color> {
        let win_of = |side: Color| side.choose("1-0", "0-1");
        let fits = |&side: &Color| {
            let result = self.result.map(|ending| match ending {
                Ending::WonBy(winner) => win_of(winner),
                Ending::Draw => "1/2-1/2",
                Ending::Win => win_of(side),
                Ending::Loss => win_of(!side),
            });
            self.colour.is_none_or(|colour| colour == side)
                && result.is_none_or(|result| result == record.result())
                && self.player.as_ref().is_none_or(|it| it.matches(name(record, side)))
        };
        Color::ALL.into_iter().find(fits)
    }
}

/// A player's name, which matches in any case and spacing.
#[derive(Clone)]
pub(crate) struct Name {
    pub typed: String,
    folded: String,
}

impl From<&str> for Name {
    fn from(typed: &str) -> Self {
        Self { typed: typed.into(), folded: folded(typed) }
    }
}

impl Name {
    fn matches(&self, name: &str) -> bool {
        // Most names need no folding but for their case.
        let is_plain = name.bytes().all(|byte| byte.is_ascii_graphic());
        if is_plain { name.eq_ignore_ascii_case(&self.folded) } else { folded(name) == self.folded }
    }
}

fn folded(name: &str) -> String {
    if name.is_ascii() {
        one_line(name).to_ascii_lowercase()
    } else {
        plain_name(name).to_lowercase()
    }
}

fn name(record: &Record, side: Color) -> &str {
    record.tag(side.choose("White", "Black")).unwrap_or("?")
}

fn reaches(record: &Record, board: &Board, turn: Color) -> bool {
    let (mut position, mut moves) = (record.start().clone(), record.moves());
    while position.board() != board || position.side_to_move() != turn {
        let Some(mv) = moves.next() else { return false };
        position.make(mv);
    }
    true
}

/// Short draws are played again and again, so the players and the day count too.
fn identity(record: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    let names = Color::ALL.map(|side| folded(name(record, side)));
    (names, record.date(), record.start().key(), record.result()).hash(&mut hasher);
    record.moves().for_each(|mv| mv.bits().hash(&mut hasher));
    hasher.finish()
}

/// `A..B`, `A..`, `..B` or just `A`, with both ends included.
#[derive(Clone)]
pub(crate) struct Span<T> {
    first: Option<T>,
    last: Option<T>,
}

impl<T: Ord + Copy> Span<T> {
    fn holds(&self, value: Option<T>) -> bool {
        value.is_some_and(|it| {
            self.first.is_none_or(|first| first <= it) && it <= self.last.unwrap_or(it)
        })
    }
}

impl<T: AsRef<str>> Span<T> {
    /// An end that is given in part, such as a year, covers all that starts with it.
    fn holds_start_of(&self, value: Option<T>) -> bool {
        let Some(value) = value.as_ref().map(T::as_ref) else { return false };
        let [first, last] = [&self.first, &self.last].map(|end| end.as_ref().map(T::as_ref));
        first.is_none_or(|first| first <= value)
            && last.is_none_or(|last| value.get(..last.len()).is_some_and(|start| start <= last))
    }
}

impl<T: FromStr<Err: ToString>> FromStr for Span<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let end = |end: &str| {
            let refuse = |error: T::Err| format!("{}; a range is A..B", error.to_string());
            Some(end.trim()).filter(|it| !it.is_empty()).map(str::parse).transpose().map_err(refuse)
        };
        Ok(Self { first: end(first)?, last: end(last)? })
    }
}

/// What is known of a day, as in `2024`, `2024.06` or `2024.06.30`.
#[derive(Clone)]
pub(crate) struct Date(String);

impl Date {
    fn known(exported: String) -> Self {
        Self(exported.trim_end_matches(['.', '?']).into())
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let date = exported_date(text).map(Self::known);
        date.ok_or_else(|| format!("write '{}' as in 2024, 2024.06 or 2024.06.30", excerpt(text)))
    }
}

impl AsRef<str> for Date {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// An opening code, or its start.
#[derive(Clone)]
pub(crate) struct Eco(String);

impl FromStr for Eco {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let code = text.to_ascii_uppercase();
        let digits = code.strip_prefix(['A', 'B', 'C', 'D', 'E']);
        let is_code =
            digits.is_some_and(|it| it.len() <= 2 && it.bytes().all(|it| it.is_ascii_digit()));
        is_code.then_some(Self(code)).ok_or("write a code as in B, B9 or B90")
    }
}

impl AsRef<str> for Eco {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
