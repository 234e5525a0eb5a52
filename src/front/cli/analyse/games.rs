//! Whole games: annotated PGN, and a summary for each player.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::analyst::{Analyst, Finding};
use super::judgement::{Judgement, Loss, Tally, for_white, winning_chances};
use super::plot::{self, Graph, Point};
use crate::formats::pgn::Record;
use crate::formats::report::Score;
use crate::front::cli::files::{check_plot, replace};
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::{Verdict, complain, progress_bar};
use crate::rules::board::{Color, Move};
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::text::excerpt;

/// The most half-moves of a better line that are written down.
const VARIATION_LENGTH: usize = 10;

pub(super) fn analyse(
    mut file: GameFile,
    mut analyst: Analyst,
    plot: Option<&Path>,
    json: bool,
) -> anyhow::Result<Verdict> {
    plot.map(check_plot).transpose()?;
    let (mut graphs, mut overall, mut analysed) = (Vec::new(), BTreeMap::<String, Tally>::new(), 0);
    while let Some(mut record) = file.next_sound()? {
        let Some(findings) = examine(&record, &mut analyst, file.games)? else {
            complain(format_args!("stopped in game {}", file.games));
            break;
        };
        let losses = annotate(&mut record, &findings);
        credit(&mut record, &analyst.name);
        let (names, mut tallies) =
            (Color::ALL.map(|side| name(&record, side)), [Tally::default(); 2]);
        for (side, loss) in losses.iter().filter_map(|&(side, loss)| Some((side.index(), loss?))) {
            tallies[side].add(loss);
            overall.entry(names[side].clone()).or_default().add(loss);
        }
        if json {
            let (game, pgn) = (file.games, record.to_string());
            writeln!(
                io::stdout(),
                "{}",
                json!({ "game": game, "white": tallies[0], "black": tallies[1], "pgn": pgn })
            )?;
        } else {
            write!(io::stdout(), "{record}")?;
            let heading = format!("Game {}: {}", file.games, record.result());
            complain(Tally::table(&heading, names.iter().map(String::as_str).zip(tallies)));
        }
        graphs.extend(plot.is_some().then(|| graph(&record, &findings, &losses)));
        analysed += 1;
    }
    if analysed > 1 && !json {
        complain(Tally::table(
            "All games",
            overall.iter().map(|(name, &tally)| (name.as_str(), tally)),
        ));
    }
    if let Some(file) = plot.filter(|_| analysed > 0) {
        replace(file, plot::draw(&graphs)?)?;
    }
    Ok(if file.faulty > 0 || analyst.is_cancelled() { Verdict::Faulty } else { Verdict::Clean })
}

/// The best line in each position of the main line, or `None` if it was cancelled. It works from
/// the end, so that the hash table carries what happened later back to the earlier moves.
fn examine(
    record: &Record,
    analyst: &mut Analyst,
    number: u64,
) -> anyhow::Result<Option<Vec<Finding>>> {
    let (mut game, mut findings) = (record.to_game(), Vec::new());
    let bar = progress_bar(game.moves().len() as u64 + 1).with_message(format!("game {number}"));
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    analyst.begin(record.start())?;
    while let Some(mut finding) = analyst.analyse(&game, |_| {})? {
        let is_drawn_here = findings.is_empty()
            && game.status().is_claimable_draw()
            && record.result() == "1/2-1/2";
        if is_drawn_here || game.outcome().is_some_and(|outcome| outcome.winner.is_none()) {
            finding.score = Score::Centipawns(0);
        }
        findings.push(finding);
        bar.inc(1);
        if game.undo().is_none() {
            findings.reverse();
            return Ok(Some(findings));
        }
    }
    Ok(None)
}

/// Writes the findings into the record, and returns who made each move and what it lost.
fn annotate(record: &mut Record, findings: &[Finding]) -> Vec<(Color, Option<Loss>)> {
    let (mut position, mut losses) = (record.start().clone(), Vec::new());
    for (index, [before, after]) in findings.array_windows().enumerate() {
        let (mover, ply) = (position.side_to_move(), &mut record.plies_mut()[index]);
        if after.score != Score::Mate(0) {
            ply.set_eval(for_white(after.score, !mover));
        }
        let mv = ply.mv();
        let loss = match before.line.first() {
            _ if mv == Move::NULL => None,
            Some(&best) if best != mv => Some(Loss::between(before.score, after.score)),
            _ => Some(Loss::default()),
        };
        if let Some(judgement) = loss.and_then(|loss| loss.judgement) {
            criticise(record, index, &position, judgement, &before.line);
        }
        losses.push((mover, loss));
        position.make(mv);
    }
    losses
}

/// What an annotator or an earlier analysis has said already is not said twice.
fn criticise(
    record: &mut Record,
    index: usize,
    position: &AnyPosition,
    judgement: Judgement,
    better: &[Move],
) {
    let ply = &mut record.plies_mut()[index];
    if ply.comments().iter().any(|comment| comment.ends_with(" was best.")) {
        return;
    }
    if !ply.nags().iter().any(|nag| (1..=6).contains(nag)) {
        ply.add_nag(judgement.nag());
    }
    ply.add_comment(&format!("{judgement}. {} was best.", san(position, better[0])));
    let variations = record.main_line().plies()[index].variations();
    let mut first_moves = variations.iter().filter_map(|&id| record.line(id).plies().first());
    if !first_moves.any(|first| first.mv() == better[0]) {
        record.add_variation(index, &better[..better.len().min(VARIATION_LENGTH)]);
    }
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

fn graph(record: &Record, findings: &[Finding], losses: &[(Color, Option<Loss>)]) -> Graph {
    let start = record.start();
    // White's move N leads to N, and Black's to N + 0.5.
    let first = f64::from(start.fullmove_number()) - start.side_to_move().choose(0.5, 0.0);
    let arrivals =
        losses.iter().map(|&(mover, loss)| (!mover, loss.and_then(|loss| loss.judgement)));
    let positions =
        [(start.side_to_move(), None)].into_iter().chain(arrivals).zip(findings).zip(0..);
    let points = positions.map(|(((side, judgement), finding), ply)| Point {
        move_number: first + f64::from(ply) / 2.0,
        chances: winning_chances(finding.score) * side.choose(1.0, -1.0),
        judgement,
    });
    let title = format!(
        "{} – {}, {}",
        name(record, Color::White),
        name(record, Color::Black),
        record.result()
    );
    Graph { title, points: points.collect() }
}
