//! Plots as SVG, and the look that they share.

mod cactus;
mod scatter;

use std::io;
use std::ops::Range;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::combinators::WithKeyPoints;
use plotters::prelude::*;

pub use self::cactus::cactus;
pub use self::scatter::scatter;
use crate::{Findings, Measure};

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
/// About the width of a character in that font.
const CHARACTER: u32 = 8;
const LEGEND_LINE: u32 = 22;
const GRID: RGBAColor = RGBAColor(0, 0, 0, 0.12);

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

fn svg(size: (u32, u32), draw: impl FnOnce(&Page) -> Drawn) -> io::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let whole = || -> Drawn {
        page.fill(&WHITE)?;
        draw(&page)?;
        Ok(page.present()?)
    };
    whole().map_err(|error| io::Error::other(error.to_string()))?;
    drop(page);
    Ok(svg)
}

/// A logarithmic axis that holds some scores and the limit.
struct Scale {
    least: f64,
    /// The limit or, if there is none, a little more than the largest score.
    top: f64,
}

impl Scale {
    fn new(scores: impl Iterator<Item = f64>, findings: &Findings) -> Self {
        let floor = if findings.measure == Measure::Conflicts { 1.0 } else { 1e-4 };
        let limit = findings.limits.on(findings.measure);
        let amounts = scores.chain(limit).map(|amount| amount.max(floor));
        let (least, most) = amounts.minmax().into_option().unwrap_or((floor, floor));
        let top = if limit.is_some() { most } else { 2.0 * most };
        Self { least: 10f64.powf(least.min(top / 10.0).log10().floor()), top }
    }

    fn range(&self) -> Range<f64> {
        let margin = (self.top / self.least).powf(0.03);
        self.least / margin..self.top * margin
    }

    /// The powers of ten, with 2 and 5 between them if they are few. Left to itself, plotters
    /// draws some ticks twice.
    fn axis(&self) -> WithKeyPoints<LogCoord<f64>> {
        let steps: &[f64] = if self.top / self.least < 1e3 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = std::iter::successors(Some(self.least), |power| Some(power * 10.0));
        let ticks = powers.flat_map(|power| steps.iter().map(move |step| step * power));
        let ticks = ticks.take_while(|&tick| tick < self.range().end).collect();
        self.range().log_scale().with_key_points(ticks)
    }

    /// Where a score is drawn; a run that is not solved is at the top.
    fn place(&self, score: Option<f64>) -> f64 {
        score.map_or(self.top, |score| score.max(self.least))
    }
}

fn tick(amount: &f64) -> String {
    ((amount * 1e6).round() / 1e6).to_string()
}

/// `text` in at most `most` characters. The middle goes, as labels differ at either end.
fn abridged(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.to_owned();
    }
    let end = text.chars().skip(length + 1 - most / 2);
    text.chars().take(most / 2).chain(['…']).chain(end).collect()
}

/// Shapes keep the series apart in black and white, and when the colours run out.
fn mark(area: &Page, (x, y): (i32, i32), series: usize, opacity: f64) -> Drawn {
    let colour = COLOURS[series % COLOURS.len()].mix(opacity);
    Ok(match series % 4 {
        0 => area.draw(&Circle::new((x, y), 3, colour.filled())),
        1 => area.draw(&TriangleMarker::new((x, y), 5, colour.filled())),
        2 => area.draw(&Rectangle::new([(x - 3, y - 3), (x + 3, y + 3)], colour.filled())),
        _ => area.draw(&Cross::new((x, y), 4, colour.stroke_width(2))),
    }?)
}
