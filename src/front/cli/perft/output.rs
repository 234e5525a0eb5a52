//! Results as text or JSON, and progress.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use crate::front::cli::terminal::progress_bar;
use crate::rules::perft::Watcher;

/// Prints a result for people, or as one line of JSON.
pub(super) fn print(result: &(impl Display + Serialize), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string(result)? } else { result.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// A bar that leaves no trace once it is dropped.
pub(super) fn transient_bar(length: usize) -> ProgressBar {
    progress_bar(length as u64).with_finish(ProgressFinish::AndClear)
}

impl Watcher for ProgressBar {
    fn finished_one_of(&self, jobs: usize) {
        self.update(|state| {
            state.set_len(jobs as u64);
            state.set_pos(state.pos() + 1);
        });
    }
}

/// "1 position" or "2 positions".
pub(super) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
