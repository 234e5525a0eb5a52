//! The engine that does the analysis: this one, or any that speaks UCI.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};

use crate::formats::report::{Report, Score};
use crate::formats::uci::{Command, Go, Info, Reply};
use crate::play::player::{
    Deadline, EngineError, EngineProcess, MinimaxPlayer, PlayerKind, PlayerSetup, PlayerSpec,
};
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

/// One line of play.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    /// 1 for the best.
    pub rank: usize,
    pub line: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    pub depth: u32,
    pub nodes: u64,
}

impl From<&Report> for Finding {
    fn from(report: &Report) -> Self {
        let Report { rank, score, depth, nodes, .. } = *report;
        Self { rank, line: report.line.clone(), score, depth, nodes }
    }
}

pub(super) fn score_json(score: Score) -> Value {
    match score {
        Score::Centipawns(value) => json!({ "cp": value }),
        Score::Mate(moves) => json!({ "mate": moves }),
    }
}

enum Engine {
    Own(Box<MinimaxPlayer>),
    /// With the variant that it has been told to play.
    Other(Box<EngineProcess>, Option<String>),
}

pub(super) struct Analyst {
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
                        .map_err(blame(&name))?;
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
        let variant = Variant::of(position).name().to_owned();
        if matches!(&self.engine, Engine::Other(_, Some(rules)) if *rules != variant) {
            *self = Self::new(self.spec.clone(), self.setup.clone(), self.lines)?;
        }
        let (process, rules) = match &mut self.engine {
            Engine::Own(player) => {
                player.searcher_mut().clear();
                return Ok(());
            }
            Engine::Other(process, rules) => (process, rules),
        };
        if rules.replace(variant).is_none() {
            process
                .set_rules(position, self.setup.variant_file.as_deref())
                .map_err(blame(&self.name))?;
        }
        let deadline = Deadline::after(self.setup.timeout, &self.setup.cancel);
        match process.send(&Command::NewGame).and_then(|()| process.synchronise(&deadline)) {
            Err(EngineError::Cancelled) => Ok(()),
            ready => ready.map_err(blame(&self.name)),
        }
    }

    /// The best line, or `None` if it was cancelled. `listen` hears each line as it improves.
    pub fn analyse(
        &mut self,
        game: &Game,
        mut listen: impl FnMut(&Finding),
    ) -> anyhow::Result<Option<Finding>> {
        let (PlayerSetup { limits, cancel, .. }, position) = (&self.setup, game.position());
        let best = match &mut self.engine {
            // Engines disagree on what to say when there is no move.
            _ if game.legal_moves().is_empty() => {
                let score = if position.in_check() { Score::Mate(0) } else { Score::Centipawns(0) };
                Ok(Finding { rank: 1, line: Vec::new(), score, depth: 0, nodes: 0 })
            }
            Engine::Own(player) => {
                Ok((&player.analyse(game, limits, cancel, |report| listen(&report.into()))).into())
            }
            Engine::Other(process, _) => consult(process, game, &self.setup, listen),
        };
        if cancel.is_cancelled() {
            return Ok(None);
        }
        best.map(Some).map_err(|error| anyhow!("{} {error:#}, in {}", self.name, position.fen()))
    }
}

fn blame(name: &str) -> impl Fn(EngineError) -> anyhow::Error {
    move |error| anyhow!("{name} {error}")
}

fn consult(
    process: &mut EngineProcess,
    game: &Game,
    setup: &PlayerSetup,
    mut listen: impl FnMut(&Finding),
) -> anyhow::Result<Finding> {
    let go = Go::asking(&setup.limits);
    let allowed = go.movetime.map_or(Duration::MAX, |time| time.saturating_add(setup.timeout));
    let deadline = Deadline::after(allowed, &setup.cancel);
    process.send(&since_last_pass(game))?;
    process.send(&Command::Go(go))?;
    let mut best: Option<Finding> = None;
    let answer = loop {
        match process.read_reply("bestmove", &deadline)? {
            Reply::BestMove { best, .. } => break best.unwrap_or_default(),
            Reply::Info(info) if info.bound.is_none() || best.is_none() => {
                let finding = finding(game.position(), &info).inspect(&mut listen);
                best = finding.filter(|finding| finding.rank == 1).or(best);
            }
            _ => {}
        }
    };
    let mv = parse_coordinates(game.position(), &answer).context("played an illegal move")?;
    let with_move = |best: Finding| {
        if best.line.first() == Some(&mv) { best } else { Finding { line: vec![mv], ..best } }
    };
    best.map(with_move).context("gave no score")
}

/// Few engines take a null move, so the history starts after the last one.
fn since_last_pass(game: &Game) -> Command {
    let skipped = game.moves().rposition(|mv| mv == Move::NULL).map_or(0, |index| index + 1);
    let mut start = game.start().clone();
    for mv in game.moves().take(skipped) {
        start.make(mv);
    }
    Command::position(&start, game.moves().skip(skipped))
}

/// What an `info` line says, with as much of its line as is legal.
fn finding(position: &AnyPosition, info: &Info) -> Option<Finding> {
    let (score, mut position) = (info.score?, position.clone());
    let play = |text: &String| {
        let mv = parse_coordinates(&position, text).ok()?;
        position.make(mv);
        Some(mv)
    };
    let line = info.pv.iter().map_while(play).collect();
    let rank = info.rank.unwrap_or(1).max(1) as usize;
    Some(Finding {
        rank,
        line,
        score,
        depth: info.depth.unwrap_or(0),
        nodes: info.nodes.unwrap_or(0),
    })
}
