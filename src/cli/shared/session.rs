//! What every command gets: standard output, and the limits that the flags ask for.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pegplan_base::limits::watchdog::Watchdog;
pub(crate) use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_base::system::signals;
use pegplan_base::{Limits, Stop};
use serde::Serialize;

use super::global::GlobalArgs;
use super::progress::ProgressBar;

pub(crate) struct Session {
    /// Flushed when the command returns.
    pub(crate) out: BufWriter<StandardOutput>,
    pub(crate) json: bool,
    pub(crate) seed: u64,
    pub(crate) timeout: Option<Duration>,
    watchdog: Watchdog,
}

impl Session {
    /// Starts the clock: `--timeout` covers all that the command does, reading and printing too.
    pub(crate) fn new(args: &GlobalArgs, cut_short: fn(Stop, bool)) -> Self {
        let (json, timeout) = (args.json, args.limits.timeout);
        let limits = args.limits.tighten(Limits::default());
        let quit = move |stop| cut_short(stop, json);
        let watchdog = Watchdog::start(limits, timeout.filter(|&time| time != NO_TIMEOUT), quit);
        let out = BufWriter::with_capacity(1 << 16, StandardOutput);
        Self { out, json, seed: args.limits.seed.unwrap_or(0), timeout, watchdog }
    }

    /// For a command of many searches: from now on each has the limits to itself, and the command
    /// may wait between them for as long as it likes.
    pub(crate) fn limit_each_search(&self) {
        self.watchdog.limit_each_search();
    }

    /// `--timeout`, or the command's default.
    pub(crate) fn timeout_or(&self, default: Duration) -> Duration {
        self.timeout.unwrap_or(default)
    }

    /// The limits of the flags, with no Ctrl-C and no progress bar.
    pub(crate) fn limits(&self, timeout: Duration) -> Limits {
        let limits = self.watchdog.limits();
        if timeout == NO_TIMEOUT { limits } else { limits.timeout(timeout) }
    }

    /// Runs long work under the flags' limits, with a progress bar, and with Ctrl-C cancelling it.
    pub(crate) fn search<R>(&self, default_timeout: Duration, work: impl FnOnce(Limits) -> R) -> R {
        self.search_for(self.timeout_or(default_timeout), work)
    }

    /// As [`Session::search`], for work that prints as it goes. Where that is to the terminal there
    /// is no progress bar, which would be drawn across the list.
    pub(crate) fn list<R>(&self, default_timeout: Duration, work: impl FnOnce(Limits) -> R) -> R {
        self.search(default_timeout, |limits| {
            work(if io::stdout().is_terminal() { limits.on_progress(|_| ()) } else { limits })
        })
    }

    /// As [`Session::search`], for this long in place of the default.
    pub(crate) fn search_for<R>(&self, timeout: Duration, work: impl FnOnce(Limits) -> R) -> R {
        let progress = ProgressBar::on_terminal();
        let watcher = progress.iter().map(ProgressBar::watcher);
        let limits = watcher.fold(self.limits(timeout), Limits::on_progress);
        signals::deferred(|flag| work(limits.cancel_on(flag)))
    }

    /// Tells the user of a doubt. Under `--json`, the first object that is printed holds it too.
    pub(crate) fn warn(&self, warning: String) {
        remark(&warning);
        warnings().extend(self.json.then_some(warning));
    }

    /// Prints one JSON object on one line.
    pub(crate) fn print_json(&mut self, object: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, object)?;
        writeln!(self.out)
    }
}

/// Standard output, which remembers whether it has been written to.
pub(crate) struct StandardOutput;

static IS_OUTPUT_USED: AtomicBool = AtomicBool::new(false);

/// Those that the first JSON object is to hold.
fn warnings() -> MutexGuard<'static, Vec<String>> {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StandardOutput {
    /// Standard output, if an answer can still be printed there whole.
    pub(crate) fn take_if_unused() -> Option<Stdout> {
        (!IS_OUTPUT_USED.swap(true, Ordering::SeqCst)).then(io::stdout)
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Some objects are streamed and never held, so this is the one place that all of them pass.
        let opens_object = !IS_OUTPUT_USED.swap(true, Ordering::SeqCst) && bytes.starts_with(b"{");
        if opens_object && !warnings().is_empty() {
            write!(io::stdout(), r#"{{"warnings":{},"#, pegplan_question::json(&*warnings()))?;
            return Ok(1);
        }
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Tells the user something that is not part of the result.
pub(crate) fn remark(text: impl std::fmt::Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", pegplan_base::text::printable_lines(&text.to_string()));
}
