//! Experiments with encodings, solvers and search engines.
//!
//! `design` crosses a `suite` with methods into runs. `pool` gives each run a process of its own,
//! in which `run` measures it as a `row`, and `journal` keeps the rows. `comparison` picks those that
//! can be compared, for `summary`, `table` and `plot`. No puzzle is known here: the caller hands over
//! its [`Puzzles`].

// Without the command, some of what it alone reads has no reader.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod case;
mod comparison;
pub mod design;
mod disagreement;
mod doubts;
pub mod family;
mod figures;
mod grid;
pub mod horizons;
pub mod job;
mod journal;
mod labels;
mod limits;
pub mod listing;
mod pddl_files;
mod pddl_suite;
#[cfg(feature = "cli")]
pub mod plot;
mod pool;
mod puzzles;
pub mod results;
mod row;
mod run;
pub mod suite;
mod summary;
pub mod table;
mod versions;

pub use case::Case;
pub use figures::Figure;
pub use journal::{Journal, JournalError};
pub use labels::Lines;
use limits::Measure;
pub use limits::{Resources, RunLimits};
pub use pool::Pool;
pub use puzzles::{PlanSize, Puzzles, Search};
pub use row::Row;
use row::RunStatus;
use run::Method;
pub use run::Run;
use summary::Summary;
pub use summary::{Findings, Grouping};

/// An instance as JSON.
pub type Keys = serde_json::Map<String, serde_json::Value>;
