//! The command keeps to its time and memory, and leaves nothing behind, however it ends.
#![cfg(target_os = "linux")]

mod memory;
mod process;
mod signals;
mod terminal;
mod time;
