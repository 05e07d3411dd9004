//! Any solver that reads a DIMACS file, run as a child process.

use std::fs::{self, File};
use std::process::Stdio;

use pegplan_base::limits::{Budget, Stop};

use super::answer::{self, SolverOutput};
use super::backend::{Backend, Query, SolverFault, TurnEnd};
use super::command::SolverCommand;
use super::monitor::ResourceMonitor;
use super::{Counts, Formula, Halt, Lit, Model, dimacs, process};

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
        let folder = process::folder()?;
        let [cnf, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| folder.0.path().join(name));
        let written = dimacs::write(&self.formula, assumed, &self.budget, &mut File::create(&cnf)?);
        self.budget.check()?;
        written?;

        let mut child = self.command.process(&cnf, &result);
        child.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let (outputs, variables) = ([&*result, &stdout, &stderr], self.formula.variables());
        let status = process::run(&mut child, &outputs, variables, &self.monitor, &self.budget);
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
        match (answer::read_fresh(&text, &self.formula, assumed)?, status.code()) {
            (SolverOutput::Unsatisfiable, Some(code @ 10))
            | (SolverOutput::Satisfiable(_), Some(code @ 20)) => {
                Err(SolverFault::Inconsistent(code))
            }
            (answer, _) => Ok(answer),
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
