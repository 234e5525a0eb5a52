//! An EPD suite: one row for each position, and the counts at the end.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::{Context, anyhow};
use serde::Serialize;
use serde_json::json;

use super::analyst::{Analyst, Finding, score_json};
use super::problem::{Mark, Problem};
use crate::formats::epd::{self, EpdError};
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::game::Game;
use crate::rules::notation::san;
use crate::rules::variant::Variant;
use crate::support::text::excerpt;

#[derive(Default, Serialize)]
struct Totals {
    positions: u64,
    /// The positions that ask for a move or a mate.
    problems: u64,
    solved: u64,
    mate_problems: u64,
    mates_seen: u64,
    points: u64,
    most_points: u64,
    faulty: u64,
}

pub(super) fn analyse(
    path: &Path,
    source: impl BufRead,
    variant: Option<&Variant>,
    mut analyst: Analyst,
    json: bool,
) -> anyhow::Result<Verdict> {
    let (mut totals, name) = (Totals::default(), path.display());
    for record in epd::records(source) {
        let (line, problem) = match record {
            Ok(epd) => (epd.line, Problem::new(&epd, variant)),
            Err(EpdError::Record { line, problem }) => (line, Err(anyhow!(problem))),
            Err(error) => return Err(error).context(format!("cannot read {name}")),
        };
        let Ok(problem) =
            problem.map_err(|error| complain(format_args!("{name}:{line}: {error:#}")))
        else {
            totals.faulty += 1;
            continue;
        };
        analyst.begin(&problem.position)?;
        let Some(best) = analyst.analyse(&Game::from_position(problem.position.clone()), |_| {})?
        else {
            complain(format_args!("stopped at {name}:{line}"));
            break;
        };
        let mark = problem.mark(best.line.first().copied(), best.score);
        writeln!(io::stdout(), "{}", row(&problem, &best, &mark, json))?;
        totals.add(&mark);
    }
    let summary =
        if json { json!({ "total": totals }).to_string() } else { totals.summary(&analyst.name) };
    writeln!(io::stdout(), "{summary}")?;
    Ok(if totals.faulty > 0 || analyst.is_cancelled() { Verdict::Faulty } else { Verdict::Clean })
}

fn row(problem: &Problem, best: &Finding, mark: &Mark, json: bool) -> String {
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
        best.score,
        best.depth,
        problem.demand()
    );
    row.extend(mark.points.map(|(earned, most)| format!("  {earned} of {most} points")));
    row.trim_end().into()
}

impl Totals {
    fn add(&mut self, mark: &Mark) {
        self.positions += 1;
        self.problems += u64::from(mark.solved.is_some());
        self.solved += u64::from(mark.solved == Some(true));
        self.mate_problems += u64::from(mark.saw_mate.is_some());
        self.mates_seen += u64::from(mark.saw_mate == Some(true));
        let (earned, most) = mark.points.unwrap_or_default();
        self.points += u64::from(earned);
        self.most_points += u64::from(most);
    }

    fn summary(&self, engine: &str) -> String {
        let shares = [
            ("Solved", self.solved, self.problems),
            ("Mates of any length", self.mates_seen, self.mate_problems),
            ("Points", self.points, self.most_points),
        ];
        let mut text = format!("\nEngine: {}\nPositions: {}", excerpt(engine), self.positions);
        for (what, count, most) in shares.into_iter().filter(|share| share.2 > 0) {
            text += &format!(
                "\n{what}: {count} of {most} ({:.1}%)",
                100.0 * count as f64 / most as f64
            );
        }
        text.extend((self.faulty > 0).then(|| format!("\nFaulty records: {}", self.faulty)));
        text
    }
}
