//! Experiments with encodings, solvers and search engines.
//!
//! `design` crosses a `suite` with methods into runs. `pool` gives each run a process of its own,
//! in which `run` measures it as a `row`, and `journal` keeps the rows. `comparison` picks those that
//! can be compared, for `summary`, `table` and `plot`.

mod comparison;
pub(crate) mod design;
mod disagreement;
mod engines;
pub(crate) mod family;
mod grid;
pub(crate) mod horizons;
pub(crate) mod job;
mod journal;
mod labels;
mod limits;
pub(crate) mod listing;
mod pddl_suite;
pub(crate) mod plot;
mod pool;
pub(crate) mod results;
mod row;
mod run;
pub(crate) mod suite;
mod summary;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod versions;

pub(crate) use journal::{Journal, JournalError};
pub(crate) use labels::Lines;
pub(crate) use limits::{Measure, Resources, RunLimits};
pub(crate) use pool::Pool;
pub(crate) use row::{Row, RunStatus};
pub(crate) use run::{Method, Run};
pub(crate) use suite::Case;
pub(crate) use summary::{Findings, Grouping, Summary};
