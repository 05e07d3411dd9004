//! The two solvers that run inside the process: varisat and batsat.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

use batsat::{SolverInterface, lbool};
use varisat::{ExtendFormula, ProofFormat};

use super::solver::Backend;
use super::watch::Watch;
use super::{Halt, Lit, Model};
use crate::limits::{Budget, Stop};

/// What a running solver asks, now and then, whether to go on. It remembers why it said no.
struct Brake {
    watch: Watch,
    applied: Cell<Option<Stop>>,
}

impl Brake {
    fn new(budget: &Budget) -> Rc<Self> {
        Rc::new(Self { watch: Watch::this_process(budget), applied: Cell::new(None) })
    }

    fn is_applied(&self) -> bool {
        if self.applied.get().is_none() {
            self.applied.set(self.watch.check().err());
        }
        self.applied.get().is_some()
    }

    fn reason(&self) -> Halt {
        Halt::Stopped(self.applied.get().unwrap_or(Stop::Incomplete))
    }
}

/// varisat has no interrupt, but it stops when it cannot write its proof. So it always writes
/// one, through this, which fails once the brake is applied.
struct BrakingWriter<W> {
    brake: Rc<Brake>,
    target: W,
}

impl<W: Write> Write for BrakingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.brake.is_applied() {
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
    brake: Rc<Brake>,
    clause: Vec<varisat::Lit>,
}

impl<'a> Varisat<'a> {
    pub(super) fn new(budget: &Budget) -> Self {
        // Only the native format survives assumptions and clauses added between calls.
        Self::writing(io::sink(), ProofFormat::Varisat, budget)
    }

    fn writing(target: impl Write + 'a, format: ProofFormat, budget: &Budget) -> Self {
        let brake = Brake::new(budget);
        let mut solver = varisat::Solver::new();
        solver.write_proof(BrakingWriter { brake: brake.clone(), target }, format);
        Self { solver, brake, clause: Vec::new() }
    }
}

fn to_varisat(lit: Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.variable() - 1, lit.is_positive())
}

impl Backend for Varisat<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause.iter().copied().map(to_varisat));
        self.solver.add_clause(&self.clause);
    }

    fn solve(&mut self, variables: usize, assumed: Option<Lit>) -> Result<Option<Model>, Halt> {
        // A varisat that has been stopped panics if it is called again.
        if self.brake.is_applied() {
            return Err(self.brake.reason());
        }
        self.solver.assume(assumed.map(to_varisat).as_slice());
        self.solver.solve().map_err(|_| self.brake.reason())?;
        Ok(self.solver.model().map(|lits| {
            let lits = lits.into_iter().map(|lit| Lit::new(lit.index() + 1, lit.is_positive()));
            Model::new(variables, lits)
        }))
    }

    fn conflicts(&self) -> Option<u64> {
        None
    }
}

pub(super) struct Batsat {
    solver: batsat::BasicSolver,
    brake: Rc<Brake>,
    clause: Vec<batsat::Lit>,
}

impl Batsat {
    pub(super) fn new(budget: &Budget) -> Self {
        let brake = Brake::new(budget);
        let mut solver = batsat::BasicSolver::default();
        let (shared, calls) = (brake.clone(), Cell::new(0_u32));
        // batsat asks before every decision, which is too often to read the clock.
        solver.cb_mut().set_stop(move || {
            calls.set(calls.get().wrapping_add(1));
            shared.applied.get().is_some() || calls.get().is_multiple_of(64) && shared.is_applied()
        });
        Self { solver, brake, clause: Vec::new() }
    }

    fn lit(solver: &mut batsat::BasicSolver, lit: Lit) -> batsat::Lit {
        batsat::Lit::new(solver.var_of_int(lit.variable() as u32 - 1), lit.is_positive())
    }
}

impl Backend for Batsat {
    fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause.iter().map(|&lit| Self::lit(&mut self.solver, lit)));
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn solve(&mut self, variables: usize, assumed: Option<Lit>) -> Result<Option<Model>, Halt> {
        let assumed = assumed.map(|lit| Self::lit(&mut self.solver, lit));
        let verdict = self.solver.solve_limited(assumed.as_slice());
        if verdict == lbool::TRUE {
            let values = (1..).zip(self.solver.get_model());
            let lits = values.map(|(variable, &value)| Lit::new(variable, value == lbool::TRUE));
            Ok(Some(Model::new(variables, lits)))
        } else if verdict == lbool::FALSE {
            Ok(None)
        } else {
            Err(self.brake.reason())
        }
    }

    fn conflicts(&self) -> Option<u64> {
        Some(self.solver.num_conflicts())
    }
}
