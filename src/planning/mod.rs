//! Planning by SAT, for any puzzle that can describe itself as a [`Task`].

mod cnf;
mod encode;
mod options;
mod pagoda;
mod pddl;
mod recipe;
mod search;
mod task;
#[cfg(test)]
mod tests;
mod validate;

pub use crate::sat::SolverError;
pub(crate) use cnf::{CnfFile, DecodeError, Decoded, Export};
pub use options::{OptionsError, SatOptions};
pub(crate) use pddl::Pddl;
pub(crate) use recipe::Recipe;
pub(crate) use search::{Report, Statistics, Verdict, find_plan, for_each_final_state, minimize};
pub(crate) use task::{Action, Goal, Invariant, Knowledge, Plan, Task};
