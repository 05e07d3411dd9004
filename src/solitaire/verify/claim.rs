//! Reads what a saved answer claims.

use serde::Deserialize;
use serde_json::Value;

use super::exits::ExitKeys;
use crate::solitaire::json::{FORMAT, ProblemKeys};
use crate::solitaire::{InputError, Problem, Status};

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Minimized {
    Moves,
}

/// Holes stay as they were written: a hole that is not on the board makes the claim false.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Proof {
    PegCount,
    Class { parities: Option<Vec<Value>> },
    Pagoda { weights: Vec<i64> },
    Exits(ExitKeys),
    Exhausted,
    Unsat,
}

#[derive(Deserialize)]
pub(super) struct ClaimKeys {
    pub(super) status: Status,
    pub(super) jumps: Option<Vec<[Value; 2]>>,
    pub(super) r#final: Option<Value>,
    pub(super) pegs: Option<usize>,
    pub(super) moves: Option<usize>,
    pub(super) minimize: Option<Minimized>,
    pub(super) lower_bound: Option<usize>,
    /// From a formula that bounded the pegs left.
    pub(super) most_pegs: Option<usize>,
    pub(super) optimal: Option<bool>,
    pub(super) reason: Option<Proof>,
}

/// Read first, so that an answer of another kind or version is not blamed for its other keys.
#[derive(Deserialize)]
struct Header {
    status: Option<Value>,
    format: Option<u64>,
    start: Option<serde::de::IgnoredAny>,
    vacant: Option<serde::de::IgnoredAny>,
    reachable: Option<serde::de::IgnoredAny>,
}

/// A saved answer, not yet checked.
pub(crate) struct Claim {
    pub(super) problem: Problem,
    pub(super) keys: ClaimKeys,
}

impl Claim {
    /// Every answer in `text`, with the line on which it begins.
    pub(crate) fn read_all(text: &str) -> Result<Vec<(usize, Self)>, InputError> {
        let (mut claims, mut line, mut counted_to) = (Vec::new(), 1, 0);
        let mut values =
            serde_json::Deserializer::from_str(text).into_iter::<&serde_json::value::RawValue>();
        while let Some(value) = values.next() {
            let value = value
                .map_err(|error| {
                    InputError::new(format!("not an answer saved by `plan --json`: {error}"))
                })?
                .get();
            let begins = values.byte_offset() - value.len();
            line += text[counted_to..begins].matches('\n').count();
            counted_to = begins;
            let claim = Self::read(value)
                .map_err(|error| error.within(format!("the answer at line {line}")))?;
            claims.extend(claim.map(|claim| (line, claim)));
        }
        if claims.is_empty() {
            return Err(InputError::new("it is empty of answers; save one with `plan --json`"));
        }
        Ok(claims)
    }

    /// `None` for a batch's error line.
    fn read(text: &str) -> Result<Option<Self>, InputError> {
        fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, InputError> {
            // Its line and column would count from the answer's start, not the file's.
            serde_json::from_str(text).map_err(|error| {
                InputError::new(error.to_string().split(" at line ").next().unwrap_or_default())
            })
        }
        let not_an_answer = || {
            InputError::new(
                "it is not a solitaire answer, which is an object with status, start and jumps",
            )
        };
        let header: Header =
            text.starts_with('{').then(|| parse(text)).ok_or_else(not_an_answer)??;
        if let Some(format) = header.format.filter(|&format| format > FORMAT) {
            return Err(InputError::new(format!(
                "it has format {format}, and this version reads up to {FORMAT}; upgrade plan"
            )));
        }
        if header.status.is_some_and(|status| status == "error") {
            return Ok(None);
        }
        if header.start.or(header.vacant).is_none() || header.reachable.is_some() {
            return Err(not_an_answer());
        }
        Ok(Some(Self {
            problem: parse::<ProblemKeys>(text)?.resolve()?.problem,
            keys: parse(text)?,
        }))
    }

    /// Whether checking it takes a search for the fewest moves.
    pub(crate) fn is_about_moves(&self) -> bool {
        self.keys.minimize == Some(Minimized::Moves) && self.keys.status == Status::Solved
    }
}
