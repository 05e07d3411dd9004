//! Planning by search over states, and the proofs that need no search.
//! `docs/how-it-works/planner.md` has the methods.

mod algorithms;
mod analysis;
mod bits;
mod bounds;
mod exact;
mod guided;
mod h2;
mod heuristics;
mod out_of_range;
mod portfolio;
mod pruning;
mod shared;
mod space;
mod stages;
mod state_equation;
#[cfg(test)]
mod tests;
pub(super) mod turns;
mod unreachable;

pub(crate) use stages::{Aim, solve};
