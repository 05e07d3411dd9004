//! What is asked of the operating system: memory, child processes, signals and cleaning up.
//!
//! `memory`, `child` and `cleanup` serve every user of the library. `allocator`, `signals` and
//! `watchdog` take charge of the whole process, so they are idle until the command starts them.

#[cfg(feature = "cli")]
pub(crate) mod allocator;
pub(crate) mod child;
pub(crate) mod cleanup;
#[cfg(feature = "cli")]
pub(crate) mod consumption;
#[cfg(target_family = "wasm")]
pub(crate) mod mapping;
pub(crate) mod memory;
#[cfg(feature = "cli")]
pub(crate) mod signals;
#[cfg(feature = "cli")]
pub(crate) mod watchdog;
