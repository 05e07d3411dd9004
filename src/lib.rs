//! A puzzle planner.

mod limits;
mod planning;
mod sat;
pub mod solitaire;
mod text;

pub use limits::{Limits, Stop};
pub use planning::{OptionsError, SatOptions, SolverError};

#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
