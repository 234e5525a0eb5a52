//! EPD: one position a line, followed by operations such as `bm Qg6;` or `;D1 20`.
//!
//! ```
//! use tabiya::{epd, notation};
//!
//! let text = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"back rank\";";
//! for record in epd::records(text.as_bytes()) {
//!     let record = record?;
//!     let best = notation::parse_san(&record.position()?, &record.operands("bm")[0])?;
//!     assert_eq!((record.operand("id"), best.to_string()), (Some("back rank"), "a1a8".into()));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::io::{self, BufRead};
use std::str::FromStr;

use crate::rules::position::{FenError, Position};
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::text::{EncodingError, Line, Lines, excerpt};

pub(crate) const LINE_LIMIT: usize = 1 << 20;
const QUOTES: [char; 3] = ['"', '“', '”'];

/// One line of an EPD file, or a bare FEN. It prints as one line of EPD.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epd {
    /// Its place in the file, from 1.
    pub line: usize,
    /// Six fields, not yet checked: the caller knows the variant.
    pub fen: String,
    /// What follows the FEN, in order.
    pub operations: Vec<Operation>,
}

/// `bm Ba2 Nxf7`, `id "WAC.022"` or `D1 20`. Operands have lost their quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// The first word.
    pub opcode: String,
    /// The other words.
    pub operands: Vec<String>,
}

/// Why there is no record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    /// Nothing more can be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The lines after this one can still be read.
    #[error("line {line}: {problem}")]
    Record {
        /// Its place in the file, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// A record has bytes that do not decode. The lines after it can still be read.
    #[error(transparent)]
    Encoding(#[from] EncodingError),
}

/// The records of a file in UTF-8, or in UTF-16 with a byte order mark; for others see
/// [`Encoding::decode`](crate::Encoding::decode). Blank lines, comment lines and a title above the
/// first are skipped. A line may take 1 MiB.
pub fn records(source: impl BufRead) -> impl Iterator<Item = Result<Epd, EpdError>> {
    read(source).map(|(record, undecoded)| undecoded.map_or(record, |error| Err(error.into())))
}

/// The same, for a use that shows no operand and so need not know the code page.
pub(crate) fn lossy_records(source: impl BufRead) -> impl Iterator<Item = Result<Epd, EpdError>> {
    read(source).map(|(record, _)| record)
}

fn read(
    source: impl BufRead,
) -> impl Iterator<Item = (Result<Epd, EpdError>, Option<EncodingError>)> {
    let (mut lines, mut line, mut in_title) = (Lines::of_file(source, LINE_LIMIT), 0, true);
    std::iter::from_fn(move || {
        let (record, undecoded) = loop {
            line += 1;
            match lines.next()? {
                Err(error) => return Some((Err(error.into()), None)),
                Ok(Line::TooLong) => {
                    break (Err("it is longer than the limit of 1 MiB".into()), None);
                }
                Ok(Line::Text(text)) if is_comment(&text) || in_title && !holds_board(&text) => {}
                Ok(Line::Text(text)) => {
                    break (Epd::parse(&text, line), lines.undecoded(&text, line as u64));
                }
            }
        };
        in_title = false;
        Some((record.map_err(|problem| EpdError::Record { line, problem }), undecoded))
    })
}

/// Whether some word of `text` looks like a FEN's board, even a faulty one.
pub(crate) fn holds_board(text: &str) -> bool {
    let is_board = |word: &str| word.matches('/').count() >= 5 && !word.contains("://");
    text.split_whitespace().any(is_board)
}

/// Whether a line is blank or a comment.
pub(crate) fn is_comment(text: &str) -> bool {
    let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || symbol.is_control());
    text.is_empty() || text.starts_with(['#', '%', ';']) || text.starts_with("//")
}

impl Epd {
    /// A record with no operations.
    pub fn new(position: &impl Position) -> Self {
        Self { line: 1, fen: position.fen(), operations: Vec::new() }
    }

    /// Adds an operation, in place of any with its opcode.
    pub fn set(&mut self, opcode: &str, operands: impl IntoIterator<Item = impl ToString>) {
        let operands = operands.into_iter().map(|operand| operand.to_string()).collect();
        self.operations.retain(|known| !known.opcode.eq_ignore_ascii_case(opcode));
        self.operations.push(Operation { opcode: opcode.into(), operands });
    }

    /// Reads one record. The error says what is wrong with it.
    pub(crate) fn parse(text: &str, line: usize) -> Result<Self, String> {
        let mut operations = split(text)?.into_iter();
        let mut fields = operations.next().unwrap_or_default();
        if fields.len() < 4 {
            return Err(format!(
                "'{}' does not start with the four fields of a FEN",
                excerpt(text)
            ));
        }
        let is_counter = |word: &&String| !word.starts_with(char::is_alphabetic);
        // A variant's count of checks stands before the counters or after them.
        let leading = 4 + fields[4..].iter().take(3).take_while(is_counter).count();
        let checks = (4..leading).find(|&at| fields[at].contains('+')).map(|at| fields.remove(at));
        let first = fields.split_off(4 + fields[4..].iter().take(2).take_while(is_counter).count());
        let operations = [first].into_iter().chain(operations).filter_map(Operation::new).collect();
        let mut record = Self { line, fen: String::new(), operations };
        for (opcode, default) in [("hmvc", "0"), ("fmvn", "1")].into_iter().skip(fields.len() - 4) {
            fields.push(record.operand(opcode).unwrap_or(default).into());
        }
        if let Some(checks) = checks {
            fields.insert(if checks.starts_with('+') { 6 } else { 4 }, checks);
        }
        record.fen = fields.join(" ");
        Ok(record)
    }

    /// The position, as chess or, if its castling rights need that, as Chess960. For another
    /// variant, give `fen` to [`Variant::position`].
    pub fn position(&self) -> Result<AnyPosition, FenError> {
        Variant::Chess.infer(&self.fen)
    }

    /// The operands of an opcode, in either case; none if it is absent.
    pub fn operands(&self, opcode: &str) -> &[String] {
        let found = self.operations.iter().find(|known| known.opcode.eq_ignore_ascii_case(opcode));
        found.map_or(&[], |operation| &operation.operands)
    }

    /// The first operand of an opcode.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        self.operands(opcode).first().map(String::as_str)
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_counter = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
        let (counters, fields): (Vec<_>, Vec<_>) =
            self.fen.split_whitespace().partition(is_counter);
        f.write_str(&fields.join(" "))?;
        for Operation { opcode, operands } in &self.operations {
            // Readers expect quotes round a name or a comment, whatever it holds.
            let is_text = opcode == "id" || matches!(opcode.as_bytes(), [b'c', b'0'..=b'9']);
            write!(f, " {}", word(opcode, false))?;
            operands.iter().try_for_each(|operand| write!(f, " {}", word(operand, is_text)))?;
            f.write_str(";")?;
        }
        for (value, (opcode, usual)) in counters.into_iter().zip([("hmvc", "0"), ("fmvn", "1")]) {
            if value != usual && self.operand(opcode).is_none() {
                write!(f, " {opcode} {value};")?;
            }
        }
        Ok(())
    }
}

/// Text as one word of one line. A space keeps a last backslash from escaping the closing quote.
fn word(text: &str, is_quoted: bool) -> String {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || "+-#=@._/:!?".contains(symbol);
    if !is_quoted && !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    let escaped = text.replace(char::is_control, " ").replace(QUOTES, "\\\"");
    format!("\"{escaped}{}\"", if text.ends_with('\\') { " " } else { "" })
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(text: &str) -> Result<Self, EpdError> {
        Self::parse(text, 1).map_err(|problem| EpdError::Record { line: 1, problem })
    }
}

impl Operation {
    fn new(words: Vec<String>) -> Option<Self> {
        let mut words = words.into_iter();
        Some(Self { opcode: words.next()?, operands: words.collect() })
    }
}

/// The words between each two semicolons. A quoted string is one word.
fn split(mut text: &str) -> Result<Vec<Vec<String>>, String> {
    let is_gap = |symbol: char| symbol.is_whitespace() || symbol.is_control() || symbol == ',';
    let (mut groups, mut words) = (Vec::new(), Vec::new());
    loop {
        text = text.trim_start_matches(is_gap);
        if text.is_empty() {
            groups.push(words);
            return Ok(groups);
        } else if let Some(rest) = text.strip_prefix(';') {
            groups.push(std::mem::take(&mut words));
            text = rest;
        } else if let Some(quoted) = text.strip_prefix(QUOTES) {
            let (word, rest) = unquote(quoted)
                .ok_or_else(|| format!("the quote at {} is never closed", excerpt(text)))?;
            words.push(word);
            text = rest;
        } else {
            let end = text.find(|symbol| is_gap(symbol) || matches!(symbol, ';' | '"'));
            let (word, rest) = text.split_at(end.unwrap_or(text.len()));
            words.push(word.into());
            text = rest;
        }
    }
}

/// The string up to its closing quote, and the text after that.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (end, quote) = text.match_indices(QUOTES).find(|&(at, _)| !text[..at].ends_with('\\'))?;
    Some((text[..end].replace("\\\"", "\""), &text[end + quote.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KINGS: &str = "4k3/8/8/8/8/8/8/4K3 w - -";

    #[test]
    fn a_count_of_checks_stays_in_the_fen() {
        for (rest, fields) in [
            (" 2+3 bm e4;", "2+3 0 1"),
            (" 2+3 4 9 bm e4;", "2+3 4 9"),
            (" 4 9 +1+0 bm e4;", "4 9 +1+0"),
        ] {
            let record = Epd::parse(&format!("{KINGS}{rest}"), 1).unwrap();
            assert_eq!(record.fen, format!("{KINGS} {fields}"));
            assert_eq!(record.operand("bm"), Some("e4"));
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut record: Epd = format!("{KINGS} 2+3 4 9").parse().unwrap();
        record.set("bm", ["Kd1", "e8=Q+"]);
        record.set("id", ["one"]);
        record.set("note", ["a; \"b\",\nc"]);
        let operations = r#"bm Kd1 e8=Q+; id "one"; note "a; \"b\", c"; hmvc 4; fmvn 9;"#;
        assert_eq!(record.to_string(), format!("{KINGS} 2+3 {operations}"));
        let again: Epd = record.to_string().parse().unwrap();
        assert_eq!((again.to_string(), again.fen), (record.to_string(), record.fen));
    }

    #[test]
    fn counters_come_from_fields_or_operations() {
        for (rest, counters) in
            [("", "0 1"), ("  3 9; D4 7", "3 9"), (" 3", "3 1"), (" hmvc 3; fmvn 9;", "3 9")]
        {
            let record = Epd::parse(&format!("{KINGS}{rest}"), 1).unwrap();
            assert_eq!(record.fen, format!("{KINGS} {counters}"));
        }
    }

    #[test]
    fn operations_keep_their_operands() {
        let text = format!(r#"{KINGS} BM Kd1, Kf1;id "a; \"b\"" ;D1 5 ;D2 25"#);
        let record = Epd::parse(&text, 1).unwrap();
        assert_eq!(record.operands("bm"), ["Kd1", "Kf1"]);
        assert_eq!(record.operand("id"), Some(r#"a; "b""#));
        assert_eq!((record.operand("D2"), record.operations.len()), (Some("25"), 4));
    }

    #[test]
    fn a_faulty_line_is_named_and_the_rest_are_read() {
        let text = format!("My suite\n\n{KINGS}\n# note\nnonsense\n{KINGS} id \"x\n{KINGS}");
        let found: Vec<_> = records(text.as_bytes())
            .map(|record| record.map(|epd| epd.line).map_err(|error| error.to_string()))
            .collect();
        let short = "line 5: 'nonsense' does not start with the four fields of a FEN";
        let open = "line 6: the quote at \"x is never closed";
        assert_eq!(found, [Ok(3), Err(short.into()), Err(open.into()), Ok(7)]);
    }
}
