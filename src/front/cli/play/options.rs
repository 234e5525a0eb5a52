//! The flags of `tabiya play`, and the game and players that they describe.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::saves::Saves;
use crate::engine::search::Strength;
use crate::formats::pgn::Record;
use crate::front::cli::args::{self, LimitArgs, PositionArgs, TextArgs};
use crate::front::cli::pgn::GameFile;
use crate::play::player::{Player, PlayerKind, PlayerSetup, PlayerSpec};
use crate::rules::board::Color;
use crate::rules::game::{Game, TimeControl};
use crate::support::cancel::Cancel;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// human, random, minimax or a UCI engine's command [default: human, or minimax against one]
    #[arg(long, value_name = "PLAYER")]
    white: Option<String>,
    /// The same for Black [default: minimax against a human, or else human]
    #[arg(long, value_name = "PLAYER")]
    black: Option<String>,
    /// How well minimax plays, from 0 to 20 [default: 20]
    #[arg(long, value_name = "0..20", value_parser = clap::value_parser!(u32).range(0..=20))]
    level: Option<u32>,
    /// The same as a rating
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u32).range(ratings()), conflicts_with = "level")]
    elo: Option<u32>,
    /// The time control in seconds, such as 300+2, 5:00 or 40/5400
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Resume the game in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    pgn: Option<PathBuf>,
    /// Which game of that file, from 1
    #[arg(long, value_name = "N", requires = "pgn", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Each engine's threads
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// Each engine's hash table
    #[arg(long, value_name = "MB", value_parser = args::megabytes)]
    hash: Option<usize>,
    /// Fixes the random player's moves and the Chess960 start
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn ratings() -> std::ops::RangeInclusive<i64> {
    let (lowest, highest) = Strength::ELO_RANGE.into_inner();
    lowest.into()..=highest.into()
}

impl Args {
    /// A side that is not named is whichever makes it a game of one human against an engine.
    pub(super) fn specs(&self) -> anyhow::Result<[PlayerSpec; 2]> {
        let opponent =
            |other: &PlayerSpec| if other.kind == PlayerKind::Human { "minimax" } else { "human" };
        let named_black =
            self.black.as_deref().map(|text| self.spec(text, "--black")).transpose()?;
        let white = self.white.as_deref().or(named_black.as_ref().map(opponent));
        let white = self.spec(white.unwrap_or("human"), "--white")?;
        let black = named_black.map_or_else(|| self.spec(opponent(&white), "--black"), Ok)?;
        let has_minimax = [&white, &black].iter().any(|spec| spec.kind == PlayerKind::Minimax);
        ensure!(
            has_minimax || self.level.or(self.elo).is_none(),
            "--level and --elo are for minimax; give another engine its own option, \
             as in 'stockfish,Skill Level=3'"
        );
        Ok([white, black])
    }

    pub(super) fn check_files(&self, players: &[PlayerSpec]) -> anyhow::Result<()> {
        let named = self.position.rules.files().played_by(players);
        named.reads("--pgn", self.pgn.as_ref()).reads("the moves", Some("-")).check()
    }

    /// `--level` and `--elo` are short for options of minimax.
    fn spec(&self, text: &str, flag: &str) -> anyhow::Result<PlayerSpec> {
        let parse = |text: &str| text.parse::<PlayerSpec>().map_err(|why| anyhow!("{flag}: {why}"));
        match (parse(text)?, self.level, self.elo) {
            (spec, ..) if spec.kind != PlayerKind::Minimax => Ok(spec),
            (_, Some(level), _) => parse(&format!("{text},Skill Level={level}")),
            (_, _, Some(elo)) => parse(&format!("{text},UCI_Elo={elo}")),
            (spec, ..) => Ok(spec),
        }
    }

    /// The player of one side, unless that is a human.
    pub(super) fn engine(
        &self,
        spec: &PlayerSpec,
        side: Color,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<Box<dyn Player>>> {
        if spec.kind == PlayerKind::Human {
            return Ok(None);
        }
        let setup = PlayerSetup {
            limits: self.limits.limits(),
            seed: self.seed().wrapping_add(side.index() as u64),
            hash: self.hash,
            threads: self.threads,
            variant_file: self.position.rules.variant_file.clone(),

            cancel: cancel.clone(),
            ..PlayerSetup::default()
        };
        Ok(Some(spec.build(&setup).context(side.choose("--white", "--black"))?))
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(rand::random)
    }

    /// The game so far. It may be saved over its own file, unless that would lose a result.
    pub(super) fn origin(&self) -> anyhow::Result<(Record, Saves)> {
        let rules = &self.position.rules;
        let mut saves = Saves::new(rules.catalogue()?, rules.chosen()?.unwrap_or_default());
        if let Some(path) = &self.pgn {
            let (record, index) = (self.stored_game(path)?, self.game.unwrap_or(1) as usize - 1);
            let is_open = record.result() == "*" && path != "-";
            let adopted = is_open.then(|| saves.adopt(path, index, self.text.encoding));
            return Ok((adopted.flatten().unwrap_or(record), saves));
        }
        let game = match (&self.position.fen, &self.position.moves, self.position.rules.chosen()?) {
            (None, None, Some(variant)) => Game::from_position(
                variant.random_start(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed())),
            ),
            _ => self.position.game()?,
        };
        let mut record = Record::from_game(&game);
        record.set_tag("Event", "Casual game");
        record.set_date(SystemTime::now());
        Ok((record, saves))
    }

    fn stored_game(&self, path: &Path) -> anyhow::Result<Record> {
        let mut file = GameFile::open(path, self.text, &self.position.rules)?;
        let (name, number) = (path.display(), self.game.unwrap_or(1));
        let game = loop {
            let game = file.next_any()?.with_context(|| format!("{name} has no game {number}"))?;
            if file.games == number {
                break game;
            }
        };
        let is_alone = number == 1 && file.next_any()?.is_none();
        ensure!(
            is_alone || self.game.is_some(),
            "{name} holds several games; choose one with --game"
        );
        game.map_err(|fault| anyhow!(file.describe(&fault)))
    }

    /// The time control, and whether it is the one that `origin` was played at. Without its clock
    /// times a stored game goes on untimed.
    pub(super) fn time_control(&self, origin: &Record) -> Option<(TimeControl, bool)> {
        let plies = origin.main_line().plies();
        let is_timed = plies.last().is_none_or(|ply| ply.clock().is_some());
        // In PGN a colon parts unequal periods, which our clock does not have.
        let tag = origin.tag("TimeControl").filter(|text| is_timed && !text.contains(':'));
        let stored = tag.and_then(|text| text.parse().ok());
        self.tc.map(|control| (control, false)).or(stored.map(|control| (control, true)))
    }
}
