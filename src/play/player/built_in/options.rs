//! The options, declared once. This table gives the `option` lines, the parsing, the options of
//! `minimax` and the manual.

use std::time::Duration;

use super::engine::{DEFAULT_ELO, Engine};
use crate::engine::eval::Network;
use crate::engine::search::{DEFAULT_HASH, DEFAULT_OVERHEAD, MAX_HASH, MAX_THREADS, Strength};
use crate::formats::polyglot::Book;
use crate::formats::uci::{OptionDeclaration, OptionKind};
use crate::rules::variant::{Variant, Variants};
use crate::support::text::excerpt;

type Outcome = Result<(), Box<dyn std::error::Error>>;
/// Gets a value that the declaration has accepted.
type Apply = Box<dyn Fn(&mut Engine, &str) -> Outcome>;

pub(crate) struct EngineOption {
    pub declaration: OptionDeclaration,
    purpose: &'static str,
    apply: Apply,
}

#[rustfmt::skip]
pub(crate) fn options(engine: &Engine) -> Vec<EngineOption> {
    let (lowest_elo, highest_elo) = Strength::ELO_RANGE.into_inner();
    let variants = engine.variants.names().into_iter().filter(|&name| name != "chess960");
    let variants = OptionKind::Combo { default: "chess".into(), choices: variants.map(String::from).collect() };
    let mut options = vec![
        spin("Hash", [DEFAULT_HASH, 1, MAX_HASH], "Megabytes for the transposition table",
            |engine, megabytes| Ok(engine.searcher().set_hash(megabytes)?)),
        option("Clear Hash", OptionKind::Button, "Forget all earlier searches", clear_hash),
        spin("Threads", [1, 1, MAX_THREADS], "Threads for the search and for `go perft`", set_threads),
        spin("MultiPV", [1, 1, 256], "How many principal variations to find",
            infallible(|engine, lines| engine.searcher().set_lines(lines))),
        check("Ponder", false, "Tells the client that it may send `go ponder`", |engine, on| engine.ponder = on),
        spin("Move Overhead", [DEFAULT_OVERHEAD.as_millis() as usize, 0, 10_000], "Milliseconds kept in hand for a move to reach the clock",
            infallible(|engine, time: usize| engine.searcher().set_overhead(Duration::from_millis(time as u64)))),
        spin("nodestime", [0, 0, 10_000], "Count this many nodes as a millisecond, so that timed games repeat; 0 for real time",
            infallible(|engine, nodes: usize| engine.searcher().set_node_rate(nodes as u64))),
        check("UCI_Chess960", false, "Read Chess960 castling rights, and write castling as king takes rook", Engine::set_chess960),
        check("UCI_ShowWDL", false, "Add the chances of a win, draw and loss to each line",
            |engine, on| engine.show_wdl = on),
        option("UCI_Variant", variants, "The rules: chess or a variant", set_variant),
        text("VariantPath", "A file of variants to add to `UCI_Variant`", load_variants),
        spin("Skill Level", [20, 0, 20], "From 0, which a beginner can beat, to full strength",
            infallible(|engine, level| engine.skill = Strength::level(level as u32).unwrap_or(Strength::FULL))),
        check("UCI_LimitStrength", false, "Play at `UCI_Elo`, whatever `Skill Level` is",
            |engine, on| engine.limit_strength = on),
        spin("UCI_Elo", [DEFAULT_ELO, lowest_elo, highest_elo].map(|elo| elo as usize), "The rating to play at",
            infallible(|engine, elo| engine.elo = Strength::elo(elo as u32))),
        text("EvalFile", "A network file; empty for the built-in network, `none` for the hand-set evaluation", set_network),
        text("SyzygyPath", "Folders of Syzygy tables, separated by `:` (on Windows `;`)", set_tablebase_folders),
        spin("SyzygyProbeDepth", [1, 1, 100], "The least depth at which the largest tables are probed",
            infallible(|engine, depth| engine.searcher().tablebase.least_depth = depth as i32)),
        spin("SyzygyProbeLimit", [7, 0, 7], "The most pieces in a position that is probed",
            infallible(|engine, pieces| engine.searcher().tablebase.piece_limit = pieces as u32)),
        check("Syzygy50MoveRule", true, "Count a win that takes over fifty moves as a draw",
            |engine, on| engine.searcher().tablebase.fifty_move_rule = on),
        check("OwnBook", false, "Play from `BookFile` while it has a move", |engine, on| engine.own_book = on),
        text("BookFile", "A Polyglot opening book", set_book),
        text("Debug Log File", "A file that all commands and replies are appended to",
            |engine, path| Ok(engine.client.log_to(path)?)),
    ];
    options.extend(tunables());
    options
}

/// Carries out `setoption`. A refused one changes nothing.
pub(crate) fn set(engine: &mut Engine, name: &str, value: Option<&str>) -> Result<(), String> {
    let option = options(engine).into_iter().find(|option| option.declaration.is_named(name));
    let option = option.ok_or_else(|| format!("there is no option '{}'", excerpt(name)))?;
    let value = option.declaration.accept(value)?.unwrap_or_default();
    let name = &option.declaration.name;
    (option.apply)(engine, &value)
        .map_err(|error| format!("{name} is not set to '{}': {error}", excerpt(&value)))
}

pub(super) fn is_offered(engine: &Engine, name: &str) -> bool {
    options(engine).iter().any(|option| option.declaration.is_named(name))
}

/// Says which options there are instead of `name`.
pub(super) fn unknown(engine: &Engine, name: &str) -> String {
    let names: Vec<_> = options(engine).into_iter().map(|it| it.declaration.name).collect();
    format!("{}: there is no such option; it offers {}", excerpt(name), names.join(", "))
}

/// Whether `name` is a search constant, which only a build with the `tune` feature has.
pub(in crate::play::player) fn is_tunable(name: &str) -> bool {
    tunables().any(|option| option.declaration.is_named(name))
}

impl EngineOption {
    /// The option's row in the manual's table.
    pub fn row(&self) -> String {
        let (default, range) = match &self.declaration.kind {
            OptionKind::Check { default } => (default.to_string(), String::new()),
            OptionKind::Spin { default, min, max } => {
                (default.to_string(), format!(" ({min} to {max})"))
            }
            OptionKind::Combo { default, .. } => (default.clone(), String::new()),
            OptionKind::Button => ("button".into(), String::new()),
            OptionKind::String { .. } => ("empty".into(), String::new()),
        };
        format!("| `{}` | {default} | {}{range} |", self.declaration.name, self.purpose)
    }
}

fn clear_hash(engine: &mut Engine, _: &str) -> Outcome {
    engine.searcher().clear();
    Ok(())
}

fn set_threads(engine: &mut Engine, threads: usize) -> Outcome {
    engine.searcher().set_threads(threads)?;
    engine.threads = threads;
    Ok(())
}

fn set_variant(engine: &mut Engine, name: &str) -> Outcome {
    engine.set_variant(engine.variants.get(name)?);
    Ok(())
}

fn load_variants(engine: &mut Engine, path: &str) -> Outcome {
    let mut variants = Variants::default();
    if !path.is_empty() {
        let refusals = variants.load(path)?;
        refusals.iter().for_each(|refusal| engine.client.inform(&refusal.to_string()));
    }
    engine.variants = variants;
    // The chosen variant may have been defined anew, or no longer be defined at all.
    if let Variant::Fairy(_) = engine.variant {
        engine.set_variant(engine.variants.get(engine.variant.name()).unwrap_or_default());
    }
    Ok(())
}

fn set_tablebase_folders(engine: &mut Engine, folders: &str) -> Outcome {
    let lines = engine.searcher().set_tablebases(folders);
    lines.into_iter().for_each(|line| engine.client.inform(&line));
    Ok(())
}

fn set_book(engine: &mut Engine, path: &str) -> Outcome {
    engine.book = (!path.is_empty()).then(|| Book::load(path)).transpose()?;
    Ok(())
}

fn set_network(engine: &mut Engine, path: &str) -> Outcome {
    match path {
        "" => engine.searcher().use_built_in_network(),
        path => engine.searcher().set_network(Network::choose(path.as_ref())?),
    }
    Ok(())
}

#[cfg(feature = "tune")]
fn tunables() -> impl Iterator<Item = EngineOption> {
    crate::engine::search::TUNABLES.iter().map(|tunable| {
        let [default, min, max] =
            [tunable.default, *tunable.range.start(), *tunable.range.end()].map(i64::from);
        let kind = OptionKind::Spin { default, min, max };
        option(tunable.name, kind, "A search constant", |_, value| {
            tunable.set(value.parse()?);
            Ok(())
        })
    })
}

#[cfg(not(feature = "tune"))]
fn tunables() -> impl Iterator<Item = EngineOption> {
    std::iter::empty()
}

fn infallible<T>(apply: impl Fn(&mut Engine, T)) -> impl Fn(&mut Engine, T) -> Outcome {
    move |engine, value| {
        apply(engine, value);
        Ok(())
    }
}

fn option(
    name: &str,
    kind: OptionKind,
    purpose: &'static str,
    apply: impl Fn(&mut Engine, &str) -> Outcome + 'static,
) -> EngineOption {
    EngineOption {
        declaration: OptionDeclaration { name: name.into(), kind },
        purpose,
        apply: Box::new(apply),
    }
}

/// `numbers` are the default, the least and the most.
fn spin(
    name: &str,
    numbers: [usize; 3],
    purpose: &'static str,
    apply: impl Fn(&mut Engine, usize) -> Outcome + 'static,
) -> EngineOption {
    let [default, min, max] = numbers.map(|number| number as i64);
    option(name, OptionKind::Spin { default, min, max }, purpose, move |engine, value| {
        apply(engine, value.parse()?)
    })
}

fn check(
    name: &str,
    default: bool,
    purpose: &'static str,
    apply: fn(&mut Engine, bool),
) -> EngineOption {
    option(name, OptionKind::Check { default }, purpose, move |engine, value| {
        infallible(apply)(engine, value.parse()?)
    })
}

fn text(
    name: &str,
    purpose: &'static str,
    apply: fn(&mut Engine, &str) -> Outcome,
) -> EngineOption {
    option(name, OptionKind::String { default: String::new() }, purpose, apply)
}
