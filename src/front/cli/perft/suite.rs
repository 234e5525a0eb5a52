//! Checks the counts of a suite.

use std::fmt;
use std::path::Path;

use anyhow::ensure;
use serde::Serialize;

use super::args::Args;
use super::output::{passing_bar, plural, print};
use super::suite_file::{BadLine, Entry, SuiteFile};
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::perft;

#[derive(Default, Serialize)]
struct Summary {
    depth: u32,
    passed: usize,
    /// Positions whose counts are all deeper than `depth`.
    skipped: usize,
    failures: Vec<Failure>,
    bad_lines: Vec<BadLine>,
}

/// A position's shallowest count that differs.
#[derive(Serialize)]
struct Failure {
    line: usize,
    fen: String,
    depth: u32,
    expected: u128,
    counted: u128,
}

pub(super) fn run(args: &Args, path: &Path) -> anyhow::Result<Verdict> {
    let SuiteFile { mut entries, mut bad_lines } =
        SuiteFile::read(path, args.position.rules.chosen()?)?;
    let countless = entries.extract_if(.., |entry| entry.counts.is_empty());
    let problem = "the position has no count, such as ';D1 20'";
    bad_lines.extend(countless.map(|entry| BadLine { line: entry.line, problem: problem.into() }));
    ensure!(!entries.is_empty(), "{} has no counts to check, such as ';D1 20'", path.display());
    bad_lines.sort_by_key(|bad| bad.line);
    bad_lines.iter().for_each(|bad| complain(format_args!("{}: {bad}", path.display())));

    let mut summary = Summary { depth: args.depth, bad_lines, ..Summary::default() };
    for entry in passing_bar(entries.len()).wrap_iter(entries.into_iter()) {
        summary.check(entry, args)?;
    }
    let checked = summary.passed + summary.failures.len();
    ensure!(checked > 0, "every count in {} is deeper than {}", path.display(), args.depth);
    print(&summary, args.json)?;
    let is_clean = summary.failures.is_empty() && summary.bad_lines.is_empty();
    Ok(if is_clean { Verdict::Clean } else { Verdict::Faulty })
}

impl Summary {
    fn check(&mut self, entry: Entry, args: &Args) -> anyhow::Result<()> {
        let Entry { fen, position, mut counts, .. } = entry;
        counts.retain(|count| count.depth <= args.depth);
        counts.sort_by_key(|count| count.depth);
        let options = args.options();
        for count in &counts {
            let (line, depth, expected) = (count.line, count.depth, count.nodes);
            let counted = perft::count(&position, depth, &options)?;
            if counted != expected {
                self.failures.push(Failure { line, fen, depth, expected, counted });
                return Ok(());
            }
        }
        *if counts.is_empty() { &mut self.skipped } else { &mut self.passed } += 1;
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Failure { line, fen, depth, expected, counted } in &self.failures {
            writeln!(f, "line {line}: depth {depth} counts {counted}, not {expected}: {fen}")?;
        }
        write!(f, "{} passed, {} failed", plural(self.passed, "position"), self.failures.len())?;
        if self.skipped > 0 {
            write!(f, ", {} skipped for lack of a count to depth {}", self.skipped, self.depth)?;
        }
        if !self.bad_lines.is_empty() {
            write!(f, ", {}", plural(self.bad_lines.len(), "bad line"))?;
        }
        Ok(())
    }
}
