//! Formulas, DIMACS and solver back ends. Nothing here knows about planning.

pub(crate) mod answer;
mod builtin;
#[cfg(feature = "cadical")]
mod cadical;
mod cardinality;
mod command;
mod counts;
pub(crate) mod dimacs;
mod external;
mod feed;
mod formula;
mod guided;
mod monitor;
mod notes;
mod precedence;
mod solver;
mod unsat_core;

pub(crate) use builtin::refute;
pub(crate) use cardinality::{AtMostOne, Counter};
pub(crate) use counts::Counts;
pub(crate) use feed::Feed;
pub(crate) use formula::{Formula, Lit, Model, Size};
pub(crate) use guided::{Assignment, Guide};
pub(crate) use notes::{Axiom, Notes};
pub(crate) use precedence::Precedence;
pub use solver::SolverError;
pub(crate) use solver::{Halt, Solver, SolverKind, TurnEnd};
pub(crate) use unsat_core::minimal_core;
