//! The searches. Each works in any search space, and can be put aside between two expansions.

pub(super) mod astar;
pub(super) mod bfws;
mod column;
pub(super) mod lazy_greedy;
mod lookahead;
pub(super) mod multistart;
mod open_list;
mod pace;
pub(super) mod replanning;
pub(super) mod restarts;
pub(super) mod shortening;
pub(super) mod top_k;
mod window;
