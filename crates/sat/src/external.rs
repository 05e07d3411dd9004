//! Any solver that reads a DIMACS file, run as a child process.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::system::child::ProcessTree;
use pegplan_base::system::cleanup::Temporary;
use pegplan_base::system::{cleanup, memory};
use web_time::Instant;

use super::answer::{self, SolverOutput};
use super::backend::{Backend, Query, SolverFault, TurnEnd};
use super::command::SolverCommand;
use super::monitor::ResourceMonitor;
use super::{Counts, Formula, Halt, Lit, Model, dimacs};

/// Runs the command afresh on the whole formula at every call.
pub(super) struct External {
    command: SolverCommand,
    budget: Budget,
    monitor: ResourceMonitor,
    formula: Formula,
    counts: Counts,
}

impl External {
    pub(super) fn new(command: SolverCommand, budget: &Budget) -> Self {
        let monitor = ResourceMonitor::new(budget);
        Self {
            command,
            budget: budget.clone(),
            monitor,
            formula: Formula::default(),
            counts: Counts::default(),
        }
    }

    /// The outer error is the solver's fault, the inner one the budget's.
    fn run(&mut self, assumed: Option<Lit>) -> Result<Result<SolverOutput, Stop>, SolverFault> {
        // Declared before the child, so that it is removed after the child is dead.
        let folder = cleanup::create(
            || tempfile::Builder::new().prefix("pegplan-").tempdir(),
            |folder| Temporary(folder.path().to_owned()),
        )?;
        let [cnf, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| folder.0.path().join(name));
        let mut file = Timed { file: File::create(&cnf)?, budget: &self.budget };
        let written = dimacs::write(&self.formula, assumed, &mut file);
        if let Err(stop) = self.budget.check() {
            return Ok(Err(stop));
        }
        written?;

        let mut child =
            self.spawn(&cnf, &result, [File::create(&stdout)?, File::create(&stderr)?])?;
        let status = match self.wait(&mut child, [&result, &stdout, &stderr])? {
            Ok(status) => status,
            Err(stop) => {
                self.counts.is_partial = true;
                return Ok(Err(stop));
            }
        };
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let output = read(&stdout);
        // 10 and 20 are the verdicts; cryptominisat gives up with 15, the others with 0.
        if !matches!(status.code(), Some(0 | 10 | 15 | 20)) {
            let errors = read(&stderr);
            let last = output.lines().chain(errors.lines()).rfind(|line| !line.trim().is_empty());
            let last_words = last.map(|line| format!(", saying {:?}", answer::excerpt(line)));
            return Err(SolverFault::Crashed {
                status,
                last_words: last_words.unwrap_or_default(),
            });
        }
        self.counts.add(answer::counts(&output));
        let text = if self.command.writes_result() { read(&result) } else { output };
        match (answer::read(&text, &self.formula, assumed)?, status.code()) {
            (SolverOutput::Unsatisfiable, Some(code @ 10))
            | (SolverOutput::Satisfiable(_), Some(code @ 20)) => {
                Err(SolverFault::Inconsistent(code))
            }
            (answer, _) => Ok(Ok(answer)),
        }
    }

    fn spawn(
        &self,
        cnf: &Path,
        result: &Path,
        [out, err]: [File; 2],
    ) -> Result<ProcessTree, SolverFault> {
        let mut process = self.command.process(cnf, result);
        process.stdin(Stdio::null()).stdout(out).stderr(err);
        ProcessTree::spawn(&mut process).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => SolverFault::Missing(error),
            _ => SolverFault::Io(error),
        })
    }

    fn wait(
        &self,
        child: &mut ProcessTree,
        files: [&Path; 3],
    ) -> Result<Result<ExitStatus, Stop>, SolverFault> {
        let most_output = (256 << 20) + 16 * self.formula.variables() as u64;
        let started = Instant::now();
        let longest_pause = memory::time_to_fill(self.budget.memory() / 8);
        loop {
            if let Some(status) = child.status()? {
                return Ok(Ok(status));
            }
            if let Err(stop) = self.monitor.check_with(|| child.memory()) {
                return Ok(Err(stop));
            }
            if files.iter().flat_map(fs::metadata).any(|file| file.len() > most_output) {
                return Err(SolverFault::Flood);
            }
            // Looking at 2% of the time so far keeps short runs well timed and long ones cheap.
            let pause = started.elapsed() / 50;
            thread::sleep(pause.clamp(Duration::from_micros(200), longest_pause));
        }
    }
}

impl Backend for External {
    fn declare(&mut self, variables: usize) {
        self.formula.declare(variables);
    }

    fn add(&mut self, clause: &[Lit]) {
        self.formula.add(clause.iter().copied());
    }

    fn solve(&mut self, query: Query) -> Result<TurnEnd<Model>, Halt> {
        let (solver, assumed) = (self.command.to_string(), query.assumed);
        match self.run(assumed).map_err(|fault| Halt::Failed(fault.of(solver)))?? {
            SolverOutput::Satisfiable(model) => Ok(TurnEnd::Found(model)),
            SolverOutput::Unsatisfiable => Ok(TurnEnd::Refuted),
            SolverOutput::Unknown => Err(Stop::Incomplete.into()),
        }
    }

    fn counts(&self) -> Counts {
        self.counts
    }
}

/// A file that takes no more once the time is up.
struct Timed<'a> {
    file: File,
    budget: &'a Budget,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
