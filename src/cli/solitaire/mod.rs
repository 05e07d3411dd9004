//! The peg solitaire commands.

pub(super) mod apply;
pub(super) mod batch;
pub(super) mod export;
pub(super) mod jumps;
pub(super) mod method;
pub(super) mod position;
pub(super) mod report;
pub(super) mod show;
pub(super) mod solve;
