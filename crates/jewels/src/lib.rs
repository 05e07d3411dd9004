//! Jewelry Tips (ECOO 2012): the weakest swap that lines up three jewels on an 8 by 8 board.
//!
//! This is a part of `pegplan`. Only what `pegplan::jewels` names is promised to users.

mod board;
mod drawing;
mod error;
pub mod listing;
mod notation;
pub mod reader;
mod swaps;
mod tip;

pub use board::{Board, Colour};
pub use error::InputError;
pub use tip::{Class, Direction, Tip};
