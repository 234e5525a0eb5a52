//! Sets a match up, follows it and prints its result.

use std::io::{self, Write};
use std::time::Instant;

use super::args::Args;
use super::foreign::Announcer;
use super::progress::Progress;
use super::summary::Summary;
use crate::front::cli::marked_file::PLOT;
use crate::front::cli::terminal::{self, Verdict, complain};
use crate::play::arena::{
    Conditions, Existing, Fingerprints, GameResult, Journal, Match, MatchFile, News, Rules,
    Schedule, Scoresheet, Standings, Terms, conditions, describe_limits,
};
use crate::rules::position::Position;
use crate::support::cancel::Cancel;
use crate::support::chart::{self, History};

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let players = args.players()?;
    let args = args.settings;
    let named = args.game.files(&players).writes("-epdout", args.epd.as_ref());
    let named = named.writes("-log", args.log.as_ref());
    named.writes("--pgn", args.pgn.as_ref()).writes("--plot", args.plot.as_ref()).check()?;
    let variants = args.game.variant.catalogue()?;
    let open = |path| MatchFile::open(path, args.existing(), variants.clone());
    let mut file = args.pgn.as_deref().map(open).transpose()?;
    file.iter_mut().for_each(|file| file.style = args.style.clone());
    let positions = args.epd.as_deref().map(|path| Journal::open(path, true)).transpose()?;
    let earlier = file.as_mut().filter(|_| args.existing() == Existing::Resume);
    args.plot.as_deref().map(|path| PLOT.check(path)).transpose()?;
    let mut setup = args.game.setup(earlier.as_deref().map(MatchFile::seed).transpose()?.flatten());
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
    if let Some(file) = earlier {
        let terms = Terms { conditions: &conditions, fingerprints: &fingerprints };
        file.resume(&schedule, &mut rules, terms, |game| scorer.add(game))?;
    }
    setup.cancel = terminal::cancel_on_interrupt()?;
    let contest = Match::prepare(&players, &setup, rules, args.game.concurrency)?;
    scorer.summary.names = contest.names().to_vec();
    scorer.summary.anchor = args.anchor.as_ref().map(|it| it.among(contest.names())).transpose()?;

    if args.announcer.is_some() {
        let (games, players) = (schedule.games(), contest.names().join(", "));
        complain(format_args!("{games} games of {players}; {conditions}"));
    }

    let restarts = contest.restarts_players();
    let keeper = Keeper { file, positions, conditions, fingerprints, restarts };
    let played = scorer.follow(contest, keeper, args.announcer.as_ref(), &setup.cancel);
    let Scorer { summary, history } = scorer;
    let text = match &args.announcer {
        Some(announcer) => announcer.conclusion(&summary)?,
        None if args.json => format!("{:#}\n", summary.to_json()?),
        None => summary.to_text()?,
    };
    let printed = io::stdout().write_all(text.as_bytes());
    if let Some((path, history)) = args.plot.zip(history) {
        PLOT.write(&path, chart::svg("games", &summary.panels(history))?)?;
    }
    played?;
    Ok(printed.map(|()| Verdict::Clean)?)
}

/// Stores each game with what produced it.
struct Keeper {
    file: Option<MatchFile>,
    /// For the last position of each game.
    positions: Option<Journal>,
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
        if let Some(positions) = &mut self.positions {
            positions.append(&format!("{}\n", sheet.game.position().fen()))?;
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
        announcer: Option<&Announcer>,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        let earlier = self.summary.standings.games();
        if earlier > 0 {
            complain(format_args!("note: games played already: {earlier}"));
        }
        if self.summary.is_test_over() {
            return Ok(());
        }
        let mut progress =
            announcer.is_none().then(|| Progress::new(earlier, self.summary.planned));
        let mut saved = Ok(());
        self.summary.started = Instant::now();
        let played = contest.run(|news| {
            if saved.is_ok() {
                saved = self.hear(news, &mut keeper, announcer, progress.as_mut());
            }
            if saved.is_err() || self.summary.is_test_over() {
                cancel.cancel();
            }
        });
        saved?;
        Ok(played?)
    }

    fn hear(
        &mut self,
        news: News,
        keeper: &mut Keeper,
        announcer: Option<&Announcer>,
        progress: Option<&mut Progress>,
    ) -> anyhow::Result<()> {
        let sheet = match (news, announcer) {
            (News::Started(index, players), Some(announcer)) => {
                return Ok(announcer.started(index, players, &self.summary)?);
            }
            (News::Started(..), None) => return Ok(()),
            (News::Finished(sheet), _) => sheet,
        };
        progress.iter().for_each(|progress| progress.note_forfeit(&sheet, &self.summary.names));
        keeper.keep(&sheet, &self.summary.names)?;
        self.add(&sheet.result());
        progress.into_iter().for_each(|progress| progress.advance(|| self.summary.brief()));
        announcer.map_or(Ok(()), |announcer| announcer.finished(&sheet, &self.summary))
    }
}
