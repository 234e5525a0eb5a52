//! The plots of a training run's losses, and of a learner's progress.

use plotters::prelude::*;

use crate::tools::learn::Round;
use crate::tools::train::Losses;

pub(super) fn losses_svg(history: &[Losses]) -> anyhow::Result<String> {
    let values = || history.iter().flat_map(|losses| [losses.training, losses.validation]);
    let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(0.0, f32::max));
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(70)
        .build_cartesian_2d(1..history.len().max(2), 0.98 * low..1.02 * high + 1e-6)?;
    let mut mesh = chart.configure_mesh();
    mesh.light_line_style(WHITE).y_label_formatter(&|loss| format!("{loss:.4}"));
    mesh.x_desc("epoch").y_desc("mean squared error").draw()?;
    let (training, held_out): (Vec<_>, Vec<_>) =
        history.iter().map(|losses| (losses.training, losses.validation)).unzip();
    for (name, color, losses) in [("training", BLUE, training), ("held out", RED, held_out)] {
        let line = LineSeries::new((1..).zip(losses), color.stroke_width(2));
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

/// Each test against the first network, with its 95% range.
pub(crate) fn progress_svg(rounds: &[Round]) -> anyhow::Result<String> {
    let (mut line, mut ranges) = (vec![(0.0, 0.0)], Vec::new());
    for round in rounds.iter().filter(|round| round.test_games > 0 && round.opponent == 0) {
        ranges.push((round.core_hours, round.elo - round.margin, round.elo + round.margin));
        line.push((round.core_hours, round.elo));
    }
    let low = ranges.iter().fold(0.0, |low, range| range.1.min(low));
    let high = ranges.iter().fold(1.0, |high, range| range.2.max(high));
    let hours = rounds.last().map_or(1.0, |round| round.core_hours.max(1e-6));
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(70)
        .build_cartesian_2d(0.0..1.05 * hours, low..high)?;
    let mut mesh = chart.configure_mesh();
    mesh.light_line_style(WHITE)
        .x_desc("core-hours")
        .y_desc("Elo over the first network")
        .draw()?;
    let range = |&(hours, low, high)| PathElement::new([(hours, low), (hours, high)], RED);
    chart.draw_series(ranges.iter().map(range))?;
    chart.draw_series(LineSeries::new(line, BLUE.stroke_width(2)))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
