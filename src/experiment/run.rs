//! One run of an experiment, and the row that records it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Case;
use crate::planning::{Recipe, SatOptions, Statistics};
use crate::text::seconds;
use crate::{Limits, Outcome, Stop, domains};

/// The version of a row and of a job. Keys may be added without raising it.
pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RunStatus {
    Solved,
    Impossible,
    Unknown,
    /// An external solver failed or lied.
    Error,
}

impl RunStatus {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::Unknown => "unknown",
            Self::Error => "error",
        }
    }

    pub(crate) fn is_decided(self) -> bool {
        matches!(self, Self::Solved | Self::Impossible)
    }
}

/// One instance under one encoding and one solver, once.
pub(crate) struct Run {
    pub(crate) case: Case,
    pub(crate) options: SatOptions,
    /// Counted from 1.
    pub(crate) repeat: u32,
}

/// A run and its result: a line of CSV, or an object of JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) instance: String,
    pub(crate) encoding: String,
    pub(crate) solver: String,
    pub(crate) repeat: u32,
    pub(crate) status: RunStatus,
    /// Why the status is unknown or an error.
    pub(crate) cause: Option<String>,
    /// The length of the plan.
    pub(crate) actions: Option<usize>,
    /// The plan is proved best, so every other such plan has the same length.
    pub(crate) optimal: bool,
    pub(crate) horizon: usize,
    pub(crate) variables: usize,
    pub(crate) clauses: usize,
    pub(crate) conflicts: Option<u64>,
    pub(crate) encode_seconds: f64,
    pub(crate) solve_seconds: f64,
    pub(crate) seconds: f64,
    /// 0 for none.
    pub(crate) timeout: f64,
    /// 0 for a formula that was not shuffled.
    pub(crate) seed: u64,
    pub(crate) expected: Option<RunStatus>,
    pub(crate) recipe: String,
    pub(crate) problem: String,
    pub(crate) format: u32,
}

/// What makes two rows results of the same run.
pub(crate) type RunKey = ([String; 5], u32, u64);

impl Row {
    pub(crate) fn identity(&self) -> RunKey {
        let names = [&self.instance, &self.encoding, &self.solver, &self.recipe, &self.problem];
        (names.map(String::clone), self.repeat, self.seed)
    }

    /// Whether running it again with `timeout` could only give the same.
    pub(crate) fn stands_for(&self, timeout: Duration) -> bool {
        let final_word = self.status.is_decided() || self.cause.as_deref() == Some("time");
        final_word && self.timeout == seconds(timeout)
    }
}

impl Run {
    /// The row of this run before it has a result.
    pub(crate) fn blank_row(&self, timeout: Duration) -> Row {
        Row {
            instance: self.case.id.clone(),
            encoding: self.options.recipe.name.clone(),
            solver: self.options.solver.to_string(),
            repeat: self.repeat,
            status: RunStatus::Unknown,
            cause: None,
            actions: None,
            optimal: false,
            horizon: 0,
            variables: 0,
            clauses: 0,
            conflicts: None,
            encode_seconds: 0.0,
            solve_seconds: 0.0,
            seconds: 0.0,
            timeout: seconds(timeout),
            seed: self.options.shuffle.unwrap_or(0),
            expected: self.case.expected,
            recipe: self.options.recipe.spec(),
            problem: self.case.instance.to_json(),
            format: FORMAT,
        }
    }

    /// Runs it under `limits`, whose timeout is `timeout`. `None` if it was cancelled.
    pub(crate) fn execute(&self, timeout: Duration, limits: &Limits) -> Option<Row> {
        let mut row = self.blank_row(timeout);
        // Comparing the runs catches a false UNSAT, and at no cost to the solver's time.
        let budget = limits.start();
        let answer = self.case.instance.search_by_sat(&self.options, &budget);
        row.seconds = seconds(budget.elapsed());
        let answer = match answer {
            Ok(answer) => answer,
            Err(error) => {
                return Some(Row {
                    status: RunStatus::Error,
                    cause: Some(error.to_string()),
                    ..row
                });
            }
        };
        match answer.outcome {
            Outcome::Solved(plan) => {
                (row.status, row.actions, row.optimal) =
                    (RunStatus::Solved, Some(plan.actions.len()), plan.is_best);
            }
            Outcome::Impossible(_) => row.status = RunStatus::Impossible,
            Outcome::Unknown { stop, .. } => {
                let cause = match stop {
                    Stop::Cancelled => return None,
                    Stop::Time => "time",
                    Stop::Memory { .. } => "memory",
                    Stop::Incomplete => "incomplete",
                };
                row.cause = Some(cause.into());
            }
        }
        let Statistics { horizon, variables, clauses, encoding, solving, conflicts } =
            answer.statistics;
        let (encode_seconds, solve_seconds) = (seconds(encoding), seconds(solving));
        Some(Row { horizon, variables, clauses, conflicts, encode_seconds, solve_seconds, ..row })
    }

    pub(crate) fn job(&self) -> Job {
        let Row { instance, encoding, repeat, seed, expected, recipe, problem, format, .. } =
            self.blank_row(Duration::ZERO);
        let problem = serde_json::from_str(&problem).expect("an instance is a JSON object");
        Job { format, instance, problem, expected, encoding, recipe, repeat, seed }
    }
}

/// All of a run but its solver, which only a command line may name. It needs no file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    format: u32,
    instance: String,
    problem: serde_json::Map<String, serde_json::Value>,
    expected: Option<RunStatus>,
    encoding: String,
    recipe: String,
    repeat: u32,
    seed: u64,
}

impl Job {
    /// The run of this job on the solver of `options`.
    pub(crate) fn run_on(self, options: SatOptions) -> Result<Run, String> {
        check_format(self.format)?;
        let mut recipe = Recipe::load(&self.recipe)?;
        recipe.name = self.encoding;
        let instance = domains::read(self.problem)?;
        Ok(Run {
            case: Case { id: self.instance, instance, expected: self.expected },
            options: SatOptions {
                recipe,
                shuffle: (self.seed != 0).then_some(self.seed),
                ..options
            },
            repeat: self.repeat,
        })
    }
}

pub(super) fn check_format(format: u32) -> Result<(), String> {
    match format {
        FORMAT => Ok(()),
        _ => {
            Err(format!("its format is version {format}, and this program reads version {FORMAT}"))
        }
    }
}
