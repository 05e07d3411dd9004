//! The verdict on a saved answer, as it is printed.

use serde::Serialize;

use super::{Claim, Rejection};
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::SolveError;

#[derive(Serialize)]
pub(crate) struct Checked {
    status: &'static str,
    /// Null if a limit stopped the check.
    pub(crate) valid: Option<bool>,
    line: usize,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<Stop>,
    /// The message with the board's name.
    #[serde(skip)]
    pub(crate) text: String,
}

impl Claim {
    /// Checks the answer that begins on `line`. `advice` puts a limit into words.
    pub(crate) fn checked(
        &self,
        line: usize,
        advice: fn(Stop) -> String,
        budget: &Budget,
    ) -> Result<Checked, SolveError> {
        let (status, valid, message, stopped) = match self.check(budget) {
            Ok(how) => ("verified", Some(true), format!("Verified: {how}."), None),
            Err(Rejection::False(why)) => ("false", Some(false), format!("False: {why}."), None),
            Err(Rejection::Stopped(stop)) => {
                ("unknown", None, format!("Unknown: {}.", advice(stop)), Some(stop))
            }
            Err(Rejection::Failed(error)) => return Err(error),
        };
        let text = format!("{message} The answer is about {}.", self.problem.board.described());
        Ok(Checked { status, valid, line, message, stopped, text })
    }
}
