//! Deadline, memory, threads, cancellation and progress, handed to every long computation.

#[cfg(feature = "command")]
pub mod watchdog;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::system::memory;

/// The default timeout for finding a plan.
pub const PLAN_TIMEOUT: Duration = Duration::from_secs(30);
/// The default for counting and for proving the fewest moves; `--timeout 0` means the same.
pub const NO_TIMEOUT: Duration = Duration::ZERO;

/// What a computation may spend.
///
/// The default has no timeout, all cores, and half of the memory that the machine, its control
/// groups and `ulimit` allow.
///
/// ```
/// # mod pegplan { pub use pegplan_base::*; }
/// use std::time::Duration;
///
/// let limits = pegplan::Limits::default().timeout(Duration::from_secs(5)).memory(512 << 20);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Limits {
    timeout: Option<Duration>,
    memory: Option<u64>,
    threads: Option<usize>,
    cancel: Option<Arc<AtomicBool>>,
    progress: Option<Watcher>,
    /// Stops each computation then, if its timeout has not stopped it before.
    deadline: Option<Instant>,
    alarm: Option<Arc<Alarm>>,
    countdown: Option<(Arc<std::sync::atomic::AtomicI64>, Stop)>,
}

type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

/// How far a long computation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What it is doing, in words for people. They may change between releases.
    pub phase: &'a str,
    /// The units of this phase that are finished.
    pub done: u64,
    /// The units that it has in all, where that is known.
    pub total: Option<u64>,
}

impl Limits {
    /// Stops each computation this long after it began.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Keeps tables and formulas within this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Uses at most this many threads, and at least one. Answers do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Stops soon after `flag` is set, from another thread or a signal handler.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Tells `watcher` of the progress of long work. It may be called often and from any thread.
    ///
    /// ```
    /// # mod pegplan { pub use pegplan_base::*; }
    /// let limits = pegplan::Limits::default().on_progress(|now| assert!(!now.phase.is_empty()));
    /// ```
    pub fn on_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(watcher)), ..self }
    }

    /// Gives `stop` from every check of a budget but the first `checks`, for tests.
    #[doc(hidden)]
    pub fn stop_after_checks(self, checks: i64, stop: Stop) -> Self {
        Self { countdown: Some((Arc::new(checks.into()), stop)), ..self }
    }

    #[doc(hidden)]
    pub fn has_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    /// Takes each of these limits, unless a tighter one has been set.
    #[doc(hidden)]
    pub fn at_most(
        self,
        timeout: Option<Duration>,
        memory: Option<u64>,
        threads: Option<usize>,
    ) -> Self {
        Self {
            timeout: self.timeout.into_iter().chain(timeout).min(),
            memory: self.memory.into_iter().chain(memory).min(),
            threads: self.threads.into_iter().chain(threads).min(),
            ..self
        }
    }

    /// Starts the clock.
    #[doc(hidden)]
    pub fn start(&self) -> Budget {
        let started = Instant::now();
        let deadline = self.timeout.and_then(|timeout| started.checked_add(timeout));
        let deadline = deadline.into_iter().chain(self.deadline).min();
        Budget { limits: self.clone(), started, deadline }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("timeout", &self.timeout)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// [`Limits`] whose clock is running.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    started: Instant,
    deadline: Option<Instant>,
}

impl Budget {
    /// Fails once the time is up, the user has cancelled, or the command holds too much memory. It
    /// reads the clock, so hot loops call it about once a millisecond and not once a step.
    pub fn check(&self) -> Result<(), Stop> {
        let checked = self.check_time_and_flag();
        self.limits.alarm.as_ref().map_or(checked, |alarm| alarm.exchange(checked))
    }

    fn check_time_and_flag(&self) -> Result<(), Stop> {
        if let Some((checks, stop)) = &self.limits.countdown
            && checks.fetch_sub(1, Ordering::Relaxed) <= 0
        {
            return Err(*stop);
        }
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Whether a test has asked for a stop after so many checks.
    pub(crate) fn counts_checks(&self) -> bool {
        self.limits.countdown.is_some()
    }

    /// Fails if holding `bytes` at once would pass the memory limit.
    pub fn fits(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.memory() { Ok(()) } else { Err(Stop::Memory { needed: bytes }) }
    }

    pub fn memory(&self) -> u64 {
        static DEFAULT: OnceLock<u64> = OnceLock::new();
        self.limits.memory.unwrap_or_else(|| *DEFAULT.get_or_init(|| memory::allowed() / 2))
    }

    pub fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.limits.threads.unwrap_or_else(|| *CORES.get_or_init(cores))
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same budget, but ending after `time` from now at the latest.
    pub fn for_at_most(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, ..self.clone() }
    }

    /// For one of `parts` computations that run side by side: its part of the memory and of the
    /// threads. It reports no progress, which is left to the whole.
    pub fn share(&self, parts: usize) -> Self {
        let limits = Limits { progress: None, ..self.limits.clone() };
        let limits = limits.memory(self.memory() / parts as u64).threads(self.threads() / parts);
        Self { limits, ..*self }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Reports that `done` of `total` units of `phase` are finished; `total` is 0 if unknown.
    pub fn progress(&self, phase: &str, done: u64, total: u64) {
        if let Some(watcher) = &self.limits.progress {
            watcher(Progress { phase, done, total: (total > 0).then_some(total) });
        }
    }
}

/// What passes between budgets and a watchdog over the whole process: that memory or processor
/// time has run over, and that a stop has been noticed.
#[derive(Default)]
struct Alarm {
    /// The most memory that the process may hold.
    ceiling: u64,
    is_over: AtomicBool,
    /// Once it is set, every budget is out of time.
    has_expired: AtomicBool,
    heeded_time: AtomicBool,
    heeded_cancel: AtomicBool,
}

impl Alarm {
    /// The memory that the process holds. While that is over the ceiling, budgets fail their checks.
    fn measure(&self) -> u64 {
        let mut held = memory::held();
        if held > self.ceiling {
            memory::release_freed();
            held = memory::held();
        }
        self.is_over.store(held > self.ceiling, Ordering::Relaxed);
        held
    }

    /// Whether a budget has told its computation of `stop`.
    fn heeded(&self, stop: Stop) -> &AtomicBool {
        if stop == Stop::Cancelled { &self.heeded_cancel } else { &self.heeded_time }
    }

    /// Takes note of a budget's own check, and adds those on the whole process.
    fn exchange(&self, checked: Result<(), Stop>) -> Result<(), Stop> {
        let in_time =
            if self.has_expired.load(Ordering::Relaxed) { Err(Stop::Time) } else { Ok(()) };
        checked
            .and(in_time)
            .inspect_err(|&stop| self.heeded(stop).store(true, Ordering::Relaxed))?;
        // It is measured again, so that no search is stopped for what the one before it held.
        match self.is_over.load(Ordering::Relaxed).then(|| self.measure()) {
            Some(needed) if needed > self.ceiling => Err(Stop::Memory { needed }),
            _ => Ok(()),
        }
    }
}

/// Why a computation gave up. It never means that there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// The timeout passed.
    #[error("the time limit was reached")]
    Time,
    /// The memory limit is too low, or the system refused the memory.
    #[error("there is not enough memory: going on needs about {}, or more later", format_size(*.needed))]
    Memory {
        /// The bytes that the method needs or, where that is not known, that its next step needed.
        needed: u64,
    },
    /// The cancellation flag was set, as by Ctrl-C.
    #[error("it was interrupted")]
    Cancelled,
    /// The chosen method ended without deciding the question.
    #[error("this method is incomplete and ended without a proof")]
    Incomplete,
    /// An outside solver said "unsatisfiable", which the planner's own search could not confirm.
    #[error("the solver says unsatisfiable, but the planner's own search could not confirm it")]
    Unconfirmed,
    /// A number grew too long to compute with exactly.
    #[error("a number grew past the limit of about 2,400 digits")]
    Overflow,
}

/// A size as `--memory` reads it, rounded up so that passing it back is enough.
pub fn format_size(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{}K", bytes.div_ceil(1 << 10)),
        0x10_0000..0x4_0000_0000 => format!("{}M", bytes.div_ceil(1 << 20)),
        _ => format!("{}G", bytes.div_ceil(1 << 30)),
    }
}
