//! `tabiya perft --against`, on one position, a suite or random positions.

use std::fmt;

use anyhow::ensure;
use serde::Serialize;

use super::args::Args;
use super::output::{plural, print, transient_bar};
use super::suite;
use crate::front::cli::terminal::{Verdict, cancel_on_interrupt};
use crate::play::player::PlayerSpec;
use crate::tools::diagnose::{
    BadLine, DiagnoseError, Difference, EngineUnderTest, RandomPositions, TestPosition,
};

/// Positions, each with its line number if it comes from a file.
type Cases = Box<dyn Iterator<Item = (Option<usize>, TestPosition)>>;

#[derive(Default, Serialize)]
struct Summary {
    engine: String,
    depth: u32,
    /// How many were compared, up to the first that differs.
    positions: usize,
    bad_lines: Vec<BadLine>,
    /// Where the position that differs stands in the suite.
    line: Option<usize>,
    difference: Option<Difference>,
}

pub(super) fn run(args: &Args, engine: &PlayerSpec) -> anyhow::Result<Verdict> {
    ensure!(args.depth > 0, "--against needs a depth of at least 1");
    let (cases, bad_lines) = cases(args)?;
    let mut summary = Summary { depth: args.depth, bad_lines, ..Summary::default() };
    let cancel = cancel_on_interrupt()?;
    let mut engine = EngineUnderTest::of(engine.clone());
    engine.set_cancel(&cancel);
    engine.set_timeout(args.timeout);
    engine.set_options(args.options());
    args.perft_command.iter().for_each(|command| engine.set_perft_command(command));
    args.position.rules.variant_file.iter().for_each(|path| engine.set_variant_file(path));
    let compared = summary.compare(cases, &mut engine);
    ensure!(!cancel.is_cancelled(), "interrupted after {}", plural(summary.positions, "position"));
    compared?;
    print(&summary, args.json)?;
    let is_clean = summary.difference.is_none() && summary.bad_lines.is_empty();
    Ok(if is_clean { Verdict::Clean } else { Verdict::Faulty })
}

fn cases(args: &Args) -> anyhow::Result<(Cases, Vec<BadLine>)> {
    if let Some(path) = &args.suite {
        let suite = suite::read(args, path)?;
        suite::report(suite.bad_lines(), path);
        let cases: Vec<_> = suite.positions().map(|(line, it)| (Some(line), it.clone())).collect();
        return Ok((Box::new(cases.into_iter()), suite.bad_lines().to_vec()));
    }
    if let Some(count) = args.random {
        let positions =
            RandomPositions::new(args.position.rules.chosen()?.unwrap_or_default(), args.seed);
        return Ok((Box::new(positions.take(count.get()).map(|it| (None, it))), Vec::new()));
    }
    let position = TestPosition::of_game(&args.position.game()?, args.position.fen.as_deref());
    Ok((Box::new([(None, position)].into_iter()), Vec::new()))
}

impl Summary {
    /// Stops at the first difference, since one fault shows in many positions.
    fn compare(&mut self, cases: Cases, engine: &mut EngineUnderTest) -> Result<(), DiagnoseError> {
        for (line, position) in transient_bar(cases.size_hint().1.unwrap_or(0)).wrap_iter(cases) {
            self.difference = engine.compare(&position, self.depth)?;
            self.positions += 1;
            if self.difference.is_some() {
                self.line = line;
                break;
            }
        }
        self.engine = engine.name();
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, depth, positions, .. } = self;
        let Some(difference) = &self.difference else {
            let positions = plural(*positions, "position");
            return write!(f, "{engine} agrees on {positions}, to depth {depth}.");
        };
        let place = match self.line {
            Some(line) => format!(" on line {line}"),
            None if *positions > 1 => format!(" on position {positions}"),
            None => String::new(),
        };
        write!(f, "{engine} differs{place}.\n\n{difference}")
    }
}
