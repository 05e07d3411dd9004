//! N-queens: one placement, all of them, their number, or the completion of a partial one.
//!
//! This is a part of `pegplan`. Only what `pegplan::queens` names is promised to users.

mod answer;
mod bits;
pub mod candidate;
mod count;
mod csplib;
mod enumerate;
pub(crate) mod json;
pub(crate) mod notation;
mod options;
mod permutations;
mod picture;
mod placement;
mod problem;
pub mod question;
pub mod records;
mod remainder;
pub mod render;
mod repair;
mod search;
pub(crate) mod shuffle;
mod solve;
mod square;
pub mod stated;
#[cfg(test)]
mod stop_tests;
mod symmetry;
pub(crate) mod task;
mod verify;

pub use answer::{Answer, Outcome, Reason, Tally};
pub use options::{Engine, Options};
pub use placement::{Fault, Placement};
pub use problem::Problem;
pub use square::Square;

/// Steps of a few nanoseconds between two looks at the clock.
const STEPS_PER_CHECK: u64 = 1 << 16;
