//! A planner for any problem that can be stated as true-or-false facts and actions.
//!
//! Pose a [`Task`] and [`solve`](Task::solve) it. The built-in puzzles plan by SAT in the same way.
//!
//! ```
//! use pegplan::planning::{Options, Task};
//!
//! let mut task = Task::builder("door");
//! let [has_key, is_open] = ["has-key", "is-open"].map(|name| task.fact(name, false));
//! let take = task.action("take-key").adds([has_key]).id();
//! let unlock = task.action("unlock").needs([has_key]).adds([is_open]).cost(2).id();
//! task.goal([is_open]);
//!
//! let answer = task.build()?.solve(&Options::default())?;
//! let plan = answer.outcome().plan().expect("the door opens");
//! assert_eq!((plan.actions(), plan.cost()), (&[take, unlock][..], 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod cnf;
mod cross_check;
mod encode;
mod graph;
mod horizons;
mod instance;
pub(crate) mod options;
mod pagoda;
mod reason;
mod recipe;
pub(crate) mod sat_options;
mod search;
mod solve;
mod strips;
mod task;
#[cfg(test)]
mod tests;
mod validate;

pub(crate) use answer::Statistics;
pub use answer::{Answer, Plan};
pub(crate) use cnf::{
    CnfFile, DecodeError, Explanation, Export, ExportOptions, FormulaKind, FormulaSummary,
};
pub(crate) use cross_check::{UNCONFIRMED, confirm_denial};
pub(crate) use graph::components;
pub(crate) use horizons::{find_plan, for_each_final_state, minimize};
pub(crate) use instance::{Domain, Instance, tagged};
pub(crate) use options::EngineChoice;
pub use reason::Reason;
pub(crate) use recipe::Recipe;
pub(crate) use sat_options::SatOptions;
pub use solve::{Engine, Options};
pub(crate) use strips::StripsExport;
pub use task::{ActionBuilder, ActionId, Condition, FactId, State, Task, TaskBuilder, TaskError};
pub(crate) use task::{Goal, Knowledge, LARGEST_COST, Landmark};
pub use validate::InvalidPlan;

pub(crate) use crate::sat::SolverError;
