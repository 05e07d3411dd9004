//! Ctrl-C. During a search it asks the search to stop, so that the best line so far is printed and
//! children and files are cleaned up. At any other time, and the second time, it exits at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

pub(super) fn install() {
    for signal in [SIGINT, SIGTERM] {
        // Handlers run in this order. If they cannot be set, the signal keeps its default: to exit.
        let _ = flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            EXIT_AT_ONCE.clone(),
        )
        .and_then(|_| flag::register(signal, EXIT_AT_ONCE.clone()))
        .and_then(|_| flag::register(signal, REQUESTED.clone()));
    }
}

/// Runs `work`, during which Ctrl-C only sets the flag that `work` is given.
pub(super) fn deferred<R>(work: impl FnOnce(Arc<AtomicBool>) -> R) -> R {
    let before = EXIT_AT_ONCE.swap(false, Ordering::SeqCst);
    let result = work(REQUESTED.clone());
    EXIT_AT_ONCE.store(before, Ordering::SeqCst);
    result
}

pub(super) fn was_requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
}
