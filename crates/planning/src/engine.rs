//! The planner's engines.

use crate::options::EngineChoice;

/// A method of solving a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whatever gives a plan or a proof soonest.
    #[default]
    Auto,
    /// Heuristic search alone. It finds a plan or a proof, but seldom the cheapest plan.
    Greedy,
    /// The cheapest plan, proved.
    Exact,
    /// Bounded planning with a SAT solver.
    Sat,
}

impl EngineChoice for Engine {
    const NAMED: &[(Self, &str)] = &[
        (Self::Auto, "auto"),
        (Self::Greedy, "greedy"),
        (Self::Exact, "exact"),
        (Self::Sat, "sat"),
    ];
    const SAT: Self = Self::Sat;
    const ENCODING: Option<&str> = Some("exists");
    const SOLVER: Option<&str> = Some("guided");
}
