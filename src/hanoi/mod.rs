//! The Tower of Hanoi on three or four rods: shortest routes between any two positions.
//!
//! A position gives each disk's rod as a letter, largest disk first. A move is a pair of rods,
//! numbered from 1. See [`Hanoi`].

mod cutoff;
pub(crate) mod dialogue;
mod error;
mod frame_stewart;
mod game;
pub(crate) mod graph;
pub(crate) mod json;
mod moves;
mod notation;
mod position;
mod route;
mod search;
pub(crate) mod solve;
pub(crate) mod task;
mod three_rods;
mod verify;
pub(crate) mod writing;

pub use error::HanoiError;
pub use game::Hanoi;
pub use position::{Move, Position, Rods};
pub use route::{Length, Route};
