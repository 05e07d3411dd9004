//! Experiments with SAT encodings and solvers: instances, suites, runs, summaries and plots.

pub(crate) mod design;
mod instance;
mod journal;
mod plot;
pub(crate) mod results;
mod run;
pub(crate) mod suite;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use instance::Instance;
pub(crate) use journal::{Journal, JournalError};
pub(crate) use plot::cactus_plot;
pub(crate) use run::{Job, Row, Run, Status};
pub(crate) use suite::Case;
pub(crate) use summary::{Findings, Summary};
