//! Reads what a saved answer claims.

use pegplan_base::Limits;
use pegplan_base::verify::{NOT_AN_ANSWER, Rejection, SavedAnswer, Verifiable, keys};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::json::reason::ReasonRecord;
use crate::json::{FORMAT, ProblemKeys, ProblemRecord};
use crate::task::Question;
use crate::{Maximize, Problem, Status};

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Minimized {
    Moves,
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
    #[serde(default, deserialize_with = "maximized")]
    pub(super) maximize: Option<Maximize>,
    pub(super) sweep: Option<usize>,
    pub(super) upper_bound: Option<usize>,
    pub(super) optimal: Option<bool>,
    pub(super) reason: Option<ReasonRecord>,
}

fn maximized<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Maximize>, D::Error> {
    let what = Option::<String>::deserialize(value)?.map(|name| Maximize::named(&name));
    what.transpose().map_err(|mend| D::Error::custom(format_args!("for maximize, {mend}")))
}

/// A saved answer, not yet checked.
pub(crate) struct Claim {
    pub(super) problem: Problem,
    pub(super) keys: ClaimKeys,
}

impl Claim {
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        /// A count has a start too.
        #[derive(Deserialize)]
        struct Count {
            reachable: Option<serde::de::IgnoredAny>,
        }
        if keys::<Count>(text)?.reachable.is_some() {
            return Err(NOT_AN_ANSWER.into());
        }
        let stated = keys::<ProblemKeys>(text)?.resolve().map_err(|fault| fault.to_string())?;
        Ok(Self { problem: stated.problem, keys: keys(text)? })
    }

    /// Whether checking it takes a search for the fewest moves.
    pub(crate) fn is_about_moves(&self) -> bool {
        self.keys.minimize == Some(Minimized::Moves) && self.keys.status == Status::Solved
    }
}

impl Verifiable for Question {
    const MARKS: &[&str] = &["start", "vacant"];
    const FORMAT: u64 = FORMAT;

    fn saved(text: &str) -> Result<Box<dyn SavedAnswer>, String> {
        Ok(Box::new(Claim::read(text)?))
    }
}

impl SavedAnswer for Claim {
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection> {
        self.check(&limits.start())
    }

    fn subject(&self) -> String {
        self.problem.board.described().to_string()
    }

    fn instance(&self) -> String {
        serde_json::to_string(&ProblemRecord::new(&self.problem)).expect("a record is plain data")
    }

    fn is_untimed(&self) -> bool {
        self.is_about_moves()
    }
}
