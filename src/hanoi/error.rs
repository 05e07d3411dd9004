//! What can go wrong. Every position can be reached from every other, so "impossible" is not here.

use num_bigint::BigUint;

use super::Length;
use crate::limits::format_size;
use crate::{SolverError, Stop};

/// The most text that a route or a graph may take when it is given whole and not as a stream.
const MOST_TEXT_BYTES: u64 = 256 << 20;

/// Why there is no position, route or graph to return.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HanoiError {
    /// The input is wrong, or past a stated limit. The message names the value and the mend.
    #[error("{0}")]
    Input(String),
    /// A limit stopped the search before it knew the answer.
    #[error("the search gave up: {0}")]
    Stopped(Stop),
    /// A SAT solver failed or lied.
    #[error(transparent)]
    Solver(#[from] SolverError),
}

impl From<Stop> for HanoiError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Refuses a `whole` of `count` `parts`, each so many bytes long, that is too large to give whole.
/// Otherwise it gives the bytes of all.
pub(super) fn check_text_size(
    whole: &str,
    count: &BigUint,
    parts: &str,
    bytes_each: usize,
) -> Result<usize, HanoiError> {
    let text = match u64::try_from(count * bytes_each) {
        Ok(bytes @ ..=MOST_TEXT_BYTES) => return Ok(bytes as usize),
        Ok(bytes) => format!("{} of text", format_size(bytes)),
        Err(_) => "more text than any machine holds".into(),
    };
    Err(HanoiError::Input(format!(
        "the {whole} has {} {parts}, which is {text}; the limit is {}",
        Length(count.clone()).abridged(),
        format_size(MOST_TEXT_BYTES)
    )))
}
