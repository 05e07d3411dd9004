//! Peg solitaire on any board.
//!
//! This is a part of `pegplan`. Only what `pegplan::solitaire` names is promised to users.

mod answer;
mod answers;
pub mod applied;
mod board;
pub mod catalog;
pub mod certificate;
mod class;
pub mod drawing;
mod explain;
mod extra_rules;
mod game;
mod generator;
mod grade;
pub mod json;
mod lattice;
mod maximize;
pub mod notation;
pub mod options;
mod outcome;
pub(crate) mod picture;
pub mod play;
pub mod position;
mod problem;
pub mod question;
mod rating;
pub mod render;
pub(crate) mod rules;
pub mod search;
pub mod setup;
pub mod setup_files;
pub(crate) mod shape;
mod solve;
mod sorting;
#[cfg(test)]
mod stop_tests;
mod symmetry;
pub mod table;
pub mod tally;
pub mod task;
pub(crate) mod verify;

// The plain search that tests compare against is shared with the tests of the public interface.
#[cfg(test)]
extern crate self as pegplan_solitaire;

pub use answer::Answer;
pub use answers::Answers;
pub use board::Board;
pub use certificate::Certificate;
pub use extra_rules::ExtraRules;
pub use game::{GameError, Solitaire};
pub use generator::{Generator, Puzzle, Puzzles};
pub use grade::Grade;
pub use lattice::Lattice;
pub use maximize::Maximize;
pub use options::{Engine, Options};
pub(crate) use outcome::Line;
pub use outcome::{Outcome, Reason};
pub use pegplan_base::Status;
pub use position::{Hole, Jump, Position};
pub use problem::Problem;
pub use rating::Rating;
pub use rules::IllegalJump;
pub(crate) use search::Adviser;
pub use search::Counts;
