//! A temporal plan as a timeline, with a row for each object that acts.

use std::fmt::Write;

use itertools::Itertools;
use pegplan_base::svg::{Drawing, escaped};

use super::{CHARACTER, Told, colour};

const LANE: f64 = 26.0;
/// The least and the most room for the whole makespan.
const WIDTHS: [f64; 2] = [760.0, 2400.0];
const AXIS: f64 = 24.0;

pub(super) fn draw(steps: &[Told], failed: Option<usize>) -> Drawing {
    let makespan = steps.iter().map(|step| step.times[1]).fold(f64::MIN_POSITIVE, f64::max);
    let label = |step: &Told| {
        step.name.trim_matches(['(', ')']).replacen(&format!(" {} ", step.actor), " ", 1)
    };
    let room = |text: &str| 10.0 + CHARACTER * text.chars().count() as f64;
    // It is as wide as it takes for most of the names to fit in their bars.
    let wanted = steps.iter().map(|it| room(&label(it)) * makespan / (it.times[1] - it.times[0]));
    let width = wanted
        .sorted_by(f64::total_cmp)
        .nth(steps.len() * 4 / 5)
        .unwrap_or(0.0)
        .clamp(WIDTHS[0], WIDTHS[1]);
    let left = 16.0 + steps.iter().map(|step| 1.15 * room(&step.actor)).fold(0.0, f64::max);
    let x = |time: f64| left + time / makespan * width;
    let (mut rows, mut top, mut right) = (String::new(), AXIS, left + width + 30.0);
    for actor in steps.iter().map(|step| &step.actor).unique().sorted_by_key(|it| (it.len(), *it)) {
        // Where each lane is taken up to. Steps that overlap, or whose names would, get lanes of their own.
        let mut lanes: Vec<f64> = Vec::new();
        for (place, step) in steps.iter().enumerate().filter(|it| it.1.actor == *actor) {
            let (text, start) = (label(step), x(step.times[0]));
            let length = (x(step.times[1]) - start).max(3.0);
            let text_at = if room(&text) <= length + 0.5 { start } else { start + length };
            let lane = lanes.iter().position(|&taken| taken <= start + 0.5).unwrap_or(lanes.len());
            lanes.resize(lanes.len().max(lane + 1), 0.0);
            lanes[lane] = (start + length).max(text_at + room(&text));
            right = right.max(lanes[lane]);
            let (y, class) = (
                top + 4.0 + LANE * lane as f64,
                if failed == Some(place) { " failed" } else { "" },
            );
            let _ = writeln!(
                rows,
                r#"<g class="step{class}" data-step="{place}"><title>{} from {} to {}</title><rect x="{start:.1}" y="{y}" width="{length:.1}" height="22" rx="3" fill="{}"/><text class="name" x="{:.1}" y="{}">{}</text></g>"#,
                escaped(&step.name),
                step.times[0],
                step.times[1],
                colour(step.action),
                text_at + 4.0,
                y + 15.5,
                escaped(&text)
            );
        }
        let _ = writeln!(
            rows,
            r#"<text class="row" x="0" y="{}">{}</text>"#,
            top + 20.0,
            escaped(actor)
        );
        top += LANE * lanes.len() as f64 + 4.0;
        let _ = writeln!(rows, r#"<path class="grid" d="M0 {top}H{:.1}"/>"#, left + width);
    }
    let power = 10_f64.powf((makespan * 70.0 / width).log10().floor());
    let gap = [1.0, 2.0, 5.0, 10.0]
        .map(|it| it * power)
        .into_iter()
        .find(|gap| x(*gap) - left >= 70.0)
        .unwrap_or(makespan);
    let marks = (0..=(makespan / gap) as usize)
        .map(|mark| mark as f64 * gap)
        .take(if steps.is_empty() { 0 } else { 100 });
    let decimals = (-gap.log10().floor()).clamp(0.0, 9.0) as usize;
    let axis = marks.map(|time| {
        let x = x(time);
        format!(r#"<path class="grid" d="M{x:.1} 18V{top}"/><text class="axis" x="{x:.1}" y="12" text-anchor="middle">{time:.decimals$}</text>"#)
    });
    Drawing {
        width: right as usize,
        height: top as usize,
        elements: format!("{}\n{rows}", axis.format("\n")),
    }
}
