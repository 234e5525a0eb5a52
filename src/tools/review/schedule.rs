//! Which positions of a game are searched, in what order, and how deeply.

use super::judgement::{Judgement, Loss};
use super::pv::Pv;
use crate::engine::search::Limits;
use crate::formats::score::Score;
use crate::rules::game::Game;

/// The nodes for each PV of every position, and for each of a position that gets a second look.
const FIRST_LOOK: u64 = 60_000;
const SECOND_LOOK: u64 = 240_000;

/// A smaller loss of winning chances is not worth a second look.
const SUSPICIOUS: f64 = 0.06;

/// How much a review searches.
#[derive(Clone, Debug)]
pub(crate) enum Effort {
    /// Every position once.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Fixed(Limits),
    /// Every position briefly, and then those where the judgement is closest at length.
    Adaptive { lines: usize },
}

/// How many searches are done, and the most that there will be.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub done: usize,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub total: usize,
}

/// The PVs of each position from ply `first` to the end of the game, best first. `search` gives at
/// least one, or an error that ends the review.
pub(super) fn search_game<E>(
    game: &Game,
    first: usize,
    effort: &Effort,
    mut search: impl FnMut(&Game, &Limits, Progress) -> Result<Vec<Pv>, E>,
) -> Result<Vec<Vec<Pv>>, E> {
    let positions = game.moves().len() + 1 - first;
    let (brief, long, second_looks) = match effort {
        Effort::Fixed(limits) => (limits.clone(), limits.clone(), 0),
        &Effort::Adaptive { lines } => {
            let [brief, long] =
                [FIRST_LOOK, SECOND_LOOK].map(|nodes| Limits::nodes(nodes * lines as u64));
            (brief, long, positions.min(positions / 4 + 6))
        }
    };
    let mut progress = Progress { done: 0, total: positions + second_looks };
    let mut look = |index: usize, limits: &Limits| {
        let lines = look_at(game, first + index, |game| search(game, limits, progress));
        progress.done += 1;
        lines
    };
    // From the end, so that the transposition table carries what happened later to earlier moves.
    let mut found: Vec<_> =
        (0..positions).rev().map(|index| look(index, &brief)).collect::<Result<_, _>>()?;
    found.reverse();
    let mut is_deep = vec![false; positions];
    for _ in 0..second_looks {
        let Some(index) = closest_call(&found, &is_deep) else { break };
        (found[index], is_deep[index]) = (look(index, &long)?, true);
    }
    Ok(found)
}

fn look_at<E>(
    game: &Game,
    ply: usize,
    search: impl FnOnce(&Game) -> Result<Vec<Pv>, E>,
) -> Result<Vec<Pv>, E> {
    let mut game = game.clone();
    while game.moves().len() > ply {
        game.undo();
    }
    Pv::of_finished(&game).map_or_else(|| search(&game), |pv| Ok(vec![pv]))
}

/// The next position to search again: that after, and then that before, the move whose loss is
/// nearest to a threshold.
fn closest_call(found: &[Vec<Pv>], is_deep: &[bool]) -> Option<usize> {
    let score = |index: usize| -> Score { found[index][0].score };
    let open = (1..found.len()).filter(|&after| !(is_deep[after - 1] && is_deep[after]));
    let margins = open.filter_map(|after| {
        let loss = Loss::between(score(after - 1), score(after)).chances;
        let margins = Judgement::ALL.map(|it| (loss - it.threshold()).abs() / it.threshold());
        (loss >= SUSPICIOUS).then(|| (after, margins.into_iter().fold(f64::MAX, f64::min)))
    });
    let (after, _) = margins.min_by(|one, other| one.1.total_cmp(&other.1))?;
    Some(if is_deep[after] { after - 1 } else { after })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_calls_get_a_second_look_before_plain_blunders_and_sound_moves_get_none() {
        let mut game = Game::new();
        "e4 e5 Nf3 Nc6 Bb5 a6".split(' ').for_each(|mv| drop(game.play_san(mv)));
        // White's second move loses 0.19, and Black's third loses 0.9.
        let scores = [0, 0, 0, 105, -105, 105, 800];
        let mut second_looks = Vec::new();
        let found = search_game(&game, 0, &Effort::Adaptive { lines: 1 }, |game, limits, _| {
            let ply = game.moves().len();
            second_looks.extend((limits.nodes == Some(SECOND_LOOK)).then_some(ply));
            let score = Score::Centipawns(scores[ply]);
            Ok::<_, ()>(vec![Pv { rank: 1, line: Vec::new(), score, depth: 1, nodes: 1 }])
        });
        assert_eq!((found.unwrap().len(), second_looks), (7, vec![3, 2, 6, 5]));
    }
}
