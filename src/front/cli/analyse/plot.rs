//! The evaluation graph, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::formats::score::Score;
use crate::tools::review::{Judgement, winning_chances};

const WIDTH: u32 = 900;
const HEIGHT: u32 = 340;
const FONT: &str = "sans-serif";
const LIGHT: RGBColor = RGBColor(240, 238, 232);
const DARK: RGBColor = RGBColor(64, 62, 58);
const GREY: RGBColor = RGBColor(140, 140, 140);

/// The colour and radius of each judgement's dot. Either is enough to tell them apart.
const DOTS: [(RGBColor, u32); 3] =
    [(RGBColor(86, 180, 233), 4), (RGBColor(230, 159, 0), 5), (RGBColor(220, 50, 50), 6)];

pub(super) struct Graph {
    pub title: String,
    /// The start, and then the position after each move.
    pub points: Vec<Point>,
}

pub(super) struct Point {
    pub move_number: f64,
    /// White's, from -1 to 1.
    pub chances: f64,
    /// Of the move that led here.
    pub judgement: Option<Judgement>,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// The graphs, one below the other.
pub(super) fn draw(graphs: &[Graph]) -> anyhow::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT * graphs.len() as u32))
        .into_drawing_area();
    page.fill(&WHITE)?;
    for (area, graph) in page.split_evenly((graphs.len(), 1)).iter().zip(graphs) {
        draw_heading(area, &graph.title)?;
        draw_curve(area, &graph.points)?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

fn draw_heading(area: &Area, title: &str) -> anyhow::Result<()> {
    let style = |size| TextStyle::from((FONT, size)).pos(Pos::new(HPos::Left, VPos::Center));
    area.draw_text(title, &style(20), (68, 20))?;
    for ((judgement, (colour, radius)), left) in
        Judgement::ALL.iter().zip(DOTS).zip([620, 725, 815])
    {
        let middle = HEIGHT as i32 - 18;
        area.draw(&Circle::new((left, middle), radius, colour.filled()))?;
        area.draw_text(&judgement.to_string(), &style(15), (left + 12, middle))?;
    }
    Ok(())
}

/// The height is White's winning chances, so a pawn counts for most near equality.
fn draw_curve(area: &Area, points: &[Point]) -> anyhow::Result<()> {
    let curve = || points.iter().map(|point| (point.move_number, point.chances));
    let first = points.first().map_or(0.0, |point| point.move_number);
    let last = first + (points.len().max(2) - 1) as f64 / 2.0;
    let mut chart = ChartBuilder::on(area)
        .margin_top(40)
        .margin_left(8)
        .margin_right(20)
        .margin_bottom(8)
        .x_label_area_size(42)
        .y_label_area_size(60)
        .build_cartesian_2d(first..last, -1.0..1.0)?;
    let whole =
        |number: &f64| if number.fract() == 0.0 { number.to_string() } else { String::new() };
    let mut axes = chart.configure_mesh();
    axes.disable_mesh().y_labels(0).x_label_formatter(&whole).label_style((FONT, 15));
    axes.x_desc("Move").y_desc("Pawns for White").draw()?;
    chart.plotting_area().fill(&DARK)?;
    chart.draw_series(AreaSeries::new(curve(), -1.0, LIGHT).border_style(GREY))?;
    let label = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Right, VPos::Center));
    for pawns in [-6, -3, -1, 0, 1, 3, 6] {
        let height = winning_chances(Score::Centipawns(100 * pawns));
        let colour = GREY.mix(if pawns == 0 { 1.0 } else { 0.3 });
        chart.draw_series(LineSeries::new([(first, height), (last, height)], colour))?;
        let text = if pawns == 0 { "0".into() } else { format!("{pawns:+}") };
        chart
            .plotting_area()
            .draw(&(EmptyElement::at((first, height)) + Text::new(text, (-8, 0), &label)))?;
    }
    chart.draw_series(points.iter().zip(curve()).filter_map(|(point, place)| {
        let (colour, radius) = DOTS[point.judgement? as usize];
        Some(Circle::new(place, radius, colour.filled()))
    }))?;
    Ok(())
}
