//! The command's allocator: the system's, with huge pages asked for under large allocations.
//!
//! Searches reach into large tables at random, and must let go of gigabytes at once when their
//! time is up. Huge pages make both several times faster. The library leaves this choice to its user.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
const PAGE: usize = 4 << 10;

pub(crate) struct HugePages;

fn advised(start: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !start.is_null() {
        // Whole pages, so that the allocation stays one mapping, which can grow without a copy.
        let lead = start.addr() % PAGE;
        // SAFETY: the advice changes no contents and no permissions, and a refusal is harmless.
        unsafe { libc::madvise(start.wrapping_sub(lead).cast(), size + lead, libc::MADV_HUGEPAGE) };
    }
    start
}

// SAFETY: every call is passed on to the system's allocator, whose result is returned unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that `System` needs.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.realloc(start, layout, size) }, size)
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
