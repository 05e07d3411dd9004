//! A problem as JSON keys: in answers, in a formula's comments and in suites.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Rods;
use super::solve::Problem;

#[derive(Serialize)]
pub(crate) struct ProblemRecord<'a> {
    rods: u8,
    from: &'a str,
    to: &'a str,
}

impl<'a> ProblemRecord<'a> {
    pub(crate) fn new(Problem { start, target }: &'a Problem) -> Self {
        Self { rods: start.rods().count(), from: start.as_str(), to: target.as_str() }
    }
}

/// What a [`ProblemRecord`] writes, or less of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemKeys {
    disks: Option<usize>,
    rods: Option<u8>,
    from: Option<String>,
    pub to: Option<String>,
}

impl ProblemKeys {
    /// The problem, with the defaults of the command line.
    pub fn resolve(self) -> Result<Problem, String> {
        let rods =
            self.rods.map_or(Some(Rods::Three), Rods::counting).ok_or("rods: give 3 or 4")?;
        Problem::stated(self.disks, self.from.as_deref(), self.to.as_deref(), rods)
            .map_err(|error| error.to_string())
    }
}

pub(crate) fn problem(keys: Map<String, Value>) -> Result<Problem, String> {
    serde_json::from_value::<ProblemKeys>(keys.into()).map_err(|error| error.to_string())?.resolve()
}
