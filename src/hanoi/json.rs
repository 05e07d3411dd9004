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

/// Reads what a [`ProblemRecord`] writes, or less of it, with the defaults of the command line.
pub(crate) fn problem(keys: Map<String, Value>) -> Result<Problem, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Keys {
        disks: Option<usize>,
        rods: Option<u8>,
        from: Option<String>,
        to: Option<String>,
    }
    let Keys { disks, rods, from, to } =
        serde_json::from_value(keys.into()).map_err(|error| error.to_string())?;
    let rods = rods.map_or(Some(Rods::Three), Rods::counting).ok_or("rods: give 3 or 4")?;
    Problem::stated(disks, from.as_deref(), to.as_deref(), rods).map_err(|error| error.to_string())
}
