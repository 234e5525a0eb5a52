//! The options, declared once. This table gives the `option` lines, the parsing, the options of
//! `minimax` and `help`.

use std::io;
use std::time::Duration;

use log::Level;

use super::eval::Network;
use super::search::Strength;
use super::searcher::{DEFAULT_HASH, DEFAULT_OVERHEAD, MAX_HASH, MAX_THREADS, Searcher};
use super::settings::{DEFAULT_ELO, Settings};
use crate::formats::polyglot::Book;
use crate::formats::uci::{OptionDeclaration, OptionKind};
use crate::rules::variant::{Variant, Variants};
use crate::support::text::excerpt;

/// Whoever sets the options.
pub(crate) trait Client {
    /// Hears something for people, such as what a folder held.
    fn inform(&mut self, level: Level, message: &str);

    /// Appends all UCI traffic to a file from now on, or with an empty path to none.
    fn log_to(&mut self, path: &str) -> io::Result<()>;

    fn variant_changed(&mut self, _: &Settings) {}

    /// Hears that castling is now written the other way.
    fn castling_changed(&mut self, _: &Settings) {}
}

/// What an option acts on.
struct Target<'a> {
    engine: &'a mut Searcher,
    client: &'a mut dyn Client,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;
/// Gets a value that the declaration has accepted.
type Apply = Box<dyn Fn(&mut Target, &str) -> Outcome>;

pub(crate) struct EngineOption {
    pub declaration: OptionDeclaration,
    purpose: &'static str,
    apply: Apply,
}

#[rustfmt::skip]
pub(crate) fn options(engine: &Searcher) -> Vec<EngineOption> {
    let (lowest_elo, highest_elo) = Strength::ELO_RANGE.into_inner();
    let variants = engine.settings.variants.names().into_iter().filter(|&name| name != "chess960");
    let variants = OptionKind::Combo { default: "chess".into(), choices: variants.map(String::from).collect() };
    let mut options = vec![
        spin("Hash", [DEFAULT_HASH, 1, MAX_HASH], "Megabytes for the transposition table",
            |to, megabytes| Ok(to.engine.set_hash(megabytes)?)),
        option("Clear Hash", OptionKind::Button, "Forget all earlier searches", clear_hash),
        spin("Threads", [1, 1, MAX_THREADS], "Threads for the search and for `go perft`",
            |to, threads| Ok(to.engine.set_threads(threads)?)),
        spin("MultiPV", [1, 1, 256], "How many principal variations to find",
            infallible(|to, lines| to.engine.set_lines(lines))),
        check("Ponder", false, "Tells the client that it may send `go ponder`", |to, on| to.engine.settings.ponder = on),
        spin("Move Overhead", [DEFAULT_OVERHEAD.as_millis() as usize, 0, 10_000], "Milliseconds kept in hand for a move to reach the clock",
            infallible(|to, time: usize| to.engine.set_overhead(Duration::from_millis(time as u64)))),
        spin("nodestime", [0, 0, 10_000], "Count this many nodes as a millisecond, so that timed games repeat; 0 for real time",
            infallible(|to, nodes: usize| to.engine.set_node_rate(nodes as u64))),
        check("UCI_Chess960", false, "Read Chess960 castling rights, and write castling as king takes rook", set_chess960),
        check("UCI_ShowWDL", false, "Add the chances of a win, draw and loss to each line",
            |to, on| to.engine.settings.show_wdl = on),
        option("UCI_Variant", variants, "The rules: chess or a variant", set_variant),
        text("VariantPath", "A file of variants to add to `UCI_Variant`", load_variants),
        spin("Skill Level", [20, 0, 20], "From 0, which a beginner can beat, to full strength",
            infallible(|to, level| to.engine.settings.skill = Strength::level(level as u32).unwrap_or(Strength::FULL))),
        check("UCI_LimitStrength", false, "Play at `UCI_Elo`, whatever `Skill Level` is",
            |to, on| to.engine.settings.limit_strength = on),
        spin("UCI_Elo", [DEFAULT_ELO, lowest_elo, highest_elo].map(|elo| elo as usize), "The rating to play at",
            infallible(|to, elo| to.engine.settings.elo = Strength::elo(elo as u32))),
        text("EvalFile", "A network file; empty for the built-in network, `none` for the hand-set evaluation", set_network),
        text("SyzygyPath", "Folders of Syzygy tables, separated by `:` (on Windows `;`)", set_tablebase_folders),
        spin("SyzygyProbeDepth", [1, 1, 100], "The least depth at which the largest tables are probed",
            infallible(|to, depth| to.engine.tablebase.least_depth = depth as i32)),
        spin("SyzygyProbeLimit", [7, 0, 7], "The most pieces in a position that is probed",
            infallible(|to, pieces| to.engine.tablebase.piece_limit = pieces as u32)),
        check("Syzygy50MoveRule", true, "Count a win that takes over fifty moves as a draw",
            |to, on| to.engine.tablebase.fifty_move_rule = on),
        check("OwnBook", false, "Play from `BookFile` while it has a move", |to, on| to.engine.settings.own_book = on),
        text("BookFile", "A Polyglot opening book", set_book),
        text("Debug Log File", "A file that all commands and replies are appended to",
            |to, path| Ok(to.client.log_to(path)?)),
    ];
    options.extend(tunables());
    options
}

/// Carries out `setoption`. A refused one changes nothing.
pub(crate) fn set(
    engine: &mut Searcher,
    client: &mut dyn Client,
    name: &str,
    value: Option<&str>,
) -> Result<(), String> {
    let option = options(engine).into_iter().find(|option| option.declaration.is_named(name));
    let option = option.ok_or_else(|| format!("there is no option '{}'", excerpt(name)))?;
    let value = option.declaration.accept(value)?.unwrap_or_default();
    let name = &option.declaration.name;
    (option.apply)(&mut Target { engine, client }, &value)
        .map_err(|error| format!("{name} is not set to '{}': {error}", excerpt(&value)))
}

#[cfg(feature = "cli")]
pub(crate) fn is_offered(engine: &Searcher, name: &str) -> bool {
    options(engine).iter().any(|option| option.declaration.is_named(name))
}

/// Says which options there are instead of `name`.
#[cfg(feature = "cli")]
pub(crate) fn unknown(engine: &Searcher, name: &str) -> String {
    let names: Vec<_> = options(engine).into_iter().map(|it| it.declaration.name).collect();
    format!("{}: there is no such option; it offers {}", excerpt(name), names.join(", "))
}

/// Whether `name` is a search constant, which only a build with the `tune` feature has.
#[cfg(feature = "cli")]
pub(crate) fn is_tunable(name: &str) -> bool {
    tunables().any(|option| option.declaration.is_named(name))
}

impl EngineOption {
    /// The option's line in `help`.
    pub fn help(&self) -> String {
        let (default, range) = match &self.declaration.kind {
            OptionKind::Check { default } => (default.to_string(), String::new()),
            OptionKind::Spin { default, min, max } => {
                (default.to_string(), format!(" ({min} to {max})"))
            }
            OptionKind::Combo { default, .. } => (default.clone(), String::new()),
            OptionKind::Button => ("button".into(), String::new()),
            OptionKind::String { .. } => ("empty".into(), String::new()),
        };
        format!(
            "{} (default: {default}): {}{range}",
            self.declaration.name,
            self.purpose.replace('`', "")
        )
    }
}

fn clear_hash(to: &mut Target, _: &str) -> Outcome {
    to.engine.clear();
    Ok(())
}

fn set_chess960(to: &mut Target, on: bool) {
    to.engine.settings.chess960 = on;
    to.client.castling_changed(&to.engine.settings);
}

fn set_variant(to: &mut Target, name: &str) -> Outcome {
    to.engine.settings.variant = to.engine.settings.variants.get(name)?;
    // A Web Worker fetches it, which had better not happen on the clock.
    Network::built_in_for(&to.engine.settings.variant.start());
    to.engine.clear();
    to.client.variant_changed(&to.engine.settings);
    Ok(())
}

fn load_variants(to: &mut Target, path: &str) -> Outcome {
    let mut variants = Variants::default();
    if !path.is_empty() {
        let refusals = variants.load(path)?;
        refusals.iter().for_each(|refusal| to.client.inform(Level::Warn, &refusal.to_string()));
    }
    to.engine.settings.variants = variants;
    // The chosen variant may have been defined anew, or no longer be defined at all.
    match to.engine.settings.variant.clone() {
        chosen @ Variant::Fairy(_) => {
            set_variant(to, chosen.name()).or_else(|_| set_variant(to, "chess"))
        }
        _ => Ok(()),
    }
}

fn set_tablebase_folders(to: &mut Target, folders: &str) -> Outcome {
    to.engine.clear();
    let notes = to.engine.tablebase.set_folders(folders);
    notes.into_iter().for_each(|(level, note)| to.client.inform(level, &note));
    Ok(())
}

fn set_book(to: &mut Target, path: &str) -> Outcome {
    to.engine.settings.book = (!path.is_empty()).then(|| Book::load(path)).transpose()?;
    Ok(())
}

fn set_network(to: &mut Target, path: &str) -> Outcome {
    match path {
        "" => to.engine.use_built_in_network(),
        path => to.engine.set_network(Network::choose(path.as_ref())?),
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

fn infallible<T>(apply: impl Fn(&mut Target, T)) -> impl Fn(&mut Target, T) -> Outcome {
    move |to, value| {
        apply(to, value);
        Ok(())
    }
}

fn option(
    name: &str,
    kind: OptionKind,
    purpose: &'static str,
    apply: impl Fn(&mut Target, &str) -> Outcome + 'static,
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
    apply: impl Fn(&mut Target, usize) -> Outcome + 'static,
) -> EngineOption {
    let [default, min, max] = numbers.map(|number| number as i64);
    option(name, OptionKind::Spin { default, min, max }, purpose, move |to, value| {
        apply(to, value.parse()?)
    })
}

fn check(
    name: &str,
    default: bool,
    purpose: &'static str,
    apply: fn(&mut Target, bool),
) -> EngineOption {
    option(name, OptionKind::Check { default }, purpose, move |to, value| {
        infallible(apply)(to, value.parse()?)
    })
}

fn text(
    name: &str,
    purpose: &'static str,
    apply: fn(&mut Target, &str) -> Outcome,
) -> EngineOption {
    option(name, OptionKind::String { default: String::new() }, purpose, apply)
}
