//! The planner against plain search, on random tasks that belong to no puzzle.

mod builder;
mod encodings;
mod horizons;
mod notes;
pub(super) mod random;
