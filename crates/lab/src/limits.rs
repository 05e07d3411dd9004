//! What a run may spend, and the measures in which that is counted.

use std::time::Duration;

use itertools::Itertools;
use pegplan_base::Limits;
use pegplan_base::text::{counted, seconds};
use serde::Serialize;

/// Something that a run spends, that can be limited, and by which lines can be ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    Conflicts,
    CpuSeconds,
    Seconds,
}

impl Measure {
    /// Those that depend least on the machine come first.
    pub(crate) const ALL: [Self; 3] = [Self::Conflicts, Self::CpuSeconds, Self::Seconds];

    /// The cause in the row of a run that this limit stopped.
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Conflicts => "conflicts",
            Self::CpuSeconds => "cpu-time",
            Self::Seconds => "time",
        }
    }

    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Conflicts => "conflicts",
            Self::CpuSeconds => "processor seconds",
            Self::Seconds => "seconds",
        }
    }

    pub(crate) fn shown(self, amount: f64) -> String {
        match self {
            Self::Conflicts => format!("{amount:.0}"),
            // A search can take well under a millisecond.
            _ if amount < 0.001 => format!("{amount:.4}"),
            _ => format!("{amount:.3}"),
        }
    }

    pub(crate) fn in_words(self, amount: f64) -> String {
        match self {
            Self::Conflicts => counted(amount as u64, "conflict"),
            Self::CpuSeconds => format!("{amount} s of processor time"),
            Self::Seconds => format!("{amount} s"),
        }
    }
}

/// The limit in each [`Measure`] that has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RunLimits {
    pub(crate) timeout: Option<f64>,
    pub(crate) cpu_timeout: Option<f64>,
    pub(crate) max_conflicts: Option<u64>,
}

impl RunLimits {
    /// A time of zero is no limit.
    pub fn new(timeout: Duration, cpu_timeout: Duration, conflicts: Option<u64>) -> Self {
        let limit = |time: Duration| (!time.is_zero()).then(|| seconds(time).max(1e-6));
        Self { timeout: limit(timeout), cpu_timeout: limit(cpu_timeout), max_conflicts: conflicts }
    }

    pub(crate) fn from_fn(limit: impl Fn(Measure) -> Option<f64>) -> Self {
        Self {
            timeout: limit(Measure::Seconds),
            cpu_timeout: limit(Measure::CpuSeconds),
            max_conflicts: limit(Measure::Conflicts).map(|conflicts| conflicts as u64),
        }
    }

    pub(crate) fn on(self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Conflicts => self.max_conflicts.map(|conflicts| conflicts as f64),
            Measure::CpuSeconds => self.cpu_timeout,
            Measure::Seconds => self.timeout,
        }
    }

    pub(crate) fn each(self) -> impl Iterator<Item = (Measure, f64)> {
        Measure::ALL.into_iter().filter_map(move |measure| Some((measure, self.on(measure)?)))
    }

    /// The measure by which runs under these limits are ranked.
    pub(crate) fn measure(self) -> Measure {
        self.each().next().map_or(Measure::Seconds, |limit| limit.0)
    }

    pub(crate) fn in_words(self) -> Option<String> {
        let words = self.each().map(|(measure, limit)| measure.in_words(limit)).join(" and ");
        (!words.is_empty()).then_some(words)
    }
}

pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// How runs share a machine.
#[derive(Clone, Copy)]
pub struct Resources {
    /// The runs that happen at once; 0 for one a core.
    pub jobs: usize,
    /// The bytes for each run, if they were asked for.
    pub memory: Option<u64>,
    /// The threads for each run.
    pub threads: usize,
}

impl Resources {
    pub(crate) fn side_by_side(self) -> usize {
        match self.jobs {
            0 => (Limits::default().start().threads() / self.threads).max(1),
            jobs => jobs,
        }
    }

    /// What was asked for, or else an equal share of what one command would get on this machine.
    pub(crate) fn memory_each(self) -> u64 {
        let share = || Limits::default().start().memory() / self.side_by_side() as u64;
        self.memory.unwrap_or_else(share)
    }
}
