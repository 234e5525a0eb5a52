//! Another engine, asked for divides.

use std::time::Duration;

use anyhow::{anyhow, bail, ensure};

use super::layout::DivideLine;
use super::line::Line;
use crate::formats::uci::{Command, Go};
use crate::play::player::{Deadline, EngineError, EngineProcess, PlayerSetup, PlayerSpec};
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::cancel::Cancel;
use crate::support::text::excerpt;

/// After this long a silence, an engine that is ready has said all it will about a perft of 1.
const LAST_WORD: Duration = Duration::from_secs(3);

/// Moves with their counts, sorted.
pub(super) type Counts = Vec<(String, u128)>;

pub(super) struct Rival {
    process: EngineProcess,
    timeout: Duration,
    cancel: Cancel,
    /// Many engines answer `isready` while they count, so only a total surely ends a divide.
    prints_total: bool,
}

/// What an engine has said to one `go perft`.
#[derive(Default)]
struct Answer {
    moves: Counts,
    total: Option<u128>,
    is_ready: bool,
    /// The last line that was no part of a divide.
    remark: String,
}

impl Rival {
    /// Starts an engine for the variant of `position`, and makes sure that it has a divide.
    pub fn start(
        spec: &PlayerSpec,
        setup: &PlayerSetup,
        position: &AnyPosition,
    ) -> anyhow::Result<Self> {
        let (process, cancel) = (spec.start_engine(setup)?, setup.cancel.clone());
        let mut rival = Self { process, timeout: setup.timeout, cancel, prints_total: true };
        let deadline = Deadline::after(setup.timeout, &setup.cancel);
        let told = rival.process.set_rules(position, setup.variant_file.as_deref());
        told.and_then(|()| rival.process.synchronise(&deadline)).map_err(|it| rival.blame(it))?;
        let start = Line::new(Variant::of(position).start(), None);
        rival.learn_layout(&start).map_err(|error| with_request(&error, &start, 1))?;
        Ok(rival)
    }

    pub fn name(&self) -> &str {
        self.process.name()
    }

    /// The engine's divide, which should come to about so many `nodes`.
    pub fn divide(&mut self, line: &Line, depth: u32, nodes: u128) -> anyhow::Result<Counts> {
        let work = Duration::from_micros(nodes.try_into().unwrap_or(u64::MAX));
        let answer = self.ask(line, depth, self.timeout.saturating_add(work));
        let counts = answer.map_err(|error| self.blame(error)).and_then(|it| self.audit(it, depth));
        counts.map_err(|error| with_request(&error, line, depth))
    }

    fn learn_layout(&mut self, start: &Line) -> anyhow::Result<()> {
        let mut answer = Answer::default();
        let heard = self.request(start, 1).and_then(|()| {
            while !(answer.is_ready && answer.total.is_some()) {
                let patience = if answer.is_ready { LAST_WORD } else { Duration::MAX };
                self.hear(&mut answer, patience.min(self.timeout))?;
            }
            Ok(())
        });
        match heard {
            Err(EngineError::Hung { .. }) if answer.is_ready => {}
            heard => heard.map_err(|error| self.blame(error))?,
        }
        if answer.moves.is_empty() {
            let wanted = "it must print a line such as 'e2e4: 20' for each move";
            bail!("{} has no 'go perft' with a divide: {wanted}{}", self.name(), answer.quote());
        }
        self.prints_total = answer.total.is_some();
        Ok(())
    }

    fn ask(&mut self, line: &Line, depth: u32, patience: Duration) -> Result<Answer, EngineError> {
        let mut answer = Answer::default();
        self.request(line, depth)?;
        while !answer.is_ready || self.prints_total && answer.total.is_none() {
            self.hear(&mut answer, patience)?;
        }
        Ok(answer)
    }

    fn request(&mut self, line: &Line, depth: u32) -> Result<(), EngineError> {
        let go = Command::Go(Go { perft: Some(depth), ..Go::default() });
        [line.command(), go, Command::IsReady].iter().try_for_each(|it| self.process.send(it))
    }

    /// Waits for the next line that adds to the answer. Chatter wins the engine no time.
    fn hear(&mut self, answer: &mut Answer, patience: Duration) -> Result<(), EngineError> {
        let deadline = Deadline::after(patience, &self.cancel);
        let awaited = if answer.moves.is_empty() { "divide" } else { "end to its divide" };
        loop {
            let text = self.process.read_line(awaited, &deadline)?;
            match DivideLine::parse(&text) {
                DivideLine::Move(mv, count) => answer.moves.push((mv, count)),
                // A total that follows no move is left over from the last divide, unless it is 0.
                DivideLine::Total(total) if total == 0 || !answer.moves.is_empty() => {
                    answer.total = answer.total.filter(|&first| first > 0).or(Some(total));
                }
                DivideLine::Ready if !answer.is_ready => answer.is_ready = true,
                DivideLine::Search => {
                    return Err(searched());
                }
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
    fn audit(&self, mut answer: Answer, depth: u32) -> anyhow::Result<Counts> {
        if depth == 1 {
            // Engines disagree on whether a move with no plies under it counts 0 or 1.
            answer.moves.iter_mut().for_each(|(_, count)| *count = 1);
        }
        let sum = answer.moves.iter().fold(0, |sum: u128, (_, count)| sum.saturating_add(*count));
        let (name, total, quote) = (self.name(), answer.total.unwrap_or(sum), answer.quote());
        ensure!(
            total == sum,
            "{name} gave a total of {total} for moves that add up to {sum}{quote}"
        );
        answer.moves.sort_unstable();
        Ok(answer.moves)
    }

    fn blame(&self, error: EngineError) -> anyhow::Error {
        match error {
            EngineError::Hung { .. } => anyhow!("{} {error}; --timeout allows more", self.name()),
            error => anyhow!("{} {error}", self.name()),
        }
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

fn searched() -> EngineError {
    EngineError::Unsupported("has no 'go perft': it began a search instead".into())
}

/// Adds what to type to see the same again.
fn with_request(error: &anyhow::Error, line: &Line, depth: u32) -> anyhow::Error {
    anyhow!("{error}\nIt was sent:\n  {}\n  go perft {depth}", line.command())
}
