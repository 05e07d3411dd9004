//! The cactus plot: for each line, what its solved runs spent, in rising order.

use std::io;

use itertools::Itertools;
use plotters::prelude::*;

use super::{
    CHARACTER, COLOURS, Drawn, FONT, GRID, LEGEND_LINE, Page, Scale, abridged, mark, svg, tick,
};
use crate::{Findings, Summary};

const WIDTH: u32 = 720;
const CHART_HEIGHT: u32 = 420;
const LEGEND_MARGIN: u32 = 24;
/// The room for a line's sample beside its label.
const SAMPLE: u32 = 40;
const LONGEST_LABEL: usize = 76;
/// More marks than this would hide their line.
const MOST_MARKS: usize = 40;

/// The legend is under the chart, so that no label takes width from it.
pub fn cactus(findings: &Findings) -> io::Result<String> {
    let label = |Summary { label, solved, runs, .. }: &Summary| {
        format!("{} ({solved}/{runs})", abridged(label, LONGEST_LABEL))
    };
    let labels = findings.summary.iter().map(label).collect_vec();
    let longest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as u32;
    let column_width = SAMPLE + CHARACTER * longest + 12;
    let columns = ((WIDTH - LEGEND_MARGIN) / column_width).max(1);
    let rows = (labels.len() as u32).div_ceil(columns);
    svg((WIDTH, CHART_HEIGHT + LEGEND_LINE * rows + 12), |page| {
        draw_chart(findings, &page.split_vertically(CHART_HEIGHT).0)?;
        for (series, label) in labels.iter().enumerate() {
            let x = (LEGEND_MARGIN + series as u32 / rows * column_width) as i32;
            let y = (CHART_HEIGHT + series as u32 % rows * LEGEND_LINE + 10) as i32;
            page.draw(&PathElement::new([(x, y), (x + 32, y)], stroke(series)))?;
            mark(page, (x + 16, y), series, 1.0)?;
            page.draw(&Text::new(label.as_str(), (x + SAMPLE as i32, y - 6), FONT))?;
        }
        Ok(())
    })
}

fn stroke(series: usize) -> ShapeStyle {
    COLOURS[series % COLOURS.len()].stroke_width(2)
}

fn draw_chart(findings: &Findings, area: &Page) -> Drawn {
    let scores = findings.summary.iter().flat_map(|summary| summary.scores.iter().flatten());
    let scale = Scale::new(scores.copied(), findings);
    let runs = findings.summary.first().map_or(0, |summary| summary.runs).max(1);
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .margin_right(24)
        .x_label_area_size(48)
        .y_label_area_size(80)
        .build_cartesian_2d(0..runs, scale.axis())?;
    chart
        .configure_mesh()
        .x_desc("runs solved")
        .y_desc(format!("{} for each", findings.measure.unit()))
        .y_label_formatter(&tick)
        // Asking for no light lines makes plotters loop for ever.
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .label_style(FONT)
        .draw()?;
    if findings.limits.on(findings.measure).is_some() {
        let limit = [(0, scale.top), (runs, scale.top)];
        chart.draw_series(DashedLineSeries::new(limit, 5, 4, BLACK.into()))?;
    }
    for (series, summary) in findings.summary.iter().enumerate() {
        let rising = summary.scores.iter().flatten().copied().sorted_by(f64::total_cmp);
        let points = (1..).zip(rising).map(|(rank, score)| (rank, scale.place(Some(score))));
        let pixels = points.map(|point| chart.backend_coord(&point)).dedup().collect_vec();
        area.draw(&PathElement::new(pixels.clone(), stroke(series)))?;
        let stride = runs.min(WIDTH as usize).div_ceil(MOST_MARKS);
        for &pixel in pixels.iter().rev().step_by(stride) {
            mark(area, pixel, series, 1.0)?;
        }
    }
    Ok(())
}
