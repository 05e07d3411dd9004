//! The cactus plot: for each encoding and solver, the times of its solved runs in rising order.

use std::io;

use itertools::Itertools;
use plotters::prelude::*;

use super::Summary;
use crate::text::printable;

/// Okabe and Ito's colours, which people with any colour vision can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: (&str, u32) = ("sans-serif", 17);
const CHART_WIDTH: u32 = 640;
const LEGEND_LINE: u32 = 24;
const SHORTEST_SECONDS: f64 = 1e-4;

/// The plot as SVG.
pub(crate) fn cactus_plot(summaries: &[Summary]) -> io::Result<String> {
    let mut svg = String::new();
    draw(summaries, &mut svg).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(svg)
}

fn draw(summaries: &[Summary], svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    let label = |summary: &Summary| {
        let Summary { encoding, solver, solved, runs, .. } = summary;
        printable(&format!("{encoding}, {solver} ({solved}/{runs})"))
    };
    let longest_label = summaries.iter().map(|summary| label(summary).chars().count()).max();
    let width = CHART_WIDTH + 60 + 8 * longest_label.unwrap_or(0) as u32;
    let height = (LEGEND_LINE * (summaries.len() as u32 + 2)).max(440);
    let page = SVGBackend::with_string(svg, (width, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let (left, legend) = page.split_horizontally(CHART_WIDTH);

    let times = summaries.iter().flat_map(|summary| &summary.times);
    let powers = times.map(|time| time.max(SHORTEST_SECONDS).log10()).minmax().into_option();
    let (low, high) = powers.unwrap_or((-2.0, 0.0));
    let [low, high] = [low.floor(), high.floor() + 1.0].map(|power| 10f64.powf(power));
    let runs = summaries.iter().map(|summary| summary.runs).max().unwrap_or(1);
    let mut chart = ChartBuilder::on(&left)
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(76)
        .build_cartesian_2d(0..runs, (low * 0.99..high).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("Runs solved")
        .y_desc("Seconds for each")
        .y_label_formatter(&|seconds| ((seconds * 1e6).round() / 1e6).to_string())
        // Asking for no light lines makes plotters loop for ever.
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.12))
        .label_style(FONT)
        .draw()?;

    for (index, summary) in summaries.iter().enumerate() {
        let colour = COLOURS[index % COLOURS.len()];
        let points = || (1..).zip(summary.times.iter().map(|time| time.max(SHORTEST_SECONDS)));
        chart.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?;
        for point in points() {
            mark(&page, chart.backend_coord(&point), index, colour)?;
        }
        let line = (LEGEND_LINE * (index as u32 + 1)) as i32;
        legend.draw(&PathElement::new([(4, line), (36, line)], colour.stroke_width(2)))?;
        mark(&legend, (20, line), index, colour)?;
        legend.draw(&Text::new(label(summary), (44, line - 6), FONT))?;
    }
    Ok(page.present()?)
}

/// Shapes keep the lines apart in black and white, and when the colours run out.
fn mark(
    area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
    (x, y): (i32, i32),
    series: usize,
    colour: RGBColor,
) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    match series % 4 {
        0 => area.draw(&Circle::new((x, y), 3, colour.filled())),
        1 => area.draw(&TriangleMarker::new((x, y), 5, colour.filled())),
        2 => area.draw(&Rectangle::new([(x - 3, y - 3), (x + 3, y + 3)], colour.filled())),
        _ => area.draw(&Cross::new((x, y), 4, colour.stroke_width(2))),
    }
}
