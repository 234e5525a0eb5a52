//! `tabiya perft`: count, check a suite, or find where another engine goes wrong.

mod against;
mod args;
mod count;
mod output;
mod suite;

pub(super) use args::Args;

use super::terminal::Verdict;

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let named = args.position.rules.files().played_by(&args.against);
    named.reads("--suite", args.suite.as_ref()).check()?;
    match (&args.against, &args.suite) {
        (Some(engine), _) => against::run(&args, engine),
        (None, Some(path)) => suite::run(&args, path),
        (None, None) => count::run(&args).map(|()| Verdict::Clean),
    }
}
