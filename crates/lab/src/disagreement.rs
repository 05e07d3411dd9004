//! Results that contradict each other, or what the suite expects.

use pegplan_base::text::{counted, quoted};
use serde::Serialize;

use crate::comparison::groups;
use crate::{Row, RunStatus};

/// Two answers to one instance that cannot both be true.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("runs disagree on {}: {one}, but {other}", quoted(.instance))]
pub(crate) struct Disagreement {
    instance: String,
    one: String,
    other: String,
}

/// At most one for each instance.
pub(crate) fn disagreements<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<Disagreement> {
    let says = |row: &Row| {
        let length =
            row.actions.map(|actions| format!(" in {}", counted(actions as u64, "action")));
        let best = if row.optimal { ", proved best" } else { "" };
        format!("{} says {}{}{best}", row.method(), row.status.name(), length.unwrap_or_default())
    };
    let in_group = |mut rows: Vec<&Row>| {
        rows.retain(|row| row.status.is_decided());
        // Only a plan that is proved best says anything about the length of another.
        let one = *rows.iter().find(|row| row.optimal).or(rows.first())?;
        let clashes = |row: &&&Row| {
            let lengths_clash = if row.optimal {
                row.actions != one.actions
            } else {
                one.optimal && row.actions.is_some() && row.actions < one.actions
            };
            row.status != one.status || lengths_clash
        };
        let expected =
            rows.iter().filter_map(|row| row.expected).find(|&status| status != one.status);
        let suite_says = |status: RunStatus| format!("the suite expects {}", status.name());
        let other = rows.iter().find(clashes).map(|row| says(row)).or(expected.map(suite_says))?;
        Some(Disagreement { instance: one.instance.clone(), one: says(one), other })
    };
    groups(rows, |&row| row.subject()).into_iter().filter_map(in_group).collect()
}
