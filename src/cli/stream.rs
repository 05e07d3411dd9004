//! Input of any length that is answered as it arrives.

use std::io::{BufRead, Write};
use std::path::Path;

use super::exit::{Failure, stop_advice};
use super::files;
use super::session::{NO_TIMEOUT, Session};
use crate::limits::Budget;

/// The clock for a stream, which has no timeout unless `--timeout` gives one.
pub(super) fn budget(session: &Session) -> Budget {
    session.limits(session.timeout_or(NO_TIMEOUT)).start()
}

pub(super) fn check(budget: &Budget) -> Result<(), Failure> {
    budget.check().map_err(|stop| Failure::new(stop.into(), stop_advice(stop)))
}

/// Hands `answer` each piece of a file, and then `None` for its end.
///
/// Output is flushed before each read, so a program that waits for an answer before it sends more
/// gets one, while a large file still costs only one write a piece.
pub(super) fn answer_pieces(
    path: &Path,
    budget: &Budget,
    session: &mut Session,
    mut answer: impl FnMut(Option<&[u8]>, &mut Session) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut source = files::open(path)?;
    loop {
        let piece = source.fill_buf().map_err(|error| files::unreadable(path, error))?;
        if piece.is_empty() {
            return answer(None, session);
        }
        check(budget)?;
        answer(Some(piece), session)?;
        let length = piece.len();
        source.consume(length);
        session.out.flush()?;
    }
}
