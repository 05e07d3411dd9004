//! The scatter plot: what two lines spent on each trial, one against the other.

use std::io;

use itertools::{Itertools, izip};
use plotters::prelude::*;

use super::{Drawn, FONT, GRID, LEGEND_LINE, Page, Scale, abridged, mark, svg, tick};
use crate::{Findings, Summary};

const WIDTH: u32 = 540;
const CHART_HEIGHT: u32 = 508;
const LONGEST_LABEL: usize = 56;

/// The line at the first of `places` is on the horizontal axis.
pub fn scatter(findings: &Findings, places: [usize; 2]) -> io::Result<String> {
    let [across, up] = places.map(|place| &findings.summary[place]);
    let spent = |score: &Option<f64>| score.unwrap_or(f64::INFINITY);
    let pairs = || across.scores.iter().map(spent).zip(up.scores.iter().map(spent));
    let above = pairs().filter(|(across, up)| across < up).count();
    let below = pairs().filter(|(across, up)| across > up).count();
    let notes = [
        format!("In {}. On a dashed line: not solved.", findings.measure.unit()),
        format!("Of {} runs, {above} are above the diagonal and {below} below it.", across.runs),
    ];
    svg((WIDTH, CHART_HEIGHT + 3 * LEGEND_LINE + 8), |page| {
        draw_chart(findings, [across, up], &page.split_vertically(CHART_HEIGHT).0)?;
        let height = |line: u32| (CHART_HEIGHT + LEGEND_LINE * line) as i32;
        for (series, name) in ["solvable or open", "unsolvable"].into_iter().enumerate() {
            let x = 100 + 170 * series as i32;
            mark(page, (x, height(0) + 6), series, 1.0)?;
            page.draw(&Text::new(name, (x + 12, height(0)), FONT))?;
        }
        for (line, note) in (1..).zip(&notes) {
            page.draw(&Text::new(note.as_str(), (96, height(line)), FONT))?;
        }
        Ok(())
    })
}

fn draw_chart(findings: &Findings, [across, up]: [&Summary; 2], area: &Page) -> Drawn {
    let scale = Scale::new(across.scores.iter().chain(&up.scores).flatten().copied(), findings);
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(80)
        .build_cartesian_2d(scale.axis(), scale.axis())?;
    chart
        .configure_mesh()
        .x_desc(abridged(&across.label, LONGEST_LABEL))
        .y_desc(abridged(&up.label, LONGEST_LABEL))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .label_style(FONT)
        .draw()?;
    let (low, top) = (scale.range().start, scale.top);
    chart.draw_series(LineSeries::new([(low, low), (top, top)], BLACK.mix(0.5)))?;
    for edge in [[(low, top), (top, top)], [(top, low), (top, top)]] {
        chart.draw_series(DashedLineSeries::new(edge, 5, 4, BLACK.into()))?;
    }
    let trials = izip!(&across.scores, &up.scores, &findings.is_unsolvable);
    let marks = trials.map(|(&across, &up, &is_unsolvable)| {
        (chart.backend_coord(&(scale.place(across), scale.place(up))), usize::from(is_unsolvable))
    });
    marks.unique().try_for_each(|(pixel, series)| mark(area, pixel, series, 0.7))
}
