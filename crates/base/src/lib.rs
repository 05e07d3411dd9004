//! What every part of `pegplan` stands on: limits, outcomes, threads, text, files and the system.

// Without the command, some of what it alone calls has no caller.
#![cfg_attr(not(feature = "command"), allow(dead_code))]

pub mod cpu;
mod error;
pub mod grid;
pub mod input;
pub mod limits;
pub mod lists;
pub mod meter;
pub mod outcome;
pub mod storage;
pub mod svg;
pub mod system;
pub mod testing;
pub mod text;
pub mod units;
pub mod verify;
pub mod workers;

pub use error::{Error, SolverError};
pub use limits::{Limits, Progress, Stop};
pub use outcome::{Outcome, Status};
