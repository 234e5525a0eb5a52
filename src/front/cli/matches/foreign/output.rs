//! The lines that they print, which scripts and OpenBench read.

use std::f64::consts::PI;
use std::io::{self, Write};
use std::path::Path;

use super::words::Dialect;
use crate::front::cli::matches::summary::Summary;
use crate::play::arena::{Estimate, Scoresheet, Sprt, Tally, Z_95};
use crate::play::player::{Offence, PlayerSpec};
use crate::rules::game::{Ending, Status};

pub(in crate::front::cli::matches) struct Announcer {
    pub(super) dialect: Dialect,
    /// The games between two results. With 0 there is only the last.
    pub(super) interval: u64,
    /// As in `10+0.1, 1t, 16MB, book.epd`.
    conditions: String,
}

impl Announcer {
    pub(super) fn new(dialect: Dialect) -> Self {
        let interval = if dialect == Dialect::Fastchess { 10 } else { 0 };
        Self { dialect, interval, conditions: String::new() }
    }

    pub(super) fn describe(&mut self, player: &PlayerSpec, book: Option<&Path>) {
        let conditions = [
            player.control.map(|control| control.to_string()),
            player.limits.movetime.map(|time| format!("{}/move", time.as_secs_f64())),
            player.limits.nodes.map(|nodes| format!("{nodes} nodes")),
            player.limits.depth.map(|depth| format!("{depth} plies")),
            player.option("Threads").map(|threads| format!("{threads}t")),
            player.option("Hash").map(|megabytes| format!("{megabytes}MB")),
            book.and_then(Path::file_name).map(|name| name.to_string_lossy().into()),
        ];
        self.conditions = conditions.into_iter().flatten().collect::<Vec<_>>().join(", ");
    }

    pub fn started(&self, index: u64, players: [usize; 2], summary: &Summary) -> io::Result<()> {
        let (number, pairing) = (index + 1, versus(summary, players));
        writeln!(io::stdout(), "Started game {number} of {} ({pairing})", summary.planned)
    }

    /// `summary` has counted the game.
    pub fn finished(&self, sheet: &Scoresheet, summary: &Summary) -> anyhow::Result<()> {
        let (number, pairing) = (sheet.index + 1, versus(summary, sheet.players));
        let (result, reason) = (sheet.outcome.result(), reason(sheet));
        writeln!(io::stdout(), "Finished game {number} ({pairing}): {result} {{{reason}}}")?;
        if self.dialect == Dialect::Cutechess && !summary.is_tournament {
            let tally @ Tally { wins, draws, losses, .. } = summary.tally();
            let (score, games) = (tally.score().unwrap_or(0.0), tally.games());
            let pairing = versus(summary, [0, 1]);
            writeln!(
                io::stdout(),
                "Score of {pairing}: {wins} - {losses} - {draws}  [{score:.3}] {games}"
            )?;
        }
        let games = summary.standings.games();
        if games.is_multiple_of(self.interval) && games < summary.planned {
            io::stdout().write_all(self.results(summary)?.as_bytes())?;
        }
        Ok(())
    }

    pub fn conclusion(&self, summary: &Summary) -> anyhow::Result<String> {
        let mut text = self.results(summary)?;
        if let (Some(Sprt { elo0, elo1, .. }), Some(accepted), Dialect::Fastchess) =
            (summary.sprt, summary.accepted, self.dialect)
        {
            text +=
                &format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - {accepted:?} was accepted\n");
        }
        Ok(text + "Finished match\n")
    }

    fn results(&self, summary: &Summary) -> anyhow::Result<String> {
        Ok(match self.dialect {
            _ if summary.is_tournament => summary.to_text()?,
            Dialect::Fastchess => self.fastchess_results(summary),
            Dialect::Cutechess => cutechess_results(summary),
        })
    }

    fn fastchess_results(&self, summary: &Summary) -> String {
        let tally @ Tally { wins, draws, losses, pairs, .. } = summary.tally();
        let Figures { elo, margin, normalised, normalised_margin, superiority } =
            Figures::of(&tally);
        let [lost, behind, level, ahead, won] = pairs.0.map(|count| count as f64);
        let (games, points) = (tally.games(), tally.points());
        let drawn = tally.drawn_pairs as f64;
        let mut text = format!(
            "Results of {} ({}):\n\
             Elo: {elo:.2} +/- {margin:.2}, nElo: {normalised:.2} +/- {normalised_margin:.2}\n\
             LOS: {superiority:.2} %, DrawRatio: {:.2} %, PairsRatio: {:.2}\n\
             Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {points:.1} ({:.2} %)\n\
             Ptnml(0-2): {:?}, WL/DD Ratio: {:.2}\n",
            versus(summary, [0, 1]),
            self.conditions,
            100.0 * level / pairs.pairs() as f64,
            (ahead + won) / (lost + behind),
            100.0 * points / games as f64,
            pairs.0,
            (level - drawn) / drawn,
        );
        if let Some(sprt @ Sprt { elo0, elo1, .. }) = summary.sprt {
            let (llr, (lower, upper)) = (sprt.llr(&pairs), sprt.thresholds());
            let share = 100.0 * llr / upper;
            text += &format!(
                "LLR: {llr:.2} ({share:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]\n"
            );
        }
        let rule = "-".repeat(50);
        format!("{rule}\n{}{rule}\n", text.replace(" NaN", " nan"))
    }
}

fn cutechess_results(summary: &Summary) -> String {
    let tally = summary.tally();
    let Figures { elo, margin, superiority, .. } = Figures::of(&tally);
    let draws = 100.0 * tally.draws as f64 / tally.games() as f64;
    let mut text = format!(
        "Elo difference: {elo:.1} +/- {margin:.1}, LOS: {superiority:.1} %, DrawRatio: {draws:.1} %\n"
    );
    if let Some(sprt) = summary.sprt {
        let (llr, (lower, upper)) = (sprt.llr(&tally.pairs), sprt.thresholds());
        let verdict =
            summary.accepted.map_or(String::new(), |it| format!(" - {it:?} was accepted"));
        let share = 100.0 * llr / upper;
        text += &format!(
            "SPRT: llr {llr:.2} ({share:.1}%), lbound {lower:.2}, ubound {upper:.2}{verdict}\n"
        );
    }
    text.replace(" NaN", " nan")
}

/// Each is NaN while there is nothing to judge by.
struct Figures {
    elo: f64,
    margin: f64,
    normalised: f64,
    normalised_margin: f64,
    /// The likelihood of superiority (LOS), in percent.
    superiority: f64,
}

impl Figures {
    fn of(tally: &Tally) -> Self {
        let figure = |of: fn(&Estimate) -> f64| tally.estimate().as_ref().map_or(f64::NAN, of);
        let (normalised, error) = (figure(|it| it.normalised_elo), tally.pairs.normalised_error());
        Self {
            elo: figure(|it| it.elo),
            margin: figure(Estimate::margin),
            normalised,
            normalised_margin: Z_95 * error,
            superiority: 100.0 * normal_share_below(normalised / error),
        }
    }
}

/// By the midpoint rule, which is good to far more digits than are printed.
fn normal_share_below(deviations: f64) -> f64 {
    const STEPS: u32 = 1000;
    let width = deviations.clamp(-8.0, 8.0) / f64::from(STEPS);
    let density = |step| (-((f64::from(step) + 0.5) * width).powi(2) / 2.0).exp();
    (0.5 + (0..STEPS).map(density).sum::<f64>() * width / (2.0 * PI).sqrt()).clamp(0.0, 1.0)
}

fn versus(summary: &Summary, players: [usize; 2]) -> String {
    players.map(|player| summary.names[player].as_str()).join(" vs ")
}

/// Scripts look for these very words.
fn reason(sheet: &Scoresheet) -> String {
    match (&sheet.outcome.ending, sheet.outcome.winner) {
        (Ending::Rule(Status::Checkmate), Some(winner)) => format!("{winner} mates"),
        (Ending::Rule(Status::ThreefoldRepetition), None) => "Draw by 3-fold repetition".into(),
        (Ending::Rule(Status::FiftyMoves), None) => "Draw by fifty moves rule".into(),
        (Ending::Rule(Status::InsufficientMaterial), None) => {
            "Draw by insufficient mating material".into()
        }
        (Ending::FlagFall(late), Some(_)) => format!("{late} loses on time"),
        (Ending::Forfeit(_), Some(winner)) => {
            let (loser, faults) = (!winner, sheet.faults[(!winner).index()]);
            match (faults[Offence::IllegalMove], faults[Offence::Hang]) {
                (1.., _) => format!("{loser} makes an illegal move"),
                (_, 1..) => format!("{loser}'s connection stalls"),
                _ => format!("{loser} disconnects"),
            }
        }
        _ => sheet.outcome.to_string(),
    }
}
