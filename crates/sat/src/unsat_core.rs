//! A minimal unsatisfiable subset of a formula's clauses.
//!
//! Each clause hangs on a selector, and is tried for deletion in turn. Where the rest is still
//! unsatisfiable, all that the refutation did not use goes with it. Where it is not, the clause is
//! needed, and flipping the model's variables one at a time often shows others to be needed too
//! (Belov and Marques-Silva's model rotation). It runs on batsat, as varisat can name the wrong
//! assumptions when it is given several.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{BasicSolver, SolverInterface, lbool};
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::Lists;

use super::monitor::ResourceMonitor;
use super::{Formula, Lit};

/// batsat asks whether to stop before every decision, which is too often to read the clock.
const DECISIONS_PER_CHECK: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Open,
    Needed,
    Dropped,
}

/// The indices, in order, of clauses that have no model but have one without any of them. `None`
/// if the whole formula has a model.
pub fn minimal_core(formula: &Formula, budget: &Budget) -> Result<Option<Vec<usize>>, Stop> {
    budget.fits(2 * formula.size().bytes() + 300 * formula.clause_count() as u64)?;
    let mut search = CoreSearch::new(formula, budget)?;
    if search.solve_without(None)? {
        return Ok(None);
    }
    // Later clauses go first, which tends to leave the plain axioms and not the strengthening.
    while let Some(clause) = search.open.pop() {
        budget.progress("core", search.open.len() as u64, 0);
        if search.roles[clause] != Role::Open {
            continue;
        }
        if search.solve_without(Some(clause))? {
            search.rotate(clause)?;
        }
    }
    Ok(Some((0..formula.clause_count()).filter(|&at| search.roles[at] == Role::Needed).collect()))
}

struct CoreSearch<'a> {
    formula: &'a Formula,
    budget: &'a Budget,
    solver: BasicSolver,
    stopped: Rc<Cell<Option<Stop>>>,
    roles: Vec<Role>,
    /// The clauses still to try; some may have been settled since.
    open: Vec<usize>,
    /// The clauses in which each literal stands.
    occurrences: Lists<usize>,
}

fn slot(lit: Lit) -> usize {
    2 * lit.variable() + usize::from(lit.is_positive())
}

impl<'a> CoreSearch<'a> {
    fn new(formula: &'a Formula, budget: &'a Budget) -> Result<Self, Stop> {
        let (mut solver, stopped) = (BasicSolver::default(), Rc::new(Cell::new(None)));
        let (monitor, calls, shared) =
            (ResourceMonitor::new(budget), Cell::new(0), stopped.clone());
        solver.cb_mut().set_stop(move || {
            calls.set((calls.get() + 1) % DECISIONS_PER_CHECK);
            if calls.get() == 0 && shared.get().is_none() {
                shared.set(monitor.check().err());
            }
            shared.get().is_some()
        });
        let count = formula.clause_count();
        let places =
            (0..count).flat_map(|at| formula.clause(at).iter().map(move |&lit| (slot(lit), at)));
        let occurrences = Lists::grouped(2 * formula.variables() + 2, places);
        let (roles, open) = (vec![Role::Open; count], (0..count).collect());
        let mut search = Self { formula, budget, solver, stopped, roles, open, occurrences };
        for (at, clause) in formula.clauses().enumerate() {
            if at.is_multiple_of(4096) {
                budget.check()?;
            }
            let mut lits = vec![!search.selector(at)];
            lits.extend(clause.iter().map(|lit| search.lit(lit.variable(), lit.is_positive())));
            search.solver.add_clause_reuse(&mut lits);
        }
        Ok(search)
    }

    fn lit(&mut self, variable: usize, value: bool) -> batsat::Lit {
        batsat::Lit::new(self.solver.var_of_int(variable as u32 - 1), value)
    }

    fn selector(&mut self, clause: usize) -> batsat::Lit {
        self.lit(self.formula.variables() + 1 + clause, true)
    }

    fn settle(&mut self, clause: usize, role: Role) {
        self.roles[clause] = role;
        let selector = self.selector(clause);
        let unit = if role == Role::Needed { selector } else { !selector };
        self.solver.add_clause_reuse(&mut vec![unit]);
    }

    /// Whether the clauses that are left have a model, less one that has been taken from `open`.
    /// If not, that one and those that the refutation did not use are dropped.
    fn solve_without(&mut self, left_out: Option<usize>) -> Result<bool, Stop> {
        self.budget.check()?;
        self.open.retain(|&clause| self.roles[clause] == Role::Open);
        let open = self.open.clone();
        let assumed: Vec<_> = open.iter().map(|&clause| self.selector(clause)).collect();
        let verdict = self.solver.solve_limited(&assumed);
        if verdict == lbool::FALSE {
            let is_used =
                |selector: &batsat::Lit| self.solver.unsat_core_contains_var(selector.var());
            let unused = open.iter().zip(&assumed).filter(|(_, selector)| !is_used(selector));
            let unused: Vec<usize> = unused.map(|(&clause, _)| clause).chain(left_out).collect();
            unused.into_iter().for_each(|clause| self.settle(clause, Role::Dropped));
        } else if verdict != lbool::TRUE {
            return Err(self.stopped.get().unwrap_or(Stop::Incomplete));
        }
        Ok(verdict == lbool::TRUE)
    }

    /// Marks `first`, which alone the last model falsifies, and each clause that flips lead to.
    fn rotate(&mut self, first: usize) -> Result<(), Stop> {
        let model = self.solver.get_model().iter().map(|&value| value == lbool::TRUE);
        let mut values: Vec<bool> = [false].into_iter().chain(model).collect();
        self.settle(first, Role::Needed);
        // Each entry is a falsified clause, and how many of its variables have been flipped in turn.
        let mut path = vec![(first, 0)];
        while let Some((clause, tried)) = path.last_mut() {
            let lits = self.formula.clause(*clause);
            if *tried > 0 {
                values[lits[*tried - 1].variable()] ^= true;
            }
            let Some(&flipped) = lits.get(*tried) else {
                path.pop();
                continue;
            };
            *tried += 1;
            values[flipped.variable()] ^= true;
            let holds = |lit: &Lit| values[lit.variable()] == lit.is_positive();
            let mut falsified = self.occurrences[slot(!flipped)].iter().filter(|&&other| {
                self.roles[other] != Role::Dropped && !self.formula.clause(other).iter().any(holds)
            });
            if let (Some(&only), None) = (falsified.next(), falsified.next())
                && self.roles[only] == Role::Open
            {
                self.budget.check()?;
                self.settle(only, Role::Needed);
                path.push((only, 0));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use pegplan_base::Limits;

    use super::*;

    const VARIABLES: usize = 7;

    fn has_model<'a>(clauses: impl Iterator<Item = &'a [Lit]> + Clone) -> bool {
        (0..1 << VARIABLES).any(|bits: u32| {
            let holds = |lit: &Lit| (bits >> (lit.variable() - 1) & 1 == 1) == lit.is_positive();
            clauses.clone().all(|clause| clause.iter().any(holds))
        })
    }

    #[test]
    fn a_core_is_unsatisfiable_and_needs_each_of_its_clauses() {
        let (mut random, mut cores) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..1000 {
            let mut formula = Formula::default();
            formula.declare(VARIABLES);
            for _ in 0..random.usize(..50) {
                let length = if random.usize(..10) == 0 { 1 } else { random.usize(2..5) };
                formula
                    .add((0..length).map(|_| Lit::new(random.usize(1..=VARIABLES), random.bool())));
            }
            let core = minimal_core(&formula, &Limits::default().start()).unwrap();
            assert_eq!(core.is_none(), has_model(formula.clauses()));
            let Some(core) = core else { continue };
            let without =
                |gone| core.iter().filter(move |&&at| at != gone).map(|&at| formula.clause(at));
            assert!(!has_model(without(usize::MAX)), "{formula:?}");
            assert!(core.iter().all(|&gone| has_model(without(gone))), "{formula:?}");
            cores += 1;
        }
        assert!(cores > 200);
    }
}
