//! Choosing at the root. Knowing that a position is won does not win it: that takes progress.

use super::probe::Tablebase;
use super::wdl::{Outlook, Wdl};
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::position::Position;

/// With the fifty-move count safely below this at the next capture, any winning move will do.
const UNHURRIED: i32 = 80;

/// Root moves that are equally good, as far as the tables tell.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RootMoves {
    pub moves: Vec<Move>,
    /// The result that they keep, unless a table is missing that could change it.
    pub result: Option<Wdl>,
    /// Whether any of them will do. If not, the search must probe to find its way.
    pub are_enough: bool,
}

impl RootMoves {
    pub fn unranked(moves: Vec<Move>) -> Self {
        Self { moves, result: None, are_enough: false }
    }
}

/// What the tables say of a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// For the mover.
    result: Wdl,
    /// A preference among moves with that result. It takes a DTZ table.
    progress: Option<i32>,
}

impl Rank {
    fn new(result: Wdl, progress: i32) -> Self {
        Self { result, progress: Some(progress) }
    }
}

/// All of `moves` in tiers, best first, by whichever tables there are. `earlier_keys` are those of
/// the game so far.
pub(crate) fn rank_root_moves(
    tablebase: &Tablebase,
    root: &Chess,
    earlier_keys: &[u64],
    moves: &[Move],
) -> Option<Vec<RootMoves>> {
    if root.board().occupied().count() > tablebase.reach() {
        return None;
    }
    let reversible =
        &earlier_keys[earlier_keys.len().saturating_sub(root.halfmove_clock() as usize)..];
    let mut distinct = [reversible, &[root.key()]].concat();
    distinct.sort_unstable();
    distinct.dedup();
    let has_repeated = distinct.len() <= reversible.len();
    let rank = |mv| {
        let mut after = root.clone();
        after.make(mv);
        let is_threefold = reversible.iter().filter(|&&key| key == after.key()).count() >= 2;
        if is_threefold {
            Some(Rank::new(Wdl::Draw, 0))
        } else {
            rank_move(tablebase, &after, has_repeated)
        }
    };
    let mut ranked: Vec<_> = moves.iter().map(|&mv| (mv, rank(mv))).collect();
    let (mut tiers, ceiling) = (Vec::new(), tablebase.wdl(root));
    while let Some(mut tier) = select(&ranked, ceiling) {
        if root.halfmove_clock() > 0 && tablebase.fifty_move_rule {
            tier.result = tier.result.filter(|&result| comes_in_time(result, &ranked));
        }
        ranked.retain(|(mv, _)| !tier.moves.contains(mv));
        tiers.push(tier);
    }
    tiers.first()?;
    let rest: Vec<_> = ranked.into_iter().map(|(mv, _)| mv).collect();
    tiers.extend((!rest.is_empty()).then(|| RootMoves::unranked(rest)));
    Some(tiers)
}

/// Whether distances show that the fifty-move rule cannot spoil the root's result.
fn comes_in_time(result: Wdl, ranked: &[(Move, Option<Rank>)]) -> bool {
    let mut ranks = ranked.iter().filter_map(|&(_, rank)| rank);
    match result {
        Wdl::Win => ranks.any(|rank| rank.result == Wdl::Win && rank.progress.is_some()),
        Wdl::Loss => ranks.all(|rank| rank.progress.is_some()),
        Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => true,
    }
}

/// The best of the ranked moves, and those without a rank if they could be better. No move is
/// better than `ceiling`.
fn select(ranked: &[(Move, Option<Rank>)], ceiling: Option<Wdl>) -> Option<RootMoves> {
    let known = || ranked.iter().filter_map(|&(_, rank)| rank);
    let best = known().max()?;
    let is_settled = known().count() == ranked.len() || best.result >= ceiling.unwrap_or(Wdl::Win);
    let has_distances = known().all(|rank| rank.result != best.result || rank.progress.is_some());
    let is_kept = |rank: Option<Rank>| match rank {
        Some(rank) if has_distances => rank == best,
        Some(rank) => rank.result == best.result,
        None => !is_settled,
    };
    Some(RootMoves {
        moves: ranked.iter().filter(|(_, rank)| is_kept(*rank)).map(|&(mv, _)| mv).collect(),
        result: is_settled.then_some(best.result),
        are_enough: is_settled && (has_distances || best.result <= Wdl::Draw),
    })
}

fn rank_move(tablebase: &Tablebase, after: &Chess, has_repeated: bool) -> Option<Rank> {
    if after.in_check() && after.count_moves() == 0 {
        return Some(Rank::new(Wdl::Win, 0));
    }
    let (outlook, clock) = (tablebase.outlook(after)?, after.halfmove_clock().min(100) as i32);
    let result = -outlook.proven();
    // The fifty-move count when the next capture, pawn move or mate comes.
    let count = if clock == 0 || result == Wdl::Draw {
        0
    } else if let Some(dtz) = tablebase.dtz(after) {
        clock + dtz.abs()
    } else {
        // Without distances, all moves that keep the fresh result are alike.
        let (Outlook::Sure(wdl) | Outlook::InDoubt(wdl)) = outlook;
        return Some(Rank { result: -wdl, progress: None });
    };
    Some(match result {
        Wdl::Win if count < UNHURRIED && !has_repeated => Rank::new(Wdl::Win, 0),
        Wdl::Win | Wdl::CursedWin => Rank::new(result, -count),
        Wdl::Loss | Wdl::BlessedLoss | Wdl::Draw => Rank::new(result, count),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The indices of the moves kept, their result, and whether they are enough.
    fn kept(ranks: &[Option<Rank>], ceiling: Option<Wdl>) -> (Vec<usize>, Option<Wdl>, bool) {
        let moves = Chess::default().moves();
        let ranked: Vec<_> = moves.iter().copied().zip(ranks.iter().copied()).collect();
        let chosen = select(&ranked, ceiling).unwrap();
        let indices = (0..ranks.len()).filter(|&index| chosen.moves.contains(&moves[index]));
        (indices.collect(), chosen.result, chosen.are_enough)
    }

    #[test]
    fn the_result_is_kept_with_whichever_tables_there_are() {
        let (win, draw) = (Some(Wdl::Win), Some(Wdl::Draw));
        let exact = |result, progress| Some(Rank::new(result, progress));
        let [won, lost] = [Wdl::Win, Wdl::Loss].map(|result| Some(Rank { result, progress: None }));
        let (drawn, quick, slow) = (exact(Wdl::Draw, 0), exact(Wdl::Win, 0), exact(Wdl::Win, -90));

        assert_eq!(kept(&[slow, quick, drawn], win), (vec![1], win, true));
        assert_eq!(kept(&[won, drawn, quick], win), (vec![0, 2], win, false));
        assert_eq!(kept(&[lost, drawn, lost], draw), (vec![1], draw, true));
        assert_eq!(kept(&[None, drawn, lost], draw), (vec![1], draw, true));
        assert_eq!(kept(&[None, drawn, lost], win), (vec![0, 1], None, false));
        assert_eq!(kept(&[None, drawn, quick], None), (vec![2], win, true));
    }
}
