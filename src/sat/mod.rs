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
#[allow(dead_code, reason = "only tests read the notes so far")]
mod notes;
mod solver;

pub(crate) use builtin::refute;
pub(crate) use cardinality::{AtMostOne, Counter};
pub(crate) use feed::Feed;
pub(crate) use formula::{Formula, Lit, Model, Size};
pub(crate) use notes::{Axiom, Notes};
pub use solver::SolverError;
pub(crate) use solver::{Halt, Solver, SolverKind};
