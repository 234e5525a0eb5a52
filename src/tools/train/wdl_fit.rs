//! Fits the win, draw and loss model to the results of games.

use crate::engine::eval::{Scale, WdlModel};

/// A position's score and pieces, with the mover's points in the game, doubled.
pub(super) type Observation = (i32, u32, u8);

/// The model under which the results are most likely, by a search along each parameter in turn.
pub(super) fn fit(observations: &[Observation], scale: Scale) -> WdlModel {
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
