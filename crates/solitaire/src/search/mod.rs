//! The engines that search positions directly.

mod adviser;
mod beam;
mod bitboard;
mod chance;
mod count;
pub(crate) mod exits;
mod fewest_moves;
mod greedy;
mod growth;
mod levels;
mod lines;
mod listing;
mod maximize;
pub(crate) mod pagoda;
mod portfolio;
mod reordering;
mod review;
mod sweep;
#[cfg(test)]
mod tests;
mod uniqueness;

pub use adviser::winning_jumps;
pub(crate) use adviser::{Adviser, Hints, brief_answer};
pub(crate) use count::Counted;
pub use count::Counts;
pub(crate) use fewest_moves::fewest_moves;
pub(crate) use growth::{Growth, Miss};
pub(crate) use listing::{Listing, count_distinct};
pub(crate) use maximize::{longest_sweep, most_stranded};
pub(crate) use portfolio::full_answer;
pub use portfolio::search;
pub(crate) use review::{Review, review};
