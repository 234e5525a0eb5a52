//! The syntax of a tag pair, `[Name "value"]`, and the ways in which programs get it wrong.

const QUOTES: [char; 3] = ['"', '“', '”'];

pub(super) fn is_name_symbol(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '-' | '+' | '#' | '=' | ':' | '.')
}

/// The name after the `[` that `text` starts with, and what follows it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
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
    let backslashes = inside.len() - inside.trim_end_matches('\\').len();
    backslashes.is_multiple_of(2) && inside.contains('"')
}

/// The name and value of a tag. It forgives the loss of the bracket or of the quotes, but not both.
pub(super) fn parse(text: &str) -> Option<(String, String)> {
    let (name, rest) = split_name(text.trim_end())?;
    let inside = match rest.strip_suffix(']') {
        Some(inside) => inside.trim_end(),
        None if rest.strip_prefix(QUOTES)?.ends_with(QUOTES) => rest,
        None => return None,
    };
    let value = match inside.strip_prefix(QUOTES) {
        Some(value) => value.strip_suffix(QUOTES).unwrap_or(value),
        None => inside,
    };
    Some((name.into(), unescape(value)))
}

/// A backslash that escapes nothing is kept.
fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.into();
    }
    let (mut text, mut symbols) = (String::new(), value.chars().peekable());
    while let Some(symbol) = symbols.next() {
        let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
        text.push(escaped.unwrap_or(symbol));
    }
    text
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
