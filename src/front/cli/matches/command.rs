//! Sets a match up, follows it and prints its result.

use std::io::{self, Write};
use std::time::Instant;

use super::args::Args;
use super::progress::Progress;
use super::summary::Summary;
use crate::front::cli::chart::{self, History};
use crate::front::cli::plot_file::{check_plot, write_plot};
use crate::front::cli::terminal::{self, Verdict, complain};
use crate::play::arena::{
    Conditions, Fingerprints, GameResult, Match, MatchFile, Rules, Schedule, Scoresheet, Standings,
    Terms, conditions, describe_limits,
};
use crate::support::cancel::Cancel;

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let players = args.players()?;
    let named = args.game.files(&players);
    named.writes("--pgn", args.pgn.as_ref()).writes("--plot", args.plot.as_ref()).check()?;
    let variants = args.game.variant.catalogue()?;
    let open = |path| MatchFile::open(path, args.resume, variants.clone());
    let mut file = args.pgn.as_deref().map(open).transpose()?;
    args.plot.as_deref().map(check_plot).transpose()?;
    let mut setup = args.game.setup(file.as_ref().map(MatchFile::seed).transpose()?.flatten());
    let mut rules = Rules { format: args.format(), ..args.game.rules(args.games(), setup.seed)? };
    args.game.check_cores(&players, &setup, &rules);

    let schedule = Schedule::new(players.len(), rules.format, rules.games);
    let conditions = conditions(&players, &setup, &rules);
    let fingerprints = Fingerprints::take(&players, &rules.openings, &variants);
    let summary = Summary {
        names: Vec::new(),
        planned: schedule.games(),
        limits: describe_limits(&players, &setup, &rules),
        seed: setup.seed,
        started: Instant::now(),
        standings: Standings::default(),
        is_tournament: players.len() > 2 || args.anchor.is_some(),
        anchor: None,
        sprt: args.sprt(),
        accepted: None,
    };
    let mut scorer = Scorer { summary, history: args.plot.as_ref().map(|_| History::default()) };
    if let Some(file) = &mut file {
        let terms = Terms { conditions: &conditions, fingerprints: &fingerprints };
        file.resume(&schedule, &mut rules, terms, |game| scorer.add(game))?;
    }
    setup.cancel = terminal::cancel_on_interrupt()?;
    let contest = Match::prepare(&players, &setup, rules, args.game.concurrency)?;
    scorer.summary.names = contest.names().to_vec();
    scorer.summary.anchor = args.anchor.as_ref().map(|it| it.among(contest.names())).transpose()?;

    let keeper = Keeper { file, conditions, fingerprints, restarts: contest.restarts_players() };
    let played = scorer.follow(contest, keeper, &setup.cancel);
    let Scorer { summary, history } = scorer;
    let text = if args.json { format!("{:#}\n", summary.to_json()?) } else { summary.to_text()? };
    let printed = io::stdout().write_all(text.as_bytes());
    if let Some((path, history)) = args.plot.zip(history) {
        write_plot(&path, chart::svg("games", &summary.panels(history))?)?;
    }
    played?;
    Ok(printed.map(|()| Verdict::Clean)?)
}

/// Stores each game with what produced it.
struct Keeper {
    file: Option<MatchFile>,
    conditions: Conditions,
    fingerprints: Fingerprints,
    /// Whether players start anew even without a failure.
    restarts: bool,
}

impl Keeper {
    /// A running engine is not touched by a new build, but one that starts again is.
    fn keep(&mut self, sheet: &Scoresheet, names: &[String]) -> anyhow::Result<()> {
        self.fingerprints.note_play();
        if self.restarts || sheet.has_failure() {
            self.fingerprints.check_files().map_err(anyhow::Error::msg)?;
        }
        let terms = Terms { conditions: &self.conditions, fingerprints: &self.fingerprints };
        Ok(self.file.iter_mut().try_for_each(|file| file.append(sheet, names, terms))?)
    }
}

/// Counts games, whether they were played now or before.
struct Scorer {
    summary: Summary,
    /// Only for a plot.
    history: Option<History<Standings>>,
}

impl Scorer {
    fn add(&mut self, game: &GameResult) {
        self.summary.add(game);
        if let Some(history) = &mut self.history {
            history.record(|| self.summary.standings.snapshot());
        }
    }

    /// Plays the games that are missing.
    fn follow(
        &mut self,
        contest: Match,
        mut keeper: Keeper,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        let earlier = self.summary.standings.games();
        if earlier > 0 {
            complain(format_args!("note: games played already: {earlier}"));
        }
        if self.summary.is_test_over() {
            return Ok(());
        }
        let (mut progress, mut saved) = (Progress::new(earlier, self.summary.planned), Ok(()));
        self.summary.started = Instant::now();
        let played = contest.run(|sheet| {
            progress.note_forfeit(&sheet, &self.summary.names);
            if saved.is_ok() {
                saved = keeper.keep(&sheet, &self.summary.names);
            }
            if saved.is_ok() {
                self.add(&sheet.result());
                progress.advance(|| self.summary.brief());
            }
            if saved.is_err() || self.summary.is_test_over() {
                cancel.cancel();
            }
        });
        saved?;
        Ok(played?)
    }
}
