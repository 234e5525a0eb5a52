//! `tabiya perft --suite`.

use std::path::Path;

use anyhow::{Context, ensure};

use super::args::Args;
use super::output::{print, transient_bar};
use crate::front::cli::files::open_text;
use crate::front::cli::terminal::{Verdict, complain};
use crate::tools::diagnose::{BadLine, Suite};

pub(super) fn run(args: &Args, path: &Path) -> anyhow::Result<Verdict> {
    let suite = read(args, path)?;
    let bar = transient_bar(suite.positions().len());
    let result = suite.check(args.depth, &args.options(), |done| bar.set_position(done as u64))?;
    drop(bar);
    let (checked, name) = (result.passed + result.failures.len(), path.display());
    ensure!(checked + result.skipped > 0, "{name} has no counts to check, such as ';D1 20'");
    report(&result.bad_lines, path);
    ensure!(checked > 0, "every count in {name} is deeper than {}", args.depth);
    print(&result, args.json)?;
    let is_clean = result.failures.is_empty() && result.bad_lines.is_empty();
    Ok(if is_clean { Verdict::Clean } else { Verdict::Faulty })
}

/// A suite with a position or more.
pub(super) fn read(args: &Args, path: &Path) -> anyhow::Result<Suite> {
    let variant = args.position.rules.chosen()?;
    let suite = Suite::read(open_text(path)?, variant)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let first_fault = suite.bad_lines().first().map_or(String::new(), |bad| format!("; {bad}"));
    ensure!(suite.positions().len() > 0, "{} holds no position{first_fault}", path.display());
    Ok(suite)
}

pub(super) fn report(bad_lines: &[BadLine], path: &Path) {
    bad_lines.iter().for_each(|bad| complain(format_args!("{}: {bad}", path.display())));
}
