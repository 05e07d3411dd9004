//! The searches. Each works in any search space, and can be put aside between two expansions.

pub(super) mod astar;
pub(super) mod bfws;
pub(super) mod lazy_greedy;
mod lookahead;
mod open_list;
pub(super) mod restarts;
pub(super) mod shortening;
