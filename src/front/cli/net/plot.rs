//! The plots of a training run's losses, and of a learner's progress.

use crate::support::chart::{Panel, svg};
use crate::tools::learn::Round;
use crate::tools::train::Losses;

pub(super) fn losses_svg(history: &[Losses]) -> anyhow::Result<String> {
    let line = |name: &str, loss: fn(&Losses) -> f32| {
        let points =
            (1..).zip(history).map(|(epoch, it)| (epoch.into(), (1000.0 * loss(it)).into()));
        (Some(name.into()), points.collect())
    };
    let lines = vec![line("training", |it| it.training), line("held out", |it| it.validation)];
    svg(
        "epoch",
        &[Panel { title: "Mean squared error, in thousandths".into(), lines, ..Panel::default() }],
    )
}

/// Each test against the first network, with its 95% range.
pub(crate) fn progress_svg(rounds: &[Round]) -> anyhow::Result<String> {
    let tests = rounds.iter().filter(|round| round.test_games > 0 && round.opponent == 0);
    let ranges = tests.map(|it| (it.core_hours, it.elo - it.margin, it.elo + it.margin));
    let band: Vec<_> = [(0.0, 0.0, 0.0)].into_iter().chain(ranges).collect();
    let lines =
        vec![(None, band.iter().map(|&(hours, low, high)| (hours, low.midpoint(high))).collect())];
    svg(
        "core-hours",
        &[Panel { title: "Elo over the first network".into(), lines, band, levels: vec![0.0] }],
    )
}
