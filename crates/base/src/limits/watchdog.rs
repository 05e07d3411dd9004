//! The thread that holds the whole command to its limits, and acts on signals.
//!
//! Searches check their budget and stop by themselves, with the best that they have. The watchdog
//! is for all else: a read or a write that blocks, a parser, a solver between two checks. It first
//! lets budgets know, and ends the process only if nothing takes notice.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use super::{Alarm, Limits, Stop};
use crate::system::{allocator, memory, signals};

/// How long after the deadline, and after a signal, the command may go on without having noticed.
const DEADLINE_GRACE: Duration = Duration::from_millis(120);
const SIGNAL_GRACE: Duration = Duration::from_secs(1);
/// How long a command that has noticed may take to free its memory and print what it has.
const WINDING_UP: Duration = Duration::from_secs(5);
/// Signals this close together are one: GNU `timeout` signals its child, and then its group.
const ECHO: Duration = Duration::from_millis(300);

/// The memory of the program itself and of each thread, which no budget counts.
const PROGRAM_BYTES: u64 = 2 << 20;
const THREAD_BYTES: u64 = 256 << 10;
/// Below this, stopping a command saves nothing worth having.
const LEAST_CEILING: u64 = 8 << 20;

#[derive(Clone)]
pub struct Watchdog {
    limits: Limits,
    alarm: Arc<Alarm>,
    deadline: Option<Instant>,
    binds_command: Arc<AtomicBool>,
}

impl Watchdog {
    /// Holds the process to the memory of `limits` and to `timeout` from now. `quit` is called from
    /// the watchdog's thread, and must end the process.
    pub fn start(
        limits: Limits,
        timeout: Option<Duration>,
        quit: impl FnOnce(Stop) + Send + 'static,
    ) -> Self {
        let budget = limits.start();
        let memory = budget.memory();
        memory::economise(memory);
        let uncounted = (PROGRAM_BYTES + THREAD_BYTES * budget.threads() as u64).max(memory / 16);
        let ceiling = memory.saturating_add(uncounted).max(LEAST_CEILING);
        let alarm = Arc::new(Alarm { ceiling, ..Alarm::default() });
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let watchdog = Self { limits, alarm, deadline, binds_command: Arc::new(true.into()) };
        let own = watchdog.clone();
        // With no thread to act on them, signals are better left to their defaults.
        if thread::Builder::new().stack_size(256 << 10).spawn(move || quit(own.patrol())).is_ok() {
            signals::install();
        }
        watchdog
    }

    /// Limits whose budgets stop when the command as a whole must.
    pub fn limits(&self) -> Limits {
        let deadline = self.deadline.filter(|_| self.binds_command.load(SeqCst));
        Limits { deadline, alarm: Some(self.alarm.clone()), ..self.limits.clone() }
    }

    /// From now on a limit ends only the search that reaches it, and the command goes on.
    pub fn limit_each_search(&self) {
        self.binds_command.store(false, SeqCst);
    }

    /// Returns when the process has to end.
    fn patrol(self) -> Stop {
        let (mut late, mut signalled) = (Overdue::default(), Overdue::default());
        let (mut echoes, mut pause) = (0, memory::time_to_fill(self.alarm.ceiling));
        loop {
            thread::sleep(pause);
            #[cfg(unix)]
            signals::suspend_if_asked();
            if let Some(refused) = allocator::fatal_refusal() {
                return Stop::Memory { needed: memory::held().saturating_add(refused) };
            }
            if signals::is_urgent() {
                return Stop::Cancelled;
            }
            if let requests @ 1.. = signals::requests() {
                if signalled.total < ECHO {
                    echoes = requests;
                }
                let is_heeded = self.alarm.heeded(Stop::Cancelled).load(SeqCst);
                if requests > echoes || signalled.is_past(SIGNAL_GRACE, pause, is_heeded) {
                    return Stop::Cancelled;
                }
            }
            let held = self.alarm.measure();
            if self.binds_command.load(SeqCst) {
                if signals::is_out_of_time() {
                    self.alarm.has_expired.store(true, SeqCst);
                }
                let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
                if (is_late || signals::is_out_of_time())
                    && late.is_past(
                        DEADLINE_GRACE,
                        pause,
                        self.alarm.heeded(Stop::Time).load(SeqCst),
                    )
                {
                    return Stop::Time;
                }
                // A search is left some room in which to come to its next check.
                let room = if signals::is_deferred() { self.alarm.ceiling / 16 } else { 0 };
                if held.saturating_sub(room) > self.alarm.ceiling {
                    return Stop::Memory { needed: held };
                }
            } else {
                signals::interrupt_if_out_of_time();
            }
            pause = memory::time_to_fill(self.alarm.ceiling.saturating_sub(held));
        }
    }
}

/// The time since the command should have stopped. It adds up the watchdog's pauses and reads no
/// clock, so that time spent suspended is not held against the command.
#[derive(Default)]
struct Overdue {
    total: Duration,
    stuck: Duration,
}

impl Overdue {
    fn is_past(&mut self, grace: Duration, pause: Duration, is_heeded: bool) -> bool {
        self.total += pause;
        let is_winding_up = is_heeded && !is_output_full();
        self.stuck = if is_winding_up { Duration::ZERO } else { self.stuck + pause };
        self.stuck > grace || self.total > WINDING_UP
    }
}

/// Whether a write to standard output would wait for its reader.
#[cfg(unix)]
fn is_output_full() -> bool {
    let mut output = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
    // SAFETY: the pointer is to one live `pollfd`.
    unsafe { libc::poll(&mut output, 1, 0) == 0 }
}

#[cfg(not(unix))]
fn is_output_full() -> bool {
    false
}
