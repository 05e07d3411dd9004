//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::limits::ProgressSink;

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(250);

/// Clears its bar when dropped.
pub(super) struct Progress {
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Progress {
    /// `None` unless standard error is a terminal.
    pub(super) fn on_terminal() -> Option<Self> {
        io::stderr().is_terminal().then(|| Self { bar: Arc::default() })
    }

    pub(super) fn sink(&self) -> ProgressSink {
        let (bar, began) = (self.bar.clone(), Instant::now());
        Arc::new(move |phase, done, total| {
            if began.elapsed() < PATIENCE {
                return;
            }
            // A thread that finds another drawing has nothing to add.
            let Ok(mut bar) = bar.try_lock() else { return };
            let bar = bar.get_or_insert_with(|| {
                let bar = ProgressBar::no_length().with_elapsed(began.elapsed());
                bar.enable_steady_tick(Duration::from_millis(100));
                bar
            });
            if bar.length() != Some(total) {
                let template = if total == 0 {
                    "{spinner} {msg}, {elapsed}"
                } else {
                    "{msg} [{bar:30}] {percent}%, {elapsed}"
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .expect("the templates are valid")
                        .progress_chars("=> "),
                );
                bar.set_length(total);
            }
            bar.set_position(done);
            bar.set_message(phase.to_owned());
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }
}
