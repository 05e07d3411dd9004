//! The other puzzles and the rule engines, through the library and the command.

mod hanoi;
mod hanoi_cli;
mod jewels;
mod queens;
mod queens_cli;
#[path = "../support/mod.rs"]
mod support;
mod welcome;
