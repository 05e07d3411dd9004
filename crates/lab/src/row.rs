//! The record of one run.

use pegplan_base::text::printable;
use serde::{Deserialize, Serialize};

use crate::{Measure, RunLimits};

/// The version of a row and of a job. Version 1 lacks all that has a default here, and version 2
/// the encoder and the horizons' checksums.
pub(crate) const FORMAT: u32 = 3;

/// The engine of every line that has an encoding and a solver.
pub(crate) const SAT: &str = "sat";

pub(crate) fn sat_engine() -> String {
    SAT.into()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RunStatus {
    Solved,
    Impossible,
    #[default]
    Unknown,
    /// An external solver failed or lied, or the run's process died.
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

/// A run and its result: a line of CSV, or an object of JSON.
///
/// The columns of format 1 keep their places, but for `format`: it is last, so that a line cut
/// short can be told from a whole one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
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
    /// The answer, where the suite knows it.
    pub(crate) expected: Option<RunStatus>,
    pub(crate) recipe: String,
    /// The instance as JSON.
    pub(crate) problem: String,
    #[serde(default = "sat_engine")]
    pub(crate) engine: String,
    /// The puzzle, or the PDDL domain.
    #[serde(default)]
    pub(crate) domain: String,
    #[serde(default)]
    pub(crate) tag: String,
    /// Of the files that hold the problem, if any do.
    #[serde(default)]
    pub(crate) checksum: String,
    pub(crate) cost: Option<f64>,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) decisions: Option<u64>,
    pub(crate) propagations: Option<u64>,
    /// The solver's counts lack a horizon at which it was killed.
    #[serde(default)]
    pub(crate) partial_counts: bool,
    pub(crate) cpu_timeout: Option<f64>,
    pub(crate) max_conflicts: Option<u64>,
    pub(crate) max_bytes: Option<u64>,
    pub(crate) threads: Option<usize>,
    #[serde(default)]
    pub(crate) solver_version: String,
    #[serde(default)]
    pub(crate) planner_version: String,
    /// The figures of each horizon, as [`crate::horizons`] packs them.
    #[serde(default)]
    pub(crate) horizons: String,
    /// The user's encoder, if there is one.
    #[serde(default)]
    pub(crate) encoder: String,
    /// A checksum of its script, so that an edit makes a new line and resumes no old one.
    #[serde(default)]
    pub(crate) encoder_version: String,
    pub(crate) format: u32,
}

/// What makes two rows part of one line of a comparison.
pub(crate) type LineKey<'a> = [&'a str; 6];
/// What each line is given once: an instance's name, its subject, the repeat and the seed.
pub(crate) type TrialKey<'a> = (&'a str, &'a str, u32, u64);

impl Row {
    pub(crate) fn line(&self) -> LineKey<'_> {
        let Self { engine, encoding, recipe, solver, encoder, encoder_version, .. } = self;
        [engine, encoding, recipe, solver, encoder, encoder_version].map(String::as_str)
    }

    /// What tells its problem from others. Files count by what they hold and not by where they are.
    pub(crate) fn subject(&self) -> &str {
        if self.checksum.is_empty() { &self.problem } else { &self.checksum }
    }

    pub(crate) fn trial(&self) -> TrialKey<'_> {
        (&self.instance, self.subject(), self.repeat, self.seed)
    }

    /// What makes two rows results of the same run.
    pub(crate) fn identity(&self) -> (LineKey<'_>, TrialKey<'_>) {
        (self.line(), self.trial())
    }

    pub(crate) fn is_sat(&self) -> bool {
        self.engine == SAT
    }

    /// Its method in full, for a message.
    pub(crate) fn method(&self) -> String {
        match &*self.encoder {
            _ if !self.is_sat() => self.engine.clone(),
            "" => format!("{} on {}", self.encoding, self.solver),
            encoder => format!("{} through {encoder} on {}", self.encoding, self.solver),
        }
    }

    pub(crate) fn limits(&self) -> RunLimits {
        let timeout = (self.timeout > 0.0).then_some(self.timeout);
        RunLimits { timeout, cpu_timeout: self.cpu_timeout, max_conflicts: self.max_conflicts }
    }

    /// The limit that stopped the run, and its size.
    pub(crate) fn stopped_at(&self) -> Option<(Measure, f64)> {
        let cause = self.cause.as_deref().filter(|_| self.status == RunStatus::Unknown)?;
        let measure = Measure::ALL.into_iter().find(|measure| measure.cause() == cause)?;
        Some((measure, self.limits().on(measure)?))
    }

    pub(crate) fn spent(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Conflicts => self.conflicts.map(|conflicts| conflicts as f64),
            Measure::CpuSeconds => self.cpu_seconds,
            Measure::Seconds => Some(self.seconds),
        }
    }

    /// The one of `limits` that the run is known to need more than.
    pub(crate) fn exceeded(&self, limits: RunLimits) -> Option<Measure> {
        let is_exceeded = |&(measure, limit): &(Measure, f64)| match self.stopped_at() {
            Some((stop, own)) if stop == measure => own >= limit,
            _ => self.spent(measure).is_some_and(|spent| spent > limit),
        };
        limits.each().find(is_exceeded).map(|limit| limit.0)
    }

    pub(crate) fn has_figures_for(&self, limits: RunLimits) -> bool {
        limits.each().all(|(measure, _)| self.spent(measure).is_some())
    }

    pub(crate) fn stopped_by(self, cause: &str) -> Self {
        Self { status: RunStatus::Unknown, cause: Some(cause.into()), ..self }
    }

    pub(crate) fn failed(self, fault: impl ToString) -> Self {
        Self { status: RunStatus::Error, cause: Some(fault.to_string()), ..self }
    }

    /// Whether it tells as much as `other`: a verdict tells most, then the run that held out longer.
    pub(crate) fn can_replace(&self, other: &Self) -> bool {
        match (self.stopped_at(), other.stopped_at()) {
            _ if self.status.is_decided() => true,
            _ if other.status.is_decided() => false,
            (Some(own), Some(theirs)) if own.0 == theirs.0 => own.1 >= theirs.1,
            (Some(_), Some(_)) => self.seconds >= other.seconds,
            (_, theirs) => theirs.is_none(),
        }
    }

    /// With names that a terminal may be shown.
    pub(crate) fn printable(&self) -> Self {
        let mut row = Self { cause: self.cause.as_deref().map(printable), ..self.clone() };
        row.free_text().into_iter().for_each(|text| *text = printable(text));
        row
    }

    /// The cells that hold what a user or a solver wrote.
    pub(crate) fn free_text(&mut self) -> [&mut String; 7] {
        let Self { instance, encoding, solver, domain, tag, solver_version, encoder, .. } = self;
        [instance, encoding, solver, domain, tag, solver_version, encoder]
    }
}

/// The puzzle of a problem's JSON, whose first key names it.
pub(crate) fn puzzle_of(problem: &str) -> &str {
    let rest = problem.strip_prefix(r#"{"domain":""#).unwrap_or_default();
    rest.split('"').next().unwrap_or_default()
}

pub(crate) fn check_format(format: u32) -> Result<(), String> {
    match format {
        1..=FORMAT => Ok(()),
        _ => Err(format!(
            "its format is version {format}, and this program reads versions 1 to {FORMAT}"
        )),
    }
}
