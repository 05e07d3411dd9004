//! The peg solitaire commands.

pub(super) mod apply;
pub(super) mod batch;
pub(super) mod count;
mod drawings;
pub(super) mod export;
pub(super) mod jumps;
pub(super) mod listings;
pub(super) mod method;
mod pictures;
pub(super) mod play;
pub(super) mod position;
pub(super) mod report;
pub(super) mod show;
pub(super) mod solve;
pub(super) mod verify;
