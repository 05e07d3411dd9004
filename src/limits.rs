//! Deadline, memory, threads, cancellation and progress, handed to every long computation.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// What a computation may spend.
///
/// The default has no timeout, half of the machine's memory and all of its cores.
///
/// ```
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
    progress: Option<ProgressSink>,
}

/// Receives the name of a phase, the work done and the work in all (0 where that is not known).
pub(crate) type ProgressSink = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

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

    pub(crate) fn report_to(self, sink: ProgressSink) -> Self {
        Self { progress: Some(sink), ..self }
    }

    /// Starts the clock.
    pub(crate) fn start(&self) -> Budget {
        let started = Instant::now();
        let deadline = self.timeout.and_then(|timeout| started.checked_add(timeout));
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
pub(crate) struct Budget {
    limits: Limits,
    started: Instant,
    deadline: Option<Instant>,
}

impl Budget {
    /// Fails once the time is up or the user has cancelled. It reads the clock, so hot loops call
    /// it about once a millisecond and not once a step.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Fails if holding `bytes` at once would pass the memory limit.
    pub(crate) fn fits(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.memory() { Ok(()) } else { Err(Stop::Memory { needed: bytes }) }
    }

    pub(crate) fn memory(&self) -> u64 {
        static DEFAULT: OnceLock<u64> = OnceLock::new();
        self.limits.memory.unwrap_or_else(|| *DEFAULT.get_or_init(|| machine_memory() / 2))
    }

    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.limits.threads.unwrap_or_else(|| *CORES.get_or_init(cores))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Reports that `done` of `total` units of `phase` are finished; `total` is 0 if unknown.
    pub(crate) fn progress(&self, phase: &str, done: u64, total: u64) {
        if let Some(sink) = &self.limits.progress {
            sink(phase, done, total);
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
}

/// A size as `--memory` reads it, rounded up so that passing it back is enough.
pub(crate) fn format_size(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{}K", bytes.div_ceil(1 << 10)),
        0x10_0000..0x4_0000_0000 => format!("{}M", bytes.div_ceil(1 << 20)),
        _ => format!("{}G", bytes.div_ceil(1 << 30)),
    }
}

/// The machine's memory, or the tightest limit of this process's control groups.
fn machine_memory() -> u64 {
    cgroup_limits().into_iter().fold(physical_memory().unwrap_or(8 << 30), u64::min)
}

#[cfg(unix)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    let [pages, size] =
        [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    u64::try_from(pages).ok()?.checked_mul(u64::try_from(size).ok()?)
}

#[cfg(not(unix))]
fn physical_memory() -> Option<u64> {
    None
}

fn cgroup_limits() -> Vec<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // A parent's limit binds its children too.
        limits.extend(std::path::Path::new(group).ancestors().filter_map(|folder| {
            let text =
                std::fs::read_to_string(format!("{root}{}/{file}", folder.display())).ok()?;
            text.trim().parse::<u64>().ok()
        }));
    }
    limits
}
