//! What the rows of an experiment add up to.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::comparison::{Comparison, LeftOut, Trial, groups};
use crate::disagreement::{Disagreement, disagreements};
use crate::doubts::{self, Confirmed};
use crate::{Figure, Lines, Measure, Row, RunLimits, RunStatus};

/// A way to split a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Grouping {
    Tag,
    Domain,
    /// Solvable, unsolvable, or open if no run has decided the instance
    #[cfg_attr(feature = "cli", value(alias = "solvable"))]
    Solvability,
    Instance,
}

/// An experiment's outcome, as `plan compare --json` prints it.
#[derive(Serialize)]
pub struct Findings {
    pub runs: Vec<Row>,
    /// One for each line.
    pub(crate) summary: Vec<Summary>,
    pub(crate) groups: Vec<Group>,
    /// The column by which the summaries rank.
    pub(crate) measure: Measure,
    pub(crate) limits: RunLimits,
    left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
    disagreements: Vec<Disagreement>,
    #[serde(skip)]
    pub(crate) groupings: Vec<Grouping>,
    /// What every SAT line has, and so no label shows.
    #[serde(skip)]
    pub(crate) shared: String,
    /// Whether the instance of each trial is proved to have no plan.
    #[serde(skip)]
    pub(crate) is_unsolvable: Vec<bool>,
}

/// The summaries of some of the instances.
#[derive(Serialize)]
pub(crate) struct Group {
    /// One for each grouping.
    pub(crate) names: Vec<String>,
    pub(crate) summary: Vec<Summary>,
}

/// The runs of one line.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    encoding: String,
    encoder: String,
    solver: String,
    engine: String,
    pub(crate) label: String,
    pub(crate) runs: usize,
    /// The runs that ended with a plan or with a proof that there is none.
    pub(crate) solved: usize,
    /// Those of them that rest on an outside solver's UNSAT alone.
    pub(crate) unconfirmed: usize,
    /// The mean, where a run that is not solved counts as twice the limit. There is none if such a
    /// run had no limit.
    pub(crate) par2: Option<f64>,
    /// The median, if more than half of the runs are solved.
    pub(crate) median: Option<f64>,
    /// The most that a run spent, if all are solved.
    pub(crate) worst: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    /// The means over the trials that all lines solved, leaving aside the lines that solved none.
    #[serde(flatten)]
    pub(crate) figures: BTreeMap<Figure, Option<f64>>,
    /// Each seed apart, on the instances that have them all. Empty for a single seed.
    pub(crate) seeds: Vec<SeedSummary>,
    /// What the line spent on each trial that it solved, in the same order for every line.
    #[serde(skip)]
    pub(crate) scores: Vec<Option<f64>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct SeedSummary {
    seed: u64,
    pub(crate) solved: usize,
    pub(crate) par2: Option<f64>,
}

impl Findings {
    /// `superseded` are other results of the same runs: they do not count, but can still disagree.
    pub fn new(runs: Vec<Row>, superseded: &[Row], groupings: &[Grouping]) -> Self {
        let lines = Lines::of(&runs);
        let comparison = Comparison::new(&runs, &lines);
        let confirmed = Confirmed::by(runs.iter().chain(superseded));
        let verdicts = verdicts(&runs, superseded);
        let verdict = |trial: &Trial| verdicts.get(trial[0].subject()).copied();
        let groupings = groupings.iter().copied().unique().collect_vec();
        let names = |trial: &&Trial| {
            let name = |grouping: &Grouping| grouping.name_of(trial, verdict(trial)).to_owned();
            groupings.iter().map(name).collect_vec()
        };
        let mut parts = groups(comparison.trials.iter().filter(|_| !groupings.is_empty()), names);
        if groupings != [Grouping::Instance] {
            parts.sort_by_cached_key(|trials| names(&trials[0]));
        }
        let group = |trials: &Vec<&Trial>| Group {
            names: names(&trials[0]),
            summary: summarise(trials, &lines, &comparison, &confirmed),
        };
        let is_unsolvable = |trial| verdict(trial) == Some(RunStatus::Impossible);
        let trials = comparison.trials.iter().collect_vec();
        let summary = summarise(&trials, &lines, &comparison, &confirmed);
        let mut warnings = comparison.warnings.clone();
        warnings.extend(doubts::of_unconfirmed(&summary));
        warnings.extend(doubts::of_same_formulas(&comparison, &lines));
        Self {
            summary,
            groups: parts.iter().map(group).collect(),
            is_unsolvable: comparison.trials.iter().map(is_unsolvable).collect(),
            measure: comparison.limits.measure(),
            limits: comparison.limits,
            left_out: comparison.left_out,
            warnings,
            disagreements: disagreements(runs.iter().chain(superseded)),
            shared: lines.shared,
            groupings,
            runs,
        }
    }

    /// Each disagreement, and each way in which a solver failed.
    pub fn faults(&self) -> Vec<String> {
        let failed = self.runs.iter().filter(|row| row.status == RunStatus::Error);
        let failures = failed.filter_map(|row| row.cause.clone()).unique();
        self.disagreements.iter().map(Disagreement::to_string).chain(failures).collect()
    }
}

impl Grouping {
    fn name_of<'a>(self, trial: &Trial<'a>, verdict: Option<RunStatus>) -> &'a str {
        match (self, verdict) {
            // Rows of format 1 have no tag, but another line's row may.
            (Self::Tag, _) => {
                trial.iter().map(|row| &*row.tag).find(|tag| !tag.is_empty()).unwrap_or("untagged")
            }
            (Self::Domain, _) => &trial[0].domain,
            (Self::Instance, _) => &trial[0].instance,
            (Self::Solvability, Some(RunStatus::Solved)) => "solvable",
            (Self::Solvability, Some(RunStatus::Impossible)) => "unsolvable",
            (Self::Solvability, _) => "open",
        }
    }
}

/// For each problem, what any run has found or else its suite expects.
fn verdicts<'a>(runs: &'a [Row], superseded: &'a [Row]) -> FxHashMap<&'a str, RunStatus> {
    let mut verdicts = FxHashMap::default();
    for row in runs.iter().chain(superseded) {
        if row.status.is_decided() {
            verdicts.insert(row.subject(), row.status);
        } else if let Some(expected) = row.expected {
            verdicts.entry(row.subject()).or_insert(expected);
        }
    }
    verdicts
}

/// The places of the trials of each seed. An instance that lacks a seed is left out, as it would
/// pass for a difference between the seeds.
fn places_by_seed(trials: &[&Trial]) -> Vec<Vec<usize>> {
    let seed = |&place: &usize| trials[place][0].seed;
    let seeds = (0..trials.len()).map(|place| seed(&place)).unique().count();
    let instances =
        groups(0..trials.len(), |&place| (&trials[place][0].instance, trials[place][0].subject()));
    let instances =
        instances.into_iter().map(|places| places.into_iter().unique_by(seed).collect_vec());
    groups(instances.filter(|places| seeds > 1 && places.len() == seeds).flatten(), seed)
}

fn summarise(
    trials: &[&Trial],
    lines: &Lines,
    comparison: &Comparison,
    confirmed: &Confirmed,
) -> Vec<Summary> {
    let penalty = comparison.limits.on(comparison.limits.measure()).map(|limit| 2.0 * limit);
    let par2 = |scores: &[Option<f64>]| {
        let total = scores.iter().map(|score| score.or(penalty)).sum::<Option<f64>>();
        total.filter(|_| !scores.is_empty()).map(|total| total / scores.len() as f64)
    };
    let seeds = places_by_seed(trials);
    let solves = |trial: &Trial, line: usize| comparison.score(trial[line]).is_some();
    let is_able = |&line: &usize| trials.iter().any(|trial| solves(trial, line));
    let able = (0..lines.samples.len()).filter(is_able).collect_vec();
    let common = trials.iter().filter(|trial| able.iter().all(|&line| solves(trial, line)));
    let common = common.collect_vec();
    let summary = |(line, sample): (usize, &&Row)| {
        let scores = trials.iter().map(|trial| comparison.score(trial[line])).collect_vec();
        let rising = scores.iter().flatten().copied().sorted_by(f64::total_cmp).collect_vec();
        let of_seed = |places: &Vec<usize>| {
            let scores = places.iter().map(|&place| scores[place]).collect_vec();
            let seed = trials[places[0]][0].seed;
            SeedSummary { seed, solved: scores.iter().flatten().count(), par2: par2(&scores) }
        };
        let mean = |figure: Figure| {
            let solved = common.iter().filter(|trial| solves(trial, line));
            let values = solved.filter_map(|trial| figure.of(trial[line])).collect_vec();
            (figure, (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64))
        };
        let is_unconfirmed = |trial: &&&Trial| solves(trial, line) && confirmed.lacks(trial[line]);
        let runs = trials.len();
        Summary {
            encoding: sample.encoding.clone(),
            encoder: sample.encoder.clone(),
            solver: sample.solver.clone(),
            engine: sample.engine.clone(),
            label: lines.labels[line].clone(),
            runs,
            solved: rising.len(),
            unconfirmed: trials.iter().filter(is_unconfirmed).count(),
            figures: Figure::ALL.map(mean).into(),
            par2: par2(&scores),
            median: rising.get(runs / 2).map(|upper| (rising[(runs - 1) / 2] + upper) / 2.0),
            worst: rising.last().copied().filter(|_| rising.len() == runs),
            peak_bytes: trials.iter().filter_map(|trial| trial[line].peak_bytes).max(),
            seeds: seeds.iter().map(of_seed).collect(),
            scores,
        }
    };
    lines.samples.iter().enumerate().map(summary).collect()
}
