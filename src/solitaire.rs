//! Peg solitaire on any board.
//!
//! State a [`Problem`] on a [`Board`] and [`solve`](Problem::solve) it for an [`Answer`], or drive
//! the French board by hole numbers through [`Solitaire`].

pub use pegplan_base::{Error as InputError, Error as SolveError};
pub use pegplan_solitaire::{
    Answer, Answers, Board, Certificate, Counts, Engine, ExtraRules, GameError, Generator, Grade,
    Hole, IllegalJump, Jump, Lattice, Maximize, Options, Position, Problem, Puzzle, Puzzles,
    Rating, Reason, Solitaire, Status,
};
