//! The flags that say how games are played, in `tabiya match` and `tabiya tune`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::builder::ArgPredicate::Equals;
use clap::value_parser;

use crate::formats::polyglot;
use crate::front::cli::args::{self, LimitArgs, VariantArgs};
use crate::front::cli::distinct::NamedFiles;
use crate::front::cli::files::open_text;
use crate::front::cli::terminal::{self, complain};
use crate::play::adjudication::{Adjudication, DrawRule, ResignRule};
use crate::play::arena::Rules;
use crate::play::openings::{Openings, Order, Selection};
use crate::play::player::{PlayerSetup, PlayerSpec};
use crate::rules::game::TimeControl;

pub(super) const MOST_AT_ONCE: u64 = 1024;

#[derive(clap::Args, Default)]
pub(in crate::front::cli) struct GameArgs {
    /// The number of games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=MOST_AT_ONCE))]
    pub concurrency: u64,

    /// The time control in seconds, as in 10+0.1 or 40/60 [default without other limits: 2+0.02]
    #[arg(long, value_name = "[MOVES/]BASE[+INC]")]
    tc: Option<TimeControl>,
    /// How far a player may overstep its clock without losing
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pub(super) time_margin: u32,
    #[command(flatten)]
    limits: LimitArgs,
    /// Let engines think on their opponent's time
    #[arg(long)]
    ponder: bool,
    /// How long an engine may take to get ready, or over a move that no clock limits
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = args::seconds)]
    pub(super) timeout: Duration,
    /// Hash for every player
    #[arg(long, value_name = "MB", value_parser = args::megabytes)]
    hash: Option<usize>,
    /// Threads for every player
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,

    #[command(flatten)]
    pub variant: VariantArgs,
    /// A book in EPD, PGN or Polyglot (.bin); each opening is played with both colours [default: random moves]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    /// The length of a random opening (default 8), or where to cut the lines of a book
    #[arg(long, value_name = "PLIES")]
    pub(super) opening_plies: Option<u16>,
    /// Fixes the openings and every other random choice [default: a new one, shown with the result]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,

    /// Short for --resign 600,3 --draw 10,8,40
    #[arg(long)]
    adjudicate: bool,
    /// End a game that both players see as won by CP centipawns for MOVES moves each
    #[arg(long, value_name = "CP,MOVES", default_value_if("adjudicate", Equals("true".into()), "600,3"))]
    pub(super) resign: Option<ResignRule>,
    /// From move FROM, draw a game that both players see as within CP for MOVES moves each
    #[arg(long, value_name = "CP,MOVES,FROM", default_value_if("adjudicate", Equals("true".into()), "10,8,40"))]
    pub(super) draw: Option<DrawRule>,
    /// Draw a game this many moves after its opening
    #[arg(long, value_name = "MOVES")]
    pub(super) max_moves: Option<NonZeroU32>,
    /// End a game when the Syzygy tables in these folders know its result
    #[arg(long, value_name = "FOLDERS")]
    pub(super) syzygy: Option<String>,

    #[arg(skip)]
    pub(super) extras: Extras,
}

/// What only the flags of other runners set. [`Rules`] and [`PlayerSetup`] explain each.
#[derive(Default)]
pub(super) struct Extras {
    pub order: Order,
    pub has_fresh_openings: bool,
    pub tablebase_pieces: Option<NonZeroU32>,
    pub pins_cores: bool,
    pub pause: Duration,
    pub skips_unknown_options: bool,
    pub untimed_move: Option<Duration>,
}

impl GameArgs {
    /// The files that games between these players read.
    pub fn files(&self, players: &[PlayerSpec]) -> NamedFiles {
        self.variant.files().reads("--openings", self.openings.as_ref()).played_by(players)
    }

    /// `earlier_seed` is that of the run that is being resumed.
    pub fn setup(&self, earlier_seed: Option<u64>) -> PlayerSetup {
        PlayerSetup {
            limits: self.limits.limits(),
            // Small enough to type again, and for any reader of JSON.
            seed: self.seed.or(earlier_seed).unwrap_or_else(|| rand::random::<u32>().into()),
            hash: self.hash,
            threads: self.threads,
            ponder: self.ponder,
            allows_books: false,
            variant_file: self.variant.variant_file.clone(),
            timeout: self.timeout,
            skips_unknown_options: self.extras.skips_unknown_options,
            untimed_move: self.extras.untimed_move,
            ..PlayerSetup::default()
        }
    }

    /// The rules for so many games of each pairing.
    pub fn rules(&self, games: u64, seed: u64) -> anyhow::Result<Rules> {
        let Extras { has_fresh_openings, tablebase_pieces, pins_cores, pause, .. } = self.extras;
        Ok(Rules {
            has_fresh_openings,
            tablebase_pieces,
            pins_cores,
            pause,
            control: self.tc,
            margin: Duration::from_millis(self.time_margin.into()),
            adjudication: Adjudication {
                resign: self.resign,
                draw: self.draw,
                max_moves: self.max_moves,
            },
            tablebase: self.syzygy.as_deref().map(args::tablebase).transpose()?.map(Arc::new),
            ..Rules::new(games, self.openings(games, seed)?)
        })
    }

    fn openings(&self, games: u64, seed: u64) -> anyhow::Result<Openings> {
        let (variant, plies) = (self.variant.chosen()?, self.opening_plies.map(usize::from));
        let uses = if self.extras.has_fresh_openings { 1 } else { 2 };
        let (count, order) = (games.div_ceil(uses), self.extras.order);
        let selection = Selection { variant, plies, count, seed, order };
        let Some(path) = &self.openings else { return Ok(Openings::random(selection)) };
        let failure = || format!("cannot use the openings in {}", path.display());
        let openings = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bin")) {
            Openings::polyglot(polyglot::Book::load(path).with_context(failure)?, selection)
        } else {
            Openings::read(open_text(path)?, self.variant.catalogue()?, selection)
        };
        let openings = openings.with_context(failure)?;
        if let Some(size) = openings.repeat_after() {
            complain(format_args!("note: the openings repeat after {} games", uses * size as u64));
        }
        Ok(openings)
    }

    /// Warns of more threads than cores, which makes timed games unfair.
    pub fn check_cores(&self, players: &[PlayerSpec], setup: &PlayerSetup, rules: &Rules) {
        let is_timed = |spec: &PlayerSpec| {
            rules.control_of(spec, &setup.limits).is_some()
                || spec.limits_over(&setup.limits).movetime.is_some()
        };
        let thinking = self.concurrency as usize * if self.ponder { 2 } else { 1 };
        let (threads, cores) = (self.threads.unwrap_or(1) * thinking, terminal::all_cores());
        if players.iter().any(is_timed) && threads > cores {
            complain(format_args!("note: {threads} threads share {cores} cores in timed games"));
        }
    }
}

/// Reads the name of a file that a run keeps.
pub(in crate::front::cli) fn file_to_write(text: &str) -> Result<PathBuf, &'static str> {
    let is_file = !text.is_empty() && Path::new(text) != "-";
    is_file.then(|| text.into()).ok_or("it needs a file, since the result goes to standard output")
}
