//! Positions with the counts that they should have.

use std::fmt;

use super::test_position::TestPosition;
use crate::rules::perft::{self, Options, PerftError};

/// A perft suite.
///
/// ```
/// use tabiya::diagnose::Suite;
///
/// let text = "4k3/8/8/8/8/8/8/4K2R w K - ;D1 15 ;D2 67";
/// let result = Suite::read(text.as_bytes(), None)?.check(5, &Default::default(), |_| {})?;
/// assert_eq!((result.failures[0].expected, result.failures[0].counted), (67, 66));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub(super) entries: Vec<Entry>,
    pub(super) bad_lines: Vec<BadLine>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub line: usize,
    /// As the file has it.
    pub fen: String,
    pub position: TestPosition,
    pub counts: Vec<Expected>,
}

#[derive(Clone, Debug)]
pub(super) struct Expected {
    pub line: usize,
    pub depth: u32,
    pub nodes: u128,
}

/// A line of a suite that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BadLine {
    /// From 1.
    pub line: usize,
    /// What is wrong with it.
    pub problem: String,
}

/// What checking a suite found. It prints a line for each failure, and a summary.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SuiteResult {
    /// The deepest count that was to be checked.
    pub depth: u32,
    /// Positions whose counts are all right.
    pub passed: usize,
    /// Positions whose counts are all deeper than `depth`.
    pub skipped: usize,
    /// One for each position with a count that differs.
    pub failures: Vec<SuiteFailure>,
    /// The suite's own, and the positions that have no count.
    pub bad_lines: Vec<BadLine>,
}

/// A position's shallowest count that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SuiteFailure {
    /// The line of the count.
    pub line: usize,
    /// As the file has it.
    pub fen: String,
    /// The depth of the count.
    pub depth: u32,
    /// The file's count.
    pub expected: u128,
    /// Ours.
    pub counted: u128,
}

impl Suite {
    /// Each position, with the number of its line.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = (usize, &TestPosition)> {
        self.entries.iter().map(|entry| (entry.line, &entry.position))
    }

    /// The lines that could not be read.
    pub fn bad_lines(&self) -> &[BadLine] {
        &self.bad_lines
    }

    /// Checks the counts up to `depth`. `progress` hears how many positions are done.
    pub fn check(
        &self,
        depth: u32,
        options: &Options,
        mut progress: impl FnMut(usize),
    ) -> Result<SuiteResult, PerftError> {
        let mut result =
            SuiteResult { depth, bad_lines: self.bad_lines.clone(), ..SuiteResult::default() };
        for (entry, done) in self.entries.iter().zip(1..) {
            result.check(entry, options)?;
            progress(done);
        }
        result.bad_lines.sort_by_key(|bad| bad.line);
        Ok(result)
    }
}

impl SuiteResult {
    fn check(&mut self, entry: &Entry, options: &Options) -> Result<(), PerftError> {
        if entry.counts.is_empty() {
            let problem = "the position has no count, such as ';D1 20'".into();
            self.bad_lines.push(BadLine { line: entry.line, problem });
            return Ok(());
        }
        let mut counts: Vec<_> = entry.counts.iter().filter(|it| it.depth <= self.depth).collect();
        counts.sort_by_key(|count| count.depth);
        for &&Expected { line, depth, nodes: expected } in &counts {
            let counted = perft::count(entry.position.position(), depth, options)?;
            if counted != expected {
                self.failures.push(SuiteFailure {
                    line,
                    fen: entry.fen.clone(),
                    depth,
                    expected,
                    counted,
                });
                return Ok(());
            }
        }
        *if counts.is_empty() { &mut self.skipped } else { &mut self.passed } += 1;
        Ok(())
    }
}

impl fmt::Display for SuiteResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        for SuiteFailure { line, fen, depth, expected, counted } in &self.failures {
            writeln!(f, "line {line}: depth {depth} counts {counted}, not {expected}: {fen}")?;
        }
        write!(
            f,
            "{} position{} passed, {} failed",
            self.passed,
            plural(self.passed),
            self.failures.len()
        )?;
        if self.skipped > 0 {
            write!(f, ", {} skipped for lack of a count to depth {}", self.skipped, self.depth)?;
        }
        match self.bad_lines.len() {
            0 => Ok(()),
            bad => write!(f, ", {bad} bad line{}", plural(bad)),
        }
    }
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.problem)
    }
}
