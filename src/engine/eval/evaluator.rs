//! Chooses the evaluation that suits a position, and follows the search's moves for it.

use std::sync::Arc;

use fearless_simd::Level;

use super::accumulator::{Accumulators, VariantAccumulators};
use super::network::Network;
use super::wdl::WdlModel;
use super::{bare_king, derived, endgame, hand, locked_pawns};
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::fairy::Fairy;
use crate::rules::position::{Position, Rules};
use crate::support::cpu;

/// No evaluation is larger than this, which keeps them all far from mate scores.
const LIMIT: i32 = 20_000;

/// A position that the search can judge.
pub(crate) trait Evaluate: Rules {
    /// The position as ordinary chess, which is all that a tablebase or the endgame knowledge covers.
    fn as_chess(&self) -> Option<&Chess>;

    /// The evaluation that needs no network.
    fn evaluate_by_hand(&self) -> i32;
}

impl Evaluate for Chess {
    #[inline(always)]
    fn as_chess(&self) -> Option<&Chess> {
        Some(self)
    }

    #[inline(always)]
    fn evaluate_by_hand(&self) -> i32 {
        hand::evaluate(self.board(), self.side_to_move())
    }
}

impl Evaluate for Fairy {
    #[inline(always)]
    fn as_chess(&self) -> Option<&Chess> {
        None
    }

    fn evaluate_by_hand(&self) -> i32 {
        derived::evaluate(self)
    }
}

/// Whether it takes no search to see that neither side can force a win.
pub(crate) fn is_proven_draw(position: &impl Evaluate) -> bool {
    let (board, is_chess) = (position.board(), position.as_chess().is_some());
    let is_quiet = || !position.legal_moves().into_iter().any(|mv| board.is_noisy(mv));
    let cannot_win = |side| {
        position.cannot_mate(side) || is_chess && locked_pawns::shuts_out(board, side) && is_quiet()
    };
    position.fifty_move_count() >= 100
        || Color::ALL.into_iter().all(cannot_win)
        || is_chess && endgame::is_dead_draw(board, position.side_to_move())
}

/// One thread's evaluation. It must hear of every move made and unmade since `reset`.
pub(crate) struct Evaluator {
    network: Option<Arc<Network>>,
    method: Method,
}

enum Method {
    HandSet,
    Chess(Accumulators),
    Variant(VariantAccumulators),
}

impl Evaluator {
    /// An evaluator for lines of up to `plies` moves. Without a network it is the hand-set one.
    pub fn new(network: Option<Arc<Network>>, plies: usize) -> Self {
        Self::at_level(network, plies, cpu::level())
    }

    pub(super) fn at_level(network: Option<Arc<Network>>, plies: usize, level: Level) -> Self {
        let method = match network.clone() {
            None => Method::HandSet,
            Some(chess) if chess.features.variant.is_none() => {
                Method::Chess(Accumulators::new(chess, plies, level))
            }
            Some(variant) => Method::Variant(VariantAccumulators::new(variant, level)),
        };
        Self { network, method }
    }

    pub fn uses(&self, network: Option<&Arc<Network>>) -> bool {
        self.network.as_ref().map(Arc::as_ptr) == network.map(Arc::as_ptr)
    }

    /// Forgets the moves heard, before a new root position.
    pub fn reset(&mut self) {
        if let Method::Chess(accumulators) = &mut self.method {
            accumulators.reset();
        }
    }

    /// Hears of a move that is about to be made. Null moves are left out.
    #[inline(always)]
    pub fn push(&mut self, before: &impl Evaluate, mv: Move) {
        if let (Some(chess), Method::Chess(accumulators)) = (before.as_chess(), &mut self.method) {
            accumulators.push(chess.board(), mv);
        }
    }

    /// Hears that the last move was unmade.
    #[inline(always)]
    pub fn pop(&mut self, position: &impl Evaluate) {
        if let (Some(_), Method::Chess(accumulators)) = (position.as_chess(), &mut self.method) {
            accumulators.pop();
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &impl Evaluate) -> i32 {
        let (board, us) = (position.board(), position.side_to_move());
        let is_chess = position.as_chess().is_some();
        if is_chess && let Some(score) = bare_king::evaluate(board, us) {
            return score;
        }
        let score = match &mut self.method {
            Method::Chess(accumulators) if is_chess => accumulators.evaluate(board, us),
            Method::Variant(accumulators) if !is_chess => accumulators.evaluate(position),
            _ => position.evaluate_by_hand(),
        };
        let score = score.clamp(-LIMIT, LIMIT);
        if is_chess { endgame::adjust(board, us, score) } else { score }
    }

    /// What this evaluator's scores mean.
    pub fn wdl_model(&self) -> WdlModel {
        self.network.as_ref().map_or(WdlModel::HAND_SET, |network| network.wdl)
    }
}
