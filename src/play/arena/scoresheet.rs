//! One finished game of a match.

use std::time::{Duration, SystemTime};

use super::game_result::{BOOK, FAULT_TAGS, GameResult, fingerprint, label};
use crate::formats::pgn::Record;
use crate::formats::score::Score;
use crate::play::player::{Assessment, FaultCounts, Offence, Turn};
use crate::rules::board::Color;
use crate::rules::game::{Ending, Game, Outcome};

pub(super) const EVENT: &str = "Tabiya match";

/// Each move after the opening, with the time that its player had left.
pub(super) type Turns = Vec<(Turn, Option<Duration>)>;

/// What a game's PGN says besides the usual.
#[derive(Clone, Debug, Default)]
pub(crate) struct PgnStyle {
    pub event: Option<String>,
    pub site: Option<String>,
    /// Whether its moves go without comments.
    pub is_bare: bool,
    pub time_left: bool,
    pub nodes: bool,
    pub selective_depth: bool,
    pub speed: bool,
}

/// A finished game, with what its players thought.
#[derive(Debug)]
pub(crate) struct Scoresheet {
    /// From 0. Games 2n and 2n + 1 share an opening, and the first player is White in the former.
    pub index: u64,
    /// The numbers of White and Black.
    pub players: [usize; 2],
    pub outcome: Outcome,
    pub faults: [FaultCounts; 2],
    pub game: Game,
    pub(super) turns: Turns,
    pub(super) started: SystemTime,
}

impl Scoresheet {
    /// What goes to the standings.
    pub fn result(&self) -> GameResult {
        GameResult {
            players: self.players,
            winner: self.outcome.winner,
            pair: Some(self.index / 2),
            ending: label(&self.outcome.ending),
            faults: self.faults,
            fingerprint: fingerprint(&self.game, self.book_plies(), self.players),
        }
    }

    /// Whether a player has failed in a way that gets it a fresh process.
    pub fn has_failure(&self) -> bool {
        let mut failures = Offence::ALL.into_iter().filter(|&fault| fault != Offence::IllegalPv);
        failures.any(|fault| self.faults.iter().any(|counts| counts[fault] > 0))
    }

    /// Whether a fault decided it, and not the moves.
    pub fn is_forfeited(&self) -> bool {
        matches!(self.outcome.ending, Ending::Forfeit(_) | Ending::FlagFall(_))
    }

    fn book_plies(&self) -> usize {
        self.game.moves().len() - self.turns.len()
    }

    /// The game as PGN, with further `tags`, and comments as Cute Chess writes them.
    pub(super) fn to_pgn(
        &self,
        names: &[String],
        tags: &[(&str, &str)],
        style: &PgnStyle,
    ) -> String {
        let mut record = Record::from_game(&self.game);
        record.set_tag("Event", style.event.as_deref().unwrap_or(EVENT));
        style.site.iter().for_each(|site| record.set_tag("Site", site));
        record.set_date(self.started);
        record.set_tag("Round", self.index + 1);
        for (side, color) in Color::ALL.into_iter().enumerate() {
            record.set_tag(color.choose("White", "Black"), &names[self.players[side]]);
            if self.faults[side] != FaultCounts::default() {
                record.set_tag(FAULT_TAGS[side], self.faults[side]);
            }
        }
        self.tag_time_odds(&mut record);
        tags.iter().for_each(|(name, value)| record.set_tag(name, value));
        record.set_tag("PlyCount", self.game.moves().len());
        if style.is_bare {
            return record.to_string();
        }
        // A reason can quote an engine, and a brace would end the comment.
        let reason = self.outcome.to_string().replace('{', "(").replace('}', ")");
        let mut comments = vec![BOOK.to_owned(); self.book_plies()];
        comments.extend(
            self.turns.iter().map(|(turn, left)| comment(turn) + &style.details(turn, *left)),
        );
        match comments.last_mut() {
            Some(last) => *last = format!("{last}, {reason}"),
            None => record.set_tag("TerminationDetails", reason),
        }
        record.plies_mut().iter_mut().zip(comments).for_each(|(ply, text)| ply.add_comment(&text));
        tighten_comments(&record.to_string())
    }

    /// In PGN, `?` is an unknown time control and `-` is none.
    fn tag_time_odds(&self, record: &mut Record) {
        let [white, black] = Color::ALL.map(|color| self.game.clock()?.control_of(color));
        if white != black {
            record.set_tag("TimeControl", "?");
            for (tag, control) in [("WhiteTimeControl", white), ("BlackTimeControl", black)] {
                record.set_tag(tag, control.map_or("-".into(), |control| control.to_string()));
            }
        }
    }
}

impl PgnStyle {
    /// `, tl=9.812s, n=18250, sd=14`.
    fn details(&self, turn: &Turn, left: Option<Duration>) -> String {
        let nodes = turn.assessment.and_then(|it| it.nodes);
        let deepest = turn.assessment.and_then(|it| it.selective_depth);
        let speed = nodes.map(|nodes| nodes as f64 / turn.elapsed.as_secs_f64().max(1e-6));
        let details = [
            left.filter(|_| self.time_left).map(|left| format!(", tl={:.3}s", left.as_secs_f64())),
            nodes.filter(|_| self.nodes).map(|nodes| format!(", n={nodes}")),
            deepest.filter(|_| self.selective_depth).map(|plies| format!(", sd={plies}")),
            speed.filter(|_| self.speed).map(|speed| format!(", nps={speed:.0}")),
        ];
        details.into_iter().flatten().collect()
    }
}

/// `+0.31/12 0.05s`.
fn comment(turn: &Turn) -> String {
    let time = format!("{}s", turn.elapsed.as_millis() as f64 / 1000.0);
    let Some(Assessment { score, depth, .. }) = turn.assessment else { return time };
    // This format counts a mate in half-moves.
    let score = match score {
        Score::Mate(moves) => Score::Mate(moves.saturating_mul(2) - i32::from(moves > 0)),
        score => score,
    };
    format!("{score}/{depth} {time}")
}

/// Programs that read these comments expect the score straight after the brace.
fn tighten_comments(pgn: &str) -> String {
    let (tags, moves) = pgn.split_at(pgn.find("\n\n").unwrap_or(0));
    tags.to_owned() + &moves.replace("{ ", "{").replace(" }", "}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::player::Action;

    #[test]
    fn a_game_is_written_with_its_comments_and_reason() {
        let mut game = Game::new();
        game.play("e2e4").unwrap();
        let scores = [Some(Score::Centipawns(31)), None, Some(Score::Mate(2))];
        let turns = ["e7e5", "g1f3", "b8c6"].into_iter().zip(scores).map(|(mv, score)| Turn {
            side: game.side_to_move(),
            action: Action::Move(game.play(mv).unwrap()),
            accepted: true,
            assessment: score.map(|score| Assessment::new(score, 12)),
            elapsed: Duration::from_micros(50_400),
        });
        let turns = turns.map(|turn| (turn, None)).collect();
        let outcome = Outcome::win(Color::Black, Ending::Forfeit("said } 1-0".into()));
        game.end(outcome.clone());
        let faults = ["crashes 1, illegal PVs 2", "none"].map(|text| text.parse().unwrap());
        let started = SystemTime::UNIX_EPOCH;
        let sheet = Scoresheet { index: 1, players: [1, 0], outcome, faults, game, turns, started };
        let pgn = sheet.to_pgn(&["{ A }".into(), "B".into()], &[], &PgnStyle::default());
        assert_eq!(
            GameResult::of_record(&pgn.parse().unwrap(), [1, 0], Some(0)),
            Some(sheet.result())
        );
        let pgn = pgn.replace('\n', " ");
        assert!(pgn.contains(r#"[Round "2"] [White "B"] [Black "{ A }"] [Result "0-1"]"#), "{pgn}");
        let moves = "1. e4 {book} 1... e5 {+0.31/12 0.05s} 2. Nf3 {0.05s} 2... Nc6 \
            {+M3/12 0.05s, Black wins by forfeit: said ) 1-0} 0-1  ";
        assert!(pgn.ends_with(moves), "{pgn}");
    }
}
