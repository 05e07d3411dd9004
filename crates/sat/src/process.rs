//! Runs an outside program within the limits, in a way that leaves no process or file behind.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{fs, io, thread};

use pegplan_base::limits::Budget;
use pegplan_base::system::child::ProcessTree;
use pegplan_base::system::cleanup::{self, Listed, Temporary};
use pegplan_base::system::memory;
use tempfile::TempDir;
use web_time::Instant;

use super::backend::SolverFault;
use super::monitor::ResourceMonitor;

/// What a program may print, whatever the size of its input.
const FREE_OUTPUT: u64 = 256 << 20;

/// A folder for one run's files.
pub(super) fn folder() -> io::Result<(TempDir, Listed)> {
    cleanup::create(
        || tempfile::Builder::new().prefix("pegplan-").tempdir(),
        |folder| Temporary(folder.path().to_owned()),
    )
}

/// Runs `process` to its end. It fails once one of its `outputs` is far past `likely_bytes`.
pub(super) fn run(
    process: &mut Command,
    outputs: &[&Path],
    likely_bytes: usize,
    monitor: &ResourceMonitor,
    budget: &Budget,
) -> Result<ExitStatus, SolverFault> {
    let mut child = ProcessTree::spawn(process).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => SolverFault::Missing(error),
        _ => SolverFault::Io(error),
    })?;
    let (started, most_output) = (Instant::now(), FREE_OUTPUT + 16 * likely_bytes as u64);
    let longest_pause = memory::time_to_fill(budget.memory() / 8);
    loop {
        let status = child.status()?;
        if outputs.iter().flat_map(fs::metadata).any(|file| file.len() > most_output) {
            return Err(SolverFault::Flood);
        } else if let Some(status) = status {
            return Ok(status);
        }
        monitor.check_with(|| child.memory())?;
        // Looking at 2% of the time so far keeps short runs well timed and long ones cheap.
        let pause = started.elapsed() / 50;
        thread::sleep(pause.clamp(Duration::from_micros(200), longest_pause));
    }
}
