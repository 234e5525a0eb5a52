//! The file that a tune goes on from: a heading, and then a line for each iteration.
//!
//! ```text
//! tabiya-tune 1
//! players and options 5d2f07a1; seed 7; nodes 5000; pairs 8
//! razor_margin, int, 300, 100, 700, 30, 0.002
//! 1 301.25
//! 2 300.5
//! ```

use std::io::{BufRead, Read};
use std::path::Path;

use super::tuner::{Iteration, Tuner};
use crate::play::arena::{Conditions, Journal, JournalError};
use crate::support::text::excerpt;

const SIGNATURE: &str = "tabiya-tune 1";
const LINE_LIMIT: u64 = 16 << 20;

pub(crate) struct StateFile {
    journal: Journal,
    /// It is written with the first iteration, so that a tune that cannot start leaves no file.
    has_heading: bool,
}

impl StateFile {
    /// Creates the file. One that exists is opened if `resume` is set, and else refused.
    pub fn open(path: &Path, resume: bool) -> Result<Self, JournalError> {
        Ok(Self { journal: Journal::open(path, resume)?, has_heading: false })
    }

    /// The seed of the iterations that it holds.
    pub fn seed(&self) -> Result<Option<u64>, JournalError> {
        let line = self.lines()?.nth(1).transpose()?;
        Ok(line.and_then(|line| Conditions::parse(&line).seed()))
    }

    /// Hands over the iterations that it holds, which must be those of this very tune. A last one
    /// that was cut short is dropped.
    pub fn resume(
        &mut self,
        tuner: &Tuner,
        mut on_iteration: impl FnMut(Iteration),
    ) -> Result<(), JournalError> {
        let heading = heading(tuner);
        let (mut length, mut whole) = (0, 0);
        for (index, line) in self.lines()?.enumerate() {
            let line = line?;
            let refuse = |problem| self.journal.unusable(format!("line {}: {problem}", index + 1));
            let text = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
            let is_cut = !line.ends_with('\n') && (line.len() as u64) < LINE_LIMIT;
            length += line.len() as u64;
            match heading.get(index) {
                Some(expected) if is_cut && expected.starts_with(text) => {}
                Some(expected) => check_heading(index, text, expected).map_err(refuse)?,
                None if is_cut => {}
                None => {
                    let number = (index + 1 - heading.len()) as u64;
                    on_iteration(parse_iteration(text, number, tuner).map_err(refuse)?);
                    whole = length;
                }
            }
        }
        self.has_heading = whole > 0;
        self.journal.truncate(whole)
    }

    pub fn append(&mut self, tuner: &Tuner, iteration: &Iteration) -> Result<(), JournalError> {
        let mut lines = if self.has_heading { Vec::new() } else { heading(tuner) };
        let values: Vec<_> = iteration.values.iter().map(f64::to_string).collect();
        lines.push(format!("{} {}\n", iteration.number, values.join(" ")));
        self.journal.append(&lines.join("\n"))?;
        self.has_heading = true;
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

fn check_heading(index: usize, found: &str, expected: &str) -> Result<(), String> {
    match index {
        _ if found == expected => Ok(()),
        0 => Err(format!("a tune's state begins with '{SIGNATURE}'")),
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
