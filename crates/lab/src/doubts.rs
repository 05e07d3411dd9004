//! What a summary would otherwise hide: verdicts that rest on an outside solver alone, and lines
//! that only seem to differ.

use itertools::{EitherOrBoth, Itertools};
use pegplan_base::text::counted;
use pegplan_sat::SolverKind;
use rustc_hash::FxHashSet;

use crate::comparison::{Comparison, some_of};
use crate::{Lines, Row, RunStatus, Summary, horizons};

/// The verdicts that a built-in solver or one of the planner's own searches has reached.
pub(crate) struct Confirmed<'a>(FxHashSet<Verdict<'a>>);

/// The problem, its status, and the length of a plan that is called best.
type Verdict<'a> = (&'a str, bool, Option<usize>);

fn verdict(row: &Row) -> Verdict<'_> {
    (row.subject(), row.status == RunStatus::Solved, row.actions.filter(|_| row.optimal))
}

/// Whether an outside solver's UNSAT ended the run. An encoder's has been confirmed in the run.
fn rests_on_solver(row: &Row) -> bool {
    let is_outside = || SolverKind::parse(&row.solver).is_ok_and(|kind| !kind.is_built_in());
    let ends_unsat = match horizons::column(row, "verdict").next_back() {
        Some(last) => last == horizons::verdict(Some(false)),
        None => row.format == 1 && row.status == RunStatus::Impossible,
    };
    ends_unsat && row.status.is_decided() && row.encoder.is_empty() && is_outside()
}

impl<'a> Confirmed<'a> {
    pub(crate) fn by(rows: impl Iterator<Item = &'a Row>) -> Self {
        let sure = rows.filter(|row| row.status.is_decided() && !rests_on_solver(row));
        Self(sure.map(verdict).collect())
    }

    pub(crate) fn lacks(&self, row: &Row) -> bool {
        rests_on_solver(row) && !self.0.contains(&verdict(row))
    }
}

pub(crate) fn of_unconfirmed(summaries: &[Summary]) -> Option<String> {
    let runs: usize = summaries.iter().map(|summary| summary.unconfirmed).sum();
    let lines = summaries.iter().filter(|summary| summary.unconfirmed > 0);
    (runs > 0).then(|| {
        format!(
            "Counted as solved, but unconfirmed: {} of {}, where only an outside solver says \
             unsatisfiable. A line with a search engine or a built-in solver can confirm that.",
            counted(runs as u64, "run"),
            some_of(lines.map(|summary| &summary.label))
        )
    })
}

/// A sentence for each set of lines that gave one solver the same formulas.
pub(crate) fn of_same_formulas(comparison: &Comparison, lines: &Lines) -> Vec<String> {
    let are_same = |one: usize, other: usize| {
        let pairs = || comparison.trials.iter().map(|trial| [trial[one], trial[other]]);
        let is_telling = |row: &&Row| row.status.is_decided() && checksums(row).next().is_some();
        lines.samples[one].solver == lines.samples[other].solver
            && pairs().all(agree_on_formulas)
            && pairs().any(|pair| pair.iter().all(is_telling))
    };
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for line in (0..lines.samples.len()).filter(|&line| lines.samples[line].is_sat()) {
        match sets.iter_mut().find(|set| are_same(set[0], line)) {
            Some(set) => set.push(line),
            None => sets.push(vec![line]),
        }
    }
    let sentence = |set: &Vec<usize>| {
        let labels = some_of(set.iter().map(|&line| &lines.labels[line]));
        format!(
            "These lines have the same formulas, so their ranking says nothing of the encoding: {labels}."
        )
    };
    sets.iter().filter(|set| set.len() > 1).map(sentence).collect()
}

fn checksums(row: &Row) -> impl Iterator<Item = &str> {
    horizons::column(row, "checksum")
}

/// A run that was stopped may have fewer horizons than the other.
fn agree_on_formulas([one, other]: [&Row; 2]) -> bool {
    checksums(one).zip_longest(checksums(other)).all(|pair| match pair {
        EitherOrBoth::Both(ours, theirs) => ours == theirs,
        EitherOrBoth::Left(_) => !other.status.is_decided(),
        EitherOrBoth::Right(_) => !one.status.is_decided(),
    })
}
