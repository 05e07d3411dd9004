//! Formulas, DIMACS and solver back ends. Nothing here knows about planning.

pub(crate) mod answer;
mod builtin;
mod cardinality;
mod command;
pub(crate) mod dimacs;
mod external;
mod formula;
mod monitor;
mod solver;

pub(crate) use builtin::refute;
pub(crate) use cardinality::{AtMostOne, Counter};
pub(crate) use formula::{Formula, Lit, Model, Size};
pub use solver::SolverError;
pub(crate) use solver::{Halt, Solver, SolverKind};
