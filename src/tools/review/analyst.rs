//! The engine that does the analysis: this one, or any that speaks UCI.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};

use super::game::Review;
use super::pv::{MultiPv, Pv};
use super::schedule::{Effort, Progress};
use crate::formats::limits::Limits;
use crate::formats::pgn::Record;
use crate::formats::uci::{Command, Go, Info, Reply};
use crate::play::player::{
    Deadline, EngineError, EngineProcess, EngineRules, MinimaxPlayer, PlayerKind, PlayerSetup,
    PlayerSpec,
};
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

enum Engine {
    Own(Box<MinimaxPlayer>),
    /// With the rules that it has been told to play.
    Other(Box<EngineProcess>, Option<EngineRules>),
}

pub(crate) struct Analyst {
    pub name: String,
    engine: Engine,
    spec: PlayerSpec,
    setup: PlayerSetup,
    lines: usize,
}

impl Analyst {
    pub fn new(spec: PlayerSpec, setup: PlayerSetup, lines: usize) -> anyhow::Result<Self> {
        let (engine, name) = match spec.kind {
            PlayerKind::Minimax => {
                let mut player = spec.start_minimax(&setup)?;
                player.searcher_mut().set_lines(lines);
                (Engine::Own(Box::new(player)), format!("Tabiya {}", env!("CARGO_PKG_VERSION")))
            }
            PlayerKind::Engine(_) => {
                let mut process = spec.start_engine(&setup)?;
                let name = process.name().to_owned();
                if lines > 1 && process.option("MultiPV").is_some() {
                    process
                        .set_option("MultiPV", Some(&lines.to_string()))
                        .map_err(engine_error(&name))?;
                }
                (Engine::Other(Box::new(process), None), name)
            }
            _ => bail!("--engine takes minimax or the command of a UCI engine"),
        };
        Ok(Self { name: spec.name.clone().unwrap_or(name), engine, spec, setup, lines })
    }

    pub fn is_cancelled(&self) -> bool {
        self.setup.cancel.is_cancelled()
    }

    /// Forgets what was analysed before, and gets ready for the rules of `position`.
    pub fn begin(&mut self, position: &AnyPosition) -> anyhow::Result<()> {
        let needed = EngineRules::of(position);
        if matches!(&self.engine, Engine::Other(_, Some(rules)) if *rules != needed) {
            *self = Self::new(self.spec.clone(), self.setup.clone(), self.lines)?;
        }
        let (process, rules) = match &mut self.engine {
            Engine::Own(player) => {
                player.searcher_mut().clear();
                return Ok(());
            }
            Engine::Other(process, rules) => (process, rules),
        };
        if rules.replace(needed).is_none() {
            process
                .set_rules(position, self.setup.variant_file.as_deref())
                .map_err(engine_error(&self.name))?;
        }
        let deadline = Deadline::after(self.setup.timeout, &self.setup.cancel);
        match process.send(&Command::NewGame).and_then(|()| process.synchronise(&deadline)) {
            Err(EngineError::Cancelled) => Ok(()),
            ready => ready.map_err(engine_error(&self.name)),
        }
    }

    /// The best line, or `None` if it was cancelled. `listen` hears each line as it improves.
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut listen: impl FnMut(&Pv),
    ) -> anyhow::Result<Option<Pv>> {
        // Engines disagree on what to say when there is no move.
        if game.legal_moves().is_empty() {
            return Ok(Pv::of_finished(game));
        }
        let (cancel, position) = (&self.setup.cancel, game.position());
        let best = match &mut self.engine {
            Engine::Own(player) => {
                Ok((&player.analyse(game, limits, cancel, |report| listen(&report.into()))).into())
            }
            Engine::Other(process, _) => ask_uci_engine(process, game, limits, &self.setup, listen),
        };
        if cancel.is_cancelled() {
            return Ok(None);
        }
        best.map(Some).map_err(|error| anyhow!("{} {error:#}, in {}", self.name, position.fen()))
    }

    /// The review of a game, or `None` if it was cancelled.
    pub fn review(
        &mut self,
        record: &Record,
        effort: &Effort,
        mut listen: impl FnMut(Progress),
    ) -> anyhow::Result<Option<Review>> {
        self.begin(record.start())?;
        let review = Review::of_record(record, effort, |game, limits, progress| {
            listen(progress);
            let mut found = MultiPv::default();
            let best = self.analyse(game, limits, |pv| found.update(pv.clone()));
            found.update(best.map_err(Some)?.ok_or(None)?);
            Ok(found.lines())
        });
        review.map(Some).or_else(|error: Option<_>| error.map_or(Ok(None), Err))
    }
}

fn engine_error(name: &str) -> impl Fn(EngineError) -> anyhow::Error {
    move |error| anyhow!("{name} {error}")
}

fn ask_uci_engine(
    process: &mut EngineProcess,
    game: &Game,
    limits: &Limits,
    setup: &PlayerSetup,
    mut listen: impl FnMut(&Pv),
) -> anyhow::Result<Pv> {
    let go = Go::asking(limits);
    let allowed = go.movetime.map_or(Duration::MAX, |time| time.saturating_add(setup.timeout));
    let deadline = Deadline::after(allowed, &setup.cancel);
    process.send(&since_last_pass(game))?;
    process.send(&Command::Go(go))?;
    let mut best: Option<Pv> = None;
    let answer = loop {
        match process.read_reply("bestmove", &deadline)? {
            Reply::BestMove { best, .. } => break best.unwrap_or_default(),
            Reply::Info(info) if info.bound.is_none() || best.is_none() => {
                let pv = read_pv(game.position(), &info).inspect(&mut listen);
                best = pv.filter(|pv| pv.rank == 1).or(best);
            }
            _ => {}
        }
    };
    let mv = parse_coordinates(game.position(), &answer).context("played an illegal move")?;
    let with_move = |best: Pv| {
        if best.line.first() == Some(&mv) { best } else { Pv { line: vec![mv], ..best } }
    };
    best.map(with_move).context("gave no score")
}

/// Few engines take a null move, so the history starts after the last one.
fn since_last_pass(game: &Game) -> Command {
    let skipped = game.moves().rposition(|mv| mv == Move::NULL).map_or(0, |index| index + 1);
    let mut start = Variant::for_other_engines(game.start());
    for mv in game.moves().take(skipped) {
        start.make(mv);
    }
    Command::position(&start, game.moves().skip(skipped))
}

/// What an `info` line says, with as much of its line as is legal.
fn read_pv(position: &AnyPosition, info: &Info) -> Option<Pv> {
    let (score, mut position) = (info.score?, position.clone());
    let play = |text: &String| {
        let mv = parse_coordinates(&position, text).ok()?;
        position.make(mv);
        Some(mv)
    };
    let line = info.pv.iter().map_while(play).collect();
    let rank = info.rank.unwrap_or(1).max(1) as usize;
    Some(Pv { rank, line, score, depth: info.depth.unwrap_or(0), nodes: info.nodes.unwrap_or(0) })
}
