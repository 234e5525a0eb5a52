//! Ending games early, when both players agree how they will end or a tablebase knows.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use crate::engine::tablebase::{Tablebase, Wdl};
use crate::formats::score::Score;
use crate::rules::board::Color;
use crate::rules::game::{Ending, Outcome};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// A game is lost when both players see at least `score` against one side for `moves` moves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResignRule {
    score: u32,
    moves: NonZeroU32,
    /// Whether the loser's word is enough.
    is_one_sided: bool,
}

impl ResignRule {
    pub fn one_sided(self) -> Self {
        Self { is_one_sided: true, ..self }
    }
}

/// From move `from` on, a game is drawn when both players have seen at most `score` for `moves`
/// moves each, with no capture or pawn move among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DrawRule {
    score: u32,
    moves: NonZeroU32,
    from: u32,
}

/// The rules for ending a game early. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// A game is drawn after this many moves each, not counting its opening.
    pub max_moves: Option<NonZeroU32>,
}

/// Watches one game.
#[derive(Debug, Default)]
pub(crate) struct Adjudicator {
    rules: Adjudication,
    plies: u64,
    /// The half-moves in a row for which each colour has been winning, or the game level.
    winning: [u64; 2],
    level: u64,
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Hears the score that a move was given, and says whether that ends the game.
    pub fn judge(&mut self, after: &impl Position, score: Option<Score>) -> Option<Outcome> {
        let (mover, is_reversible) = (!after.side_to_move(), after.halfmove_clock() > 0);
        self.judge_move(mover, after.fullmove_number(), is_reversible, score)
    }

    fn judge_move(
        &mut self,
        mover: Color,
        number: u32,
        is_reversible: bool,
        score: Option<Score>,
    ) -> Option<Outcome> {
        let Adjudication { resign, draw, max_moves } = self.rules;
        let lasted = |plies: u64, moves: NonZeroU32| plies >= 2 * u64::from(moves.get());
        let extend = |streak: &mut u64, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let score = score.map(centipawns);
        self.plies += 1;
        if let Some(rule) = resign {
            for side in Color::ALL {
                let lead = score.map(|score| if side == mover { score } else { -score });
                let streak = &mut self.winning[side.index()];
                match (rule.is_one_sided, side == mover) {
                    (true, true) => continue,
                    // The loser's move stands for the winner's too.
                    (true, false) => *streak += 1,
                    (false, _) => {}
                }
                extend(streak, lead >= Some(rule.score.into()));
                if lasted(*streak, rule.moves) {
                    return Some(Outcome::win(side, Ending::Adjudication));
                }
            }
        }
        let is_level = draw.is_some_and(|rule| {
            let is_close = score.is_some_and(|score| score.abs() <= rule.score.into());
            extend(&mut self.level, is_close && is_reversible);
            number >= rule.from && lasted(self.level, rule.moves)
        });
        let is_too_long = max_moves.is_some_and(|moves| lasted(self.plies, moves));
        (is_level || is_too_long).then(|| Outcome::draw(Ending::Adjudication))
    }
}

/// The result with best play, if the tables know it. A win that the fifty-move rule spoils is a draw.
pub(crate) fn judge_by_tablebase(tables: &Tablebase, position: &AnyPosition) -> Option<Outcome> {
    let AnyPosition::Chess(position) = position else { return None };
    outcome_of(tables.wdl(position)?, position)
}

fn outcome_of(wdl: Wdl, position: &impl Position) -> Option<Outcome> {
    let winner = match wdl {
        // The tables take the fifty-move count to be fresh.
        Wdl::Win | Wdl::Loss if position.halfmove_clock() > 0 => return None,
        Wdl::Win => Some(position.side_to_move()),
        Wdl::Loss => Some(!position.side_to_move()),
        Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => None,
    };
    Some(Outcome { winner, ending: Ending::Adjudication })
}

fn centipawns(score: Score) -> i64 {
    match score {
        Score::Centipawns(value) => value.into(),
        Score::Mate(1..) => i64::MAX,
        Score::Mate(_) => -i64::MAX,
    }
}

fn numbers<const N: usize>(text: &str) -> Option<[u32; N]> {
    let numbers: Option<Vec<_>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

impl FromStr for ResignRule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        numbers(text)
            .filter(|&[score, _]| score > 0)
            .and_then(|[score, moves]| {
                Some(Self { score, moves: NonZeroU32::new(moves)?, is_one_sided: false })
            })
            .ok_or("write centipawns and moves, both above 0, as in 600,3")
    }
}

impl FromStr for DrawRule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        numbers(text)
            .and_then(|[score, moves, from]| {
                Some(Self { score, moves: NonZeroU32::new(moves)?, from })
            })
            .ok_or("write centipawns, moves (above 0) and the first move number, as in 10,8,40")
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = if self.is_one_sided { " one-sided" } else { "" };
        write!(f, "{},{}{sides}", self.score, self.moves)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.score, self.moves, self.from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Chess;

    /// The half-move that ends a game with these scores, each from its mover's side, and the result.
    /// An `x` marks a capture.
    fn verdict(rules: Adjudication, scores: &str) -> Option<(u32, &'static str)> {
        let mut adjudicator = Adjudicator::new(rules);
        (0..).zip(scores.split(' ')).find_map(|(ply, text)| {
            let (is_reversible, text) = (!text.starts_with('x'), text.trim_start_matches('x'));
            let mate = text.strip_prefix('M').map(|moves| Score::Mate(moves.parse().unwrap()));
            let score = mate.or(text.parse().ok().map(Score::Centipawns));
            let outcome = adjudicator.judge_move(
                Color::ALL[ply as usize % 2],
                ply / 2 + 1,
                is_reversible,
                score,
            )?;
            Some((ply + 1, outcome.result()))
        })
    }

    #[test]
    fn resigning_needs_both_players_to_agree_for_long_enough() {
        let rules = Adjudication { resign: "500,2".parse().ok(), ..Adjudication::default() };
        assert_eq!(verdict(rules, "0 500 -500 M3 M-2 M2"), Some((5, "0-1")));
        assert_eq!(verdict(rules, "900 -900 900 -499 900 -900 900 -900"), Some((8, "1-0")));
        assert_eq!(verdict(rules, "900 900 900 900 900 900"), None);
        assert_eq!(verdict(rules, "900 none 900 none 900 none"), None);
    }

    #[test]
    fn one_sided_resigning_asks_only_the_loser() {
        let resign = "500,2".parse().ok().map(ResignRule::one_sided);
        let rules = Adjudication { resign, ..Adjudication::default() };
        assert_eq!(verdict(rules, "0 -500 none M-3 0"), Some((4, "1-0")));
        assert_eq!(verdict(rules, "900 -900 900 0 900 -900 900 0"), None);
    }

    #[test]
    fn a_draw_needs_level_scores_late_enough() {
        let rules = Adjudication { draw: "10,1,3".parse().ok(), ..Adjudication::default() };
        assert_eq!(verdict(rules, "0 0 0 -10 10 0"), Some((5, "1/2-1/2")));
        assert_eq!(verdict(rules, "0 0 0 0 11 0 none 0 M0 0"), None);
        assert_eq!(verdict(rules, "0 0 0 0 x0 0 x0 0 0 0"), Some((9, "1/2-1/2")));
    }

    #[test]
    fn a_tablebase_win_needs_a_fresh_fifty_move_count() {
        let result = |wdl, count: u32| {
            let position =
                Chess::from_fen(&format!("4k3/8/8/8/8/8/8/R3K3 b - - {count} 60")).unwrap();
            outcome_of(wdl, &position).map(|outcome| outcome.result())
        };
        assert_eq!(
            [Wdl::Loss, Wdl::Win, Wdl::CursedWin].map(|wdl| result(wdl, 0).unwrap()),
            ["1-0", "0-1", "1/2-1/2"]
        );
        assert_eq!([result(Wdl::Loss, 90), result(Wdl::Draw, 90)], [None, Some("1/2-1/2")]);
    }

    #[test]
    fn only_a_limit_ends_a_game_without_scores() {
        let rules = Adjudication { max_moves: NonZeroU32::new(2), ..Adjudication::default() };
        assert_eq!(verdict(rules, "none none none none none"), Some((4, "1/2-1/2")));
        assert_eq!(verdict(Adjudication::default(), "M1 M-1 M1 M-1 0 0 0 0"), None);
    }
}
