//! `tracing` logs on standard error, by `-v` or `RUST_LOG`.

use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

pub(crate) fn start(verbosity: u8) {
    let filter = std::env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
    let warn = |error: &_| drop(writeln!(io::stderr(), "warning: RUST_LOG is ignored: {error}"));
    let from_environment =
        filter.and_then(|filter| filter.parse::<Targets>().inspect_err(warn).ok());
    let level =
        [Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE][usize::from(verbosity.min(3))];
    let targets: Targets = from_environment.unwrap_or_else(|| Targets::new().with_default(level));
    let subscriber = fmt()
        .with_max_level(Level::TRACE)
        .with_timer(fmt::time::uptime())
        .log_internal_errors(false);
    subscriber.with_writer(io::stderr).finish().with(targets).init();
}
