//! How a problem is to be solved.

use std::fmt;

use pegplan_planning::EngineChoice;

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

impl EngineChoice for Engine {
    const NAMED: &[(Self, &str)] = &[
        (Self::Auto, "auto"),
        (Self::Permutations, "permutations"),
        (Self::Shuffle, "shuffle"),
        (Self::Repair, "repair"),
        (Self::Search, "search"),
        (Self::Sat, "sat"),
    ];
    const SAT: Self = Self::Sat;
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The engine, seed and limits for solving, listing and counting. `Shuffle` and `Repair` use the seed.
pub type Options = pegplan_planning::options::Options<Engine>;
