//! Files as a whole: which one a path names, which may be written, and how one is replaced safely.

#[cfg(feature = "cli")]
mod compression;
mod format;
mod identity;
mod mentions;
mod read;
mod replace;
mod usage;

#[cfg(feature = "cli")]
pub(crate) use compression::{compressed, read_maybe_compressed};
pub(crate) use format::{Format, MANIFEST, PDDL_FILES, inner_ending};
pub(crate) use identity::{Identity, is_standard_output, is_standard_stream};
pub(crate) use mentions::{files_in_command, files_in_name};
pub(crate) use read::{open, read_text, source_name, unreadable};
pub(crate) use replace::{is_written_in_place, replace, unless_reader_left};
pub(crate) use usage::Usage;
