//! What the commands share. Nothing here imports a command.

pub(super) mod ask;
pub(super) mod drawings;
pub(super) mod driver;
pub(super) mod exit;
pub(super) mod export;
pub(super) mod files;
pub(super) mod global;
pub(super) mod guard;
pub(super) mod interrupt;
pub(super) mod logging;
mod progress;
pub(super) mod session;
pub(super) mod stream;
