//! The end of the process, whether the command returns or a signal or a limit cuts it short.

use std::io::Write;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use pegplan_base::Stop;
pub(crate) use pegplan_base::system::signals::{deferred, was_requested};
use pegplan_base::system::{cleanup, signals};
use serde_json::json;

use super::exit::{Exit, stop_advice};
use super::session::{StandardOutput, remark};

/// The last words are given up after this long, as their reader may be what has stalled.
const LAST_WORDS: Duration = Duration::from_millis(50);

/// Ends a command that has not stopped by itself.
pub(crate) fn cut_short(stop: Stop, json: bool) {
    cleanup::clear_for_exit();
    if stop != Stop::Cancelled {
        let say = move || {
            remark(format_args!("error: {}", stop_advice(stop)));
            if json && let Some(mut out) = StandardOutput::take_if_unused() {
                let _ = writeln!(out, "{}", json!({ "status": "unknown", "stopped": stop }));
            }
        };
        let (done, wait) = mpsc::channel();
        let speaker = thread::Builder::new().stack_size(256 << 10).spawn(move || {
            say();
            done.send(())
        });
        match speaker {
            Ok(_) => drop(wait.recv_timeout(LAST_WORDS)),
            Err(_) => say(),
        }
    }
    signals::raise_again();
    std::process::exit(Exit::from(stop) as i32);
}

/// Ends a command that has returned `exit`.
pub(crate) fn finish(exit: Exit) -> ExitCode {
    cleanup::clear_for_exit();
    signals::raise_again();
    if signals::is_urgent() { Exit::Interrupted } else { exit }.into()
}
