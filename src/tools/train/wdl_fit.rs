//! Fits the win, draw and loss model to the results of games.

use crate::engine::eval::WdlModel;

/// A position's score and pieces, with the mover's points in the game, doubled.
pub(super) type Observation = (i32, u32, u8);

/// The model under which the results are most likely, by a search along each parameter in turn.
pub(super) fn fit(observations: &[Observation]) -> WdlModel {
    let model_of = |[even_when_full, even_when_empty, spread]: [f32; 3]| WdlModel {
        even_when_full,
        even_when_empty,
        spread,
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
