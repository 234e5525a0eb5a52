//! Whole games: annotated PGN, and a summary for each player.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, anyhow};
use serde_json::{Value, json};

use super::plot::{self, Graph, Point};
use crate::formats::pgn::Record;
use crate::front::cli::marked_file::PLOT;
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::{Verdict, complain, progress_bar};
use crate::rules::board::Color;
use crate::rules::notation::{move_number, numbered_line, san};
use crate::rules::position::Position;
use crate::support::text::excerpt;
use crate::tools::filter::Filter;
use crate::tools::review::analyst::Analyst;
use crate::tools::review::{Effort, Judgement, Review, Tally, faults_by_others, score_json};

pub(super) struct Options<'a> {
    pub effort: Effort,
    /// The number of the one game to review.
    pub only: Option<u64>,
    pub plot: Option<&'a Path>,
    pub json: bool,
    /// Whether a game's number is not enough to find it.
    pub names_files: bool,
}

/// What is gathered from all the games.
#[derive(Default)]
struct Totals {
    games: u64,
    players: BTreeMap<String, Tally>,
    graphs: Vec<Graph>,
    skipped_a_game: bool,
}

pub(super) fn analyse(
    files: impl Iterator<Item = anyhow::Result<GameFile>>,
    mut filter: Filter,
    mut analyst: Analyst,
    options: &Options,
) -> anyhow::Result<Verdict> {
    options.plot.map(|path| PLOT.check(path)).transpose()?;
    let mut totals = Totals::default();
    for file in files {
        review_file(file?, &mut filter, &mut analyst, options, &mut totals)?;
        if analyst.is_cancelled() {
            break;
        }
    }
    if totals.games > 1 && !options.json {
        complain(summary("All games", totals.players));
    }
    if let Some(file) = options.plot.filter(|_| totals.games > 0) {
        PLOT.write(file, plot::draw(&totals.graphs)?)?;
    }
    Ok(if totals.skipped_a_game || analyst.is_cancelled() {
        Verdict::Faulty
    } else {
        Verdict::Clean
    })
}

fn review_file(
    mut file: GameFile,
    filter: &mut Filter,
    analyst: &mut Analyst,
    options: &Options,
    totals: &mut Totals,
) -> anyhow::Result<()> {
    while let Some(mut record) = next_game(&mut file, filter, options.only)? {
        let Some(review) = review(&record, analyst, &options.effort, file.games)? else {
            complain(format_args!("stopped in game {} of {}", file.games, file.path.display()));
            break;
        };
        review.annotate(&mut record);
        credit(&mut record, &analyst.name);
        print(&record, &review, &file, options)?;
        for side in Color::ALL {
            *totals.players.entry(name(&record, side)).or_default() += review.tally(side);
        }
        totals.graphs.extend(options.plot.is_some().then(|| graph(&record, &review)));
        totals.games += 1;
    }
    totals.skipped_a_game |= file.faulty > 0 && options.only.is_none();
    Ok(())
}

fn next_game(
    file: &mut GameFile,
    filter: &mut Filter,
    only: Option<u64>,
) -> anyhow::Result<Option<Record>> {
    let Some(number) = only else { return file.next_chosen(filter) };
    while file.games < number {
        let game = file.next_any()?;
        let game = game.with_context(|| format!("{} has no game {number}", file.path.display()))?;
        if file.games == number {
            return game.map(Some).map_err(|fault| anyhow!(file.describe(&fault)));
        }
    }
    Ok(None)
}

fn review(
    record: &Record,
    analyst: &mut Analyst,
    effort: &Effort,
    number: u64,
) -> anyhow::Result<Option<Review>> {
    let bar = progress_bar(1).with_message(format!("game {number}"));
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    analyst.review(record, effort, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    })
}

fn print(record: &Record, review: &Review, file: &GameFile, options: &Options) -> io::Result<()> {
    let (path, number) = (file.path.to_string_lossy(), file.games);
    if options.json {
        let [white, black] = Color::ALL.map(|side| review.tally(side).json());
        let game = json!({
            "file": path,
            "game": number,
            "white": white,
            "black": black,
            "faults": faults(record, review),
            "pgn": record.to_string(),
        });
        return writeln!(io::stdout(), "{game}");
    }
    write!(io::stdout(), "{record}")?;
    if options.names_files {
        complain(path);
    }
    let heading = format!("Game {number}: {}", record.result());
    complain(summary(&heading, Color::ALL.map(|side| (name(record, side), review.tally(side)))));
    if let count @ 1.. = faults_by_others(record) {
        complain(format_args!(
            "  Marks of ?!, ? or ?? that came with the game, and are not counted: {count}"
        ));
    }
    Ok(())
}

fn faults(record: &Record, review: &Review) -> Vec<Value> {
    let (mut position, mut faults) = (record.start().clone(), Vec::new());
    for (ply, reviewed) in (1..).zip(review.moves()) {
        faults.extend(reviewed.fault.as_ref().map(|fault| {
            json!({
                "ply": ply,
                "move": format!("{} {}", move_number(&position), san(&position, reviewed.played)),
                "judgement": fault.judgement,
                "best": san(&position, fault.better[0].0[0]),
                "reason": fault.reason,
                "tactic": fault.tactic.map(|tactic| tactic.to_string()),
                "missed": fault.is_missed,
                "fen": position.fen(),
                "before": score_json(fault.better[0].1),
                "after": reviewed.score.map(score_json),
                "line": numbered_line(&position, &fault.better[0].0),
            })
        }));
        position.make(reviewed.played);
    }
    faults
}

/// A row for each player, under a heading.
fn summary(heading: &str, players: impl IntoIterator<Item = (String, Tally)>) -> String {
    let mut text =
        format!("{heading:<28} Moves  Inaccuracies  Mistakes  Blunders  Mean loss  Accuracy");
    for (name, tally) in players {
        let [inaccuracies, mistakes, blunders] = Judgement::ALL.map(|it| tally.count(it));
        let accuracy = tally.accuracy().map_or("-".into(), |percent| format!("{percent:.0}%"));
        text += &format!(
            "\n  {name:<26.26} {:>5}  {inaccuracies:>12}  {mistakes:>8}  {blunders:>8}  {:>6.0} cp  {accuracy:>8}",
            tally.moves(),
            tally.mean_loss()
        );
    }
    text
}

fn credit(record: &mut Record, engine: &str) {
    match record.tag("Annotator").filter(|&name| !matches!(name, "" | "?")) {
        Some(name) if name.contains(engine) => {}
        Some(name) => record.set_tag("Annotator", format!("{name}, {engine}")),
        None => record.set_tag("Annotator", engine),
    }
}

fn name(record: &Record, side: Color) -> String {
    let tag = side.choose("White", "Black");
    excerpt(record.tag(tag).filter(|&name| !matches!(name, "" | "?")).unwrap_or(tag))
}

fn graph(record: &Record, review: &Review) -> Graph {
    let start = record.start();
    // White's move N leads to N, and Black's to N + 0.5.
    let first = f64::from(start.fullmove_number()) - start.side_to_move().choose(0.5, 0.0);
    let mut points =
        vec![Point { move_number: first, chances: review.first_chances, judgement: None }];
    points.extend(review.moves().iter().zip(1..).map(|(reviewed, ply)| Point {
        move_number: first + f64::from(ply) / 2.0,
        chances: reviewed.chances,
        judgement: reviewed.fault.as_ref().map(|fault| fault.judgement),
    }));
    let [white, black] = Color::ALL.map(|side| name(record, side));
    Graph { title: format!("{white} – {black}, {}", record.result()), points }
}
