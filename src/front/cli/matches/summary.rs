//! A match's result, as text, as JSON and as a plot.

use std::fmt::{self, Write};
use std::time::Instant;

use serde_json::{Map, Value, json};

use super::crosstable::{Crosstable, repeats_line, without_negative_zero};
use crate::play::arena::{
    Anchor, EloModel, Estimate, GameResult, Hypothesis, Sprt, Standings, Tally, ratings,
};
use crate::play::player::Offence;
use crate::support::chart::{History, Panel};

/// All that is reported about a match.
pub(super) struct Summary {
    pub names: Vec<String>,
    pub planned: u64,
    pub limits: String,
    pub seed: u64,
    pub started: Instant,
    pub standings: Standings,
    /// Whether it shows a crosstable, and not the first player's results.
    pub is_tournament: bool,
    pub anchor: Option<Anchor>,
    pub sprt: Option<Sprt>,
    /// The test's first decision. Games that end just after it do not reopen the test.
    pub accepted: Option<Hypothesis>,
}

impl Summary {
    pub fn add(&mut self, game: &GameResult) {
        self.standings.add(game);
        self.accepted = self.accepted.or_else(|| self.sprt?.decide(&self.tally().pairs));
    }

    /// Whether there is a test that more games would not change.
    pub fn is_test_over(&self) -> bool {
        self.accepted.is_some() || self.sprt.is_some() && self.standings.only_repeats()
    }

    fn is_interrupted(&self) -> bool {
        !self.is_test_over() && self.standings.games() < self.planned
    }

    pub fn tally(&self) -> Tally {
        self.standings.between(0, 1)
    }

    fn crosstable(&self) -> anyhow::Result<Crosstable<'_>> {
        Crosstable::new(&self.names, &self.standings, self.anchor)
    }

    /// `+12 =20 -8  Elo +34.9 +/- 71.2  LLR 0.41`, or in a tournament each player's points.
    pub fn brief(&self) -> String {
        if self.is_tournament {
            let points = |player| {
                (0..self.names.len())
                    .map(|it| self.standings.between(player, it).points())
                    .sum::<f64>()
            };
            let each = self
                .names
                .iter()
                .enumerate()
                .map(|(player, name)| format!("{name} {}", points(player)));
            return each.collect::<Vec<_>>().join(", ");
        }
        let tally @ Tally { wins, draws, losses, pairs, .. } = self.tally();
        let elo = tally.estimate().map(|estimate| format!("  Elo {}", elo_text(&estimate)));
        let llr = self.sprt.map(|sprt| format!("  LLR {:.2}", sprt.llr(&pairs)));
        let repeats = (tally.repeats > 0).then(|| format!("  {} repeats", tally.repeats));
        format!(
            "+{wins} ={draws} -{losses}{}",
            String::from_iter([elo, llr, repeats].into_iter().flatten())
        )
    }

    /// A number that is infinite or not yet known is `null`.
    pub fn to_json(&self) -> anyhow::Result<Value> {
        let standings = &self.standings;
        let players = self.names.iter().enumerate().map(|(player, name)| {
            let count =
                |fault: Offence| (key(fault.plural()), standings.faults(player)[fault].into());
            json!({ "name": name, "faults": Map::from_iter(Offence::ALL.map(count)) })
        });
        let endings = standings.endings.iter().map(|(ending, &count)| (key(ending), count.into()));
        let mut result = if self.is_tournament {
            json!({ "ratings": self.crosstable()?.to_json() })
        } else {
            self.duel_json()
        };
        result["players"] = players.collect();
        result["limits"] = json!(self.limits);
        result["seed"] = json!(self.seed);
        result["seconds"] = json!(self.started.elapsed().as_millis() as f64 / 1000.0);
        result["interrupted"] = json!(self.is_interrupted());
        result["games"] = json!(standings.games());
        result["endings"] = Map::from_iter(endings).into();
        if self.is_tournament || standings.repeats() > 0 {
            result["repeated_games"] = json!(standings.repeats());
        }
        Ok(result)
    }

    fn duel_json(&self) -> Value {
        let (tally, estimate) = (self.tally(), self.tally().estimate());
        json!({
            "wins": tally.wins,
            "draws": tally.draws,
            "losses": tally.losses,
            "score": tally.score(),
            "pentanomial": tally.pairs.0,
            "elo": estimate.map(|estimate| estimate.elo),
            "elo_low": estimate.map(|estimate| estimate.low),
            "elo_high": estimate.map(|estimate| estimate.high),
            "normalised_elo": estimate.map(|estimate| estimate.normalised_elo),
            "sprt": self.sprt.map(|sprt| self.sprt_json(&sprt)),
        })
    }

    fn sprt_json(&self, sprt: &Sprt) -> Value {
        let (lower, upper) = sprt.thresholds();
        let mut result = json!({
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "alpha": sprt.alpha,
            "beta": sprt.beta,
            "llr": sprt.llr(&self.tally().pairs),
            "lower": lower,
            "upper": upper,
            "accepted": self.accepted.map(|hypothesis| format!("{hypothesis:?}")),
        });
        if sprt.model == EloModel::Logistic {
            result["model"] = json!("logistic");
        }
        result
    }

    pub fn to_text(&self) -> anyhow::Result<String> {
        let (Self { names, limits, seed, standings, .. }, mut text) = (self, String::new());
        if !self.is_tournament {
            writeln!(text, "{}", names.join(" against "))?;
        }
        write!(text, "Games    {}", standings.games())?;
        if self.is_interrupted() {
            write!(text, " of {} (interrupted)", self.planned)?;
        }
        writeln!(text, " in {} s, {limits}, seed {seed}", self.started.elapsed().as_secs())?;
        if !self.is_tournament {
            self.write_duel(&mut text)?;
        }
        text += &repeats_line(standings);
        let endings: Vec<_> =
            standings.endings.iter().map(|(name, count)| format!("{name} {count}")).collect();
        if !endings.is_empty() {
            writeln!(text, "Endings  {}", endings.join(", "))?;
        }
        for (player, name) in names.iter().enumerate() {
            writeln!(text, "Faults   {name}: {}", standings.faults(player))?;
        }
        if self.is_tournament {
            write!(text, "{}", self.crosstable()?)?;
        }
        Ok(text)
    }

    fn write_duel(&self, text: &mut String) -> fmt::Result {
        let tally @ Tally { wins, draws, losses, pairs, .. } = self.tally();
        let Some(score) = tally.score() else { return Ok(()) };
        writeln!(text, "W/D/L    {wins} / {draws} / {losses}, {:.1}%", 100.0 * score)?;
        if pairs.pairs() > 0 {
            writeln!(text, "Pairs    {:?} with 0, 0.5, 1, 1.5 and 2 points", pairs.0)?;
        }
        if let Some(estimate @ Estimate { low, high, normalised_elo, .. }) = tally.estimate() {
            write!(text, "Elo      {} (95%: {low:+.1} to {high:+.1})", elo_text(&estimate))?;
            writeln!(text, ", normalised {normalised_elo:+.1}")?;
        }
        let Some(sprt @ Sprt { elo0, elo1, model, .. }) = self.sprt else { return Ok(()) };
        let (llr, (lower, upper)) = (without_negative_zero(sprt.llr(&pairs), 2), sprt.thresholds());
        let model = if model == EloModel::Logistic { " logistic" } else { "" };
        let verdict = self.accepted.map_or("undecided".into(), |it| format!("{it:?} accepted"));
        writeln!(
            text,
            "LLR      {llr:.2} ({lower:.2}, {upper:.2}) for [{elo0}, {elo1}]{model}: {verdict}"
        )
    }

    /// Elo with its range and the LLR, or in a tournament each player's rating.
    pub fn panels(&self, history: History<Standings>) -> Vec<Panel> {
        let samples = history.ending_with(self.standings.snapshot());
        if self.is_tournament {
            return vec![self.ratings_panel(&samples)];
        }
        let tallies = || samples.iter().map(|it| (it.games() as f64, it.between(0, 1)));
        let estimates = || tallies().filter_map(|(games, tally)| Some((games, tally.estimate()?)));
        let elo = Panel {
            title: format!("Elo of {}, with its 95% range", self.names.join(" against ")),
            lines: vec![(None, estimates().map(|(games, it)| (games, it.elo)).collect())],
            band: estimates().map(|(games, it)| (games, it.low, it.high)).collect(),
            levels: vec![0.0],
        };
        let llr = self.sprt.map(|sprt| Panel {
            title: format!("LLR for [{}, {}]", sprt.elo0, sprt.elo1),
            lines: vec![(
                None,
                tallies().map(|(games, it)| (games, sprt.llr(&it.pairs))).collect(),
            )],
            levels: <[f64; 2]>::from(sprt.thresholds()).into(),
            ..Panel::default()
        });
        [elo].into_iter().chain(llr).collect()
    }

    fn ratings_panel(&self, samples: &[Standings]) -> Panel {
        let mut lines: Vec<_> =
            self.names.iter().map(|name| (Some(name.clone()), Vec::new())).collect();
        for standings in samples {
            let groups = ratings(standings, self.anchor).into_iter().flatten();
            for rating in groups.filter(|group| group.len() == self.names.len()).flatten() {
                lines[rating.player].1.push((standings.games() as f64, rating.elo));
            }
        }
        Panel { title: "Elo".into(), lines, ..Panel::default() }
    }
}

fn elo_text(estimate: &Estimate) -> String {
    match estimate.margin() {
        margin if margin.is_finite() => format!("{:+.1} +/- {margin:.1}", estimate.elo),
        _ => format!("{:+.1}", estimate.elo),
    }
}

fn key(label: &str) -> String {
    label.to_lowercase().replace([' ', '-'], "_")
}
