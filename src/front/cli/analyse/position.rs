//! One position: a table of the best lines, redrawn as they improve.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use console::{Term, truncate_str};
use serde_json::json;

use crate::engine::search::Limits;
use crate::front::cli::terminal::Verdict;
use crate::rules::game::Game;
use crate::rules::notation::{coordinates, numbered_line};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::tools::review::analyst::Analyst;
use crate::tools::review::{MultiPv, Pv, score_json};

const REDRAW_EVERY: Duration = Duration::from_millis(50);

struct PvDisplay<'a> {
    position: &'a AnyPosition,
    found: MultiPv,
    count: usize,
    started: Instant,
    /// The rows that are on the terminal, and since when.
    drawn: Option<(usize, Instant)>,
}

pub(super) fn analyse(
    game: &Game,
    mut analyst: Analyst,
    limits: &Limits,
    lines: usize,
    json: bool,
) -> anyhow::Result<Verdict> {
    let (position, terminal) = (game.position(), Term::buffered_stdout());
    let is_live = terminal.is_term() && !json;
    analyst.begin(position)?;
    let mut table = PvDisplay {
        position,
        found: MultiPv::default(),
        count: lines,
        started: Instant::now(),
        drawn: None,
    };
    let best = analyst.analyse(game, limits, |pv| {
        table.found.update(pv.clone());
        if is_live && table.drawn.is_none_or(|(_, when)| when.elapsed() > REDRAW_EVERY) {
            // If the terminal has gone, the final table will say so.
            let _ = table.redraw(&terminal);
        }
    })?;
    best.into_iter().for_each(|best| table.found.update(best));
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

impl PvDisplay<'_> {
    fn lines(&self) -> Vec<Pv> {
        self.found.lines().into_iter().take(self.count).collect()
    }

    fn rows(&self) -> Vec<String> {
        let mut rows = vec![" Score  Depth  Line".into()];
        rows.extend(self.lines().into_iter().map(|pv| {
            let score = pv.score.for_white(self.position.side_to_move()).in_words();
            format!("{score:>6}  {:>5}  {}", pv.depth, numbered_line(self.position, &pv.line))
        }));
        let seconds = self.started.elapsed().as_secs_f64();
        rows.push(format!("{} nodes in {seconds:.1} s; scores are for White", self.found.nodes()));
        rows
    }

    fn json(&self) -> serde_json::Value {
        let line = |pv: &Pv| {
            json!({
                "score": score_json(pv.score.for_white(self.position.side_to_move())),
                "depth": pv.depth,
                "move": pv.line.first().map(|&mv| coordinates(self.position, mv)),
                "line": numbered_line(self.position, &pv.line),
            })
        };
        let lines: Vec<_> = self.lines().iter().map(line).collect();
        json!({ "fen": self.position.fen(), "nodes": self.found.nodes(), "lines": lines })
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
