//! The plot of a training run's losses.

use plotters::prelude::*;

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
