//! How a problem is to be solved.

use std::fmt;

use super::{InputError, SolveError};
use crate::Limits;
use crate::planning::SatOptions;
use crate::text::quoted;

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

impl Engine {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Greedy, Self::Exact, Self::Sat];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Greedy => "greedy",
            Self::Exact => "exact",
            Self::Sat => "sat",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, InputError> {
        Self::ALL
            .into_iter()
            .find(|engine| engine.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| {
                InputError::new(format!(
                    "there is no engine named {}; use auto, greedy, exact or sat",
                    quoted(name)
                ))
            })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The engine and limits for [`Problem::solve`](super::Problem::solve).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) engine: Engine,
    /// `None` is the default recipe and solver, which the other engines need not pay to load.
    pub(crate) sat: Option<SatOptions>,
    pub(crate) fewest_moves: bool,
    pub(crate) limits: Limits,
}

impl Options {
    /// Solves with this engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Solves by SAT, with this recipe and solver.
    pub fn sat(self, sat: SatOptions) -> Self {
        Self { engine: Engine::Sat, sat: Some(sat), ..self }
    }

    /// Solves within these limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Asks for the solution with the fewest moves, a move being a run of jumps by one peg. With
    /// no goal, that is among the lines to the fewest pegs. The SAT engine cannot do this.
    pub fn fewest_moves(self, fewest_moves: bool) -> Self {
        Self { fewest_moves, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), SolveError> {
        if self.fewest_moves && self.engine == Engine::Sat {
            return Err(SolveError::Options(
                "the sat engine cannot minimize moves; use auto or exact".into(),
            ));
        }
        Ok(())
    }
}
