//! The results of solving and of counting.

use std::fmt;
use std::time::Duration;

use pegplan_base::text::counted;
use pegplan_base::{Error, Stop};
use pegplan_planning::{FormulaSize, UNCONFIRMED};

use super::{Engine, Fault, Placement, Problem};

/// The three things that an answer can be. It is [`pegplan_base::Outcome`] with no best so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A placement that has passed [`Problem::check`].
    Solved(Placement),
    /// It is proved that there is none.
    Impossible(Reason),
    /// A limit stopped the search, or its engine is incomplete.
    Unknown(Stop),
}

/// The proof that there is no placement. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The given queens already break a rule.
    Given(Fault),
    /// A search that left nothing out found none.
    #[non_exhaustive]
    Exhausted {
        /// The number of whole or partial placements that it went through.
        positions: u64,
    },
    /// A SAT solver refuted a formula that has a model for every placement.
    Unsat,
    /// An outside solver said the same, and the planner's own search could not confirm its word.
    UnconfirmedUnsat,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(fault) => write!(f, "The given queens break a rule: {fault}."),
            Self::Exhausted { positions } => write!(
                f,
                "An exhaustive search of {} found no placement.",
                counted(*positions, "position")
            ),
            Self::Unsat => f.write_str(
                "The SAT solver refuted a formula that has a model for every placement.",
            ),
            Self::UnconfirmedUnsat => write!(f, "{} {UNCONFIRMED}", Self::Unsat),
        }
    }
}

/// What [`Problem::solve`] found.
#[derive(Clone, Debug)]
pub struct Answer {
    outcome: Outcome,
    engine: Engine,
    tries: Option<u64>,
    pub(super) formula: Option<FormulaSize>,
    elapsed: Duration,
}

/// An engine's result, before its placement is checked.
pub(super) struct Attempt {
    pub(super) outcome: pegplan_base::Outcome<Placement, Reason>,
    pub(super) engine: Engine,
    pub(super) tries: Option<u64>,
    pub(super) formula: Option<FormulaSize>,
}

impl Answer {
    /// The only way to an answer, so that no placement escapes the check.
    pub(super) fn new(
        problem: &Problem,
        Attempt { outcome, engine, tries, formula }: Attempt,
        elapsed: Duration,
    ) -> Result<Self, Error> {
        let outcome = match outcome {
            pegplan_base::Outcome::Solved(placement) => {
                vouch(problem, &placement, engine)?;
                Outcome::Solved(placement)
            }
            pegplan_base::Outcome::Impossible(reason) => Outcome::Impossible(reason),
            pegplan_base::Outcome::Unknown { stop, .. } => Outcome::Unknown(stop),
        };
        Ok(Self { outcome, engine, tries, formula, elapsed })
    }

    /// The placement, the proof that there is none, or the limit that was reached.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The placement, if one was found.
    pub fn placement(&self) -> Option<&Placement> {
        if let Outcome::Solved(placement) = &self.outcome { Some(placement) } else { None }
    }

    /// The engine that had the last word. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// What that engine tried: permutations for `Permutations` and `Shuffle`, squares for `Repair`,
    /// positions for `Search`. `None` for `Sat`.
    pub fn tries(&self) -> Option<u64> {
        self.tries
    }

    /// How long solving took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

/// Fails unless an engine's `placement` is a solution.
pub(super) fn vouch(problem: &Problem, placement: &Placement, engine: Engine) -> Result<(), Error> {
    problem.check(placement)?.map_or(Ok(()), |fault| {
        Err(Error::solver(format!("the {engine} engine's placement is wrong: {fault}")))
    })
}

/// What [`Problem::count`] or [`Problem::for_each`] found.
#[derive(Clone, Debug)]
pub struct Tally {
    pub(super) found: u64,
    pub(super) distinct: Option<u64>,
    pub(crate) stop: Option<Stop>,
    pub(super) is_unconfirmed: bool,
    pub(super) engine: Engine,
    pub(super) elapsed: Duration,
}

impl Tally {
    /// The number of placements, or `None` if the count was stopped.
    pub fn count(&self) -> Option<u64> {
        self.stop.is_none().then_some(self.found)
    }

    /// Their number up to rotation and reflection. `None` if the count was stopped, or if the
    /// board has given queens or blocked squares, which a symmetry would move.
    pub fn distinct(&self) -> Option<u64> {
        self.distinct
    }

    /// The placements found so far, which is all of them unless the count was stopped.
    pub fn at_least(&self) -> u64 {
        self.found
    }

    /// The limit that stopped the count.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Whether it rests on an outside SAT solver's word alone that there are no more.
    pub fn is_unconfirmed(&self) -> bool {
        self.is_unconfirmed
    }

    /// The engine that counted. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// How long counting took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
