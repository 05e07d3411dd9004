//! A problem as JSON keys: in answers, in a formula's comments and in suites.

use serde::Serialize;
use serde_json::{Map, Value};

use super::solve::Problem;
use super::statement::Statement;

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

pub(crate) fn problem(keys: Map<String, Value>) -> Result<Problem, String> {
    let statement: Statement =
        serde_json::from_value(keys.into()).map_err(|error| error.to_string())?;
    statement.problem(None).map_err(|error| error.to_string())
}
