//! The engines that search positions directly.

mod adviser;
mod beam;
mod bitboard;
mod count;
mod dense;
mod estimate;
pub(crate) mod exits;
mod findings;
mod greedy;
mod growth;
mod levels;
mod lines;
mod listing;
mod optimize;
pub(crate) mod pagoda;
pub(crate) mod parallel;
mod portfolio;
mod reordering;
mod review;
mod ruled;
#[cfg(test)]
mod tests;
mod uniqueness;

pub(crate) use adviser::{Adviser, Hints, brief_answer, winning_jumps};
pub(crate) use count::Counted;
pub(crate) use estimate::estimate;
pub use findings::Counts;
pub(crate) use growth::{Growth, Miss};
pub(crate) use levels::has_room_for_finalist;
pub(crate) use listing::{Listing, count_distinct};
pub(crate) use optimize::{fewest_moves, longest_sweep, most_stranded};
pub(crate) use portfolio::full_answer;
pub(crate) use review::{Review, review};
pub(crate) use ruled::search;
