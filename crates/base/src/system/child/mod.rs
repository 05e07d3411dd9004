//! A child process together with all that it starts, which are measured, paused and killed as one.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "unsupported.rs")]
mod family;

use std::io;
use std::process::{Child, Command, ExitStatus};

use self::family::Family;
use super::cleanup::{self, Leftover, Listed};

/// When this is dropped, the child and its descendants are killed.
pub struct ProcessTree {
    child: Child,
    family: Family,
    /// `None` once the family has been killed.
    listed: Option<Listed>,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let ((child, family), listed) =
            cleanup::create(|| Family::spawn(command), |(_, family)| family.clone())?;
        Ok(Self { child, family, listed: Some(listed) })
    }

    /// How the child ended, if it has. Whatever it left running in the background ends with it.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.listed.is_some() && !family::has_ended(&mut self.child)? {
            return Ok(None);
        }
        self.end().map(Some)
    }

    /// The bytes that all of its processes hold.
    pub fn memory(&self) -> u64 {
        self.family.memory()
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        // The child is waited for last: until then, its number cannot pass to another process.
        if let Some(_listed) = self.listed.take() {
            self.family.clear();
        }
        self.child.wait()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // It fails only if the child is gone already.
        let _ = self.end();
    }
}
