//! What is asked of the operating system: memory, child processes, signals and cleaning up.
//!
//! `memory`, `child` and `cleanup` serve every user of the library. `allocator` and `signals`
//! take charge of the whole process, so they are idle until the command starts its watchdog.

#[cfg(feature = "command")]
pub mod allocator;
pub mod child;
pub mod cleanup;
#[cfg(any(unix, windows))]
pub mod consumption;
#[cfg(target_family = "wasm")]
pub mod mapping;
pub mod memory;
#[cfg(feature = "command")]
pub mod signals;
