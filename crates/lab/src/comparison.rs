//! Which results may be compared: the trials that every line has, held to one limit.

use std::hash::Hash;

use itertools::Itertools;
use pegplan_base::limits::format_size;
use pegplan_base::text::{counted, printable};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Lines, Measure, Row, RunLimits};

/// The names that a warning lists before it only counts.
const MOST_NAMES: usize = 6;

/// One instance under one seed, with a row for each line.
pub(crate) type Trial<'a> = Vec<&'a Row>;

/// An instance of which some runs do not count.
#[derive(Serialize)]
pub(crate) struct LeftOut {
    instance: String,
    runs: usize,
}

pub(crate) struct Comparison<'a> {
    pub(crate) trials: Vec<Trial<'a>>,
    pub(crate) limits: RunLimits,
    pub(crate) left_out: Vec<LeftOut>,
    /// All that a reader of the summary should know was uneven, in sentences.
    pub(crate) warnings: Vec<String>,
}

/// Groups in the order of their first items.
pub(crate) fn groups<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(item);
    }
    groups
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(rows: &'a [Row], lines: &Lines) -> Self {
        let mut trials = groups(rows, |&row| row.trial());
        for trial in &mut trials {
            trial.sort_by_cached_key(|row| lines.place(row));
            // Only opposite verdicts share a place, and they are reported as a disagreement.
            trial.dedup_by(|one, other| one.line() == other.line());
        }
        let (whole, partial): (Vec<_>, Vec<_>) =
            trials.into_iter().partition(|trial| trial.len() == lines.samples.len());
        let limits = RunLimits::from_fn(|measure| common_limit(&whole, measure));
        let has_figures = |row: &&Row| !row.status.is_decided() || row.has_figures_for(limits);
        let (trials, unmeasured): (Vec<_>, Vec<_>) =
            whole.into_iter().partition(|trial| trial.iter().all(has_figures));

        let mut comparison = Self { trials, limits, left_out: Vec::new(), warnings: Vec::new() };
        let mut held = vec![0; lines.samples.len()];
        partial.iter().flatten().for_each(|row| held[lines.place(row)] += 1);
        let lacking = lines.labels.iter().zip(held).filter(|line| line.1 < partial.len());
        let lacking = some_of(lacking.map(|line| line.0));
        comparison.leave_out(&partial, &format!("there is no such run of {lacking}"));
        let unit = limits.measure().unit();
        comparison.leave_out(&unmeasured, &format!("not every line has recorded its {unit}"));
        comparison.warn_of_limits();
        comparison.warn_of_setups(lines);
        comparison
    }

    /// What the run spent, if it counts as solved.
    pub(crate) fn score(&self, row: &Row) -> Option<f64> {
        let is_solved = row.status.is_decided() && row.exceeded(self.limits).is_none();
        row.spent(self.limits.measure()).filter(|_| is_solved)
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.trials.iter().flatten().copied()
    }

    fn leave_out(&mut self, trials: &[Trial], reason: &str) {
        let instances = groups(trials.iter().flatten(), |row| &row.instance);
        if instances.is_empty() {
            return;
        }
        let runs = counted(trials.iter().map(Vec::len).sum::<usize>() as u64, "run");
        let names = some_of(instances.iter().map(|rows| &rows[0].instance));
        self.warnings.push(format!("Left out {runs} on {names}, as {reason}."));
        let entry =
            |rows: &Vec<&&Row>| LeftOut { instance: rows[0].instance.clone(), runs: rows.len() };
        self.left_out.extend(instances.iter().map(entry));
    }

    fn warn_of_limits(&mut self) {
        let limit = self.limits.in_words().unwrap_or("no limit".into());
        if self.rows().any(|row| row.limits() != self.limits) {
            self.warnings
                .push(format!("The runs had different limits, and all are held to {limit}."));
        }
        let late = self.rows().filter(|row| row.status.is_decided() && self.score(row).is_none());
        if let late @ 1.. = late.count() {
            let runs = counted(late as u64, "run");
            self.warnings
                .push(format!("Counted as not solved: {runs} that needed more than {limit}."));
        }
        let out_of_memory = self.rows().filter(|row| row.cause.as_deref() == Some("memory"));
        let least = out_of_memory.filter_map(|row| row.max_bytes).min();
        let most = self.rows().filter_map(|row| row.max_bytes).max();
        if let Some((least, most)) = least.zip(most).filter(|(least, most)| least < most) {
            let [least, most] = [least, most].map(format_size);
            self.warnings
                .push(format!("A run ran out of {least} of memory, and others had {most}."));
        }
    }

    fn warn_of_setups(&mut self, lines: &Lines) {
        let planners = distinct(self.rows().map(|row| &row.planner_version));
        let mut mixed = vec![("the planner".to_owned(), planners)];
        for places in groups(0..lines.samples.len(), |&place| &lines.samples[place].solver) {
            let rows =
                self.trials.iter().flat_map(|trial| places.iter().map(|&place| trial[place]));
            let solver = printable(&lines.samples[places[0]].solver);
            mixed.push((solver, distinct(rows.map(|row| &row.solver_version))));
        }
        for (program, versions) in mixed.into_iter().filter(|mix| mix.1.len() > 1) {
            let versions = some_of(versions.into_iter());
            self.warnings.push(format!("The runs mix versions of {program}: {versions}."));
        }
    }
}

fn distinct<'a>(versions: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    versions.filter(|version| !version.is_empty()).dedup().unique().collect()
}

/// The largest limit under which the result of every run is known. A verdict stands under any
/// larger limit, so only the runs that were stopped bound it.
fn common_limit(trials: &[Trial], measure: Measure) -> Option<f64> {
    let rows = || trials.iter().flatten();
    let stops = rows().filter_map(|row| row.stopped_at()).filter(|stop| stop.0 == measure);
    let largest = || {
        let limits = rows().map(|row| row.limits().on(measure).unwrap_or(f64::INFINITY));
        limits.reduce(f64::max).filter(|limit| limit.is_finite())
    };
    stops.map(|stop| stop.1).reduce(f64::min).or_else(largest)
}

pub(crate) fn some_of<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    let first =
        names.by_ref().take(MOST_NAMES).map(|name| format!("'{}'", printable(name))).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
