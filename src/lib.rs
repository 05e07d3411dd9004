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

#![warn(missing_docs)]
// Without the command, some of what it alone calls has no caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod domains;
#[cfg(any(feature = "cli", feature = "python"))]
mod experiments;
pub mod hanoi;
pub mod jewels;
pub mod pddl;
pub mod planning;
#[cfg(feature = "python")]
mod python;
pub mod queens;
mod request;
pub mod solitaire;
#[cfg(any(feature = "web", all(test, feature = "cli")))]
mod web;
pub mod welcome;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use pegplan_base::system::allocator::CommandAllocator;
pub use pegplan_base::{
    Error, Error as OptionsError, Error as RequestError, Limits, Outcome, Progress, SolverError,
    Status, Stop,
};
pub use pegplan_planning::options::Options;
pub use pegplan_planning::sat_options::{Encoding, SatOptions, SatSolver};
pub use request::reply_to;
#[cfg(feature = "web")]
#[doc(hidden)]
pub use web::reply_to_game;

/// The `plan` command. It is here so that the binary forces nothing else to be public.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::run()
}
