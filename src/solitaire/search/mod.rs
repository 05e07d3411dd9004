//! The engines that search positions directly.

mod adviser;
mod beam;
mod bitboard;
mod count;
mod fewest_moves;
mod greedy;
mod ladder;
mod levels;
mod lines;
mod meter;
pub(crate) mod pagoda;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use adviser::{Adviser, winning_jumps};
pub use count::Counts;
pub(crate) use fewest_moves::fewest_moves;
pub(crate) use ladder::search;
