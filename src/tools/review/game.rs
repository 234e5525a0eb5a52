//! The review of one game.

use super::judgement::{Judgement, Loss, Tally, weights, winning_chances};
use super::pv::{MultiPv, Pv};
use super::reason::{Reason, reason};
use super::schedule::{Effort, Progress, search_game};
use super::tactic::Tactic;
use crate::engine::Searcher;
use crate::engine::search::Limits;
use crate::formats::pgn::Record;
use crate::formats::score::Score;
use crate::rules::board::{Color, Move};
use crate::rules::game::Game;
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;

/// The most plies of a better line that are kept.
const LINE_LENGTH: usize = 10;

/// What the engine makes of each move of a game.
#[derive(Clone, Debug)]
pub struct Review {
    /// White's winning chances before the first move, from -1 to 1.
    pub(crate) first_chances: f64,
    moves: Vec<ReviewedMove>,
}

/// One move of a [`Review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The move that was played.
    pub played: Move,
    /// Who played it.
    pub side: Color,
    /// The position after it, for White. A move that mates has none.
    pub score: Option<Score>,
    /// White's winning chances after it, from -1 to 1.
    pub chances: f64,
    /// What is wrong with it, if anything is.
    pub fault: Option<Fault>,
    /// A null move is not judged.
    loss: Option<Loss>,
}

/// What is wrong with a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// How bad it is.
    pub judgement: Judgement,
    /// One sentence on what the engine's lines show, such as `Nf6 allows mate with Qxf7#.`
    pub reason: String,
    /// The tactic that the reason names, if any.
    pub tactic: Option<Tactic>,
    /// Whether the reason is what a better move would have done, and not what this one allows.
    pub is_missed: bool,
    /// At least one line to play instead, best first, each with its score for White.
    pub better: Vec<(Vec<Move>, Score)>,
    /// The judgement, the best move and the reason, as a comment for PGN.
    pub comment: String,
}

impl Review {
    /// Reviews the main line, with a budget of nodes for each move. It returns `None` if it was
    /// cancelled. A fault gets up to as many better lines as the searcher is set to find.
    pub fn of(record: &Record, searcher: &mut Searcher, cancel: &Cancel) -> Option<Self> {
        let search = |game: &Game, limits: &Limits, _| {
            MultiPv::search(searcher, game, limits, cancel).ok_or(())
        };
        Self::of_record(record, &Effort::Adaptive { lines: 1 }, search).ok()
    }

    /// The same with any engine, whose first error ends it.
    pub(crate) fn of_record<E>(
        record: &Record,
        effort: &Effort,
        search: impl FnMut(&Game, &Limits, Progress) -> Result<Vec<Pv>, E>,
    ) -> Result<Self, E> {
        let mut game = record.to_game();
        if record.result() == "1/2-1/2" {
            game.claim_draw();
        }
        Self::of_game(&game, 0, effort, search)
    }

    /// Reviews the moves from index `first` on.
    pub(crate) fn of_game<E>(
        game: &Game,
        first: usize,
        effort: &Effort,
        search: impl FnMut(&Game, &Limits, Progress) -> Result<Vec<Pv>, E>,
    ) -> Result<Self, E> {
        let found = search_game(game, first, effort, search)?;
        let mut position = game.start().clone();
        for mv in game.moves().take(first) {
            position.make(mv);
        }
        let first_chances =
            winning_chances(found[0][0].score) * position.side_to_move().choose(1.0, -1.0);
        let mut moves = Vec::new();
        for (played, [before, after]) in game.moves().skip(first).zip(found.array_windows()) {
            moves.push(ReviewedMove::new(&position, played, before, &after[0]));
            position.make(played);
        }
        Ok(Self { first_chances, moves })
    }

    /// Every move, in order.
    pub fn moves(&self) -> &[ReviewedMove] {
        &self.moves
    }

    /// How well one side played.
    pub fn tally(&self, side: Color) -> Tally {
        let mut tally = Tally::default();
        let chances =
            [self.first_chances].into_iter().chain(self.moves.iter().map(|mv| mv.chances));
        for (mv, weight) in self.moves.iter().zip(weights(&chances.collect::<Vec<_>>())) {
            if let Some(loss) = mv.loss.filter(|_| mv.side == side) {
                tally += Tally::of(loss, weight);
            }
        }
        tally
    }
}

impl ReviewedMove {
    /// From 0 to 100. A null move has none.
    pub fn accuracy(&self) -> Option<f64> {
        self.loss.map(Loss::accuracy)
    }

    fn new(position: &AnyPosition, played: Move, before: &[Pv], after: &Pv) -> Self {
        let side = position.side_to_move();
        let loss = match before[0].line.first() {
            _ if played == Move::NULL => None,
            Some(&best) if best != played => Some(Loss::between(before[0].score, after.score)),
            _ => Some(Loss::default()),
        };
        let fault = loss.and_then(|loss| loss.judgement).map(|judgement| {
            let Reason { sentence: reason, tactic, is_missed } =
                reason(position, played, &before[0], after);
            let best = san(position, before[0].line[0]);
            let better =
                before.iter().take_while(|pv| pv.line.first().is_some_and(|&mv| mv != played));
            let shortened = |pv: &Pv| pv.line.iter().copied().take(LINE_LENGTH).collect();
            Fault {
                judgement,
                comment: format!("{judgement}. {best} was best. {reason}"),
                reason,
                tactic,
                is_missed,
                better: better.map(|pv| (shortened(pv), pv.score.for_white(side))).collect(),
            }
        });
        let score = (after.score != Score::Mate(0)).then(|| after.score.for_white(!side));
        let chances = winning_chances(after.score) * side.choose(-1.0, 1.0);
        Self { played, side, score, chances, fault, loss }
    }
}
