//! Translates their flags into the settings of a match.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::engines::{Engine, engine};
use super::output::Announcer;
use super::words::{Call, Dialect, Flag, choose, parse};
use crate::front::cli::matches::args::{Args, MOST_GAMES, Settings};
use crate::front::cli::matches::game_args::{MOST_AT_ONCE, file_to_write};
use crate::front::cli::terminal::complain;
use crate::play::adjudication::ResignRule;
use crate::play::arena::{EloModel, Existing, Sprt};
use crate::support::text::excerpt;

const DIALECTS: [(&str, Dialect); 2] =
    [("fastchess", Dialect::Fastchess), ("cutechess", Dialect::Cutechess)];
/// They wait without end for a move that has no clock.
const UNTIMED_MOVE: Duration = Duration::from_secs(24 * 3600);

/// Where the conversations with the engines are to go.
pub(in crate::front::cli) enum Logging {
    Off,
    Terminal,
    File(PathBuf),
}

/// The match that a call means. It is `None` for `-version`.
pub(in crate::front::cli) fn translate(call: Call) -> anyhow::Result<Option<(Args, Logging)>> {
    let mut reading = Reading::new(call.dialect);
    for mut flag in call.flags()? {
        if flag.name == "-version" {
            return Ok(None);
        }
        let read = reading.read(&mut flag).and_then(|()| flag.finish());
        read.with_context(|| excerpt(&flag.name))?;
    }
    reading.finish().map(Some)
}

/// The settings so far, and the flags whose meaning depends on others.
struct Reading {
    dialect: Dialect,
    settings: Settings,
    announcer: Announcer,
    logging: Logging,
    each: Vec<String>,
    engines: Vec<Vec<String>>,
    rounds: u64,
    games: u64,
    repeats: bool,
}

impl Reading {
    fn new(dialect: Dialect) -> Self {
        let mut settings = Settings::default();
        let game = &mut settings.game;
        (game.concurrency, game.timeout) = (1, Duration::from_secs(60));
        game.extras.skips_unknown_options = true;
        let count = if dialect == Dialect::Fastchess { 2 } else { 1 };
        let (announcer, logging) = (Announcer::new(dialect), Logging::Off);
        let (each, engines, repeats) = Default::default();
        Self {
            dialect,
            settings,
            announcer,
            logging,
            each,
            engines,
            rounds: count,
            games: count,
            repeats,
        }
    }

    fn read(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        let game = &mut self.settings.game;
        match flag.name.as_str() {
            "-engine" => self.engines.push(std::mem::take(&mut flag.words)),
            "-each" => self.each.append(&mut flag.words),
            "-rounds" => self.rounds = flag.value::<NonZeroU32>()?.get().into(),
            "-games" => self.games = flag.value::<NonZeroU32>()?.get().into(),
            "-repeat" => self.read_repeat(flag)?,
            "-tournament" => {
                let formats = [("roundrobin", false), ("round-robin", false), ("gauntlet", true)];
                self.settings.gauntlet = choose(&flag.value::<String>()?, &formats)?;
            }
            "-seeds" => choose(&flag.value::<String>()?, &[("0", ()), ("1", ())])?,
            "-sprt" => self.read_sprt(flag)?,
            "-concurrency" => game.concurrency = flag.value::<NonZeroU64>()?.get(),
            "-use-affinity" => game.extras.pins_cores = true,
            "-wait" => game.extras.pause = Duration::from_millis(flag.value::<u32>()?.into()),
            "-srand" => game.seed = Some(flag.value()?),
            "-variant" => game.variant.variant = Some(variant(flag.value()?)),
            "-openings" => self.read_openings(flag)?,
            "-recover" | "-testEnv" | "-force-concurrency" => {}
            "-config" => bail!("to go on with a match, use the flags --pgn FILE --resume"),
            _ => self.read_adjudication(flag)?,
        }
        Ok(())
    }

    fn read_adjudication(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        let game = &mut self.settings.game;
        match flag.name.as_str() {
            "-resign" => {
                let (score, moves): (u32, u32) = (flag.needed("score")?, flag.needed("movecount")?);
                let rule: ResignRule = parse(&format!("{score},{moves}"))?;
                let is_two_sided = flag.switch("twosided")? == Some(true);
                game.resign = Some(if is_two_sided { rule } else { rule.one_sided() });
            }
            "-draw" => {
                let (score, moves): (u32, u32) = (flag.needed("score")?, flag.needed("movecount")?);
                // They count the moves that are complete.
                let from = flag.needed::<u32>("movenumber")?.saturating_add(1);
                game.draw = Some(parse(&format!("{score},{moves},{from}"))?);
            }
            "-maxmoves" => game.max_moves = NonZeroU32::new(flag.value()?),
            "-tb" => game.syzygy = Some(flag.value()?),
            "-tbpieces" => game.extras.tablebase_pieces = NonZeroU32::new(flag.value()?),
            _ => self.read_output(flag)?,
        }
        Ok(())
    }

    fn read_output(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        match flag.name.as_str() {
            "-pgnout" => self.read_pgnout(flag)?,
            "-epdout" => self.settings.epd = Some(file_name(flag)?),
            "-event" => self.settings.style.event = Some(flag.value()?),
            "-site" => self.settings.style.site = Some(flag.value()?),
            "-ratinginterval" => self.announcer.interval = flag.value()?,
            "-output" => {
                self.announcer.dialect = flag.choice("format", &DIALECTS)?.unwrap_or(self.dialect);
            }
            "-report" => drop(flag.choice("penta", &[("true", ())])?),
            "-debug" => {
                flag.words.retain(|word| word != "all");
                self.logging = Logging::Terminal;
            }
            "-log" => {
                ["level", "engine", "realtime"].into_iter().for_each(|key| drop(flag.all(key)));
                let path: PathBuf = flag.needed("file")?;
                (self.settings.log, self.logging) = (Some(path.clone()), Logging::File(path));
            }
            _ => bail!("this flag is not supported"),
        }
        Ok(())
    }

    fn read_repeat(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        let times = flag.next::<String>()?.unwrap_or("2".into());
        self.repeats = choose(&times, &[("1", false), ("2", true)])?;
        if self.repeats && self.dialect == Dialect::Fastchess {
            self.games = self.games.max(2);
        }
        Ok(())
    }

    fn read_sprt(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        let [elo0, elo1, alpha, beta] =
            ["elo0", "elo1", "alpha", "beta"].map(|it| flag.needed::<f64>(it));
        let sprt: Sprt = parse(&format!("{},{},{},{}", elo0?, elo1?, alpha?, beta?))?;
        let models = [("normalized", EloModel::Normalised), ("logistic", EloModel::Logistic)];
        let usual = models[usize::from(self.dialect == Dialect::Cutechess)].1;
        self.settings.sprt_model = flag.choice("model", &models)?.unwrap_or(usual);
        self.settings.sprt = Some(sprt);
        Ok(())
    }

    fn read_openings(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        let game = &mut self.settings.game;
        game.openings = Some(flag.needed("file")?);
        // The file shows its own format.
        flag.choice("format", &[("epd", ()), ("pgn", ())])?;
        flag.choice("policy", &[("default", ()), ("round", ())])?;
        game.opening_plies = flag.key::<i32>("plies")?.and_then(|plies| plies.try_into().ok());
        let order = flag.choice("order", &[("sequential", true), ("random", false)])?;
        game.extras.order.is_sequential = order.unwrap_or(true);
        game.extras.order.skipped = flag.key::<NonZeroU64>("start")?.map_or(0, |it| it.get() - 1);
        Ok(())
    }

    fn read_pgnout(&mut self, flag: &mut Flag) -> anyhow::Result<()> {
        self.settings.pgn = Some(file_name(flag)?);
        let appends = flag.switch("append")?.unwrap_or(true);
        self.settings.existing = Some(if appends { Existing::Append } else { Existing::Replace });
        let style = &mut self.settings.style;
        for (key, is_on) in [
            ("nodes", &mut style.nodes),
            ("seldepth", &mut style.selective_depth),
            ("nps", &mut style.speed),
            ("timeleft", &mut style.time_left),
            ("min", &mut style.is_bare),
        ] {
            *is_on = flag.switch(key)?.unwrap_or(false);
        }
        flag.choice("notation", &[("san", ())])?;
        // Only finished games are ever written.
        flag.switch("fi")?;
        if !flag.all("match_line").is_empty() {
            complain("note: -pgnout: match_line has no effect; no engine's lines are copied");
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<(Args, Logging)> {
        let read = |(own, number): (&Vec<_>, u32)| {
            engine(&self.each, own).with_context(|| format!("-engine number {number}"))
        };
        let engines: Vec<Engine> =
            self.engines.iter().zip(1..).map(read).collect::<Result<_, _>>()?;
        let [first, others @ ..] = &engines[..] else { bail!("a match needs -engine twice") };
        ensure!(!others.is_empty(), "a match needs -engine twice");
        ensure!(
            others.iter().all(|it| it.margin == first.margin),
            "timemargin must be the same for all"
        );
        ensure!(self.rounds * self.games <= MOST_GAMES, "the limit is {MOST_GAMES} games");
        self.settings.games = Some(self.rounds * self.games);

        let game = &mut self.settings.game;
        ensure!(game.concurrency <= MOST_AT_ONCE, "-concurrency: the limit is {MOST_AT_ONCE}");
        game.time_margin = first.margin;
        let is_paired = self.repeats || self.dialect == Dialect::Fastchess && self.games > 1;
        game.extras.has_fresh_openings = !is_paired;
        if game.openings.is_none() {
            game.opening_plies = Some(0);
        }
        if engines.iter().any(|it| it.spec.control.is_none() && it.spec.limits.movetime.is_none()) {
            game.extras.untimed_move = Some(UNTIMED_MOVE);
        }
        self.announcer.describe(&first.spec, game.openings.as_deref());
        self.settings.announcer = Some(self.announcer);
        let (first, others) =
            (first.spec.clone(), others.iter().map(|it| it.spec.clone()).collect());
        Ok((Args { first, others, settings: self.settings }, self.logging))
    }
}

fn variant(name: String) -> String {
    match name.as_str() {
        "standard" => "chess".into(),
        "fischerandom" => "chess960".into(),
        _ => name,
    }
}

/// fastchess has a key for it, and cutechess-cli takes the first word.
fn file_name(flag: &mut Flag) -> anyhow::Result<PathBuf> {
    let name: String = flag.key("file")?.map_or_else(|| flag.value(), Ok)?;
    file_to_write(&name).map_err(anyhow::Error::msg)
}
