//! A sequential plan as a graph: each step lies below those that must come before it.

use std::fmt::Write;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pegplan_base::svg::{Drawing, escaped};

use super::{CHARACTER, Told, colour};

const BOX: f64 = 26.0;
const LEVEL: f64 = 58.0;
const GAP: f64 = 16.0;
/// A level that is wider goes on in the next row.
const WIDEST: f64 = 1500.0;

pub(super) fn draw(steps: &[Told], failed: Option<usize>) -> Drawing {
    // A link that a chain of others implies is left out.
    let (mut ancestors, mut links, mut levels) =
        (Vec::<FixedBitSet>::new(), Vec::new(), Vec::<usize>::new());
    for (place, step) in steps.iter().enumerate() {
        let mut own = FixedBitSet::with_capacity(steps.len());
        for &predecessor in step.predecessors.iter().sorted().rev() {
            if !own.put(predecessor) {
                own.union_with(&ancestors[predecessor]);
                links.push((predecessor, place));
            }
        }
        levels.push(step.predecessors.iter().map(|&it| levels[it] + 1).max().unwrap_or(0));
        ancestors.push(own);
    }
    let label =
        |place: usize| format!("{}. {}", place + 1, steps[place].name.trim_matches(['(', ')']));
    let width = |place| 14.0 + CHARACTER * label(place).chars().count() as f64;
    // The middle of each box's top. A box goes under its nearest predecessor if there is room.
    let (mut places, mut y, mut right) = (vec![(0.0_f64, 0.0); steps.len()], -LEVEL, 0.0_f64);
    for (_, level) in &(0..steps.len()).sorted_by_key(|&it| levels[it]).chunk_by(|&it| levels[it]) {
        let wanted =
            |place: usize| steps[place].predecessors.iter().max().map_or(0.0, |&it| places[it].0);
        let level =
            level.map(|it| (wanted(it), it)).sorted_by(|one, other| one.0.total_cmp(&other.0));
        let level = level.collect_vec();
        // Boxes that want one place spread to both sides of it.
        let spread = level.windows(2).map(|it| {
            ((width(it[0].1) + width(it[1].1)) / 2.0 + GAP - (it[1].0 - it[0].0)).max(0.0)
        });
        let (shift, mut taken) = (spread.sum::<f64>() / 2.0, f64::INFINITY);
        for (wanted, place) in level {
            if taken > WIDEST {
                (taken, y) = (0.0, y + LEVEL);
            }
            places[place] = ((wanted - shift).max(taken + width(place) / 2.0), y);
            taken = places[place].0 + width(place) / 2.0 + GAP;
            right = right.max(taken - GAP);
        }
    }
    let mut elements = String::new();
    for ((from_x, from_y), (x, y)) in links.into_iter().map(|(from, to)| (places[from], places[to]))
    {
        let (from_y, bend) = (from_y + BOX, (LEVEL - BOX) * 0.7);
        let _ = writeln!(
            elements,
            r#"<path class="link" d="M{from_x:.1} {from_y}C{from_x:.1} {:.1} {x:.1} {:.1} {x:.1} {y}"/>"#,
            from_y + bend,
            y - bend
        );
    }
    for (place, &(x, y)) in places.iter().enumerate() {
        let class = if failed == Some(place) { " failed" } else { "" };
        let _ = writeln!(
            elements,
            r#"<g class="step{class}" data-step="{place}"><rect x="{:.1}" y="{y}" width="{:.1}" height="{BOX}" rx="4" fill="{}"/><text class="name" x="{x:.1}" y="{}" text-anchor="middle">{}</text></g>"#,
            x - width(place) / 2.0,
            width(place),
            colour(steps[place].action),
            y + 17.5,
            escaped(&label(place))
        );
    }
    Drawing { width: right as usize, height: (y + BOX).max(0.0) as usize, elements }
}
