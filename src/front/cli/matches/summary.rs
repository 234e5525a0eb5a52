//! A match's result, as text and as JSON.

use std::fmt;
use std::time::Instant;

use serde_json::{Map, Value, json};

use crate::play::arena::{Estimate, Hypothesis, Scoresheet, Sprt, Standings};
use crate::play::player::{Fault, Faults};

/// All that is reported about a match, from the first player's side.
pub(super) struct Summary {
    pub names: [String; 2],
    pub faults: [Faults; 2],
    pub planned: u64,
    pub limits: String,
    pub seed: u64,
    pub started: Instant,
    pub standings: Standings,
    pub sprt: Option<Sprt>,
    /// The test's first decision. Games that end just after it do not reopen the test.
    pub accepted: Option<Hypothesis>,
}

impl Summary {
    pub fn add(&mut self, sheet: &Scoresheet) {
        self.standings.add(sheet);
        self.accepted = self.accepted.or_else(|| self.sprt?.decide(&self.standings.pairs));
    }

    fn is_interrupted(&self) -> bool {
        self.accepted.is_none() && self.standings.games() < self.planned
    }

    /// `+12 =20 -8  Elo +34.9 +/- 71.2  LLR 0.41`.
    pub fn brief(&self) -> String {
        let Standings { wins, draws, losses, pairs, .. } = &self.standings;
        let elo = pairs.estimate().map(|estimate| format!("  Elo {}", elo_text(&estimate)));
        let llr = self.sprt.map(|sprt| format!("  LLR {:.2}", sprt.llr(pairs)));
        format!("+{wins} ={draws} -{losses}{}{}", elo.unwrap_or_default(), llr.unwrap_or_default())
    }

    /// A number that is infinite or not yet known is `null`.
    pub fn to_json(&self) -> Value {
        let (standings, estimate) = (&self.standings, self.standings.pairs.estimate());
        let players = [0, 1].map(|side| {
            let count = |fault: Fault| (key(fault.plural()), self.faults[side].count(fault).into());
            json!({ "name": self.names[side], "faults": Map::from_iter(Fault::ALL.map(count)) })
        });
        let endings = standings.endings.iter().map(|(ending, &count)| (key(ending), count.into()));
        json!({
            "players": players,
            "limits": self.limits,
            "seed": self.seed,
            "seconds": self.started.elapsed().as_millis() as f64 / 1000.0,
            "interrupted": self.is_interrupted(),
            "games": standings.games(),
            "wins": standings.wins,
            "draws": standings.draws,
            "losses": standings.losses,
            "score": standings.score(),
            "pentanomial": standings.pairs.0,
            "elo": estimate.map(|estimate| estimate.elo),
            "elo_low": estimate.map(|estimate| estimate.low),
            "elo_high": estimate.map(|estimate| estimate.high),
            "normalised_elo": estimate.map(|estimate| estimate.normalised_elo),
            "endings": Map::from_iter(endings),
            "sprt": self.sprt.map(|sprt| self.sprt_json(&sprt)),
        })
    }

    fn sprt_json(&self, sprt: &Sprt) -> Value {
        let (lower, upper) = sprt.thresholds();
        json!({
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "alpha": sprt.alpha,
            "beta": sprt.beta,
            "llr": sprt.llr(&self.standings.pairs),
            "lower": lower,
            "upper": upper,
            "accepted": self.accepted.map(|hypothesis| format!("{hypothesis:?}")),
        })
    }

    fn write_results(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(score) = self.standings.score() else { return Ok(()) };
        let Standings { wins, draws, losses, pairs, endings, .. } = &self.standings;
        writeln!(f, "W/D/L    {wins} / {draws} / {losses}, {:.1}%", 100.0 * score)?;
        if let Some(estimate @ Estimate { low, high, normalised_elo, .. }) = pairs.estimate() {
            writeln!(f, "Pairs    {:?} with 0, 0.5, 1, 1.5 and 2 points", pairs.0)?;
            write!(f, "Elo      {} (95%: {low:+.1} to {high:+.1})", elo_text(&estimate))?;
            writeln!(f, ", normalised {normalised_elo:+.1}")?;
        }
        if let Some(sprt @ Sprt { elo0, elo1, .. }) = self.sprt {
            let (llr, (lower, upper)) = (sprt.llr(pairs), sprt.thresholds());
            let verdict = self.accepted.map_or("undecided".into(), |it| format!("{it:?} accepted"));
            writeln!(
                f,
                "LLR      {llr:.2} ({lower:.2}, {upper:.2}) for [{elo0}, {elo1}]: {verdict}"
            )?;
        }
        let endings: Vec<_> =
            endings.iter().map(|(name, count)| format!("{name} {count}")).collect();
        writeln!(f, "Endings  {}", endings.join(", "))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { names: [first, second], limits, seed, .. } = self;
        writeln!(f, "{first} against {second}")?;
        write!(f, "Games    {}", self.standings.games())?;
        if self.is_interrupted() {
            write!(f, " of {} (interrupted)", self.planned)?;
        }
        writeln!(f, " in {} s, {limits}, seed {seed}", self.started.elapsed().as_secs())?;
        self.write_results(f)?;
        (self.names.iter().zip(&self.faults))
            .try_for_each(|(name, faults)| writeln!(f, "Faults   {name}: {}", faults_text(faults)))
    }
}

fn elo_text(estimate: &Estimate) -> String {
    match estimate.margin() {
        margin if margin.is_finite() => format!("{:+.1} +/- {margin:.1}", estimate.elo),
        _ => format!("{:+.1}", estimate.elo),
    }
}

fn faults_text(faults: &Faults) -> String {
    let seen = Fault::ALL.into_iter().filter(|&fault| faults.count(fault) > 0);
    let counts: Vec<_> = seen.map(|it| format!("{} {}", it.plural(), faults.count(it))).collect();
    if counts.is_empty() { "none".into() } else { counts.join(", ") }
}

fn key(label: &str) -> String {
    label.to_lowercase().replace([' ', '-'], "_")
}
