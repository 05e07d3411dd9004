//! How a problem is to be solved.

use std::fmt;

use super::{Maximize, SolveError};
use crate::planning::EngineChoice;

/// A method of solving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The cheapest method that gives a proof: class, greedy search, pagoda weights, exact search.
    #[default]
    Auto,
    /// A beam search. It finds plans fast, but proves a no only where few positions are reachable.
    Greedy,
    /// Goes through every position that matters.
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
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The engine and limits for [`Problem::solve`](super::Problem::solve).
pub type Options = crate::Options<Engine>;

impl Options {
    /// Asks for the solution with the fewest moves, a move being a run of jumps by one peg. With
    /// no goal, that is among the lines to the fewest pegs. The SAT engine cannot do this.
    pub fn fewest_moves(self, fewest_moves: bool) -> Self {
        Self { least_cost: fewest_moves, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), SolveError> {
        if self.least_cost && self.engine == Engine::Sat {
            return Err(SolveError::Options(
                "the sat engine cannot minimize moves; use auto or exact".into(),
            ));
        }
        Ok(())
    }

    /// Fails if these ask for anything that a list of all the solutions cannot heed.
    pub(crate) fn check_for_listing(&self, maximize: Option<Maximize>) -> Result<(), SolveError> {
        let fault = match self.engine {
            _ if self.least_cost || maximize.is_some() => {
                let choice = if self.least_cost { "minimize" } else { "maximize" };
                format!("all lists every solution, and {choice} finds only the best; give one")
            }
            Engine::Auto | Engine::Exact => return Ok(()),
            engine => {
                format!("all the solutions are listed by exact search, not by the {engine} engine")
            }
        };
        Err(SolveError::Options(fault))
    }
}
