//! The one list of things that must not outlive the process: children, temporary files, and
//! changes to the terminal.
//!
//! Their owners clear them away when dropped. The list is for the times when nothing is dropped,
//! because a signal or a limit ends the process from another thread.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Something that the process would leave behind. Failures are passed over: nobody is left to tell.
pub trait Leftover: Send + Sync {
    /// The process is about to end.
    fn clear(&self);

    /// The process is about to be suspended, as by Ctrl-Z, or to print on the terminal.
    fn pause(&self) {}

    /// The process has been continued.
    fn resume(&self) {}
}

type List = Vec<Arc<dyn Leftover>>;

static LIST: Mutex<List> = Mutex::new(Vec::new());

fn list() -> MutexGuard<'static, List> {
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a leftover on the list until it is dropped.
#[must_use]
pub struct Listed(Arc<dyn Leftover>);

impl Drop for Listed {
    fn drop(&mut self) {
        list().retain(|other| !Arc::ptr_eq(other, &self.0));
    }
}

pub fn add(leftover: Arc<dyn Leftover>) -> Listed {
    list().push(leftover.clone());
    Listed(leftover)
}

/// Makes something and lists its leftover in one step, which the process cannot end in the middle of.
pub fn create<T, L: Leftover + 'static>(
    make: impl FnOnce() -> io::Result<T>,
    leftover: impl FnOnce(&T) -> L,
) -> io::Result<(T, Listed)> {
    let mut list = list();
    let made = make()?;
    let leftover: Arc<dyn Leftover> = Arc::new(leftover(&made));
    list.push(leftover.clone());
    Ok((made, Listed(leftover)))
}

/// Clears everything, the newest first. The list stays locked for good, so other threads halt
/// before they can make anything new, or report that their solver or file has vanished.
pub fn clear_for_exit() {
    let list = list();
    list.iter().rev().for_each(|leftover| leftover.clear());
    std::mem::forget(list);
}

/// Pauses everything for as long as `suspend` takes.
pub fn paused<R>(suspend: impl FnOnce() -> R) -> R {
    let list = list();
    list.iter().rev().for_each(|leftover| leftover.pause());
    let result = suspend();
    list.iter().for_each(|leftover| leftover.resume());
    result
}

/// A file, or a folder with all that is in it, which this process made for its own use.
pub struct Temporary(pub PathBuf);

impl Leftover for Temporary {
    fn clear(&self) {
        // Another thread may add a file to the folder while it is being emptied.
        for _ in 0..3 {
            let _ = std::fs::remove_file(&self.0).or_else(|_| std::fs::remove_dir_all(&self.0));
        }
    }
}
