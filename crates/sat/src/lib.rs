//! Formulas, DIMACS and solver back ends. Nothing here knows about planning.

pub mod answer;
mod backend;
mod builtin;
#[cfg(feature = "cadical")]
mod cadical;
mod cardinality;
mod command;
mod counts;
pub mod dimacs;
mod external;
mod feed;
mod filter;
mod formula;
mod guide;
mod guided;
mod lit;
mod monitor;
mod notes;
mod precedence;
mod process;
mod solver;
mod trail;
mod unsat_core;

pub use backend::{Halt, TurnEnd};
pub use builtin::refute;
pub use cardinality::{AtMostOne, Counter};
pub use counts::Counts;
pub use feed::Feed;
pub use filter::Filter;
pub use formula::{Formula, Model, Size};
pub use guide::{Assignment, Guide};
pub use guided::luby;
pub use lit::Lit;
pub use notes::{Axiom, Notes};
pub use precedence::Precedence;
pub use solver::{Solver, SolverKind};
pub use unsat_core::minimal_core;
