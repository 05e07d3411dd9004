//! Peg solitaire.

mod board;
pub(crate) mod catalog;
mod class;
pub(crate) mod drawing;
mod error;
mod explain;
pub(crate) mod notation;
mod outcome;
pub(crate) mod position;
mod problem;
pub(crate) mod rules;
mod symmetry;
pub(crate) mod task;

pub use board::Board;
pub use error::InputError;
pub(crate) use outcome::Outcome;
pub use outcome::Reason;
pub use position::{Hole, Jump, Position};
pub use problem::Problem;
pub use rules::IllegalJump;
