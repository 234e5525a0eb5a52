//! Line charts of how a long run went, as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

type Point = (f64, f64);

const MOST_SAMPLES: usize = 256;
const PANEL_SIZE: (u32, u32) = (720, 260);

/// Evenly spaced samples of a run of any length, in bounded memory.
pub(crate) struct History<T> {
    samples: Vec<T>,
    steps: u64,
    /// Steps from one sample to the next.
    stride: u64,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { samples: Vec::new(), steps: 0, stride: 1 }
    }
}

impl<T> History<T> {
    /// Counts a step, and takes its sample if one is due.
    pub fn record(&mut self, sample: impl FnOnce() -> T) {
        if self.steps.is_multiple_of(self.stride) {
            self.samples.push(sample());
        }
        self.steps += 1;
        if self.samples.len() > MOST_SAMPLES {
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// The samples, and then the state at the end.
    pub fn ending_with(mut self, last: T) -> Vec<T> {
        self.samples.push(last);
        self.samples
    }
}

/// One chart.
#[derive(Default)]
pub(crate) struct Panel {
    pub title: String,
    /// Each with its name for the legend, if it needs one.
    pub lines: Vec<(Option<String>, Vec<Point>)>,
    /// A shaded range: x, low and high.
    pub band: Vec<(f64, f64, f64)>,
    /// Heights that get a grey line.
    pub levels: Vec<f64>,
}

/// The panels, one below the other.
pub(crate) fn svg(x_name: &str, panels: &[Panel]) -> anyhow::Result<String> {
    let (mut svg, size) = (String::new(), (PANEL_SIZE.0, PANEL_SIZE.1 * panels.len() as u32));
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, panel) in page.split_evenly((panels.len(), 1)).iter().zip(panels) {
        panel.draw(area, x_name)?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

impl Panel {
    fn points(&self) -> impl Iterator<Item = Point> {
        self.lines.iter().flat_map(|(_, points)| points).copied().filter(|(_, y)| y.is_finite())
    }

    /// The first tenth of a run swings too widely to set the scale.
    fn ranges(&self) -> (f64, Range<f64>) {
        let end = self.points().map(|(x, _)| x).fold(1.0, f64::max);
        let band = self.band.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]);
        let settled = self.points().chain(band).filter(|&(x, y)| x >= end / 10.0 && y.is_finite());
        let heights: Vec<_> = settled.map(|(_, y)| y).chain(self.levels.iter().copied()).collect();
        let [low, high] =
            [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap_or(0.0));
        let room = if high - low > 1e-9 * high.abs() { (high - low) / 10.0 } else { 1.0 };
        (end, low - room..high + room)
    }

    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>, x_name: &str) -> anyhow::Result<()> {
        let (end, heights) = self.ranges();
        let visible = |(x, y): Point| (x, y.clamp(heights.start, heights.end));
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(64)
            .build_cartesian_2d(0.0..end, heights.clone())?;
        let whole = |x: &f64| if x.fract() == 0.0 { x.to_string() } else { String::new() };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .x_label_formatter(&whole)
            .x_desc(x_name)
            .draw()?;

        let lower = self.band.iter().map(|&(x, low, _)| (x, low));
        let upper = self.band.iter().rev().map(|&(x, _, high)| (x, high));
        chart.draw_series([Polygon::new(
            lower.chain(upper).map(visible).collect::<Vec<_>>(),
            BLUE.mix(0.15),
        )])?;
        for &level in &self.levels {
            chart.draw_series(LineSeries::new([(0.0, level), (end, level)], BLACK.mix(0.5)))?;
        }
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let style = name
                .as_ref()
                .map_or(BLUE.to_rgba(), |_| Palette99::pick(index).to_rgba())
                .stroke_width(2);
            let series =
                chart.draw_series(LineSeries::new(points.iter().copied().map(visible), style))?;
            if let Some(name) = name {
                series
                    .label(name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
            }
        }
        if self.lines.iter().any(|(name, _)| name.is_some()) {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperLeft)
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_keeps_few_and_even_samples() {
        let mut history = History::default();
        (0..100_000).for_each(|step| history.record(|| step));
        assert!(history.samples.into_iter().eq((0..100_000).step_by(512)));
    }
}
