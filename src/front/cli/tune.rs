//! `tabiya tune`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;
use serde_json::json;

use super::files::open_text;
use super::marked_file::PLOT;
use super::matches::{GameArgs, Progress, file_to_write};
use super::terminal::{self, Verdict, complain};
use crate::play::arena::{Fingerprints, Rules};
use crate::play::player::{PlayerError, PlayerSpec};
use crate::support::chart::{self, History, Panel};
use crate::tools::tune::{Iteration, Parameter, StateFile, Tuner, read_parameters};

const EXAMPLES: &str = "\
Example:
  echo 'RazorMargin, int, 300, 100, 700, 30, 0.002' > spsa.txt
  tabiya tune ./engine spsa.txt --iterations 2000 --tc 2+0.02 --state tune.state --resume";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A UCI engine's command or minimax, with fixed options after commas
    engine: PlayerSpec,
    /// A line for each option, as in OpenBench: name, int|float, start, min, max, c_end, r_end
    #[arg(value_name = "PARAMETERS")]
    parameters: PathBuf,
    /// How many times the values are moved
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=10_000_000))]
    iterations: u64,
    /// The pairs of games in each iteration
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u64).range(1..=10_000))]
    pairs: u64,

    #[command(flatten)]
    game: GameArgs,

    /// Write each iteration, as it ends, to a file that does not exist yet
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    state: Option<PathBuf>,
    /// Go on from the iterations in the file of --state, if it exists
    #[arg(long, requires = "state")]
    resume: bool,
    /// Draw each parameter's path, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print only 'name, value'
    #[arg(long, conflicts_with = "json")]
    short: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// The iterations so far, whether they were played now or before.
struct Trajectory {
    last: Iteration,
    history: History<Iteration>,
}

impl Trajectory {
    fn add(&mut self, next: Iteration) {
        let earlier = std::mem::replace(&mut self.last, next);
        self.history.record(|| earlier);
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let named = args.game.files(std::slice::from_ref(&args.engine));
    let named = named.reads("the parameters", Some(&args.parameters));
    named.writes("--state", args.state.as_ref()).writes("--plot", args.plot.as_ref()).check()?;
    let mut file =
        args.state.as_deref().map(|path| StateFile::open(path, args.resume)).transpose()?;
    args.plot.as_deref().map(|path| PLOT.check(path)).transpose()?;
    let tuner = tuner(&args, file.as_ref().map(StateFile::seed).transpose()?.flatten())?;
    let (engine, variants) = (std::slice::from_ref(&tuner.engine), args.game.variant.catalogue()?);
    let fingerprints = Fingerprints::take(engine, &tuner.rules.openings, &variants);
    let mut path = Trajectory { last: tuner.start(), history: History::default() };
    if let Some(file) = &mut file {
        file.resume(&tuner, &fingerprints, |iteration| path.add(iteration))?;
    }
    tuner.check_ranges()?;

    let played = match follow(&tuner, &mut path, file, fingerprints) {
        Err(error) if path.last.number == 0 => return Err(error),
        played => played,
    };
    let (done, total, seed) = (path.last.number, tuner.iterations, tuner.setup.seed);
    let state = if done < total { " (interrupted)" } else { "" };
    complain(format_args!(
        "{done} of {total} iterations{state}, {} games, seed {seed}",
        done * tuner.rules.games
    ));
    let printed = io::stdout().write_all(result(&args, &tuner, &path.last).as_bytes());
    if let Some(file) = &args.plot {
        PLOT.write(file, chart::svg("iterations", &panels(&tuner.parameters, path))?)?;
    }
    played?;
    Ok(printed.map(|()| Verdict::Clean)?)
}

fn tuner(args: &Args, earlier_seed: Option<u64>) -> anyhow::Result<Tuner> {
    let parameters = read_parameters(open_text(&args.parameters)?)
        .with_context(|| format!("cannot use the parameters in {}", args.parameters.display()))?;
    let mut setup = args.game.setup(earlier_seed);
    let (games, iterations, concurrency) = (2 * args.pairs, args.iterations, args.game.concurrency);
    let rules = Rules { games, ..args.game.rules(games * iterations, setup.seed)? };
    args.game.check_cores(std::slice::from_ref(&args.engine), &setup, &rules);
    if concurrency > games {
        complain(format_args!(
            "note: an iteration has only {games} games to play at once; see --pairs"
        ));
    }
    setup.cancel = terminal::cancel_on_interrupt()?;
    Ok(Tuner { engine: args.engine.clone(), parameters, iterations, setup, rules, concurrency })
}

/// Plays the iterations that are missing.
fn follow(
    tuner: &Tuner,
    path: &mut Trajectory,
    mut file: Option<StateFile>,
    mut fingerprints: Fingerprints,
) -> anyhow::Result<()> {
    let mut progress = Progress::new(path.last.number, tuner.iterations);
    let names = ["first side", "second side"].map(String::from);
    while path.last.number < tuner.iterations {
        let next = tuner.iterate(&path.last, |sheet| {
            fingerprints.note_play();
            progress.note_forfeit(sheet, &names);
        });
        // Each iteration starts the engine anew.
        fingerprints.check_files().map_err(anyhow::Error::msg)?;
        match next {
            Err(PlayerError::Cancelled) => break,
            next => path.add(next?),
        }
        file.iter_mut().try_for_each(|file| file.append(tuner, &fingerprints, &path.last))?;
        progress.advance(|| {
            let values =
                tuned(tuner, &path.last).take(5).map(|it| format!("{} {}", it.name, it.start));
            values.collect::<Vec<_>>().join(", ")
        });
    }
    Ok(())
}

/// The parameters, starting where this tune has got to.
fn tuned(tuner: &Tuner, last: &Iteration) -> impl Iterator<Item = Parameter> {
    let pairs = tuner.parameters.iter().zip(&last.values);
    pairs.map(|(it, &value)| Parameter { start: it.rounded(value), ..it.clone() })
}

fn result(args: &Args, tuner: &Tuner, last: &Iteration) -> String {
    if !args.json {
        let line = |it: Parameter| {
            if args.short { format!("{}, {}\n", it.name, it.start) } else { format!("{it}\n") }
        };
        return tuned(tuner, last).map(line).collect();
    }
    let parameters = tuner.parameters.iter().zip(&last.values).map(|(it, &exact)| {
        let value =
            if it.is_integer { json!(it.rounded(exact) as i64) } else { json!(it.rounded(exact)) };
        json!({ "name": it.name, "start": it.start, "value": value, "exact": exact })
    });
    let result = json!({
        "iterations": last.number,
        "games": last.number * tuner.rules.games,
        "seed": tuner.setup.seed,
        "interrupted": last.number < tuner.iterations,
        "parameters": parameters.collect::<Vec<_>>(),
    });
    format!("{result:#}\n")
}

fn panels(parameters: &[Parameter], path: Trajectory) -> Vec<Panel> {
    let samples = path.history.ending_with(path.last);
    let panel = |(index, parameter): (usize, &Parameter)| Panel {
        title: parameter.name.clone(),
        lines: vec![(
            None,
            samples.iter().map(|it| (it.number as f64, it.values[index])).collect(),
        )],
        levels: vec![parameter.start],
        ..Panel::default()
    };
    parameters.iter().enumerate().map(panel).collect()
}
