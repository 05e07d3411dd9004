//! Files as a whole: which one a path names, which may be written, and how one is replaced safely.

#[cfg(feature = "command")]
mod compression;
mod format;
mod identity;
mod mentions;
mod read;
mod replace;
mod usage;

#[cfg(feature = "command")]
pub use compression::{compressed, read_maybe_compressed};
pub use format::{Format, MANIFEST, PDDL_FILES, PDDL_MARK, TASK_MARK, inner_ending};
pub use identity::{Identity, checksum, is_standard_output, is_standard_stream};
pub use mentions::{files_in_command, files_in_name};
pub use read::{open, read_text, source_name, unreadable};
pub use replace::{is_written_in_place, replace, replaced_file, unless_reader_left};
pub use usage::Usage;
