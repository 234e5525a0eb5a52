//! Sets a match up, follows it and prints its result.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::ProgressBar;

use super::args::Args;
use super::pgn_file::PgnFile;
use super::summary::Summary;
use crate::front::cli::files::open_text;
use crate::front::cli::terminal::{self, Verdict, complain};
use crate::play::arena::{Match, Rules, Scoresheet, Standings};
use crate::play::openings::{Openings, Selection};
use crate::play::player::PlayerSetup;
use crate::rules::board::Color;
use crate::rules::game::Ending;
use crate::support::cancel::Cancel;

/// Off a terminal, the least time between two lines of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    // Small enough to type again, and for any reader of JSON.
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let openings = openings(&args, seed)?;
    let cancel = terminal::cancel_on_interrupt()?;
    let mut pgn = args.pgn.as_deref().map(PgnFile::create).transpose()?;
    let contest = prepare(&args, openings, seed, &cancel)?;
    let mut summary = Summary {
        names: contest.names(),
        faults: contest.faults(),
        planned: args.games(),
        limits: args.describe_limits(),
        seed,
        started: Instant::now(),
        standings: Standings::default(),
        sprt: args.sprt,
        accepted: None,
    };
    let (mut progress, mut saved) = (Progress::new(args.games()), Ok(()));
    let played = contest.run(|sheet| {
        if let (Some(file), Ok(())) = (&mut pgn, &saved) {
            saved = file.append(&sheet.to_pgn(&summary.names));
        }
        summary.add(&sheet);
        progress.show(&sheet, &summary);
        if saved.is_err() || summary.accepted.is_some() {
            cancel.cancel();
        }
    });
    progress.bar.finish_and_clear();
    let text = if args.json { format!("{:#}\n", summary.to_json()) } else { summary.to_string() };
    let printed = io::stdout().write_all(text.as_bytes());
    saved?;
    played.context("cannot start a thread for each game")?;
    Ok(printed.map(|()| Verdict::Clean)?)
}

fn openings(args: &Args, seed: u64) -> anyhow::Result<Openings> {
    let selection = Selection {
        variant: args.rules.chosen()?,
        plies: args.opening_plies.map(usize::from),
        count: args.games().div_ceil(2),
        seed,
    };
    let Some(path) = &args.openings else { return Ok(Openings::random(selection)) };
    let openings = Openings::read(open_text(path)?, args.rules.catalogue()?, selection)
        .with_context(|| format!("cannot use the openings in {}", path.display()))?;
    if let Some(size) = openings.repeat_after() {
        complain(format_args!("note: the openings repeat after {} games", 2 * size));
    }
    Ok(openings)
}

fn prepare(args: &Args, openings: Openings, seed: u64, cancel: &Cancel) -> anyhow::Result<Match> {
    let (control, cores) = (args.control(), terminal::all_cores());
    let is_timed = control.is_some() || args.limits.movetime.is_some();
    let threads = args.threads.unwrap_or(1).saturating_mul(args.concurrency as usize);
    if is_timed && threads > cores {
        complain(format_args!("note: {threads} threads share {cores} cores in timed games"));
    }
    let setup = PlayerSetup {
        limits: args.limits.limits(),
        seed,
        hash: args.hash,
        threads: args.threads,
        variant_file: args.rules.variant_file.clone(),
        timeout: args.timeout,
        cancel: cancel.clone(),
        ..PlayerSetup::default()
    };
    let rules = Rules { games: args.games(), openings, control, adjudication: args.adjudication() };
    let players = [args.first.clone(), args.second.clone()];
    Ok(Match::prepare(players, &setup, rules, args.concurrency)?)
}

/// A bar on a terminal, and elsewhere a line now and then.
struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    fn new(games: u64) -> Self {
        let bar = terminal::progress_bar(games);
        bar.tick();
        Self { bar, last_line: Instant::now() }
    }

    fn show(&mut self, sheet: &Scoresheet, summary: &Summary) {
        if matches!(sheet.outcome.ending, Ending::Forfeit(_) | Ending::FlagFall(_)) {
            let [white, black] = Color::ALL.map(|color| &summary.names[sheet.player_of(color)]);
            let line = format!("game {}, {white} - {black}: {}", sheet.index + 1, sheet.outcome);
            self.bar.suspend(|| complain(line));
        }
        self.bar.set_message(summary.brief());
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_line.elapsed() >= PROGRESS_INTERVAL {
            let games = summary.standings.games();
            complain(format_args!("{games}/{}  {}", summary.planned, summary.brief()));
            self.last_line = Instant::now();
        }
    }
}
