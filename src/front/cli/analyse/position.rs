//! One position: a table of the best lines, redrawn as they improve.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use console::{Term, truncate_str};
use serde_json::json;

use super::analyst::{Analyst, Finding, score_json};
use super::judgement::for_white;
use crate::front::cli::terminal::Verdict;
use crate::rules::game::Game;
use crate::rules::notation::{coordinates, numbered_line};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

const REDRAW_EVERY: Duration = Duration::from_millis(50);

struct Table<'a> {
    position: &'a AnyPosition,
    /// The latest line of each rank.
    findings: Vec<Option<Finding>>,
    started: Instant,
    /// The rows that are on the terminal, and since when.
    drawn: Option<(usize, Instant)>,
}

pub(super) fn analyse(
    game: &Game,
    mut analyst: Analyst,
    lines: usize,
    json: bool,
) -> anyhow::Result<Verdict> {
    let (position, terminal) = (game.position(), Term::buffered_stdout());
    let is_live = terminal.is_term() && !json;
    analyst.begin(position)?;
    let mut table =
        Table { position, findings: vec![None; lines], started: Instant::now(), drawn: None };
    let best = analyst.analyse(game, |finding| {
        table.update(finding);
        if is_live && table.drawn.is_none_or(|(_, when)| when.elapsed() > REDRAW_EVERY) {
            // If the terminal has gone, the final table will say so.
            let _ = table.redraw(&terminal);
        }
    })?;
    best.iter().for_each(|best| table.update(best));
    table.erase(&terminal)?;
    terminal.flush()?;
    let text = match game.outcome() {
        _ if json => table.json().to_string(),
        Some(outcome) if game.legal_moves().is_empty() => outcome.to_string(),
        _ => table.rows().join("\n"),
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(Verdict::Clean)
}

impl Table<'_> {
    fn update(&mut self, finding: &Finding) {
        if let Some(slot) = self.findings.get_mut(finding.rank.saturating_sub(1)) {
            *slot = Some(finding.clone());
        }
    }

    /// Halfway through an iteration, a move that has risen still stands at its old rank too.
    fn lines(&self) -> Vec<&Finding> {
        let mut lines: Vec<&Finding> = Vec::new();
        for finding in self.findings.iter().flatten() {
            if lines.iter().all(|better| better.line.first() != finding.line.first()) {
                lines.push(finding);
            }
        }
        lines
    }

    fn nodes(&self) -> u64 {
        self.findings.iter().flatten().map(|finding| finding.nodes).max().unwrap_or(0)
    }

    fn rows(&self) -> Vec<String> {
        let mut rows = vec![" Score  Depth  Line".into()];
        rows.extend(self.lines().into_iter().map(|finding| {
            let score = for_white(finding.score, self.position.side_to_move());
            format!(
                "{score:>6}  {:>5}  {}",
                finding.depth,
                numbered_line(self.position, &finding.line)
            )
        }));
        let seconds = self.started.elapsed().as_secs_f64();
        rows.push(format!("{} nodes in {seconds:.1} s; scores are for White", self.nodes()));
        rows
    }

    fn json(&self) -> serde_json::Value {
        let line = |finding: &Finding| {
            json!({
                "score": score_json(for_white(finding.score, self.position.side_to_move())),
                "depth": finding.depth,
                "move": finding.line.first().map(|&mv| coordinates(self.position, mv)),
                "line": numbered_line(self.position, &finding.line),
            })
        };
        let lines: Vec<_> = self.lines().into_iter().map(line).collect();
        json!({ "fen": self.position.fen(), "nodes": self.nodes(), "lines": lines })
    }

    /// Rows are cut to fit, since those that wrap or scroll away could not be erased.
    fn redraw(&mut self, terminal: &Term) -> io::Result<()> {
        let (height, width) = terminal.size();
        let mut rows = self.rows();
        rows.truncate(usize::from(height).saturating_sub(1));
        self.erase(terminal)?;
        for row in &rows {
            terminal.write_line(&truncate_str(row, usize::from(width).saturating_sub(1), ""))?;
        }
        self.drawn = Some((rows.len(), Instant::now()));
        terminal.flush()
    }

    fn erase(&mut self, terminal: &Term) -> io::Result<()> {
        // Ctrl-C leaves its echo on the row below the table.
        self.drawn.take().map_or(Ok(()), |(rows, _)| {
            terminal.clear_line().and_then(|()| terminal.clear_last_lines(rows))
        })
    }
}
