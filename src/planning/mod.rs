//! Planning by SAT, for any puzzle that can describe itself as a [`Task`].
#![allow(dead_code, unused_imports)]

mod encode;
mod options;
mod recipe;
mod search;
mod task;
#[cfg(test)]
mod tests;
mod validate;

pub use crate::sat::SolverError;
pub use options::{OptionsError, SatOptions};
pub(crate) use search::{Report, Verdict, find_plan, for_each_final_state, minimize};
pub(crate) use task::{Action, Condition, Goal, Invariant, Knowledge, Plan, Task};
