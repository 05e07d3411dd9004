//! How a problem is to be solved.

use std::fmt;

use pegplan_base::Error;
use pegplan_planning::EngineChoice;
use pegplan_planning::options::CountsMoves;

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
pub type Options = pegplan_planning::options::Options<Engine>;

impl CountsMoves for Engine {}

pub fn check(options: &Options) -> Result<(), Error> {
    if options.least_cost && options.engine == Engine::Sat {
        return Err(Error::Input("the sat engine cannot minimize moves; use auto or exact".into()));
    }
    Ok(())
}
