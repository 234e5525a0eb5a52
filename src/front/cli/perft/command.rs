//! Chooses what `tabiya perft` does.

use super::args::Args;
use super::{against, count, suite};
use crate::front::cli::terminal::Verdict;

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let named = args.position.rules.files().played_by(&args.against);
    named.reads("--suite", args.suite.as_ref()).check()?;
    match (&args.against, &args.suite) {
        (Some(engine), _) => against::run(&args, engine),
        (None, Some(path)) => suite::run(&args, path),
        (None, None) => count::run(&args).map(|()| Verdict::Clean),
    }
}
