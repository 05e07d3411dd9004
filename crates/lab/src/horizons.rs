//! The figures of each horizon. A row holds them packed in one cell, so that they are resumed and
//! merged with it, and `--horizons` unpacks them into a table.

use std::io::{self, Write};

use itertools::Itertools;
use pegplan_base::text::seconds;
use pegplan_planning::Statistics;

use crate::{Row, results};

const RUN_COLUMNS: [&str; 5] = ["instance", "encoding", "solver", "repeat", "seed"];
const FIGURES: [&str; 9] = [
    "horizon",
    "verdict",
    "variables",
    "clauses",
    "conflicts",
    "decisions",
    "propagations",
    "solve_seconds",
    "checksum",
];

/// Spaces separate the horizons, and slashes their figures.
pub(crate) fn pack(statistics: &Statistics) -> String {
    let count = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();
    let mut packed = statistics.horizons.iter().map(|figures| {
        format!(
            "{}/{}/{}/{}/{}/{}/{}/{}/fnv-{:016x}",
            figures.horizon,
            verdict(figures.is_satisfiable),
            figures.variables,
            figures.clauses,
            count(figures.counts.conflicts),
            count(figures.counts.decisions),
            count(figures.counts.propagations),
            seconds(figures.solving),
            figures.checksum,
        )
    });
    packed.join(" ")
}

pub(crate) fn verdict(is_satisfiable: Option<bool>) -> &'static str {
    match is_satisfiable {
        Some(true) => "sat",
        Some(false) => "unsat",
        None => "unknown",
    }
}

/// The horizon of the run's last plan, or else the last that it refuted, or else its largest.
pub(crate) fn most_telling(row: &Row) -> usize {
    let last = |is_satisfiable| {
        let mut horizons = row.horizons.rsplit(' ').filter_map(|it| it.split('/').next_tuple());
        horizons.find(|&(_, found)| found == verdict(Some(is_satisfiable)))?.0.parse().ok()
    };
    last(true).or_else(|| last(false)).unwrap_or(row.horizon)
}

/// The figure of this name, for each of the run's horizons that has it.
pub(crate) fn column<'a>(
    row: &'a Row,
    name: &str,
) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    let place = FIGURES.iter().position(|&figure| figure == name).expect("there is such a figure");
    row.horizons.split(' ').filter_map(move |horizon| horizon.split('/').nth(place))
}

/// How many of `rows` are of format 1, which has no figures for horizons.
pub fn lacking(rows: &[Row]) -> usize {
    rows.iter().filter(|row| row.format == 1 && row.horizons.is_empty()).count()
}

/// A line of CSV for each horizon of each run.
pub fn write(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(RUN_COLUMNS.iter().chain(&FIGURES).chain(&["encoder"]))?;
    for row in rows {
        let [repeat, seed] = [row.repeat.into(), row.seed].map(|number: u64| number.to_string());
        for horizon in row.horizons.split_whitespace() {
            let figures = horizon.split('/').chain(std::iter::repeat("")).take(FIGURES.len());
            let run = [&row.instance, &row.encoding, &row.solver, &repeat, &seed];
            let cells = run.map(String::as_str).into_iter().chain(figures).chain([&*row.encoder]);
            table.write_record(cells.map(results::as_text))?;
        }
    }
    table.flush()
}
