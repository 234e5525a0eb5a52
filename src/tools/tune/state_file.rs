//! The file that a tune goes on from: a heading, and then a line for each iteration.
//!
//! ```text
//! tabiya-tune 1
//! players and options 5d2f07a1; seed 7; nodes 5000; pairs 8
//! razor_margin, int, 300, 100, 700, 30, 0.002
//! fingerprints: the rules 1c2d3e4f; the openings 00000008; player 1's program 9e0f1a2b
//! 1 301.25
//! 2 300.5
//! ```

use std::io::{BufRead, Read};
use std::path::Path;

use super::tuner::{Iteration, Tuner};
use crate::play::arena::{Conditions, Fingerprints, Journal, JournalError};
use crate::support::text::excerpt;

const SIGNATURE: &str = "tabiya-tune 1";
/// It begins a line that files from release 0.2.0 lack, and get when they are resumed.
const FINGERPRINTS: &str = "fingerprints: ";
const LINE_LIMIT: u64 = 16 << 20;

pub(crate) struct StateFile {
    journal: Journal,
    written: Written,
}

/// What the file has. The rest is written with the next iteration, so that a tune that cannot start
/// leaves no file.
#[derive(Default)]
struct Written {
    /// In lines.
    heading: usize,
    has_fingerprints: bool,
    line_is_open: bool,
}

impl StateFile {
    /// Creates the file. One that exists is opened if `resume` is set, and else refused.
    pub fn open(path: &Path, resume: bool) -> Result<Self, JournalError> {
        Ok(Self { journal: Journal::open(path, resume)?, written: Written::default() })
    }

    /// The seed of the iterations that it holds.
    pub fn seed(&self) -> Result<Option<u64>, JournalError> {
        let mut lines =
            self.lines()?.filter(|line| !line.as_ref().is_ok_and(|it| it.trim().is_empty()));
        let line = lines.nth(1).transpose()?.filter(|line| line.ends_with('\n'));
        Ok(line.and_then(|line| Conditions::parse(&line).seed()))
    }

    /// Hands over the iterations that it holds, which must be those of this very tune. A last one
    /// that a kill cut short is left out.
    pub fn resume(
        &mut self,
        tuner: &Tuner,
        fingerprints: &Fingerprints,
        mut on_iteration: impl FnMut(Iteration),
    ) -> Result<(), JournalError> {
        let (heading, mut written) = (heading(tuner), Written::default());
        let (mut length, mut number) = (0, 1);
        for (index, line) in self.lines()?.enumerate() {
            let line = line?;
            let refuse = |problem| self.journal.unusable(format!("line {}: {problem}", index + 1));
            let text = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
            let (is_open, expected) = (!line.ends_with('\n'), heading.get(written.heading));
            if is_open && is_cut_short(&line, expected, number) {
                break;
            }
            (length, written.line_is_open) = (length + line.len() as u64, is_open);
            match (expected, text.strip_prefix(FINGERPRINTS)) {
                _ if text.is_empty() => {}
                (Some(expected), _) => {
                    check_heading(written.heading, text, expected).map_err(refuse)?;
                    written.heading += 1;
                }
                (None, Some(earlier)) => {
                    fingerprints.check(earlier).map_err(refuse)?;
                    written.has_fingerprints = true;
                }
                (None, None) => {
                    on_iteration(parse_iteration(text, number, tuner).map_err(refuse)?);
                    number += 1;
                }
            }
        }
        self.written = written;
        self.journal.mark_torn(length..self.journal.length()?);
        Ok(())
    }

    pub fn append(
        &mut self,
        tuner: &Tuner,
        fingerprints: &Fingerprints,
        iteration: &Iteration,
    ) -> Result<(), JournalError> {
        let (heading, written) = (heading(tuner), &self.written);
        let mut lines = Vec::from_iter(written.line_is_open.then(String::new));
        lines.extend_from_slice(&heading[written.heading..]);
        lines.extend((!written.has_fingerprints).then(|| format!("{FINGERPRINTS}{fingerprints}")));
        let values: Vec<_> = iteration.values.iter().map(f64::to_string).collect();
        lines.push(format!("{} {}\n", iteration.number, values.join(" ")));
        self.journal.append(&lines.join("\n"))?;
        self.written =
            Written { heading: heading.len(), has_fingerprints: true, line_is_open: false };
        Ok(())
    }

    /// With their line ends.
    fn lines(&self) -> Result<impl Iterator<Item = Result<String, JournalError>>, JournalError> {
        let mut source = self.journal.reader()?;
        Ok(std::iter::from_fn(move || {
            let mut line = String::new();
            let read = source.by_ref().take(LINE_LIMIT).read_line(&mut line);
            let read = read.map_err(|error| self.journal.failure("read", error));
            read.map(|length| (length > 0).then_some(line)).transpose()
        }))
    }
}

fn heading(tuner: &Tuner) -> Vec<String> {
    let parameters = tuner.parameters.iter().map(ToString::to_string);
    [SIGNATURE.into(), tuner.conditions().to_string()].into_iter().chain(parameters).collect()
}

/// Whether a line without its end is the start of what a tune writes next: the `expected` line of
/// the heading, or else the fingerprints or the iteration of this `number`.
fn is_cut_short(line: &str, expected: Option<&String>, number: u64) -> bool {
    let begins = |start: &str| start.starts_with(line) || line.starts_with(start);
    let has_only_figures = line.chars().all(|it| it.is_ascii_digit() || " .-".contains(it));
    match expected {
        Some(expected) => expected.starts_with(line),
        None if line.len() as u64 >= LINE_LIMIT || line.contains('\r') => false,
        None => begins(FINGERPRINTS) || (begins(&format!("{number} ")) && has_only_figures),
    }
}

fn check_heading(index: usize, found: &str, expected: &str) -> Result<(), String> {
    match index {
        _ if found == expected => Ok(()),
        0 => Err(format!("a tune's state begins with the line '{SIGNATURE}'")),
        1 => Conditions::parse(expected).check(&Conditions::parse(found)),
        _ => Err(format!("it has '{}' where this call has '{expected}'", excerpt(found))),
    }
}

fn parse_iteration(text: &str, number: u64, tuner: &Tuner) -> Result<Iteration, String> {
    if number > tuner.iterations {
        return Err("it lies beyond the end of this tune; raise --iterations".into());
    }
    let values = text.strip_prefix(&format!("{number} ")).and_then(|values| {
        values.split(' ').map(|value| value.parse().ok()).collect::<Option<Vec<f64>>>()
    });
    let fits = |values: &Vec<f64>| {
        values.len() == tuner.parameters.len()
            && tuner
                .parameters
                .iter()
                .zip(values)
                .all(|(it, value)| (it.min..=it.max).contains(value))
    };
    let problem = || format!("'{}' is not iteration {number} of these parameters", excerpt(text));
    Ok(Iteration { number, values: values.filter(fits).ok_or_else(problem)? })
}
