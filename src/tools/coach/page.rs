//! The report as one HTML page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{Example, Findings};
use super::openings::Branch;
use super::tables::{self, Table};
use crate::rules::board::{Color, Square};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::chart::{self, Panel};

const STYLE: &str = include_str!("../../../assets/report.css");
/// The games in each point of the plot.
const WINDOW: usize = 10;
/// JSON has them all.
const MOST_BOARDS: usize = 12;

pub(crate) fn page(player: &str, findings: &Findings) -> anyhow::Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "The games of " (player) }
            style { (PreEscaped(STYLE)) }
            h1 { "The games of " (player) }
            p { "Blunders count as mistakes. A dash stands for a share of too few games or moves." }
            .tables { @for rows in tables::of(findings) { (table(&rows)) } }
            @if findings.course.len() >= 2 * WINDOW { (PreEscaped(plot(&findings.course)?)) }
            h2 { "Mistakes that recur" }
            @for (rank, pattern) in findings.tactics.iter().enumerate() {
                (examples(&format!("Allowed: {}", pattern.tactic), &pattern.allowed, rank == 0))
                (examples(&format!("Missed: {}", pattern.tactic), &pattern.missed, false))
            }
            h2 { "Winning positions that were not won" }
            (examples("The costliest move of each game", &findings.not_won, false))
            @if findings.not_won.is_empty() { p { "There were none." } }
            h2 { "Openings as White" }
            (tree(&findings.openings_as_white, None))
            h2 { "Openings as Black" }
            (tree(&findings.openings_as_black, None))
        }
    };
    Ok(page.into_string())
}

fn table(rows: &Table) -> Markup {
    html! {
        table {
            tr { @for heading in &rows[0] { th { (heading) } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
        }
    }
}

fn plot(course: &[[f64; 2]]) -> anyhow::Result<String> {
    let line = |name: &str, index: usize, scale: f64| {
        let mean =
            |games: &[[f64; 2]]| games.iter().map(|it| it[index]).sum::<f64>() / WINDOW as f64;
        let points = course.windows(WINDOW).zip(WINDOW..);
        (
            Some(name.into()),
            points.map(|(games, last)| (last as f64, scale * mean(games))).collect(),
        )
    };
    let title = format!("In percent, over the last {WINDOW} games");
    let lines = vec![line("Score", 0, 100.0), line("Accuracy", 1, 1.0)];
    chart::svg("games, by date", &[Panel { title, lines, levels: vec![50.0], ..Panel::default() }])
}

fn examples(title: &str, all: &[Example], is_open: bool) -> Markup {
    html! {
        @if !all.is_empty() {
            details open[is_open] {
                summary { (title) " (" (all.len()) ")" }
                .examples {
                    @for example in all.iter().take(MOST_BOARDS) {
                        figure {
                            (board(&example.position))
                            figcaption {
                                b { (example.played) } " " small { (example.game) }
                                @if let Some(reason) = &example.reason { p { (reason) } }
                                @if let Some(better) = &example.better { p { "Better: " (better) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// From the side of the player, who is to move.
fn board(position: &AnyPosition) -> Markup {
    let flip = position.side_to_move().choose(56, 7);
    html! {
        .board role="img" aria-label=(position.fen()) {
            @for square in (0..64).map(|place| Square::from_index(place ^ flip)) {
                @match position.board().piece_at(square) {
                    Some(piece) => i.white[piece.color() == Color::White] { (glyph(position.letter(piece))) },
                    None => i {},
                }
            }
        }
    }
}

/// A variant's own pieces keep their letters. The selector keeps the pawn from turning into an emoji.
fn glyph(letter: char) -> String {
    let letter = letter.to_ascii_uppercase();
    let figure = "KQRBNP".find(letter).and_then(|index| "♚♛♜♝♞♟".chars().nth(index));
    format!("{}\u{fe0e}", figure.unwrap_or(letter))
}

fn tree(branches: &[Branch], name_above: Option<&String>) -> Markup {
    html! {
        ul {
            @for branch in branches {
                li {
                    b { (branch.text) } " " (branch.points) " of " (branch.games)
                    @if let Some(name) = branch.name.as_ref().filter(|&name| Some(name) != name_above) {
                        " " small { (name) }
                    }
                    @if branch.mistakes > 0 { " " mark { "your next move was a mistake in " (branch.mistakes) } }
                    (tree(&branch.replies, branch.name.as_ref().or(name_above)))
                }
            }
        }
    }
}
