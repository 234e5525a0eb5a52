//! Fits the win, draw and loss model to the results of games.

use super::data::ScoredGame;
use crate::engine::eval::{Scale, WdlModel};
use crate::rules::position::Position;

/// The least lead of each band of scores, in centipawns.
const BANDS: [i32; 6] = [0, 25, 50, 100, 150, 250];

/// A position's score and pieces, with the mover's points in the game, doubled.
pub(crate) type Observation = (i32, u32, u8);

/// The scores that a game's searches gave. Those of exactly 0 are mostly proven draws, which need no model.
pub(crate) fn observe(game: &ScoredGame) -> impl Iterator<Item = Observation> {
    let mut position = game.start.clone();
    game.plies.iter().filter_map(move |&(mv, score)| {
        let (mover, pieces) = (position.side_to_move(), position.board().occupied().count());
        position.make(mv);
        let half_points = game.winner.map_or(1, |winner| 2 * u8::from(winner == mover));
        Some((score.filter(|&score| score != 0)?.into(), pieces, half_points))
    })
}

/// The positions with a similar lead, and the leader's wins, draws and losses in them.
#[derive(Default)]
pub(crate) struct Band {
    pub centipawns: i32,
    pub positions: u64,
    pub predicted: [f64; 3],
    pub happened: [f64; 3],
}

/// What a model predicts, beside what happened.
pub(crate) fn compare(model: WdlModel, observations: &[Observation]) -> impl Iterator<Item = Band> {
    let mut bands = BANDS.map(|centipawns| Band { centipawns, ..Band::default() });
    for &(score, pieces, half_points) in observations {
        let lead = model.centipawns(score.abs(), pieces);
        let band = &mut bands[BANDS.partition_point(|&least| least <= lead) - 1];
        band.positions += 1;
        band.happened[usize::from(if score > 0 { 2 - half_points } else { half_points })] += 1.0;
        for (sum, chance) in band.predicted.iter_mut().zip(model.per_mille(score.abs(), pieces)) {
            *sum += f64::from(chance) / 1000.0;
        }
    }
    bands.into_iter().filter(|band| band.positions > 0)
}

/// The model under which the results are most likely, by a search along each parameter in turn.
pub(crate) fn fit(observations: &[Observation], scale: Scale) -> WdlModel {
    let model_of = |[even_when_full, even_when_empty, spread]: [f32; 3]| WdlModel {
        even_when_full,
        // In a variant, the number of pieces may say nothing about the phase of the game.
        even_when_empty: if scale == Scale::Points { even_when_full } else { even_when_empty },
        spread,
        scale,
    };
    let mut best = [200.0, 200.0, 0.8];
    let mut least = surprise(model_of(best), observations);
    for factor in [1.3_f32, 1.1, 1.03, 1.01] {
        loop {
            let neighbours = (0..3)
                .flat_map(|index| [(index, factor), (index, factor.recip())])
                .map(|(index, factor)| {
                    let mut parameters = best;
                    parameters[index] *= factor;
                    parameters
                });
            let usable = neighbours.filter(|&parameters| model_of(parameters).is_usable());
            let mut scored =
                usable.map(|parameters| (parameters, surprise(model_of(parameters), observations)));
            let Some(better) = scored.find(|&(_, surprise)| surprise < least) else { break };
            (best, least) = better;
        }
    }
    model_of(best)
}

/// The negative log-likelihood.
fn surprise(model: WdlModel, observations: &[Observation]) -> f64 {
    let of_one = |&(score, pieces, half_points): &Observation| {
        let (win, loss) = (model.win_chance(score, pieces), model.win_chance(-score, pieces));
        -f64::from([loss, 1.0 - win - loss, win][usize::from(half_points)].max(1e-6).ln())
    };
    observations.iter().map(of_one).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_without_draws_keeps_its_scale() {
        let games_at = |score: i32| {
            let wins = (100.0 / (1.0 + (-score as f32 / 400.0).exp())).round() as usize;
            (0..100).map(move |game| (score, 20, 2 * u8::from(game < wins)))
        };
        let observations: Vec<_> = (-8..=8).flat_map(|step| games_at(100 * step)).collect();
        let model = fit(&observations, Scale::Points);
        assert_eq!([2, 32].map(|pieces| model.centipawns(300, pieces)), [200, 200]);
        let [win, draw, _] = model.per_mille(400, 32);
        assert!((700..760).contains(&win) && draw < 60, "{model:?}");
    }
}
