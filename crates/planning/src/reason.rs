//! The proofs that a task has no plan, as sentences and as JSON.

use std::fmt;

use itertools::Itertools;
use pegplan_base::text::counted;
use serde::{Deserialize, Serialize};

/// The proof that a task has no plan. It prints as a sentence.
///
/// Conditions are given by name, with `not ` before a fact that is to be false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A SAT solver refuted a formula that has a model if there is any plan.
    #[non_exhaustive]
    Unsat {
        /// The number of steps in the formula.
        horizon: usize,
    },
    /// Part of the goal is out of reach even if actions delete nothing.
    #[non_exhaustive]
    Unreachable {
        /// That part.
        goal: String,
        /// Something that a way to it needs and that is out of reach too, if there is a way at all.
        missing: Option<String>,
    },
    /// Two parts of the goal never hold together, as reachability over pairs of facts shows.
    #[non_exhaustive]
    Mutex {
        /// Those parts, or the two facts that `goal` needs. They are the same if it never holds at all.
        goals: [String; 2],
        /// A part of the goal, if it is the way to this that needs the two.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        goal: Option<String>,
    },
    /// No action raises the total weight of what holds, and every goal state outweighs the start.
    #[non_exhaustive]
    StateEquation {
        /// The weight of each condition that has one.
        weights: Vec<(String, i64)>,
    },
    /// The goal needs a comparison that fails for all the values that its fluents can take.
    #[non_exhaustive]
    OutOfRange {
        /// The part of the goal that is out of reach.
        goal: String,
        /// The comparison, which may be that part itself.
        missing: String,
        /// What is known of each of its fluents, such as `(fuel) is at most 5`.
        ranges: Vec<String>,
    },
    /// Even if nothing is ever deleted, an action on the way to the goal comes too late for a timed fact.
    #[non_exhaustive]
    Deadline {
        /// The part of the goal that is out of reach.
        goal: String,
        /// That action.
        action: String,
        /// The timed fact that it needs.
        needs: String,
        /// When that stops holding for good.
        until: String,
    },
    /// There is no plan even if all facts but a few are forgotten.
    #[non_exhaustive]
    Abstraction {
        /// Those few.
        facts: Vec<String>,
    },
    /// Every state that can be reached was visited, or shown to be a dead end.
    #[non_exhaustive]
    Exhausted {
        /// The number of states that were visited.
        states: u64,
    },
    /// A lower bound on the cost of every plan is above the most that was allowed.
    #[non_exhaustive]
    MaxCost {},
}

impl Reason {
    /// A solver's word that the formula of `horizon` steps has no model.
    #[doc(hidden)]
    pub fn unsat(horizon: usize) -> Self {
        Self::Unsat { horizon }
    }

    /// For a caller who finds that a plan costs too much before its first step.
    #[doc(hidden)]
    pub fn max_cost() -> Self {
        Self::MaxCost {}
    }

    #[doc(hidden)]
    pub fn deadline(goal: String, action: String, needs: String, until: String) -> Self {
        Self::Deadline { goal, action, needs, until }
    }

    /// For a grounder that finds this out before there is a task.
    #[doc(hidden)]
    pub fn unreachable(goal: String, missing: Option<String>) -> Self {
        Self::Unreachable { goal, missing }
    }
}

/// The first of some facts, and how many more there are.
fn listed(mut facts: impl ExactSizeIterator<Item = String>) -> String {
    let first = facts.by_ref().take(30).join(", ");
    if facts.len() == 0 { first } else { format!("{first} and {} more", facts.len()) }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsat { horizon } => write!(
                f,
                "The SAT solver refuted a formula of {}, which has a model if there is any plan.",
                counted(*horizon as u64, "step")
            ),
            Self::Unreachable { goal, missing: None } => {
                write!(f, "The goal needs {goal}, which no action brings about.")
            }
            Self::Unreachable { goal, missing: Some(missing) } => write!(
                f,
                "The goal needs {goal}, which is out of reach even if actions delete nothing: \
                 the way to it needs {missing}, which never holds."
            ),
            Self::Mutex { goals: [first, second], goal: Some(goal) } => write!(
                f,
                "The goal needs {goal}, but the way to it needs {first} and {second}, which never hold together."
            ),
            Self::Mutex { goals: [first, second], .. } if first == second => write!(
                f,
                "The goal needs {first}, but every way to it needs two facts that never hold together."
            ),
            Self::Mutex { goals: [first, second], .. } => {
                write!(f, "The goal needs {first} and {second}, which never hold together.")
            }
            Self::StateEquation { weights } => write!(
                f,
                "The goal needs more of these facts than the start has, and no action adds to their number: {}.",
                listed(weights.iter().map(|(name, weight)| match weight {
                    1 => name.clone(),
                    _ => format!("{name} counted {weight} times"),
                }))
            ),
            Self::OutOfRange { goal, missing, ranges } => {
                write!(f, "The goal needs {goal}, ")?;
                if goal != missing {
                    write!(f, "and the way to it needs {missing}, ")?;
                }
                write!(f, "which never holds: {}.", ranges.join(", and "))
            }
            Self::Deadline { goal, action, needs, until } => write!(
                f,
                "The goal needs {goal}, and the way to it takes {action}. That needs {needs}, which \
                 is over at {until}, and it cannot be done in time even if nothing else is in its way."
            ),
            Self::Abstraction { facts } => write!(
                f,
                "There is no plan even if every condition is taken to hold but those on {}.",
                listed(facts.iter().cloned())
            ),
            Self::Exhausted { states } => write!(
                f,
                "The search visited {}, which are all that could lead to the goal, and none does.",
                counted(*states, "state")
            ),
            Self::MaxCost {} => {
                write!(f, "It is proved that any plan would cost more than is allowed.")
            }
        }
    }
}
