//! Ratings and who scored what against whom, as text and as JSON.

use std::fmt;
use std::str::FromStr;

use anyhow::Context;
use console::{Alignment, measure_text_width, pad_str};
use serde_json::{Value, json};

use crate::play::arena::{Anchor, Rating, Standings, Tally, ratings};
use crate::support::text::{excerpt, plain_name};

/// A larger group gets its ratings without a column for each opponent.
const MOST_COLUMNS: usize = 20;

/// `NAME=ELO`.
#[derive(Clone)]
pub(super) struct NamedAnchor {
    name: String,
    elo: f64,
}

impl NamedAnchor {
    pub fn among(&self, names: &[String]) -> anyhow::Result<Anchor> {
        let player = (names.iter().position(|name| plain_name(name) == plain_name(&self.name)))
            .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(&self.name)));
        let player = player.with_context(|| {
            let some: Vec<_> =
                names.iter().take(MOST_COLUMNS).map(|name| format!("'{name}'")).collect();
            format!(
                "--anchor: no player is called '{}'; there are {}",
                excerpt(&self.name),
                some.join(", ")
            )
        })?;
        Ok(Anchor { player, elo: self.elo })
    }
}

impl FromStr for NamedAnchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |(name, elo): (&str, &str)| {
            let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1e6)?;
            Some(Self { name: name.trim().into(), elo })
        };
        text.rsplit_once('=')
            .and_then(read)
            .ok_or("write a player's name and rating, as in Fish=3000")
    }
}

pub(super) struct Crosstable<'a> {
    names: &'a [String],
    standings: &'a Standings,
    /// The largest group first, and each with its best player first.
    groups: Vec<Vec<Rating>>,
}

impl<'a> Crosstable<'a> {
    pub fn new(
        names: &'a [String],
        standings: &'a Standings,
        anchor: Option<Anchor>,
    ) -> anyhow::Result<Self> {
        let mut groups = ratings(standings, anchor)?;
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        for group in &mut groups {
            // Rounded, so that ties fall the same way in whatever order the players came.
            group.sort_by_key(|it| (-(it.elo * 1000.0).round() as i64, &names[it.player]));
        }
        Ok(Self { names, standings, groups })
    }

    /// A player's games against each of its group.
    fn row(&self, player: usize, group: &[Rating]) -> Vec<Tally> {
        group.iter().map(|opponent| self.standings.between(player, opponent.player)).collect()
    }

    /// An object for each player, in the order of the text.
    pub fn to_json(&self) -> Value {
        let entry = |number: usize, group: &[Rating], rating: &Rating| {
            let row = self.row(rating.player, group);
            let against = group.iter().zip(&row).filter(|(_, tally)| tally.games() > 0).map(|(opponent, it)| {
                json!({ "name": self.names[opponent.player], "wins": it.wins, "draws": it.draws, "losses": it.losses })
            });
            let total = total(&row);
            json!({
                "name": self.names[rating.player],
                "group": number,
                "elo": rating.elo,
                "elo_low": rating.elo - rating.margin,
                "elo_high": rating.elo + rating.margin,
                "one_sided": rating.is_one_sided,
                "games": total.games(),
                "score": total.score(),
                "opponents": Value::from_iter(against),
            })
        };
        (1..)
            .zip(&self.groups)
            .flat_map(|(number, group)| group.iter().map(move |it| entry(number, group, it)))
            .collect()
    }

    fn cells(&self, group: &[Rating]) -> Vec<Vec<String>> {
        let columns = if group.len() <= MOST_COLUMNS { group.len() } else { 0 };
        let titles = ["#", "Player", "Elo", "+/-", "Games", "Score"].map(String::from);
        let heading =
            titles.into_iter().chain((1..=columns).map(|rank| rank.to_string())).collect();
        let line = |(rank, rating): (usize, &Rating)| {
            let (row, mark) =
                (self.row(rating.player, group), if rating.is_one_sided { "*" } else { "" });
            let own = [
                rank.to_string(),
                self.names[rating.player].clone(),
                format!("{mark}{:.1}", without_negative_zero(rating.elo, 1)),
                format!("{:.1}", rating.margin),
                total(&row).games().to_string(),
                format!("{:.1}%", 100.0 * total(&row).score().unwrap_or_default()),
            ];
            let cell = |it: &Tally| {
                if it.games() == 0 { "-".into() } else { format!("{}/{}", it.points(), it.games()) }
            };
            own.into_iter().chain(row[..columns].iter().map(cell)).collect()
        };
        [heading].into_iter().chain((1..).zip(group).map(line)).collect()
    }
}

fn total(row: &[Tally]) -> Tally {
    let mut total = Tally::default();
    for Tally { wins, draws, losses, .. } in row {
        (total.wins, total.draws, total.losses) =
            (total.wins + wins, total.draws + draws, total.losses + losses);
    }
    total
}

/// Zero for a number that would print as `-0.0` with so many decimals.
pub(super) fn without_negative_zero(number: f64, decimals: i32) -> f64 {
    if number.abs() * 10_f64.powi(decimals) < 0.5 { 0.0 } else { number }
}

impl fmt::Display for Crosstable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for group in &self.groups {
            let lines = self.cells(group);
            let width =
                |column: usize| lines.iter().map(|it| measure_text_width(&it[column])).max();
            let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
            writeln!(f)?;
            for line in &lines {
                let padded =
                    line.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                        pad_str(
                            cell,
                            width,
                            if column == 1 { Alignment::Left } else { Alignment::Right },
                            None,
                        )
                    });
                writeln!(f, "{}", padded.collect::<Vec<_>>().join("  "))?;
            }
        }
        if self.groups.iter().flatten().any(|rating| rating.is_one_sided) {
            writeln!(
                f,
                "\n* One side took every point of a pairing, so the true gap may be far wider."
            )?;
        }
        if self.groups.len() > 1 {
            writeln!(
                f,
                "\nNo game links one table to another, so their ratings cannot be compared."
            )?;
        }
        Ok(())
    }
}

/// The line on games that were the same as earlier ones, if there were any.
pub(super) fn repeats_line(standings: &Standings) -> String {
    match standings.repeats() {
        0 => String::new(),
        repeats => format!(
            "Repeats  {repeats} of the games copied an earlier one, and are no evidence; vary the openings\n"
        ),
    }
}
