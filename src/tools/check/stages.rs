//! Runs the trials in turn: the protocol, the rules, and short games.

use std::time::Duration;

use super::cases::{BASICS, CASES, Case, PONDERING};
use super::finding::{Finding, Severity, Verdict};
use super::probe::Probe;
use crate::formats::uci::Command;
use crate::play::adjudication::Adjudication;
use crate::play::arena::{Match, News, Rules, Scoresheet};
use crate::play::openings::{Openings, Order, Selection};
use crate::play::player::{
    Deadline, EngineError, FaultCounts, PlayerError, PlayerSetup, PlayerSpec,
};
use crate::rules::variant::Variant;
use crate::support::cancel::Cancel;
use crate::tools::diagnose::{EngineUnderTest, RandomPositions};

/// fastchess waits as long for `uciok`.
const START_UP: Duration = Duration::from_secs(10);
const PERFT_POSITIONS: usize = 100;
const GAMES: u64 = 4;

/// Tells `report` of each trial as it ends. It is an error if the engine cannot be run at all.
pub(crate) fn check(
    engine: &PlayerSpec,
    cancel: &Cancel,
    mut report: impl FnMut(Finding),
) -> Result<(), PlayerError> {
    let (timeout, cancel) = (START_UP, cancel.clone());
    let setup = PlayerSetup { timeout, cancel, allows_books: false, ..PlayerSetup::default() };
    let mut conclude = |trial, verdict: Verdict| {
        let has_passed = matches!(verdict, Verdict::Passed);
        let finding = (!setup.cancel.is_cancelled()).then_some(Finding { trial, verdict });
        finding.map(&mut report).map(|()| has_passed).ok_or(PlayerError::Cancelled)
    };
    let can_ponder = match engine.start_engine(&setup) {
        Ok(player) => player.has_option("Ponder"),
        Err(PlayerError::Engine { error, .. }) if is_broken_handshake(&error) => {
            let verdict = failed(Severity::Protocol, error, vec!["> uci".into()]);
            return conclude("uci is answered", verdict).map(drop);
        }
        Err(error) => return Err(error),
    };
    for case in BASICS {
        if !conclude(case.0, run(case, engine, &setup)?)? {
            return Ok(());
        }
    }
    for &case in CASES.iter().chain(PONDERING.iter().filter(|_| can_ponder)) {
        conclude(case.0, run(case, engine, &setup)?)?;
    }
    conclude("its perft agrees in random positions", rules(engine, &setup))?;
    conclude("short games end without a fault", games(engine, &setup)?).map(drop)
}

fn is_broken_handshake(error: &EngineError) -> bool {
    !matches!(error, EngineError::Start(_) | EngineError::Unsupported(_))
}

fn failed(breaks: Severity, problem: impl ToString, conversation: Vec<String>) -> Verdict {
    Verdict::Failed { breaks, problem: format!("it {}", problem.to_string()), conversation }
}

fn run(case: Case, engine: &PlayerSpec, setup: &PlayerSetup) -> Result<Verdict, PlayerError> {
    let mut process = engine.start_engine(setup)?.into_process()?;
    // Loading is allowed its time here, so that no trial is charged for it.
    let loaded = process.synchronise(&Deadline::after(START_UP, &setup.cancel));
    if let Err(error) = loaded {
        return Ok(failed(Severity::Protocol, error, vec!["> isready".into()]));
    }
    let (mut probe, (_, severity, trial)) = (Probe::new(process, &setup.cancel), case);
    Ok(match trial(&mut probe) {
        Ok(()) => Verdict::Passed,
        Err(problem) => failed(severity, problem, probe.conversation),
    })
}

fn rules(engine: &PlayerSpec, setup: &PlayerSetup) -> Verdict {
    let mut engine = EngineUnderTest::of(engine.clone());
    engine.set_cancel(&setup.cancel);
    engine.set_timeout(START_UP);
    let mut positions = RandomPositions::new(Variant::Chess, 0).take(PERFT_POSITIONS).enumerate();
    let first = positions.find_map(|(at, it)| Some((at, engine.compare(&it, 2).transpose()?)));
    match first {
        None => Verdict::Passed,
        Some((_, Ok(difference))) => {
            let lines = difference.to_string().lines().map(String::from).collect();
            failed(Severity::Rules, "counts other moves than the legal ones", lines)
        }
        // UCI has no perft, so an engine may well lack one.
        Some((0, Err(_))) => {
            Verdict::Skipped { reason: "it answers no usual perft command".into() }
        }
        Some((_, Err(error))) => {
            failed(Severity::Rules, "failed in a count", vec![error.to_string()])
        }
    }
}

fn games(engine: &PlayerSpec, setup: &PlayerSetup) -> Result<Verdict, PlayerError> {
    let mut engine = engine.clone();
    engine.control = "1+0.02".parse().ok();
    let opponent = "minimax,depth=4".parse().map_err(PlayerError::Setting)?;
    let (count, order) = (GAMES, Order::default());
    let openings =
        Openings::random(Selection { variant: None, plies: None, count, seed: 0, order });
    let rules = Rules {
        margin: Duration::from_millis(100),
        adjudication: Adjudication { max_moves: 60.try_into().ok(), ..Adjudication::default() },
        ..Rules::new(GAMES, openings)
    };
    let mut fault = None;
    Match::prepare([engine, opponent], setup, rules, 1)?.run(|news| {
        if let News::Finished(sheet) = news {
            fault = fault.take().or_else(|| fault_in(&sheet));
        }
    })?;
    Ok(fault.unwrap_or(Verdict::Passed))
}

fn fault_in(sheet: &Scoresheet) -> Option<Verdict> {
    let faults = sheet.faults[usize::from(sheet.players[0] != 0)];
    let position = Command::position(sheet.game.start(), sheet.game.moves());
    let problem = format!("had faults at 1+0.02 ({faults}). {}", sheet.outcome);
    let conversation = vec![format!("> {position}")];
    (faults != FaultCounts::default()).then(|| failed(Severity::Protocol, problem, conversation))
}
