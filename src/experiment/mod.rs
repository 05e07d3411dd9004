//! Experiments with SAT encodings and solvers: instances, suites, runs, summaries and plots.

mod instance;
mod plot;
pub(crate) mod results;
mod run;
pub(crate) mod suite;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use instance::Instance;
pub(crate) use plot::cactus_plot;
pub(crate) use run::{Job, Row, Run, Status};
pub(crate) use suite::Case;
pub(crate) use summary::{Disagreement, Summary, disagreements, summarise};
