//! The command's allocator: the system's, with huge pages asked for under large allocations, and a
//! note kept of any refusal.
//!
//! Searches reach into large tables at random, and must let go of gigabytes at once when their
//! time is up. Huge pages save a tenth or more of the time where tables are large and busy, and nothing
//! elsewhere. The library leaves this choice to its user.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The size of the last allocation that the system refused, or 0.
static REFUSED: AtomicUsize = AtomicUsize::new(0);
static IS_FATAL: AtomicBool = AtomicBool::new(false);

/// The allocator of the `plan` command, and no part of the library's interface.
pub struct CommandAllocator;

/// Address space that is set aside, untouched, for cleaning up after a refusal.
#[cfg(unix)]
static RESERVE: std::sync::Mutex<Option<memmap2::MmapMut>> = std::sync::Mutex::new(None);

#[cfg(unix)]
pub(super) fn set_reserve_aside() {
    if let Ok(mut reserve) = RESERVE.lock() {
        *reserve = memmap2::MmapMut::map_anon(4 << 20).ok();
    }
}

/// For the handler of SIGABRT. Rust aborts when it is refused memory that it cannot do without, so
/// this holds the thread while the watchdog ends the process as at any other limit.
#[cfg(unix)]
pub(super) fn hold_abort_if_refused() {
    const SECONDS: u32 = 3;
    const GAVE_UP: i32 = 3;
    if REFUSED.load(SeqCst) > 0 {
        drop(RESERVE.try_lock().map(|mut reserve| reserve.take()));
        IS_FATAL.store(true, SeqCst);
        // SAFETY: these calls take no pointers, and may be made in a signal handler.
        unsafe {
            libc::sleep(SECONDS);
            // The watchdog has been refused memory too.
            libc::_exit(GAVE_UP);
        }
    }
}

/// The size of the allocation that a thread is being held for, if one is.
pub(crate) fn fatal_refusal() -> Option<u64> {
    IS_FATAL.load(SeqCst).then(|| REFUSED.load(SeqCst) as u64)
}

#[inline]
fn noted(start: *mut u8, size: usize) -> *mut u8 {
    if start.is_null() {
        REFUSED.store(size, SeqCst);
    } else {
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(start, size);
    }
    start
}

#[cfg(target_os = "linux")]
#[inline]
fn ask_for_huge_pages(start: *mut u8, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    const PAGE: usize = 4 << 10;
    if size >= HUGE_PAGE {
        // Whole pages, so that the allocation stays one mapping, which can grow without a copy.
        let lead = start.addr() % PAGE;
        // SAFETY: the advice changes no contents and no permissions, and a refusal is harmless.
        unsafe { libc::madvise(start.wrapping_sub(lead).cast(), size + lead, libc::MADV_HUGEPAGE) };
    }
}

// SAFETY: every call is passed on to the system's allocator, whose result is returned unchanged.
unsafe impl GlobalAlloc for CommandAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that `System` needs.
        noted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        noted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        noted(unsafe { System.realloc(start, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
