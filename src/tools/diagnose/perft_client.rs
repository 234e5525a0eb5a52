//! Asks another engine for perft counts, in whichever dialect it speaks.

use std::time::Duration;

use super::divide_line::DivideLine;
use super::error::DiagnoseError;
use super::test_position::TestPosition;
use crate::formats::uci::Command;
use crate::play::player::{Deadline, EngineError, EngineProcess, PlayerSetup, PlayerSpec};
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::cancel::Cancel;
use crate::support::text::{excerpt, one_line};

/// UCI has no perft, so these are tried in turn.
const USUAL_COMMANDS: [&str; 4] = ["go perft", "perft", "divide", "go divide"];
/// After this long a silence, an engine that is ready has said all it will about a perft of 1.
const SILENCE: Duration = Duration::from_secs(3);
/// The same once totals are to be had, and a divide would only be better.
const SHORT_SILENCE: Duration = Duration::from_millis(300);

/// An engine's counts.
pub(super) enum Counts {
    /// Moves with their counts, sorted.
    Divide(Vec<(String, u128)>),
    Total(u128),
}

/// What an engine prints. Many answer `isready` while they count, so only a total surely ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    MovesAndTotal,
    MovesOnly,
    TotalOnly,
}

#[derive(Debug)]
pub(super) struct PerftClient {
    process: EngineProcess,
    timeout: Duration,
    cancel: Cancel,
    command: String,
    layout: Layout,
}

/// What an engine has said to one request.
#[derive(Default)]
struct Answer {
    moves: Vec<(String, u128)>,
    total: Option<u128>,
    is_ready: bool,
    /// The last line that was no part of a count.
    remark: String,
}

impl PerftClient {
    /// Starts an engine for the variant of `position`, and finds the first command that gives a
    /// divide, or else the first that gives a total. Each gets a fresh process, since a wrong one
    /// may start a search.
    pub fn start(
        spec: &PlayerSpec,
        setup: &PlayerSetup,
        position: &AnyPosition,
        command: Option<&str>,
    ) -> Result<Self, DiagnoseError> {
        let start = TestPosition::from(Variant::of(position).start());
        let commands = command.as_ref().map_or(&USUAL_COMMANDS[..], std::slice::from_ref);
        let (mut with_totals, mut failures) = (None, Vec::new());
        for command in commands {
            let mut client = Self::launch(spec, setup, position, command)?;
            match client
                .learn_layout(&start, if with_totals.is_some() { SHORT_SILENCE } else { SILENCE })
            {
                Ok(()) if client.layout == Layout::TotalOnly => {
                    with_totals = with_totals.or(Some(client))
                }
                Ok(()) => return Ok(client),
                Err(DiagnoseError::Engine(reason)) => {
                    failures.push(client.with_request(reason, &start, 1))
                }
                Err(error) => return Err(error),
            }
        }
        with_totals.ok_or_else(|| {
            let others = commands[1..].join("', '");
            let advice =
                format!("\nNor does it answer '{others}'; name its command with --perft-command.");
            DiagnoseError::Engine(
                failures.swap_remove(0) + if others.is_empty() { "" } else { &advice },
            )
        })
    }

    fn launch(
        spec: &PlayerSpec,
        setup: &PlayerSetup,
        position: &AnyPosition,
        command: &str,
    ) -> Result<Self, DiagnoseError> {
        let (process, cancel, command) =
            (spec.start_engine(setup)?.into_process()?, setup.cancel.clone(), one_line(command));
        let mut client =
            Self { process, timeout: setup.timeout, cancel, command, layout: Layout::TotalOnly };
        let deadline = Deadline::after(setup.timeout, &setup.cancel);
        let told = client.process.set_rules(position, setup.variant_file.as_deref());
        told.and_then(|()| client.process.synchronise(&deadline)).map_err(|it| client.blame(it))?;
        Ok(client)
    }

    pub fn name(&self) -> &str {
        self.process.name()
    }

    /// The engine's counts, which should come to about so many `nodes`.
    pub fn count(
        &mut self,
        position: &TestPosition,
        depth: u32,
        nodes: u128,
    ) -> Result<Counts, DiagnoseError> {
        let work = Duration::from_micros(nodes.try_into().unwrap_or(u64::MAX));
        let answer = self.ask(position, depth, self.timeout.saturating_add(work));
        match answer.map_err(|error| self.blame(error)).and_then(|it| self.audit(it, depth)) {
            Err(DiagnoseError::Engine(reason)) => {
                Err(DiagnoseError::Engine(self.with_request(reason, position, depth)))
            }
            counts => counts,
        }
    }

    fn learn_layout(
        &mut self,
        start: &TestPosition,
        silence: Duration,
    ) -> Result<(), DiagnoseError> {
        let mut answer = Answer::default();
        let heard = self.request(start, 1).and_then(|()| {
            while !(answer.is_ready && answer.total.is_some()) {
                let patience = if answer.is_ready { silence } else { Duration::MAX };
                self.hear(&mut answer, patience.min(self.timeout))?;
            }
            Ok(())
        });
        match heard {
            Err(EngineError::Hung { .. }) if answer.is_ready => {}
            heard => heard.map_err(|error| self.blame(error))?,
        }
        self.layout = match (answer.moves.len(), answer.total) {
            (1.., Some(_)) => Layout::MovesAndTotal,
            (1.., None) => Layout::MovesOnly,
            (0, Some(1..)) => Layout::TotalOnly,
            (0, _) => {
                let wanted = "it must print a total, or a line such as 'e2e4: 20' for each move";
                return Err(self.blame(self.lacks_command(&format!("{wanted}{}", answer.quote()))));
            }
        };
        Ok(())
    }

    fn ask(
        &mut self,
        position: &TestPosition,
        depth: u32,
        patience: Duration,
    ) -> Result<Answer, EngineError> {
        let mut answer = Answer::default();
        self.request(position, depth)?;
        while !answer.is_ready || self.layout != Layout::MovesOnly && answer.total.is_none() {
            self.hear(&mut answer, patience)?;
        }
        Ok(answer)
    }

    fn request(&mut self, position: &TestPosition, depth: u32) -> Result<(), EngineError> {
        self.process.send(&position.command())?;
        self.process.send_line(self.command_for(depth))?;
        self.process.send(&Command::IsReady)
    }

    fn command_for(&self, depth: u32) -> String {
        match self.command.split_once("{depth}") {
            Some((before, after)) => format!("{before}{depth}{after}"),
            None => format!("{} {depth}", self.command),
        }
    }

    /// Waits for the next line that adds to the answer. Chatter wins the engine no time.
    fn hear(&mut self, answer: &mut Answer, patience: Duration) -> Result<(), EngineError> {
        let deadline = Deadline::after(patience, &self.cancel);
        let awaited = match self.layout {
            Layout::TotalOnly => "count",
            _ if answer.moves.is_empty() => "divide",
            _ => "end to its divide",
        };
        loop {
            let text = self.process.read_line(awaited, &deadline)?;
            match DivideLine::parse(&text) {
                DivideLine::Move(mv, count) => answer.moves.push((mv, count)),
                // Some print a total for each depth up to the one that was asked for.
                DivideLine::Total(total) if self.layout == Layout::TotalOnly => {
                    answer.total = Some(total)
                }
                // A total that follows no move is left over from the last divide, unless it is 0.
                DivideLine::Total(total) if total == 0 || !answer.moves.is_empty() => {
                    answer.total = answer.total.filter(|&first| first > 0).or(Some(total));
                }
                DivideLine::Ready if !answer.is_ready => answer.is_ready = true,
                DivideLine::Search => return Err(self.lacks_command("it began a search instead")),
                _ => {
                    if !text.trim().is_empty() {
                        answer.remark = text;
                    }
                    continue;
                }
            }
            return Ok(());
        }
    }

    /// A line that we misread must not pass for a fault in the engine's rules.
    fn audit(&self, mut answer: Answer, depth: u32) -> Result<Counts, DiagnoseError> {
        if let (Layout::TotalOnly, Some(total)) = (self.layout, answer.total) {
            return Ok(Counts::Total(total));
        }
        if depth == 1 {
            // Engines disagree on whether a move with no plies under it counts 0 or 1.
            answer.moves.iter_mut().for_each(|(_, count)| *count = 1);
        }
        let sum = answer.moves.iter().fold(0, |sum: u128, (_, count)| sum.saturating_add(*count));
        if let Some(total) = answer.total.filter(|&total| total != sum) {
            let (name, quote) = (self.name(), answer.quote());
            return Err(DiagnoseError::Engine(format!(
                "{name} gave a total of {total} for moves that add up to {sum}{quote}"
            )));
        }
        answer.moves.sort_unstable();
        Ok(Counts::Divide(answer.moves))
    }

    fn lacks_command(&self, evidence: &str) -> EngineError {
        EngineError::Unsupported(format!("has no '{}': {evidence}", self.command))
    }

    fn blame(&self, error: EngineError) -> DiagnoseError {
        let advice = match error {
            EngineError::Cancelled => return DiagnoseError::Cancelled,
            EngineError::Hung { .. } => "; --timeout allows more",
            _ => "",
        };
        DiagnoseError::Engine(format!("{} {error}{advice}", self.name()))
    }

    /// Adds what to type to see the same again.
    fn with_request(&self, reason: String, position: &TestPosition, depth: u32) -> String {
        format!("{reason}\nIt was sent:\n  {}\n  {}", position.command(), self.command_for(depth))
    }
}

impl Answer {
    fn quote(&self) -> String {
        match excerpt(&self.remark).as_str() {
            "" => String::new(),
            remark => format!("; it said '{remark}'"),
        }
    }
}
