//! The syntax of a variant file: `[name:parent]` headers, each followed by `key = value` lines.

use std::sync::Arc;

use crate::support::text::excerpt;

/// A piece of a line, and where it stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span<'a> {
    pub text: &'a str,
    line: usize,
    column: usize,
}

/// Something that cannot be used, and where it stands. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LineError {
    pub line: usize,
    pub column: usize,
    pub reason: String,
}

impl<'a> Span<'a> {
    pub fn fault(self, reason: impl ToString) -> LineError {
        LineError { line: self.line, column: self.column, reason: reason.to_string() }
    }

    /// The text in quotes, fit for a message.
    pub fn quoted(self) -> String {
        format!("'{}'", excerpt(self.text))
    }

    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// What follows the first `count` characters.
    pub fn skip(self, count: usize) -> Self {
        let mut rest = self.text.chars();
        let skipped = rest.by_ref().take(count).count();
        Self { text: rest.as_str(), column: self.column + skipped, ..self }
    }

    /// What stands before the first `separator`, and after it if there is one, both trimmed.
    pub fn split(self, separator: impl Fn(char) -> bool) -> (Self, Option<Self>) {
        match self.text.split_once(separator) {
            None => (self.trim(), None),
            Some((text, _)) => {
                (Self { text, ..self }.trim(), Some(self.skip(text.chars().count() + 1).trim()))
            }
        }
    }

    /// Each character that is neither a space nor a comma, with its place.
    pub fn letters(self) -> impl Iterator<Item = (char, Self)> {
        let place = move |offset| Self { text: "", column: self.column + offset, ..self };
        let all =
            self.text.chars().enumerate().map(move |(offset, symbol)| (symbol, place(offset)));
        all.filter(|&(symbol, _)| !is_gap(symbol))
    }

    fn trim(self) -> Self {
        let rest = self.skip(self.text.chars().take_while(|symbol| symbol.is_whitespace()).count());
        Self { text: rest.text.trim_end(), ..rest }
    }
}

pub(super) fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ','
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Setting<'a> {
    pub key: Span<'a>,
    pub value: Span<'a>,
}

#[derive(Debug)]
pub(super) struct Section<'a> {
    pub name: Span<'a>,
    pub parent: Option<Span<'a>>,
    pub settings: Vec<Setting<'a>>,
    /// Its lines that are neither a header, a setting nor a comment.
    pub faults: Vec<LineError>,
}

#[derive(Debug, Default)]
pub(super) struct Document<'a> {
    pub sections: Vec<Section<'a>>,
    /// The first line that stands before any header and is not a comment.
    pub stray: Option<LineError>,
}

pub(super) fn parse(lines: &[String]) -> Document<'_> {
    let mut document = Document::default();
    for (text, line) in lines.iter().zip(1..) {
        let (line, _comment) = Span { text, line, column: 1 }.split(|it| it == '#' || it == ';');
        if line.text.is_empty() {
            continue;
        }
        if line.text.starts_with('[') {
            document.sections.push(open_section(line));
        } else if let Some(section) = document.sections.last_mut() {
            match line.split(|symbol| symbol == '=') {
                (key, Some(value)) => section.settings.push(Setting { key, value }),
                _ => section
                    .faults
                    .push(line.fault(format!("{} is not 'key = value'", line.quoted()))),
            }
        } else if document.stray.is_none() {
            let reason = format!("{} stands before any [name:chess] header", line.quoted());
            document.stray = Some(line.fault(reason));
        }
    }
    document
}

fn open_section(line: Span<'_>) -> Section<'_> {
    let (inside, after) = line.skip(1).split(|symbol| symbol == ']');
    let (name, parent) = inside.split(|symbol| symbol == ':');
    let fault = match after {
        None => Some(line.fault("the header has no closing ']'")),
        Some(rest) if rest.text.is_empty() => None,
        Some(rest) => Some(rest.fault(format!("{} follows the header", rest.quoted()))),
    };
    Section { name, parent, settings: Vec::new(), faults: fault.into_iter().collect() }
}

/// A section of a variant file, and those that it inherits from.
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(super) struct Origin {
    /// Without comments or spacing, which change no rule.
    section: String,
    parent: Option<Arc<Origin>>,
}

impl Origin {
    pub fn new(section: &Section<'_>, parent: Option<Arc<Self>>) -> Self {
        let inherits = section.parent.map(|it| format!(":{}", it.text)).unwrap_or_default();
        let mut text = format!("[{}{inherits}]\n", section.name.text);
        text.extend(
            section.settings.iter().map(|it| format!("{} = {}\n", it.key.text, it.value.text)),
        );
        Self { section: text, parent }
    }

    /// A variant file that needs only the built-in variants.
    #[cfg(feature = "cli")]
    pub fn text(&self) -> String {
        let chain = std::iter::successors(Some(self), |it| it.parent.as_deref());
        chain.map(|it| it.section.as_str()).collect::<Vec<_>>().into_iter().rev().collect()
    }
}
