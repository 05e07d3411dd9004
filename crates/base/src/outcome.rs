//! The one result of every engine.

use serde::{Deserialize, Serialize};

use crate::Stop;

/// What an engine found: a plan `P`, a reason `R` why there is none, or neither.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<P, R> {
    /// A plan that answers the question.
    Solved(P),
    /// The proof that there is no plan.
    Impossible(R),
    /// The engine gave up, which says nothing about whether there is a plan.
    Unknown {
        /// The limit that stopped it.
        stop: Stop,
        /// The best that it had found by then.
        best: Option<P>,
    },
}

/// How a search ended, without what it found.
pub type Ending = Outcome<(), ()>;

/// The three things that an answer can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// There is a plan, and whatever was to be least is proved least.
    Solved,
    /// It is proved that there is no plan.
    Impossible,
    /// A limit stopped the search.
    Unknown,
}

impl<P, R> Outcome<P, R> {
    /// Solved, impossible or unknown.
    pub fn status(&self) -> Status {
        match self {
            Self::Solved(_) => Status::Solved,
            Self::Impossible(_) => Status::Impossible,
            Self::Unknown { .. } => Status::Unknown,
        }
    }

    /// The solution, or the best so far if the status is unknown.
    pub fn plan(&self) -> Option<&P> {
        match self {
            Self::Solved(plan) => Some(plan),
            Self::Impossible(_) => None,
            Self::Unknown { best, .. } => best.as_ref(),
        }
    }

    /// The limit that left the status unknown.
    pub fn stop(&self) -> Option<Stop> {
        if let Self::Unknown { stop, .. } = *self { Some(stop) } else { None }
    }

    #[doc(hidden)]
    pub fn reason(&self) -> Option<&R> {
        if let Self::Impossible(reason) = self { Some(reason) } else { None }
    }

    #[doc(hidden)]
    pub fn ending(&self) -> Ending {
        match *self {
            Self::Solved(_) => Outcome::Solved(()),
            Self::Impossible(_) => Outcome::Impossible(()),
            Self::Unknown { stop, .. } => stop.into(),
        }
    }

    /// The same result in other terms.
    #[doc(hidden)]
    pub fn map<Q, S>(
        self,
        plan: impl FnOnce(P) -> Q,
        reason: impl FnOnce(R) -> S,
    ) -> Outcome<Q, S> {
        match self {
            Self::Solved(found) => Outcome::Solved(plan(found)),
            Self::Impossible(proof) => Outcome::Impossible(reason(proof)),
            Self::Unknown { stop, best } => Outcome::Unknown { stop, best: best.map(plan) },
        }
    }
}

/// Stopped with nothing to show.
impl<P, R> From<Stop> for Outcome<P, R> {
    fn from(stop: Stop) -> Self {
        Self::Unknown { stop, best: None }
    }
}
