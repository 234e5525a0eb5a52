//! Writes a record as PGN.

use std::fmt::{self, Write};

use super::line::{Annotations, Line, Ply};
use super::record::Record;
use super::{date, tag};
use crate::rules::board::Color;
use crate::rules::notation::{move_number, san};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// Lines are shorter than this, unless one comment is not.
const WIDTH: usize = 80;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_tags(self, f)?;
        let mut text = Movetext { out: f, column: 0, needs_number: true };
        text.moves(self)?;
        text.word(self.result())?;
        f.write_str("\n\n")
    }
}

impl Record {
    /// The seven tags that every game must have, each with the value that stands in for it.
    pub(crate) fn roster(&self) -> [(&'static str, &'static str); 7] {
        [
            ("Event", "?"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "?"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", self.result()),
        ]
    }
}

/// The roster comes first.
fn write_tags(record: &Record, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let roster = record.roster();
    let mut others: Vec<_> = record.tags().collect();
    for (name, unknown) in roster {
        let index = others.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
        let given = index.map(|index| others.remove(index).1);
        // A result that is known has one spelling.
        write_tag(
            name,
            given.filter(|_| name != "Result" || unknown == "*").unwrap_or(unknown),
            f,
        )?;
    }
    announce_fen(&mut others);
    let mut written: Vec<_> = roster.map(|(name, _)| name).into();
    for (name, value) in others {
        // A second one would be read as the start of the next game.
        if tag::is_unique(name) && written.contains(&name) {
            write_tag(&format!("{name}2"), value, f)?;
        } else {
            write_tag(name, value, f)?;
            written.push(name);
        }
    }
    writeln!(f)
}

/// Other programs ignore a FEN tag unless `[SetUp "1"]` stands with it.
fn announce_fen(tags: &mut Vec<(&str, &str)>) {
    let is_fen =
        |&(name, value): &(&str, &str)| name.eq_ignore_ascii_case("FEN") && tag::is_given(value);
    let Some(fen) = tags.iter().position(is_fen) else { return };
    tags[fen].0 = "FEN";
    match tags.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case("SetUp")) {
        Some(tag) => *tag = ("SetUp", "1"),
        None => tags.insert(fen, ("SetUp", "1")),
    }
}

fn write_tag(name: &str, value: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let date = name.ends_with("Date").then(|| date::exported(value)).flatten();
    writeln!(f, "{}", tag::format(name, date.as_deref().unwrap_or(value)))
}

/// How far one line has been written. A stack of these stands in for recursion.
struct Cursor<'a> {
    /// The position before the first of `plies`.
    position: AnyPosition,
    plies: &'a [Ply],
    /// How many variations of the first of `plies` are written, once the move itself is.
    variations: Option<usize>,
}

struct Movetext<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    column: usize,
    /// Whether something has come between Black's move and White's.
    needs_number: bool,
}

impl Movetext<'_, '_> {
    fn moves(&mut self, record: &Record) -> fmt::Result {
        let mut stack = vec![self.begin(record.main_line(), record.start().clone())?];
        while let Some(cursor) = stack.last_mut() {
            let Some((ply, rest)) = cursor.plies.split_first() else {
                stack.pop();
                if !stack.is_empty() {
                    self.aside(")")?;
                }
                continue;
            };
            if cursor.variations.is_none() {
                self.ply(&cursor.position, ply)?;
            }
            let written = cursor.variations.unwrap_or(0);
            self.comments(ply.notes.get(), written)?;
            if let Some(&id) = ply.variations().get(written) {
                cursor.variations = Some(written + 1);
                self.aside("(")?;
                let position = cursor.position.clone();
                stack.push(self.begin(record.line(id), position)?);
            } else {
                cursor.position.make(ply.mv());
                (cursor.plies, cursor.variations) = (rest, None);
            }
        }
        Ok(())
    }

    fn begin<'a>(
        &mut self,
        line: &'a Line,
        position: AnyPosition,
    ) -> Result<Cursor<'a>, fmt::Error> {
        self.nags(&line.before.get().nags)?;
        self.comments(line.before.get(), 0)?;
        Ok(Cursor { position, plies: line.plies(), variations: None })
    }

    fn ply(&mut self, position: &AnyPosition, ply: &Ply) -> fmt::Result {
        let text = san(position, ply.mv());
        if std::mem::take(&mut self.needs_number) || position.side_to_move() == Color::White {
            self.word(&format!("{} {text}", move_number(position)))?;
        } else {
            self.word(&text)?;
        }
        self.nags(ply.nags())
    }

    fn nags(&mut self, nags: &[u8]) -> fmt::Result {
        nags.iter().try_for_each(|nag| self.word(&format!("${nag}")))
    }

    fn comments(&mut self, notes: &Annotations, variations: usize) -> fmt::Result {
        notes.comments_after(variations).iter().try_for_each(|comment| self.comment(comment))
    }

    /// A comment keeps its own line breaks and gets no others, so it reads back exactly.
    fn comment(&mut self, text: &str) -> fmt::Result {
        let is_control = |symbol: char| symbol.is_control() && !matches!(symbol, '\n' | '\t');
        if text.contains(is_control) {
            return self.comment(&text.replace(is_control, " "));
        }
        // Braces cannot hold a `}`, nor what a reader would take for the next game.
        let may_be_tag = |line: &str| line.trim_start().starts_with('[');
        if text.contains('}') || (text.contains('{') && text.lines().skip(1).any(may_be_tag)) {
            self.aside(&format!("; {}\n", text.replace('\n', " ")))
        } else {
            self.aside(&format!("{{ {text} }}"))
        }
    }

    fn aside(&mut self, text: &str) -> fmt::Result {
        self.needs_number = true;
        self.word(text)
    }

    fn word(&mut self, text: &str) -> fmt::Result {
        if self.column > 0 {
            let fits = self.column + 1 + text.find('\n').unwrap_or(text.len()) < WIDTH;
            self.out.write_char(if fits { ' ' } else { '\n' })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column = text.rfind('\n').map_or(self.column + text.len(), |at| text.len() - at - 1);
        self.out.write_str(text)
    }
}
