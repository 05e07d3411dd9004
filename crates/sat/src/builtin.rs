//! The two libraries that solve inside the process: varisat and batsat.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

use batsat::{SolverInterface, lbool};
use pegplan_base::limits::{Budget, Stop};
use varisat::{ExtendFormula, ProofFormat};

use super::backend::{Backend, Query, TurnEnd};
use super::monitor::ResourceMonitor;
use super::{Counts, Formula, Halt, Lit, Model};

/// Turns, and varisat's effort, are reckoned from what a solver shows while it runs.
const PROOF_BYTES_PER_CONFLICT: u64 = 512;
const DECISIONS_PER_CONFLICT: u64 = 4;
/// batsat asks before every decision, which is too often to read the clock.
const DECISIONS_PER_CHECK: u64 = 64;

/// What a running solver asks, now and then, whether to go on. It remembers why it said no.
struct StopCheck {
    monitor: ResourceMonitor,
    stopped: Cell<Option<Stop>>,
    /// The proof bytes or decisions that remain.
    work_left: Cell<u64>,
    /// Those that remain of this turn.
    turn_left: Cell<u64>,
    work_a_conflict: u64,
}

impl StopCheck {
    fn new(effort: Option<u64>, work_a_conflict: u64, budget: &Budget) -> Rc<Self> {
        Rc::new(Self {
            monitor: ResourceMonitor::new(budget),
            stopped: Cell::new(None),
            work_left: Cell::new(effort.unwrap_or(u64::MAX).saturating_mul(work_a_conflict)),
            turn_left: Cell::new(u64::MAX),
            work_a_conflict,
        })
    }

    /// Runs `solve`, which is to pause after about so many conflicts.
    fn turn<R>(&self, conflicts: Option<u64>, solve: impl FnOnce() -> R) -> R {
        self.turn_left.set(conflicts.unwrap_or(u64::MAX).saturating_mul(self.work_a_conflict));
        let result = solve();
        self.turn_left.set(u64::MAX);
        result
    }

    fn stops_after(&self, work: u64) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work));
        self.turn_left.set(self.turn_left.get().saturating_sub(work));
        if self.stopped.get().is_none() {
            let spent = (self.work_left.get() == 0).then_some(Stop::Incomplete);
            self.stopped.set(self.monitor.check().err().or(spent));
        }
        self.stopped.get().is_some() || self.turn_left.get() == 0
    }

    /// What it means that the solver has ended without a verdict.
    fn interruption(&self) -> Result<TurnEnd<Model>, Halt> {
        self.stopped.get().map_or(Ok(TurnEnd::Paused), |stop| Err(stop.into()))
    }
}

/// varisat has no interrupt, but it stops when it cannot write its proof. So it always writes
/// one, through this, which fails once the solver is to stop.
struct StoppableWriter<W> {
    stop_check: Rc<StopCheck>,
    target: W,
}

impl<W: Write> Write for StoppableWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stop_check.stops_after(bytes.len() as u64) {
            return Err(io::Error::other("stopped"));
        }
        self.target.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target.flush()
    }
}

pub(super) struct Varisat<'a> {
    solver: varisat::Solver<'a>,
    stop_check: Rc<StopCheck>,
    clause: Vec<varisat::Lit>,
    /// 0 until it is given a formula.
    variables: usize,
}

impl<'a> Varisat<'a> {
    pub(super) fn new(effort: Option<u64>, budget: &Budget) -> Self {
        Self::blank(StopCheck::new(effort, PROOF_BYTES_PER_CONFLICT, budget))
    }

    fn blank(stop_check: Rc<StopCheck>) -> Self {
        // Only the native format survives assumptions and clauses added between calls.
        Self::writing(io::sink(), ProofFormat::Varisat, stop_check)
    }

    fn writing(target: impl Write + 'a, format: ProofFormat, stop_check: Rc<StopCheck>) -> Self {
        let mut solver = varisat::Solver::new();
        solver.write_proof(StoppableWriter { stop_check: stop_check.clone(), target }, format);
        Self { solver, stop_check, clause: Vec::new(), variables: 0 }
    }
}

/// Writes a DRAT proof that `formula` is unsatisfiable, and returns false if it is not.
///
/// It takes a fresh varisat, whose DRAT output allows no assumption and no second call.
pub fn refute(
    formula: &Formula,
    proof: &mut dyn Write,
    budget: &Budget,
) -> io::Result<Result<bool, Stop>> {
    let stop_check = StopCheck::new(None, PROOF_BYTES_PER_CONFLICT, budget);
    let mut varisat = Varisat::writing(&mut *proof, ProofFormat::Drat, stop_check);
    // The proof numbers the variables in the order in which the solver first meets them.
    varisat.solver.new_var_iter(formula.variables()).for_each(drop);
    for (index, clause) in formula.clauses().enumerate() {
        if index % 4096 == 0
            && let Err(stop) = budget.check()
        {
            return Ok(Err(stop));
        }
        varisat.add(clause);
    }
    let solved =
        varisat.solver.solve().and_then(|found| varisat.solver.close_proof().map(|()| found));
    let stop = varisat.stop_check.stopped.get();
    drop(varisat);
    match (solved, stop) {
        (Ok(true), _) => Ok(Ok(false)),
        // varisat leaves out the empty clause when it meets the conflict while loading.
        (Ok(false), _) => proof.write_all(b"0\n").map(|()| Ok(true)),
        (Err(_), Some(stop)) => Ok(Err(stop)),
        (Err(error), None) => Err(io::Error::other(error.to_string())),
    }
}

fn to_varisat(lit: Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.variable() - 1, lit.is_positive())
}

impl Backend for Varisat<'_> {
    fn declare(&mut self, variables: usize) {
        self.variables = variables;
    }

    fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause.iter().copied().map(to_varisat));
        self.solver.add_clause(&self.clause);
    }

    fn solve(&mut self, query: Query) -> Result<TurnEnd<Model>, Halt> {
        if self.stop_check.stops_after(0) {
            return self.stop_check.interruption();
        }
        self.solver.assume(query.assumed.map(to_varisat).as_slice());
        if self.stop_check.turn(query.conflicts, || self.solver.solve()).is_err() {
            // A varisat that has been stopped panics if it is called again.
            *self = Self::blank(self.stop_check.clone());
            return self.stop_check.interruption();
        }
        Ok(self.solver.model().map_or(TurnEnd::Refuted, |lits| {
            let lits = lits.into_iter().map(|lit| Lit::new(lit.index() + 1, lit.is_positive()));
            TurnEnd::Found(Model::new(self.variables, lits))
        }))
    }

    fn is_blank(&self) -> bool {
        self.variables == 0
    }

    fn counts(&self) -> Counts {
        Counts::default()
    }
}

struct BatsatCallbacks {
    stop_check: Rc<StopCheck>,
    calls: Cell<u64>,
    /// Of the effort. Each conflict shows as a learnt clause, and so does a refuted assumption.
    conflicts_left: u64,
}

impl batsat::Callbacks for BatsatCallbacks {
    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: batsat::ClauseKind) {
        let is_learnt = matches!(kind, batsat::ClauseKind::Learnt);
        self.conflicts_left = self.conflicts_left.saturating_sub(is_learnt.into());
    }

    fn stop(&self) -> bool {
        let Self { stop_check, calls, conflicts_left } = self;
        calls.set(calls.get() + 1);
        if *conflicts_left == 0 && stop_check.stopped.get().is_none() {
            stop_check.stopped.set(Some(Stop::Incomplete));
        }
        stop_check.stopped.get().is_some()
            || stop_check.turn_left.get() == 0
            || calls.get().is_multiple_of(DECISIONS_PER_CHECK)
                && stop_check.stops_after(DECISIONS_PER_CHECK)
    }
}

pub(super) struct Batsat {
    solver: batsat::Solver<BatsatCallbacks>,
    stop_check: Rc<StopCheck>,
    clause: Vec<batsat::Lit>,
    variables: usize,
}

impl Batsat {
    pub(super) fn new(effort: Option<u64>, budget: &Budget) -> Self {
        let stop_check = StopCheck::new(None, DECISIONS_PER_CONFLICT, budget);
        let callbacks = BatsatCallbacks {
            stop_check: stop_check.clone(),
            calls: Cell::new(0),
            conflicts_left: effort.unwrap_or(u64::MAX),
        };
        let solver = batsat::Solver::new(batsat::SolverOpts::default(), callbacks);
        Self { solver, stop_check, clause: Vec::new(), variables: 0 }
    }

    fn lit(solver: &mut batsat::Solver<BatsatCallbacks>, lit: Lit) -> batsat::Lit {
        batsat::Lit::new(solver.var_of_int(lit.variable() as u32 - 1), lit.is_positive())
    }
}

impl Backend for Batsat {
    fn declare(&mut self, variables: usize) {
        self.variables = variables;
    }

    fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause.iter().map(|&lit| Self::lit(&mut self.solver, lit)));
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn solve(&mut self, query: Query) -> Result<TurnEnd<Model>, Halt> {
        let assumed = query.assumed.map(|lit| Self::lit(&mut self.solver, lit));
        let solve = || self.solver.solve_limited(assumed.as_slice());
        let verdict = self.stop_check.turn(query.conflicts, solve);
        if verdict == lbool::TRUE {
            let values = (1..).zip(self.solver.get_model());
            let lits = values.map(|(variable, &value)| Lit::new(variable, value == lbool::TRUE));
            Ok(TurnEnd::Found(Model::new(self.variables, lits)))
        } else if verdict == lbool::FALSE {
            Ok(TurnEnd::Refuted)
        } else {
            self.stop_check.interruption()
        }
    }

    fn counts(&self) -> Counts {
        let solver = &self.solver;
        Counts::new(solver.num_conflicts(), solver.num_decisions(), solver.num_propagations())
    }
}
