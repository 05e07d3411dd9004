//! CaDiCaL, linked into the process by the feature `cadical`.

use pegplan_base::limits::{Budget, Stop};

use super::backend::{Backend, Query, TurnEnd};
use super::monitor::ResourceMonitor;
use super::{Counts, Halt, Lit, Model};

/// Tells CaDiCaL when to stop, and counts the clauses that it learns: one for each conflict.
struct Supervisor {
    monitor: ResourceMonitor,
    stopped: Option<Stop>,
    conflicts: u64,
    effort: u64,
}

impl cadical::Callbacks for Supervisor {
    fn terminate(&mut self) -> bool {
        let spent = (self.conflicts >= self.effort).then_some(Stop::Incomplete);
        self.stopped = self.stopped.or(self.monitor.check().err()).or(spent);
        self.stopped.is_some()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts += 1;
    }
}

pub(super) struct Cadical {
    solver: cadical::Solver<Supervisor>,
    variables: usize,
    conflicts: u64,
}

impl Cadical {
    pub(super) fn new(effort: Option<u64>, budget: &Budget) -> Self {
        let (monitor, effort) = (ResourceMonitor::new(budget), effort.unwrap_or(u64::MAX));
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Supervisor { monitor, stopped: None, conflicts: 0, effort }));
        Self { solver, variables: 0, conflicts: 0 }
    }
}

impl Backend for Cadical {
    fn declare(&mut self, variables: usize) {
        self.variables = variables;
        self.solver.reserve(variables as i32);
    }

    fn add(&mut self, clause: &[Lit]) {
        self.solver.add_clause(clause.iter().map(|lit| lit.to_dimacs()));
    }

    fn solve(&mut self, query: Query) -> Result<TurnEnd<Model>, Halt> {
        if let Some(conflicts) = query.conflicts {
            let limit = i32::try_from(conflicts).unwrap_or(i32::MAX);
            self.solver.set_limit("conflicts", limit).expect("CaDiCaL has this limit");
        }
        let verdict = self.solver.solve_with(query.assumed.map(Lit::to_dimacs));
        let supervisor = self.solver.get_callbacks().expect("it was given one");
        self.conflicts = supervisor.conflicts;
        match (verdict, supervisor.stopped) {
            (Some(true), _) => {
                let lits = (1..=self.variables).map(|variable| Lit::new(variable, true));
                let held = lits.filter(|lit| self.solver.value(lit.to_dimacs()) == Some(true));
                Ok(TurnEnd::Found(Model::new(self.variables, held)))
            }
            (Some(false), _) => Ok(TurnEnd::Refuted),
            (None, Some(stop)) => Err(stop.into()),
            (None, None) => Ok(TurnEnd::Paused),
        }
    }

    fn counts(&self) -> Counts {
        Counts { conflicts: Some(self.conflicts), ..Counts::default() }
    }
}
