//! `tabiya pgn`.

use super::terminal::Verdict;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> anyhow::Result<Verdict> {
    anyhow::bail!("this command is not built yet")
}
