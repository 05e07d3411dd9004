//! Work on another thread, which is called off when nobody wants its result any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use pegplan_base::Limits;

pub(super) struct BackgroundJob<T> {
    thread: Option<JoinHandle<T>>,
    cancel: Arc<AtomicBool>,
}

impl<T: Send + 'static> BackgroundJob<T> {
    pub(super) fn start(limits: Limits, work: impl FnOnce(Limits) -> T + Send + 'static) -> Self {
        let cancel = Arc::new(AtomicBool::new(false));
        let limits = limits.cancel_on(cancel.clone());
        Self { thread: Some(thread::spawn(|| work(limits))), cancel }
    }

    /// The result, once, if it is there. A panic in the work is passed on.
    pub(super) fn take(&mut self) -> Option<T> {
        let finished = self.thread.take_if(|thread| thread.is_finished())?;
        Some(finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for BackgroundJob<T> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
