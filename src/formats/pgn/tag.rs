//! Tag pairs, `[Name "value"]`: how a game holds them, and the ways in which programs get them wrong.

use std::borrow::Cow;

const QUOTES: [char; 3] = ['"', '“', '”'];

/// A game's tags in their order. They share one string, or allocating would be most of a filter's work.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags {
    text: String,
    /// Where each one's name starts, where its value starts, and where it ends.
    places: Vec<[usize; 3]>,
}

impl Tags {
    /// With room for those of a usual game.
    pub fn roomy() -> Self {
        Self { text: String::with_capacity(512), places: Vec::with_capacity(24) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.places
            .iter()
            .map(|&[name, value, end]| (&self.text[name..value], &self.text[value..end]))
    }

    /// The index of the first whose name passes a test.
    #[inline]
    pub fn position(&self, test: impl Fn(&[u8]) -> bool) -> Option<usize> {
        self.places.iter().position(|&[name, value, _]| test(&self.text.as_bytes()[name..value]))
    }

    /// Here and below, a name may be in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        let [_, value, end] =
            self.places[self.position(|it| it.eq_ignore_ascii_case(name.as_bytes()))?];
        Some(&self.text[value..end])
    }

    pub fn push(&mut self, name: &str, value: &str) {
        let start = self.text.len();
        self.text.extend([name, value]);
        self.places.push([start, start + name.len(), self.text.len()]);
    }

    pub fn set(&mut self, name: &str, value: &str) {
        match self.position(|it| it.eq_ignore_ascii_case(name.as_bytes())) {
            Some(index) => {
                let [_, start, end] = self.places[index];
                self.text.replace_range(start..end, value);
                for place in self.places.as_flattened_mut().iter_mut().skip(3 * index + 2) {
                    *place = *place - end + start + value.len();
                }
            }
            None => self.push(name, value),
        }
    }

    pub fn remove(&mut self, name: &str) {
        let all = std::mem::take(self);
        let others = all.iter().filter(|(known, _)| !known.eq_ignore_ascii_case(name));
        others.for_each(|(name, value)| self.push(name, value));
    }
}

pub(super) fn is_name_symbol(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '-' | '+' | '#' | '=' | ':' | '.')
}

/// The name after the `[` that `text` starts with, and what follows it.
#[inline]
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    // Nearly every tag is written just so.
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if letters > 0 && text.as_bytes()[letters..].starts_with(b" \"") {
        return Some((&text[..letters], &text[letters + 1..]));
    }
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.find(|symbol| !is_name_symbol(symbol))?);
    (!name.is_empty()).then_some((name, rest.trim_start()))
}

/// The name of the tag that `text` starts with.
pub(super) fn name(text: &str) -> Option<&str> {
    split_name(text).map(|(name, _)| name)
}

/// Whether a game has this tag only once, so that a second one starts the next game.
pub(super) fn is_unique(name: &str) -> bool {
    matches!(name, "Event" | "Site" | "Date" | "Round" | "White" | "Black" | "Result")
        || matches!(name, "SetUp" | "FEN" | "Variant")
}

/// Whether a tag's value says anything.
pub(super) fn is_given(value: &str) -> bool {
    !matches!(value.trim(), "" | "?")
}

/// Whether `text` starts with a tag, and not with some other use of a bracket.
pub(super) fn starts_tag(text: &str) -> bool {
    split_name(text).is_some_and(|(name, rest)| rest.starts_with(QUOTES) || name == "Event")
}

/// Whether a `]` that comes after `text` ends the tag: it follows a closing quote.
pub(super) fn is_complete(text: &str) -> bool {
    let Some(inside) = text.trim_end().strip_suffix('"') else { return false };
    let backslashes = inside.bytes().rev().take_while(|&byte| byte == b'\\').count();
    backslashes.is_multiple_of(2) && inside.bytes().any(|byte| byte == b'"')
}

/// The name and value of a tag. It forgives the loss of the bracket or of the quotes, but not both.
pub(super) fn parse(text: &str) -> Option<(&str, Cow<'_, str>)> {
    let (name, rest) = split_name(text.trim_end())?;
    if let [b'"', .., b'"', b']'] = rest.as_bytes() {
        return Some((name, unescape(&rest[1..rest.len() - 2])));
    }
    let inside = match rest.strip_suffix(']') {
        Some(inside) => inside.trim_end(),
        None if rest.strip_prefix(QUOTES)?.ends_with(QUOTES) => rest,
        None => return None,
    };
    let value = match inside.strip_prefix(QUOTES) {
        Some(value) => value.strip_suffix(QUOTES).unwrap_or(value),
        None => inside,
    };
    Some((name, unescape(value)))
}

/// A backslash that escapes nothing is kept.
fn unescape(value: &str) -> Cow<'_, str> {
    if value.bytes().all(|byte| byte != b'\\') {
        return value.into();
    }
    let (mut text, mut symbols) = (String::new(), value.chars().peekable());
    while let Some(symbol) = symbols.next() {
        let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
        text.push(escaped.unwrap_or(symbol));
    }
    text.into()
}

/// A tag's line, whatever its name and value hold.
pub(super) fn format(name: &str, value: &str) -> String {
    let name = if name.is_empty() {
        "_".into()
    } else {
        name.replace(|symbol| !is_name_symbol(symbol), "_")
    };
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]")
}
