//! `tabiya check`.

use std::io::{self, Write};

use super::distinct::NamedFiles;
use super::terminal::{self, cancel_on_interrupt};
use crate::play::player::PlayerSpec;
use crate::tools::check::{Finding, Severity, Verdict, check};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A UCI engine's command, with options after commas
    engine: PlayerSpec,
    /// Print each trial as a line of JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<terminal::Verdict> {
    NamedFiles::default().played_by([&args.engine]).check()?;
    let (cancel, mut printed) = (cancel_on_interrupt()?, Ok(()));
    let (mut passed, mut faults, mut habits) = (0, 0, 0);
    let checked = check(&args.engine, &cancel, |finding| {
        match finding.verdict {
            Verdict::Passed => passed += 1,
            Verdict::Failed { breaks: Severity::Habit, .. } => habits += 1,
            Verdict::Failed { .. } => faults += 1,
            Verdict::Skipped { .. } => {}
        }
        printed = print(&finding, args.json).inspect_err(|_| cancel.cancel());
    });
    printed?;
    checked?;
    if !args.json {
        writeln!(
            io::stdout(),
            "\nPassed: {passed}. Faults: {faults}. Habits not followed: {habits}."
        )?;
    }
    Ok(if faults == 0 { terminal::Verdict::Clean } else { terminal::Verdict::Faulty })
}

fn print(finding: &Finding, json: bool) -> io::Result<()> {
    let (mut output, trial) = (io::stdout(), finding.trial);
    match &finding.verdict {
        _ if json => writeln!(output, "{}", serde_json::to_string(finding)?),
        Verdict::Passed => writeln!(output, "ok       {trial}"),
        Verdict::Skipped { reason } => writeln!(output, "skipped  {trial}: {reason}"),
        Verdict::Failed { breaks, problem, conversation } => {
            let (mark, meaning) = match breaks {
                Severity::Protocol => ("FAULT", "This breaks the protocol"),
                Severity::Rules => ("FAULT", "This breaks the rules of chess"),
                Severity::Habit => ("habit", "UCI allows this, but some clients do not"),
            };
            writeln!(output, "{mark}    {trial}\n         {meaning}: {problem}")?;
            conversation.iter().try_for_each(|line| writeln!(output, "           {line}"))
        }
    }
}
