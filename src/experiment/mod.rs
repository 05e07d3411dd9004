//! Experiments with SAT encodings and solvers: instances, suites, runs, summaries and plots.

mod instance;

pub(crate) use instance::Instance;
