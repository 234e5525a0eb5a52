//! The report's tables as rows of text, for the terminal and the page alike.

use super::findings::{Findings, Games, Moves};
use crate::support::text::one_line;

/// The first row has the headings, and the first column the labels.
pub(super) type Table = Vec<Vec<String>>;

pub(super) fn of(findings: &Findings) -> Vec<Table> {
    let tactics = findings.tactics.iter().map(|pattern| {
        let counts = [&pattern.allowed, &pattern.missed].map(|examples| examples.len().to_string());
        [&[pattern.tactic.clone()][..], &counts].concat()
    });
    let tables = [
        games("Colour", findings.by_colour.iter().chain([&findings.total])),
        games("Time control", &findings.by_time_control),
        games("Month", &findings.by_month),
        moves("Phase", &findings.by_phase),
        moves("Time left", &findings.by_time_left),
        table(&["Tactic", "Allowed", "Missed"], tactics),
    ];
    tables.into_iter().filter(|table| table.len() > 1).collect()
}

/// The tables, for a terminal.
pub(crate) fn summary(player: &str, findings: &Findings) -> String {
    let tables: Vec<_> = of(findings).iter().map(to_text).collect();
    let (player, not_won) = (one_line(player), findings.not_won.len());
    format!("{player}\n\n{}\nWinning, but not won: {not_won}", tables.join("\n"))
}

fn to_text(table: &Table) -> String {
    let line = |row: &Vec<String>| {
        let figures: String = row[1..].iter().map(|cell| format!("{cell:>12}")).collect();
        format!("{:<18}{figures}\n", row[0])
    };
    table.iter().map(line).collect()
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Table {
    [headings.iter().map(|&heading| heading.into()).collect()].into_iter().chain(rows).collect()
}

fn games<'a>(title: &str, groups: impl IntoIterator<Item = &'a Games>) -> Table {
    let row = |Games { label, games, wins, draws, losses, score, accuracy }: &Games| {
        let results = format!("{wins}/{draws}/{losses}");
        vec![label.clone(), games.to_string(), results, percent(*score), percent(*accuracy)]
    };
    table(&[title, "Games", "W/D/L", "Score", "Accuracy"], groups.into_iter().map(row))
}

fn moves(title: &str, groups: &[Moves]) -> Table {
    let row = |&Moves { label, moves, mistakes, mistakes_in_100, accuracy }: &Moves| {
        let share = mistakes_in_100.map_or("-".into(), |share| format!("{share:.1}%"));
        vec![label.into(), moves.to_string(), mistakes.to_string(), share, percent(accuracy)]
    };
    table(&[title, "Moves", "Mistakes", "Share", "Accuracy"], groups.iter().map(row))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{share:.0}%"))
}
