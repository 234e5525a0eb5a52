//! Compares divides with another engine, on one position, a suite or random positions.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;

use anyhow::ensure;
use serde::Serialize;

use super::args::Args;
use super::difference::Difference;
use super::line::Line;
use super::output::{passing_bar, plural, print};
use super::random::RandomLines;
use super::rival::Rival;
use super::suite_file::{BadLine, SuiteFile};
use super::walk::Walk;
use crate::front::cli::terminal::{Verdict, cancel_on_interrupt, complain};
use crate::play::player::{PlayerSetup, PlayerSpec};
use crate::rules::variant::Variant;

/// Positions, each with its line number if it comes from a file.
type Cases = Box<dyn Iterator<Item = (Option<usize>, Line)>>;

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
    let setup = PlayerSetup {
        variant_file: args.position.rules.variant_file.clone(),
        timeout: args.timeout,
        cancel: cancel.clone(),
        ..PlayerSetup::default()
    };
    let compared = summary.compare(cases, args, engine, &setup);
    ensure!(!cancel.is_cancelled(), "interrupted after {}", plural(summary.positions, "position"));
    compared?;
    print(&summary, args.json)?;
    let is_clean = summary.difference.is_none() && summary.bad_lines.is_empty();
    Ok(if is_clean { Verdict::Clean } else { Verdict::Faulty })
}

fn cases(args: &Args) -> anyhow::Result<(Cases, Vec<BadLine>)> {
    let variant = args.position.rules.chosen()?;
    if let Some(path) = &args.suite {
        let SuiteFile { entries, bad_lines } = SuiteFile::read(path, variant)?;
        bad_lines.iter().for_each(|bad| complain(format_args!("{}: {bad}", path.display())));
        let lines =
            entries.into_iter().map(|it| (Some(it.line), Line::new(it.position, Some(&it.fen))));
        return Ok((Box::new(lines), bad_lines));
    }
    if let Some(count) = args.random {
        let mut lines = RandomLines::new(variant.unwrap_or_default(), args.seed);
        return Ok((Box::new((0..count.get()).map(move |_| (None, lines.draw()))), Vec::new()));
    }
    let game = args.position.game()?;
    let mut line = Line::new(game.start().clone(), args.position.fen.as_deref());
    game.moves().for_each(|mv| line.push(mv));
    Ok((Box::new([(None, line)].into_iter()), Vec::new()))
}

impl Summary {
    /// Stops at the first difference, since one fault shows in many positions.
    fn compare(
        &mut self,
        cases: Cases,
        args: &Args,
        engine: &PlayerSpec,
        setup: &PlayerSetup,
    ) -> anyhow::Result<()> {
        // A suite may mix chess and Chess960, and each process is told one set of rules.
        let mut rivals = HashMap::new();
        let options = args.options();
        for (number, line) in passing_bar(cases.size_hint().0).wrap_iter(cases) {
            let rival = match rivals.entry(Variant::of(line.position()).name().to_owned()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Rival::start(engine, setup, line.position())?),
            };
            self.engine = engine.name.as_deref().unwrap_or(rival.name()).into();
            let mut walk = Walk { rival, options: &options, cancel: &setup.cancel };
            self.difference = walk.find(&line, args.depth)?;
            self.positions += 1;
            if self.difference.is_some() {
                self.line = number;
                break;
            }
        }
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
