//! Formulas, DIMACS and solver back ends. Nothing here knows about planning.

pub(crate) mod answer;
mod builtin;
mod cardinality;
mod command;
pub(crate) mod dimacs;
mod external;
mod feed;
mod formula;
mod monitor;
mod notes;
mod solver;
mod unsat_core;

pub(crate) use builtin::refute;
pub(crate) use cardinality::{AtMostOne, Counter};
pub(crate) use feed::Feed;
pub(crate) use formula::{Formula, Lit, Model, Size};
pub(crate) use notes::{Axiom, Notes};
pub use solver::SolverError;
pub(crate) use solver::{Halt, Solver, SolverKind};
pub(crate) use unsat_core::minimal_core;
