//! What both modules export and import. Text crosses as UTF-8, to and from `web/src/worker.js`.

use std::alloc::{GlobalAlloc, Layout, System};

use pegplan::{Limits, RequestError};

/// What the engines may count on. The rest of the 256 MiB to which `web/build` limits the module is
/// for the stack, the small things that they do not count, and gaps in the heap.
const MEMORY: u64 = 192 << 20;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Takes a reply, the complaint about a request, or the message of a panic.
    fn deliver(text: *const u8, length: usize);
    /// Is told of each allocation that fails. If the library cannot do without it, a trap follows.
    safe fn refused(bytes: usize);
}

fn hand_over(text: &str) {
    // SAFETY: the host only reads these bytes, and only during the call.
    unsafe { deliver(text.as_ptr(), text.len()) }
}

/// Room for the text of a request.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    Box::into_raw(vec![0_u8; length].into_boxed_slice()).cast()
}

/// Delivers what `reply_to` says to `text`, and returns whether that is a reply.
///
/// # Safety
///
/// `text` must be what `reserve(length)` gave, and is not to be used again.
pub unsafe fn answer_by(
    reply_to: fn(&str, &Limits) -> Result<String, RequestError>,
    text: *mut u8,
    length: usize,
) -> bool {
    std::panic::set_hook(Box::new(|panic| hand_over(&panic.to_string())));
    // SAFETY: by the caller's promise, this is the box that `reserve` let go of.
    let text = unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(text, length)) };
    let limits = Limits::default().memory(MEMORY).threads(1);
    let reply = reply_to(&String::from_utf8_lossy(&text), &limits);
    match &reply {
        Ok(reply) => hand_over(reply),
        Err(error) => hand_over(&error.to_string()),
    }
    reply.is_ok()
}

/// The usual allocator, which tells the host of a refusal, so that a trap for lack of memory can be
/// told from a fault.
struct ReportingAllocator;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

fn reported(start: *mut u8, bytes: usize) -> *mut u8 {
    if start.is_null() {
        refused(bytes);
    }
    start
}

// SAFETY: every call is passed on to the usual allocator, whose result is returned unchanged.
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that `System` needs.
        reported(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        reported(unsafe { System.realloc(start, layout, size) }, size)
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
