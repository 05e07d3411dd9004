//! The Tower of Hanoi on three or four rods: shortest routes between any two positions.
//!
//! This is a part of `pegplan`. Only what `pegplan::hanoi` names is promised to users.

mod cutoff;
pub mod dialogue;
mod frame_stewart;
mod game;
pub mod graph;
mod json;
mod leg;
mod length;
mod moves;
mod notation;
mod position;
pub mod question;
mod route;
mod search;
pub mod solve;
mod statement;
#[cfg(test)]
mod stop_tests;
pub(crate) mod task;
mod three_rods;
mod verify;
pub mod writing;

pub use game::Hanoi;
pub use length::Length;
pub use position::{Move, Position, Rods};
pub use route::Route;
