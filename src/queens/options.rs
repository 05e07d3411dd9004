//! How a problem is to be solved.

use std::fmt;

use crate::{Limits, SatOptions};

/// A method of solving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// `Repair` for one placement, then `Search` if that finds none; `Search` to list and count.
    #[default]
    Auto,
    /// Goes through the permutations of the columns in order.
    Permutations,
    /// Draws random permutations until one is legal.
    Shuffle,
    /// Local search, in linear time on an empty board. It is incomplete.
    Repair,
    /// Backtracking that leaves nothing out.
    Search,
    /// Planning with a SAT solver.
    Sat,
}

impl Engine {
    pub(crate) const ALL: [Self; 6] =
        [Self::Auto, Self::Permutations, Self::Shuffle, Self::Repair, Self::Search, Self::Sat];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Permutations => "permutations",
            Self::Shuffle => "shuffle",
            Self::Repair => "repair",
            Self::Search => "search",
            Self::Sat => "sat",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The engine, seed and limits for solving, listing and counting.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) engine: Engine,
    /// `None` is the default recipe and solver, which the other engines need not pay to load.
    pub(crate) sat: Option<SatOptions>,
    pub(super) seed: u64,
    pub(super) limits: Limits,
}

impl Options {
    /// Solves with this engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Solves by SAT, with this encoding and solver.
    pub fn sat(self, sat: SatOptions) -> Self {
        Self { engine: Engine::Sat, sat: Some(sat), ..self }
    }

    /// Starts the random choices of `Shuffle` and `Repair` from this number, not from 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Solves within these limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}
