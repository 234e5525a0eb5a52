//! Adds a player's games up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::openings::{self, Branch};
use super::played::{CLOCKS, PHASES, Played, Turn};
use crate::rules::board::Color;
use crate::rules::notation::{move_number, numbered_line, san};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// No share is given of fewer games, or moves, than these.
const FEWEST_GAMES: usize = 10;
const FEWEST_MOVES: usize = 100;
/// Winning chances that should be enough, at about four pawns.
const WINNING: f32 = 0.6;

#[derive(Serialize)]
pub(crate) struct Findings {
    pub total: Games,
    pub by_month: Vec<Games>,
    pub by_colour: Vec<Games>,
    pub by_time_control: Vec<Games>,
    pub by_phase: Vec<Moves>,
    pub by_time_left: Vec<Moves>,
    /// The most frequent first.
    pub tactics: Vec<Pattern>,
    /// From each game that was winning and not won, the costliest move.
    pub not_won: Vec<Example>,
    pub openings_as_white: Vec<Branch>,
    pub openings_as_black: Vec<Branch>,
    /// The points and the accuracy of each finished game, in order.
    #[serde(skip)]
    pub course: Vec<[f64; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Games {
    pub label: String,
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// Both in percent.
    pub score: Option<f64>,
    pub accuracy: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Moves {
    pub label: &'static str,
    pub moves: usize,
    /// Blunders included.
    pub mistakes: usize,
    pub mistakes_in_100: Option<f64>,
    pub accuracy: Option<f64>,
}

/// The mistakes with one tactic, the costliest first.
#[derive(Default, Serialize)]
pub(crate) struct Pattern {
    pub tactic: String,
    pub allowed: Vec<Example>,
    pub missed: Vec<Example>,
}

/// A position in which the player went wrong.
#[derive(Serialize)]
pub(crate) struct Example {
    pub game: String,
    pub fen: String,
    #[serde(rename = "move")]
    pub played: String,
    pub reason: Option<String>,
    pub better: Option<String>,
    pub chances_lost: f32,
    #[serde(skip)]
    pub position: AnyPosition,
}

impl Findings {
    /// `games` are in the order in which they were played.
    pub fn of(games: &[Played]) -> Self {
        let turns: Vec<_> = games.iter().flat_map(Played::turns).collect();
        let by = |labels: [_; 3], class: fn(&Turn) -> Option<usize>| {
            let group = |(index, label)| {
                Moves::of(label, turns.iter().filter(|it| class(it) == Some(index)))
            };
            labels.into_iter().enumerate().map(group).filter(|group| group.moves > 0).collect()
        };
        let tree = |side| openings::tree(games.iter().filter(|game| game.side == side));
        let month =
            |game: &Played| game.record.date().map_or("no date".into(), |date| date[..7].into());
        Self {
            total: Games::of("all".into(), &games.iter().collect::<Vec<_>>()),
            by_month: grouped(games, month),
            by_colour: grouped(games, |game| game.side.to_string()),
            by_time_control: grouped(games, |game| game.pace().into()),
            by_phase: by(PHASES, |turn| Some(turn.phase())),
            by_time_left: by(CLOCKS, |turn| turn.clock()),
            tactics: patterns(games),
            not_won: costliest_first(games.iter().filter_map(win_thrown_away).collect()),
            openings_as_white: tree(Color::White),
            openings_as_black: tree(Color::Black),
            course: games.iter().filter_map(|it| Some([it.points()?, accuracy(it)?])).collect(),
        }
    }
}

fn accuracy(game: &Played) -> Option<f64> {
    game.digest.accuracy[game.side.index()]
}

/// To a tenth, if there are enough values.
fn mean(values: impl Iterator<Item = f64>, fewest: usize) -> Option<f64> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count >= fewest).then(|| (10.0 * sum / count as f64).round() / 10.0)
}

fn grouped(games: &[Played], label: impl Fn(&Played) -> String) -> Vec<Games> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    games.iter().for_each(|game| groups.entry(label(game)).or_default().push(game));
    groups.into_iter().map(|(label, games)| Games::of(label, &games)).collect()
}

impl Games {
    fn of(label: String, games: &[&Played]) -> Self {
        let points = || games.iter().filter_map(|game| game.points());
        let [wins, draws, losses] =
            [1.0, 0.5, 0.0].map(|it| points().filter(|&own| own == it).count());
        let score = mean(points().map(|points| 100.0 * points), FEWEST_GAMES);
        let accuracy = mean(games.iter().filter_map(|game| accuracy(game)), FEWEST_GAMES);
        Self { label, games: games.len(), wins, draws, losses, score, accuracy }
    }
}

impl Moves {
    fn of<'a>(label: &'static str, turns: impl Iterator<Item = &'a Turn<'a>>) -> Self {
        let reviews: Vec<_> = turns.map(|turn| turn.review).collect();
        let errors = || reviews.iter().map(|review| review.mistake.is_some());
        Self {
            label,
            moves: reviews.len(),
            mistakes: errors().filter(|&is_error| is_error).count(),
            mistakes_in_100: mean(errors().map(|it| 100.0 * f64::from(it)), FEWEST_MOVES),
            accuracy: mean(
                reviews.iter().filter_map(|it| it.accuracy.map(f64::from)),
                FEWEST_MOVES,
            ),
        }
    }
}

impl Example {
    fn of(game: &Played, turn: &Turn) -> Self {
        let (position, mistake) = (turn.position.clone(), turn.review.mistake.as_ref());
        let line = mistake.map(|it| turn.solution(it).moves().take(5).collect::<Vec<_>>());
        Self {
            game: game.title(),
            fen: position.fen(),
            played: format!("{} {}", move_number(&position), san(&position, turn.mv)),
            reason: mistake.map(|mistake| mistake.reason.clone()),
            better: line.map(|line| numbered_line(&position, &line)),
            chances_lost: turn.chances - turn.review.chances * game.side.choose(1.0, -1.0),
            position,
        }
    }
}

fn costliest_first(mut examples: Vec<Example>) -> Vec<Example> {
    examples.sort_by(|one, other| other.chances_lost.total_cmp(&one.chances_lost));
    examples
}

fn patterns(games: &[Played]) -> Vec<Pattern> {
    let mut by_tactic = BTreeMap::<&str, [Vec<Example>; 2]>::new();
    for (game, turn) in
        games.iter().flat_map(|it| it.turns().into_iter().map(move |turn| (it, turn)))
    {
        if let Some(mistake) = &turn.review.mistake
            && let Some(tactic) = &mistake.tactic
        {
            by_tactic.entry(tactic).or_default()[usize::from(mistake.missed)]
                .push(Example::of(game, &turn));
        }
    }
    let pattern = |(tactic, examples): (&str, [_; 2])| {
        let [allowed, missed] = examples.map(costliest_first);
        Pattern { tactic: tactic.into(), allowed, missed }
    };
    let mut patterns: Vec<_> = by_tactic.into_iter().map(pattern).collect();
    patterns.sort_by_key(|pattern| Reverse(pattern.allowed.len() + pattern.missed.len()));
    patterns
}

fn win_thrown_away(game: &Played) -> Option<Example> {
    game.points().filter(|&points| points < 1.0)?;
    let turns = game.turns();
    let winning = turns.iter().filter(|turn| turn.chances >= WINNING);
    costliest_first(winning.map(|turn| Example::of(game, turn)).collect()).into_iter().next()
}
