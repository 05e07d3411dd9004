//! Experiments with SAT encodings and solvers: suites, runs, summaries and plots.

pub(crate) mod design;
mod journal;
mod plot;
pub(crate) mod results;
mod run;
pub(crate) mod suite;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use journal::{Journal, JournalError};
pub(crate) use plot::cactus_plot;
pub(crate) use run::{Job, Row, Run, RunStatus};
pub(crate) use suite::Case;
pub(crate) use summary::{Findings, Summary};
