//! The lines that a player meets most, with their scores.

use std::collections::BTreeMap;

use serde::Serialize;

use super::played::Played;
use crate::rules::chess::Chess;
use crate::rules::notation::{move_number, san};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

const PLIES: usize = 16;
/// A line that was played less often is left out.
const FEWEST_GAMES: usize = 3;

/// A move, with the games that have it after the same moves.
#[derive(Serialize)]
pub(crate) struct Branch {
    /// As in `2... Nc6`.
    #[serde(rename = "move")]
    pub text: String,
    /// What the tags of over half of them call the opening.
    pub name: Option<String>,
    pub games: usize,
    pub points: f64,
    /// In how many of them the player's next move was a mistake.
    pub mistakes: usize,
    pub replies: Vec<Branch>,
}

/// The first moves of the finished games that start as chess does, most played first.
pub(super) fn tree<'a>(games: impl Iterator<Item = &'a Played<'a>>) -> Vec<Branch> {
    let start = Chess::default();
    let is_usual =
        |it: &Played| matches!(it.record.start(), AnyPosition::Chess(own) if *own == start);
    let counts = |it: &&Played| it.points().is_some() && is_usual(it);
    branches(games.filter(counts).collect(), &start, 0)
}

fn branches(games: Vec<&Played>, position: &Chess, ply: usize) -> Vec<Branch> {
    let mut by_move = BTreeMap::<_, (_, Vec<_>)>::new();
    for game in games.into_iter().filter(|_| ply < PLIES) {
        if let Some(mv) = game.record.moves().nth(ply) {
            by_move.entry(san(position, mv)).or_insert((mv, Vec::new())).1.push(game);
        }
    }
    by_move.retain(|_, (_, games)| games.len() >= FEWEST_GAMES);
    let branch = |(text, (mv, games)): (String, (_, Vec<&Played>))| {
        let mut next = position.clone();
        next.make(mv);
        let errs = |game: &&&Played| {
            let reply = game.digest.plies.get(ply + 1).filter(|_| game.side == next.side_to_move());
            reply.is_some_and(|reply| reply.mistake.is_some())
        };
        Branch {
            text: format!("{} {text}", move_number(position)),
            name: usual_name(&games),
            games: games.len(),
            points: games.iter().filter_map(|game| game.points()).sum(),
            mistakes: games.iter().filter(errs).count(),
            replies: branches(games, &next, ply + 1),
        }
    };
    let mut branches: Vec<_> = by_move.into_iter().map(branch).collect();
    branches.sort_by_key(|branch| std::cmp::Reverse(branch.games));
    branches
}

fn usual_name(games: &[&Played]) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for name in games.iter().filter_map(|it| it.record.tag("Opening").or(it.record.tag("ECO"))) {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().find(|&(_, count)| 2 * count > games.len()).map(|(name, _)| name.into())
}
