//! Users' text on one line, for a message or as a name.

/// The start of `text`, short enough for a message and harmless to a terminal or a protocol.
pub(crate) fn excerpt(text: &str) -> String {
    const LIMIT: usize = 60;
    match text.char_indices().nth(LIMIT) {
        Some((end, _)) => one_line(&text[..end]) + "...",
        None => one_line(text),
    }
}

/// `text` with single spaces between its words and its control characters escaped.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        for symbol in word.chars() {
            if symbol.is_control() {
                line.extend(symbol.escape_default())
            } else {
                line.push(symbol)
            }
        }
    }
    line
}

/// The one spelling of a name, however it is spaced and whether or not its accents are composed.
#[cfg(feature = "cli")]
pub(crate) fn plain_name(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(&*one_line(name)).collect()
}
