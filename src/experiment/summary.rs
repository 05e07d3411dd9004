//! What the rows of an experiment add up to, and where they contradict each other.

use std::collections::HashMap;
use std::hash::Hash;

use itertools::Itertools;
use serde::Serialize;

use super::{Row, RunStatus};
use crate::text::{counted, quoted};

/// An experiment's outcome, as `plan compare --json` prints it.
#[derive(Serialize)]
pub(crate) struct Findings {
    pub(crate) runs: Vec<Row>,
    pub(crate) summary: Vec<Summary>,
    disagreements: Vec<Disagreement>,
}

impl Findings {
    /// `superseded` are other results of the same runs: they do not count, but can still disagree.
    pub(crate) fn new(runs: Vec<Row>, superseded: impl Iterator<Item = Row>) -> Self {
        let all: Vec<Row> = runs.iter().cloned().chain(superseded).collect();
        Self { summary: summarise(&runs), disagreements: disagreements(&all), runs }
    }

    /// Each disagreement, and each way in which a solver failed.
    pub(crate) fn faults(&self) -> Vec<String> {
        let failed = self.runs.iter().filter(|row| row.status == RunStatus::Error);
        let failures = failed.filter_map(|row| row.cause.clone()).unique();
        self.disagreements.iter().map(Disagreement::to_string).chain(failures).collect()
    }
}

/// All the runs of one encoding on one solver.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub(crate) encoding: String,
    pub(crate) solver: String,
    pub(crate) runs: usize,
    /// The runs that ended with a plan or with a proof that there is none.
    pub(crate) solved: usize,
    /// The mean seconds, where a run that is not solved counts as twice its timeout. There is none
    /// if such a run had no timeout.
    pub(crate) par2: Option<f64>,
    /// The median seconds, if more than half of the runs are solved.
    pub(crate) median: Option<f64>,
    /// The seconds of the solved runs, in rising order.
    #[serde(skip)]
    pub(crate) times: Vec<f64>,
}

/// Groups in the order of their first rows.
fn groups<'a, K: Hash + Eq>(rows: &'a [Row], key: impl Fn(&'a Row) -> K) -> Vec<Vec<&'a Row>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for row in rows {
        let place = *places.entry(key(row)).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(row);
    }
    groups
}

fn summarise(rows: &[Row]) -> Vec<Summary> {
    let summary = |rows: Vec<&Row>| {
        let mut times: Vec<f64> =
            rows.iter().filter(|row| row.status.is_decided()).map(|row| row.seconds).collect();
        times.sort_by(f64::total_cmp);
        let score = |row: &&Row| {
            if row.status.is_decided() {
                Some(row.seconds)
            } else {
                (row.timeout > 0.0).then_some(2.0 * row.timeout)
            }
        };
        let runs = rows.len();
        Summary {
            encoding: rows[0].encoding.clone(),
            solver: rows[0].solver.clone(),
            runs,
            solved: times.len(),
            par2: rows.iter().map(score).sum::<Option<f64>>().map(|total| total / runs as f64),
            median: times.get(runs / 2).map(|upper| (times[(runs - 1) / 2] + upper) / 2.0),
            times,
        }
    };
    groups(rows, |row| (&row.encoding, &row.recipe, &row.solver)).into_iter().map(summary).collect()
}

/// Two answers to one instance that cannot both be true.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("runs disagree on {}: {one}, but {other}", quoted(.instance))]
struct Disagreement {
    instance: String,
    one: String,
    other: String,
}

/// At most one for each instance.
fn disagreements(rows: &[Row]) -> Vec<Disagreement> {
    let says = |row: &Row| {
        let length =
            row.actions.map(|actions| format!(" in {}", counted(actions as u64, "action")));
        let best = if row.optimal { ", proved best" } else { "" };
        format!(
            "{} on {} says {}{}{best}",
            row.encoding,
            row.solver,
            row.status.name(),
            length.unwrap_or_default()
        )
    };
    let in_group = |mut rows: Vec<&Row>| {
        rows.retain(|row| row.status.is_decided());
        // Only a plan that is proved best says anything about the length of another.
        let one = *rows.iter().find(|row| row.optimal).or(rows.first())?;
        let clashes = |row: &&&Row| {
            let lengths_clash = if row.optimal {
                row.actions != one.actions
            } else {
                one.optimal && row.actions < one.actions
            };
            row.status != one.status || lengths_clash
        };
        let expected =
            rows.iter().filter_map(|row| row.expected).find(|&status| status != one.status);
        let suite_says = |status: RunStatus| format!("the suite expects {}", status.name());
        let other = rows.iter().find(clashes).map(|row| says(row)).or(expected.map(suite_says))?;
        Some(Disagreement { instance: one.instance.clone(), one: says(one), other })
    };
    groups(rows, |row| &row.problem).into_iter().filter_map(in_group).collect()
}
