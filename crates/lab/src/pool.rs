//! Runs side by side, each in a process of its own.
//!
//! A fresh process has a processor time and a peak memory that belong to one run, inherits no heap
//! from the run before, and can crash without ending the experiment. It is this program again, as
//! `plan compare --worker`: it reads its job from standard input and prints its row. That input
//! then stays open, and its end tells the worker to stop, even if this process is killed outright.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use crate::{Resources, Row, Run, RunLimits, job};

/// How often Ctrl-C is looked for.
const TICK: Duration = Duration::from_millis(20);
/// The exit code of a worker that the system has refused memory.
const GAVE_UP: i32 = 3;

/// A run's place in the experiment, and what its worker left.
type Ended = (usize, io::Result<Output>);

/// When it is dropped, the workers are stopped and waited for.
pub struct Pool<'a> {
    program: PathBuf,
    runs: &'a [Run],
    limits: RunLimits,
    resources: Resources,
    verbosity: u8,
    /// The input of each worker that is running.
    inputs: HashMap<usize, Option<ChildStdin>>,
    sender: Sender<Ended>,
    ended: Receiver<Ended>,
}

impl<'a> Pool<'a> {
    pub fn new(
        program: PathBuf,
        runs: &'a [Run],
        limits: RunLimits,
        resources: Resources,
        verbosity: u8,
    ) -> Self {
        let resources = Resources { memory: Some(resources.memory_each()), ..resources };
        let (sender, ended) = mpsc::channel();
        Self { program, runs, limits, resources, verbosity, inputs: HashMap::new(), sender, ended }
    }

    pub fn has_room(&self) -> bool {
        self.inputs.len() < self.resources.side_by_side()
    }

    /// Starts the run at `place`. A failure to start comes back as its row.
    pub fn start(&mut self, place: usize) {
        let input = self.spawn(place).unwrap_or_else(|error| {
            self.sender.send((place, Err(error))).expect("the pool holds the receiver");
            None
        });
        self.inputs.insert(place, input);
    }

    fn spawn(&self, place: usize) -> io::Result<Option<ChildStdin>> {
        let run = &self.runs[place];
        let mut child = Command::new(&self.program)
            .args(["compare", "--worker"])
            .args(job::flags(run, self.limits, self.resources))
            .args((0..self.verbosity).map(|_| "-v"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut input = child.stdin.take().expect("it is piped");
        // A worker that has died already is reported by how it died.
        let _ = writeln!(input, "{}", job::text(run));
        let sender = self.sender.clone();
        thread::Builder::new().spawn(move || sender.send((place, child.wait_with_output())))?;
        Ok(Some(input))
    }

    /// The place and the row of the next run to end. `None` if none is running, or on Ctrl-C.
    pub fn next_row(&mut self, budget: &Budget) -> Option<(usize, Row)> {
        while !self.inputs.is_empty() {
            let ended = self.ended.recv_timeout(TICK).ok();
            let is_cancelled = budget.check() == Err(Stop::Cancelled);
            if is_cancelled {
                self.inputs.values_mut().for_each(|input| *input = None);
            }
            let Some((place, output)) = ended else { continue };
            self.inputs.remove(&place);
            let printed = output.as_ref().map_or(&[][..], |output| &output.stdout);
            match serde_json::from_slice(printed) {
                Ok(row) => return Some((place, row)),
                Err(_) if is_cancelled => {}
                Err(_) => return Some((place, self.row_of_failure(place, output))),
            }
        }
        None
    }

    fn row_of_failure(&self, place: usize, output: io::Result<Output>) -> Row {
        let row =
            Row { max_bytes: self.resources.memory, ..self.runs[place].blank_row(self.limits) };
        match output.map(|output| output.status) {
            Ok(status) if status.code() == Some(GAVE_UP) => row.stopped_by("memory"),
            Ok(status) => row.failed(format!("a run's process ended with no result ({status})")),
            Err(error) => row.failed(format!("a run's process could not be started: {error}")),
        }
    }

    /// For the worker: ends it, as a signal would, once `input` is closed.
    pub fn stop_at_end_of(mut input: impl io::Read + Send + 'static) {
        thread::spawn(move || {
            let _ = io::copy(&mut input, &mut io::sink());
            // SAFETY: the call takes no pointers.
            unsafe { libc::raise(libc::SIGTERM) };
        });
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        let running = std::mem::take(&mut self.inputs).len();
        self.ended.iter().take(running).for_each(drop);
    }
}
