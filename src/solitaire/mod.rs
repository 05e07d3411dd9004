//! Peg solitaire on any board.
//!
//! State a [`Problem`] on a [`Board`] and [`solve`](Problem::solve) it for an [`Answer`], or drive
//! the French board by hole numbers through [`Solitaire`].

mod answer;
mod answers;
pub(crate) mod applied;
mod board;
pub(crate) mod catalog;
pub(crate) mod certificate;
mod class;
pub(crate) mod drawing;
mod error;
mod explain;
mod game;
mod generator;
mod grade;
pub(crate) mod json;
mod lattice;
mod maximize;
pub(crate) mod notation;
mod options;
mod outcome;
pub(crate) mod picture;
pub(crate) mod position;
mod problem;
pub(crate) mod rules;
pub(crate) mod search;
pub(crate) mod setup;
pub(crate) mod setup_files;
pub(crate) mod shape;
mod solve;
mod symmetry;
pub(crate) mod table;
pub(crate) mod tally;
pub(crate) mod task;
pub(crate) mod verify;

pub use crate::Status;
pub use answer::Answer;
pub use answers::Answers;
pub use board::Board;
pub use certificate::Certificate;
pub use error::InputError;
pub use game::{GameError, Solitaire};
pub use generator::{Generator, Puzzle, Puzzles};
pub use grade::Grade;
pub use lattice::Lattice;
pub use maximize::Maximize;
pub use options::{Engine, Options};
pub use outcome::Reason;
pub(crate) use outcome::{Line, Outcome};
pub use position::{Hole, Jump, Position};
pub use problem::Problem;
pub use rules::IllegalJump;
pub(crate) use search::Adviser;
pub use search::Counts;
pub use solve::SolveError;
