//! An EPD suite: one row for each position, and the counts at the end.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::anyhow;
use serde_json::json;

use crate::engine::search::Limits;
use crate::formats::epd::{self, EpdError};
use crate::front::cli::args::TextArgs;
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::game::Game;
use crate::rules::notation::san;
use crate::rules::variant::Variant;
use crate::support::text::excerpt;
use crate::tools::review::analyst::Analyst;
use crate::tools::review::problem::{Mark, Problem, Totals};
use crate::tools::review::{Pv, score_json};

pub(super) struct Options {
    pub text: TextArgs,
    pub variant: Option<Variant>,
    pub limits: Limits,
    pub json: bool,
}

pub(super) fn analyse<'a>(
    files: impl Iterator<Item = anyhow::Result<(&'a Path, impl BufRead)>>,
    mut analyst: Analyst,
    options: &Options,
) -> anyhow::Result<Verdict> {
    let (mut totals, json) = (Totals::default(), options.json);
    for file in files {
        let (path, source) = file?;
        solve(path, source, &mut analyst, options, &mut totals)?;
        if analyst.is_cancelled() {
            break;
        }
    }
    let summary =
        if json { json!({ "total": totals }).to_string() } else { summary(&totals, &analyst.name) };
    writeln!(io::stdout(), "{summary}")?;
    Ok(if totals.faulty > 0 || analyst.is_cancelled() { Verdict::Faulty } else { Verdict::Clean })
}

fn solve(
    path: &Path,
    source: impl BufRead,
    analyst: &mut Analyst,
    Options { text, variant, limits, json }: &Options,
    totals: &mut Totals,
) -> anyhow::Result<()> {
    let name = path.display();
    for record in epd::records(source) {
        let (line, problem) = match record {
            Ok(epd) => (epd.line, Problem::new(&epd, variant.as_ref())),
            Err(EpdError::Record { line, problem }) => (line, Err(anyhow!(problem))),
            Err(EpdError::Io(error)) => return Err(text.cannot_read(path, error)),
            Err(EpdError::Encoding(error)) => return Err(text.cannot_read(path, error)),
        };
        let Ok(problem) =
            problem.map_err(|error| complain(format_args!("{name}:{line}: {error:#}")))
        else {
            totals.faulty += 1;
            continue;
        };
        analyst.begin(&problem.position)?;
        let Some(best) =
            analyst.analyse(&Game::from_position(problem.position.clone()), limits, |_| {})?
        else {
            complain(format_args!("stopped at {name}:{line}"));
            break;
        };
        let mark = problem.mark(best.line.first().copied(), best.score);
        writeln!(io::stdout(), "{}", row(&problem, &best, &mark, *json))?;
        totals.add(&mark);
    }
    Ok(())
}

fn row(problem: &Problem, best: &Pv, mark: &Mark, json: bool) -> String {
    let played = best.line.first().map(|&mv| san(&problem.position, mv));
    let points = mark.points.map(|(earned, _)| earned);
    if json {
        let (score, depth) = (score_json(best.score), best.depth);
        return json!({ "id": problem.id, "move": played, "score": score, "depth": depth, "solved": mark.solved, "points": points }).to_string();
    }
    let verdict = mark.solved.map_or("", |solved| if solved { "solved" } else { "missed" });
    let (played, id) = (played.unwrap_or("-".into()), excerpt(&problem.id));
    let mut row = format!(
        "{verdict:<6}  {played:<7} {:>6}/{:<3} {id}  {}",
        best.score.in_words(),
        best.depth,
        problem.demand()
    );
    row.extend(mark.points.map(|(earned, most)| format!("  {earned} of {most} points")));
    row.trim_end().into()
}

fn summary(totals: &Totals, engine: &str) -> String {
    let shares = [
        ("Solved", totals.solved, totals.problems),
        ("Mates of any length", totals.mates_seen, totals.mate_problems),
        ("Points", totals.points, totals.most_points),
    ];
    let mut text = format!("\nEngine: {}\nPositions: {}", excerpt(engine), totals.positions);
    for (what, count, most) in shares.into_iter().filter(|share| share.2 > 0) {
        text +=
            &format!("\n{what}: {count} of {most} ({:.1}%)", 100.0 * count as f64 / most as f64);
    }
    text.extend((totals.faulty > 0).then(|| format!("\nFaulty records: {}", totals.faulty)));
    text
}
