//! Signals. Their handlers only take note, and the watchdog acts on the notes.
//!
//! Ctrl-C, SIGTERM and SIGHUP ask a search to stop, so that the best line so far is printed. At any
//! other time, and the second time, they end the process at once, as the other fatal signals do.
//! SIGXCPU, by which the system or a scheduler says that the processor time is up, is a time limit.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};
use std::sync::{Arc, LazyLock};

/// The flag that cancels searches.
static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static REQUESTS: AtomicU32 = AtomicU32::new(0);
static DEFERRED: AtomicBool = AtomicBool::new(false);
static URGENT: AtomicBool = AtomicBool::new(false);
/// The signal that has said that the processor time is up, or 0.
static OUT_OF_TIME: AtomicI32 = AtomicI32::new(0);
/// The signal that the process is to die of once it has cleaned up, or 0.
static FATAL: AtomicI32 = AtomicI32::new(0);

/// Runs `work`, during which Ctrl-C only sets the flag that `work` is given.
pub fn deferred<R>(work: impl FnOnce(Arc<AtomicBool>) -> R) -> R {
    let before = DEFERRED.swap(true, SeqCst);
    let result = work(REQUESTED.clone());
    DEFERRED.store(before, SeqCst);
    result
}

pub fn was_requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// Whether a signal has come that no search was there to take.
pub fn is_urgent() -> bool {
    URGENT.load(SeqCst)
}

pub(crate) fn is_deferred() -> bool {
    DEFERRED.load(SeqCst)
}

pub(crate) fn requests() -> u32 {
    REQUESTS.load(SeqCst)
}

pub(crate) fn is_out_of_time() -> bool {
    OUT_OF_TIME.load(SeqCst) != 0
}

/// For a command of many searches, which would only go on to the next at a time limit.
pub(crate) fn interrupt_if_out_of_time() {
    if is_out_of_time() && !was_requested() {
        FATAL.store(OUT_OF_TIME.load(SeqCst), SeqCst);
        request_stop();
    }
}

fn request_stop() {
    if REQUESTS.fetch_add(1, SeqCst) == 0 && !is_deferred() {
        URGENT.store(true, SeqCst);
    }
    REQUESTED.store(true, SeqCst);
}

/// Dies of the signal that was caught, if the parent should see that. A shell leaves its loop only
/// when its child died of the Ctrl-C; a program that sent a signal expects an exit code.
pub fn raise_again() {
    let signal: c_int = FATAL.load(SeqCst);
    if signal != 0 {
        // SAFETY: these calls take no pointers.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
pub(crate) fn install() {
    LazyLock::force(&REQUESTED);
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler touches only atomics. If it cannot be set, the default stays: to exit.
        let _ = unsafe { signal_hook_registry::register(signal, request_stop) };
    }
}

#[cfg(unix)]
pub(crate) use unix::{install, suspend_if_asked};

#[cfg(unix)]
mod unix {
    use std::ptr::{null, null_mut};

    use libc::{SIGABRT, SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXCPU, siginfo_t};

    use super::*;
    use crate::system::{allocator, cleanup};

    static SUSPEND: AtomicBool = AtomicBool::new(false);

    pub(crate) fn install() {
        LazyLock::force(&REQUESTED);
        allocator::set_reserve_aside();
        // These stay ignored if the parent, such as `nohup`, has asked for that.
        let optional = [SIGHUP, SIGTSTP, SIGXCPU, SIGALRM, libc::SIGUSR1, libc::SIGUSR2];
        let optional = optional.into_iter().filter(|&it| action(it).sa_sigaction != libc::SIG_IGN);
        for signal in [SIGINT, SIGTERM, SIGQUIT, SIGABRT].into_iter().chain(optional) {
            // SAFETY: the handler neither allocates nor waits for a lock. If it cannot be set, the
            // signal keeps its default.
            let _ = unsafe { signal_hook_registry::register_sigaction(signal, take_note) };
        }
    }

    fn take_note(info: &siginfo_t) {
        let signal = info.si_signo;
        match signal {
            SIGTSTP => SUSPEND.store(true, SeqCst),
            SIGXCPU => OUT_OF_TIME.store(signal, SeqCst),
            SIGABRT => allocator::hold_abort_if_refused(),
            SIGINT | SIGTERM | SIGHUP => {
                if signal == SIGHUP || is_from_terminal(info) {
                    FATAL.store(signal, SeqCst);
                }
                request_stop();
            }
            _ => {
                FATAL.store(signal, SeqCst);
                URGENT.store(true, SeqCst);
            }
        }
    }

    #[cfg(target_os = "linux")]
    fn is_from_terminal(info: &siginfo_t) -> bool {
        info.si_code == libc::SI_KERNEL
    }

    /// Other systems do not say, so this asks whether Ctrl-C could have reached the process.
    #[cfg(not(target_os = "linux"))]
    fn is_from_terminal(info: &siginfo_t) -> bool {
        // SAFETY: these calls take no pointers, and may be made in a signal handler.
        let is_foreground = |stream| unsafe { libc::tcgetpgrp(stream) == libc::getpgrp() };
        info.si_signo == SIGINT && (0..=2).any(is_foreground)
    }

    fn action(signal: c_int) -> libc::sigaction {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action = std::mem::zeroed();
            libc::sigaction(signal, null(), &mut action);
            action
        }
    }

    /// After Ctrl-Z, suspends the process with its children, and returns when it is continued.
    pub(crate) fn suspend_if_asked() {
        if SUSPEND.swap(false, SeqCst) {
            let handler = action(SIGTSTP);
            // SAFETY: the action that is put back is the one that was just read.
            cleanup::paused(|| unsafe {
                libc::signal(SIGTSTP, libc::SIG_DFL);
                libc::raise(SIGTSTP);
                libc::sigaction(SIGTSTP, &handler, null_mut());
            });
        }
    }
}
