//! A problem as JSON, as suites and the comments of a formula hold it.

use itertools::Itertools;
use pegplan_base::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Problem, Square};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProblemRecord {
    n: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    place: Vec<Square>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    block: Vec<Square>,
    /// As CSPLib numbers them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    diagonals: Vec<[u32; 2]>,
}

impl ProblemRecord {
    pub(crate) fn new(problem: &Problem) -> Self {
        let numbered =
            |&diagonal| [diagonal as u32 % (2 * problem.n), diagonal as u32 / (2 * problem.n)];
        Self {
            n: problem.size(),
            place: problem.given.iter().copied().collect(),
            block: problem.blocked.iter().copied().sorted().collect(),
            diagonals: problem.excluded.iter().map(numbered).collect(),
        }
    }
}

/// The problem that the keys of a [`ProblemRecord`] state.
pub(crate) fn read(keys: Map<String, Value>) -> Result<Problem, Error> {
    let record: ProblemRecord =
        serde_json::from_value(keys.into()).map_err(|error| Error::Input(error.to_string()))?;
    let mut problem = Problem::new(record.n)?;
    problem = record.place.iter().try_fold(problem, |p, at| p.place(at.row, at.column))?;
    problem = record.block.iter().try_fold(problem, |p, at| p.block(at.row, at.column))?;
    problem.exclude_all(&record.diagonals)
}

impl Problem {
    /// Excludes diagonals as a [`ProblemRecord`] lists them.
    pub(crate) fn exclude_all(self, diagonals: &[[u32; 2]]) -> Result<Self, Error> {
        diagonals.iter().try_fold(self, |problem, &[index, rising]| problem.exclude(index, rising))
    }
}
