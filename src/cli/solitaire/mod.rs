//! The peg solitaire commands.

mod all;
pub(super) mod apply;
pub(super) mod batch;
pub(super) mod count;
pub(super) mod generate;
pub(super) mod jumps;
pub(super) mod listings;
pub(super) mod play;
pub(super) mod show;
pub(super) mod solve;
pub(super) mod table;
