//! Input and output of any length, which are handled as they come and still keep to the limits.

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use pegplan_base::limits::Budget;

use super::exit::{Failure, stop_advice};
use super::session::{NO_TIMEOUT, Session};
use super::{files, interrupt};

/// While input is idle, the limits are checked this often.
const IDLE_CHECK: Duration = Duration::from_millis(20);

/// Runs `work` for what is left of the timeout after `spent`. Under `--json`, Ctrl-C only cancels
/// the budget, so that `work` can close its object.
pub(crate) fn timed<R>(
    session: &mut Session,
    default_timeout: Duration,
    spent: Duration,
    work: impl FnOnce(&Budget, &mut Session) -> R,
) -> R {
    let limits = session.limits(time_left(session.timeout_or(default_timeout), spent));
    if session.json {
        interrupt::deferred(|flag| work(&limits.cancel_on(flag).start(), session))
    } else {
        work(&limits.start(), session)
    }
}

/// What remains of `timeout`. It is never zero, which would mean no timeout.
pub(crate) fn time_left(timeout: Duration, spent: Duration) -> Duration {
    match timeout {
        NO_TIMEOUT => NO_TIMEOUT,
        _ => timeout.saturating_sub(spent).max(Duration::from_nanos(1)),
    }
}

pub(crate) fn check(budget: &Budget) -> Result<(), Failure> {
    budget.check().map_err(|stop| Failure::new(stop.into(), stop_advice(stop)))
}

/// Hands `answer` each piece of a file, and then `None` for its end.
///
/// Output is flushed before each wait, so a program that waits for an answer before it sends more
/// gets one, while a large file still costs only one write a piece.
pub(crate) fn answer_pieces(
    path: &Path,
    budget: &Budget,
    session: &mut Session,
    mut answer: impl FnMut(Option<&[u8]>, &mut Session) -> Result<(), Failure>,
) -> Result<(), Failure> {
    // A read cannot be given a deadline, so it is left to a thread that nobody waits for.
    let (sender, pieces) = mpsc::sync_channel(1);
    let source = path.to_owned();
    thread::Builder::new()
        .spawn(move || send_pieces(&source, &sender).map_err(|failure| sender.send(Err(failure))))
        .map_err(|error| files::unreadable(path, error))?;
    loop {
        let received = pieces.recv_timeout(IDLE_CHECK);
        check(budget)?;
        match received {
            Ok(piece) => answer(Some(&piece?), session)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return answer(None, session),
        }
        session.out.flush()?;
    }
}

fn send_pieces(path: &Path, sender: &SyncSender<Result<Vec<u8>, Failure>>) -> Result<(), Failure> {
    let mut source = files::open(path)?;
    loop {
        let piece = source.fill_buf().map_err(|error| files::unreadable(path, error))?.to_vec();
        source.consume(piece.len());
        if piece.is_empty() || sender.send(Ok(piece)).is_err() {
            return Ok(());
        }
    }
}
