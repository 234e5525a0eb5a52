//! Choosing at the root. Knowing that a position is won does not win it: that takes progress.

use super::probe::Tablebase;
use super::wdl::Wdl;
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::position::Position;

/// With the fifty-move count safely below this at the next capture, any winning move will do.
const UNHURRIED: i32 = 80;

/// Those of `moves` that keep the best result, and that result, if the tables cover them all.
/// `earlier_keys` are those of the game so far.
pub(crate) fn best_root_moves(
    tablebase: &Tablebase,
    root: &Chess,
    earlier_keys: &[u64],
    moves: &[Move],
) -> Option<(Vec<Move>, Wdl)> {
    if root.board().occupied().count() > tablebase.reach() {
        return None;
    }
    let reversible =
        &earlier_keys[earlier_keys.len().saturating_sub(root.halfmove_clock() as usize)..];
    let mut distinct = [reversible, &[root.key()]].concat();
    distinct.sort_unstable();
    distinct.dedup();
    let has_repeated = distinct.len() <= reversible.len();
    let rank = |&mv: &Move| {
        let mut after = root.clone();
        after.make(mv);
        let is_threefold = reversible.iter().filter(|&&key| key == after.key()).count() >= 2;
        if is_threefold { Some((Wdl::Draw, 0)) } else { rank_move(tablebase, &after, has_repeated) }
    };
    let ranks: Vec<_> = moves.iter().map(rank).collect::<Option<_>>()?;
    let best = *ranks.iter().max()?;
    Some((
        moves.iter().zip(&ranks).filter(|(_, rank)| **rank == best).map(|(&mv, _)| mv).collect(),
        best.0,
    ))
}

/// The mover's result, and a preference among moves with that result.
fn rank_move(tablebase: &Tablebase, after: &Chess, has_repeated: bool) -> Option<(Wdl, i32)> {
    if after.in_check() && after.legal_moves().is_empty() {
        return Some((Wdl::Win, 0));
    }
    let wdl = -tablebase.wdl(after)?;
    let clock = after.halfmove_clock().min(100) as i32;
    // The fifty-move count when the next capture, pawn move or mate comes.
    let count =
        if clock == 0 || wdl == Wdl::Draw { 0 } else { clock + tablebase.dtz(after)?.abs() };
    let too_late = tablebase.fifty_move_rule && count > 100;
    Some(match wdl {
        Wdl::Win if too_late => (Wdl::CursedWin, -count),
        Wdl::Win if count < UNHURRIED && !has_repeated => (Wdl::Win, 0),
        Wdl::Win | Wdl::CursedWin => (wdl, -count),
        Wdl::Loss if too_late => (Wdl::BlessedLoss, count),
        Wdl::Loss | Wdl::BlessedLoss | Wdl::Draw => (wdl, count),
    })
}
