//! Any solver that reads a DIMACS file, run as a child process.

use std::fs::{self, File};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{io, thread};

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
        let (monitor, (formula, counts)) = (ResourceMonitor::new(budget), Default::default());
        Self { command, budget: budget.clone(), monitor, formula, counts }
    }

    fn run(&mut self, assumed: Option<Lit>) -> Result<SolverOutput, SolverFault> {
        // Declared before the child, so that it is removed after the child is dead.
        let folder = cleanup::create(
            || tempfile::Builder::new().prefix("pegplan-").tempdir(),
            |folder| Temporary(folder.path().to_owned()),
        )?;
        let [cnf, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| folder.0.path().join(name));
        let written = dimacs::write(&self.formula, assumed, &self.budget, &mut File::create(&cnf)?);
        self.budget.check()?;
        written?;

        let mut process = self.command.process(&cnf, &result);
        process.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child = ProcessTree::spawn(&mut process).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => SolverFault::Missing(error),
            _ => SolverFault::Io(error),
        })?;
        let status = self.wait(&mut child, [&result, &stdout, &stderr]);
        self.counts.is_partial |= matches!(status, Err(SolverFault::Stopped(_)));
        let status = status?;
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let output = read(&stdout);
        // 10 and 20 are the verdicts; cryptominisat gives up with 15, the others with 0.
        if !matches!(status.code(), Some(0 | 10 | 15 | 20)) {
            let errors = read(&stderr);
            let last = output.lines().chain(errors.lines()).rfind(|line| !line.trim().is_empty());
            let saying = |line| format!(", saying {:?}", answer::excerpt(line));
            let last_words = last.map(saying).unwrap_or_default();
            return Err(SolverFault::Crashed { status, last_words });
        }
        self.counts.add(answer::counts(&output));
        let text = if self.command.writes_result() { read(&result) } else { output };
        match (answer::read(&text, &self.formula, assumed)?, status.code()) {
            (SolverOutput::Unsatisfiable, Some(code @ 10))
            | (SolverOutput::Satisfiable(_), Some(code @ 20)) => {
                Err(SolverFault::Inconsistent(code))
            }
            (answer, _) => Ok(answer),
        }
    }

    fn wait(&self, child: &mut ProcessTree, files: [&Path; 3]) -> Result<ExitStatus, SolverFault> {
        let most_output = (256 << 20) + 16 * self.formula.variables() as u64;
        let started = Instant::now();
        let longest_pause = memory::time_to_fill(self.budget.memory() / 8);
        loop {
            if let Some(status) = child.status()? {
                return Ok(status);
            }
            self.monitor.check_with(|| child.memory())?;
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
        match self.run(query.assumed) {
            Ok(SolverOutput::Satisfiable(model)) => Ok(TurnEnd::Found(model)),
            Ok(SolverOutput::Unsatisfiable) => Ok(TurnEnd::Refuted),
            Ok(SolverOutput::Unknown) => Err(Stop::Incomplete.into()),
            Err(SolverFault::Stopped(stop)) => Err(stop.into()),
            Err(fault) => Err(Halt::Failed(fault.of(&self.command))),
        }
    }

    fn counts(&self) -> Counts {
        self.counts
    }
}
