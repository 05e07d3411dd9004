//! The engines that search positions directly.

mod adviser;
mod beam;
mod bitboard;
mod count;
pub(crate) mod exits;
mod fewest_moves;
mod greedy;
mod levels;
mod lines;
mod memory_share;
pub(crate) mod pagoda;
mod portfolio;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use adviser::{Adviser, Hints, winning_jumps};
pub(crate) use count::Counted;
pub use count::Counts;
pub(crate) use fewest_moves::fewest_moves;
pub(crate) use portfolio::search;
