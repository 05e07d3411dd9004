//! The Tower of Hanoi on three or four rods: shortest routes between any two positions.
//!
//! A position gives each disk's rod as a letter, largest disk first. A move is a pair of rods,
//! numbered from 1. See [`Hanoi`].

pub use pegplan_base::Error as HanoiError;
pub use pegplan_hanoi::{Hanoi, Length, Move, Position, Rods, Route};
