//! A puzzle planner whose answers are proved: every plan is replayed before it is returned, every
//! "impossible" carries its reason, and giving up is a third result that names the limit.
//!
//! ```
//! use pegplan::solitaire::{Board, Options, Problem, Status};
//!
//! let board = Board::french();
//! let start = board.complement(board.position("37")?);
//! let answer = Problem::new(&board, start, Some(board.position("57")?))?.solve(&Options::default())?;
//! assert_eq!((answer.status(), answer.jumps().len()), (Status::Solved, 35));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Without the command, some of what it alone calls has no caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod domains;
#[cfg(feature = "cli")]
mod experiment;
pub mod hanoi;
mod input;
pub mod jewels;
mod limits;
mod lists;
mod outcome;
pub mod pddl;
pub mod planning;
#[cfg(feature = "cli")]
mod play;
#[cfg(feature = "python")]
mod python;
pub mod queens;
#[cfg(any(feature = "cli", feature = "python", feature = "web"))]
mod render;
mod request;
mod sat;
pub mod solitaire;
#[cfg(test)]
mod stop_tests;
mod storage;
mod system;
mod text;
mod units;
mod verify;
#[cfg(any(feature = "web", all(test, feature = "cli")))]
mod web;
pub mod welcome;
mod workers;

// The plain search that tests compare against is shared with the tests of the public interface.
#[cfg(test)]
extern crate self as pegplan;

pub use limits::{Limits, Progress, Stop};
pub use outcome::{Outcome, Status};
pub use planning::options::Options;
pub use planning::sat_options::{Encoding, OptionsError, SatOptions, SatSolver};
pub use request::{RequestError, reply_to};
pub use sat::SolverError;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use system::allocator::CommandAllocator;
#[cfg(feature = "web")]
#[doc(hidden)]
pub use web::reply_to_game;

/// The `plan` command. It is here so that the binary forces nothing else to be public.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::run()
}
