//! A compact conflict-driven solver that lets its caller make the decisions.
//!
//! It exists because planning at competition size needs three things that neither varisat nor
//! batsat offers: decisions that work back from the goal, a search that pauses and resumes at no
//! cost, and questions about a prefix of the formula that leave the rest of it alone. With those,
//! one copy of a long formula serves many horizons at once.
//!
//! Stretches between restarts in which the [`Guide`] decides take turns with stretches in which the
//! most active variable gets the value that it last had. Both learn into the same clauses.

mod clauses;
mod learn;
mod rows;
#[cfg(test)]
mod tests;
mod vsids;

use clauses::{Clauses, Conflict};
use learn::Learner;
use pegplan_base::limits::{Budget, Stop};
use vsids::Vsids;

use super::backend::{Backend, Query, TurnEnd};
use super::monitor::ResourceMonitor;
use super::{Counts, Halt, Lit, Model};
use crate::guide::Assignment;
use crate::trail::{Cause, Code, Trail};

/// The level of the assumed literal. It is empty if nothing is assumed.
const ASSUMPTION_LEVEL: u32 = 1;
/// The conflicts between two restarts; the solver's own stretches are multiples, by Luby's rule.
const STRETCH: u64 = 60;
/// The solver's own decisions get so many ticks for each hundred of the guide's.
const OWN_PERCENT: u64 = 30;
const TICKS_PER_CHECK: u64 = 1 << 16;
/// Clauses are first forgotten after so many conflicts, and each later wait is a tenth of it longer.
const FIRST_REDUCTION: u64 = 2000;

pub(super) struct Guided {
    trail: Trail,
    clauses: Clauses,
    learner: Learner,
    vsids: Vsids,
    /// Phase saving: the value that each variable last had.
    phases: Vec<bool>,
    /// Variables taken off `vsids` because they are beyond the question.
    set_aside: Vec<usize>,
    is_refuted: bool,
    conflicts: u64,
    decisions: u64,
    effort: u64,
    own_stretches: u64,
    /// The ticks of the stretches in which a guide decided.
    guided_ticks: u64,
    reductions: u64,
    next_reduction: u64,
    next_check: u64,
    monitor: ResourceMonitor,
    clause: Vec<Code>,
}

impl Guided {
    pub(super) fn new(effort: Option<u64>, budget: &Budget) -> Self {
        Self {
            trail: Trail::new(),
            clauses: Clauses::default(),
            learner: Learner::default(),
            vsids: Vsids::new(),
            phases: Vec::new(),
            set_aside: Vec::new(),
            is_refuted: false,
            conflicts: 0,
            decisions: 0,
            effort: effort.unwrap_or(u64::MAX),
            own_stretches: 0,
            guided_ticks: 0,
            reductions: 0,
            next_reduction: FIRST_REDUCTION,
            next_check: 0,
            monitor: ResourceMonitor::new(budget),
            clause: Vec::new(),
        }
    }

    fn backtrack(&mut self, level: u32) {
        self.trail.backtrack(level, |lit| {
            self.phases[lit.variable()] = lit.is_positive();
            self.vsids.insert(lit.variable());
        });
    }

    /// Searches in stretches, with a restart after each, until the query is answered or paused.
    fn search(&mut self, query: &mut Query) -> Result<TurnEnd<Model>, Stop> {
        let pause = self.conflicts.saturating_add(query.conflicts.unwrap_or(u64::MAX));
        while self.conflicts < pause {
            if self.conflicts >= self.effort {
                return Err(Stop::Incomplete);
            }
            let ticks_before = self.clauses.ticks;
            let own_ticks = ticks_before - self.guided_ticks;
            let is_guided =
                query.guide.is_some() && self.guided_ticks * OWN_PERCENT <= own_ticks * 100;
            self.own_stretches += u64::from(!is_guided);
            let length = STRETCH * if is_guided { 1 } else { luby(self.own_stretches) };
            let ending = self.stretch(query, is_guided, pause.min(self.conflicts + length))?;
            if is_guided {
                self.guided_ticks += self.clauses.ticks - ticks_before;
            }
            if !matches!(ending, TurnEnd::Paused) {
                return Ok(ending);
            }
            let reduces = self.conflicts >= self.next_reduction;
            self.backtrack(if reduces { 0 } else { ASSUMPTION_LEVEL });
        }
        Ok(TurnEnd::Paused)
    }

    /// Searches until there have been `end` conflicts in all.
    fn stretch(
        &mut self,
        query: &mut Query,
        is_guided: bool,
        end: u64,
    ) -> Result<TurnEnd<Model>, Stop> {
        let assumed = Code::from(query.assumed.unwrap_or(Lit::TRUE));
        let beyond = Code::new(query.variables + 1, true);
        let mut is_continued = false;
        loop {
            self.check()?;
            if let Err(conflict) = self.clauses.propagate(&mut self.trail, beyond) {
                self.conflicts += 1;
                if self.trail.level() <= ASSUMPTION_LEVEL {
                    self.is_refuted = self.trail.level() == 0;
                    return Ok(TurnEnd::Refuted);
                }
                self.learn(conflict, assumed);
                is_continued = false;
            } else if self.trail.level() == 0 {
                self.reduce_if_due();
                self.trail.open_level();
                match self.trail.value(assumed) {
                    None => self.trail.assign(assumed, Cause::Decision),
                    Some(true) => {}
                    Some(false) => return Ok(TurnEnd::Refuted),
                }
            } else if self.conflicts >= end {
                return Ok(TurnEnd::Paused);
            } else {
                let advice = is_guided.then(|| self.ask_guide(query, is_continued)).flatten();
                let Some(lit) = advice.or_else(|| self.most_active(query.variables)) else {
                    return Ok(TurnEnd::Found(self.model(query.variables)));
                };
                self.trail.open_level();
                self.decisions += 1;
                self.trail.assign(lit, Cause::Decision);
                is_continued = true;
            }
        }
    }

    fn check(&mut self) -> Result<(), Stop> {
        if self.clauses.ticks < self.next_check {
            return Ok(());
        }
        self.next_check = self.clauses.ticks + TICKS_PER_CHECK;
        if self.clauses.is_full() {
            return Err(Stop::Memory { needed: pegplan_base::system::memory::held() });
        }
        self.monitor.check()
    }

    fn learn(&mut self, conflict: Conflict, assumed: Code) {
        let Self { learner, trail, clauses, vsids, .. } = self;
        let glue = learner.learn(conflict, assumed, trail, clauses, vsids);
        let level = learner.clause.get(1).map_or(0, |&lit| trail.level_of(lit));
        self.backtrack(level);
        let clause = &self.learner.clause;
        let cause = if level == 0 { Cause::Decision } else { self.clauses.add(clause, glue) };
        self.trail.assign(clause[0], cause);
    }

    fn reduce_if_due(&mut self) {
        if self.conflicts >= self.next_reduction {
            self.clauses.reduce(&self.trail);
            self.reductions += 1;
            self.next_reduction = self.conflicts + FIRST_REDUCTION * (10 + self.reductions) / 10;
        }
    }

    fn ask_guide(&mut self, query: &mut Query, is_continued: bool) -> Option<Code> {
        let (trail, scores) = (&self.trail, &self.vsids.scores[..]);
        let assignment = Assignment { trail, scores, renamed: query.renamed };
        let guide = query.guide.as_mut()?;
        let lit = guide.decide(&assignment, is_continued);
        self.clauses.ticks += guide.take_ticks();
        lit.map(|lit| assignment.code(lit)).filter(|&lit| trail.value(lit).is_none())
    }

    fn most_active(&mut self, last: usize) -> Option<Code> {
        loop {
            let variable = self.vsids.pop()?;
            let lit = Code::new(variable, self.phases[variable]);
            self.clauses.ticks += 8;
            if variable > last {
                self.set_aside.push(variable);
            } else if self.trail.value(lit).is_none() {
                return Some(lit);
            }
        }
    }

    fn model(&self, variables: usize) -> Model {
        let lits = self.trail.lits.iter().filter(|lit| lit.variable() <= variables);
        Model::new(variables, lits.map(|lit| Lit::new(lit.variable(), lit.is_positive())))
    }
}

/// Term `n`, from 1, of Luby's sequence 1 1 2 1 1 2 4 1 ...
pub fn luby(n: u64) -> u64 {
    let half = 1 << n.ilog2();
    if n == 2 * half - 1 { half } else { luby(n - half + 1) }
}

impl Backend for Guided {
    fn declare(&mut self, variables: usize) {
        if variables >= self.phases.len() {
            self.trail.grow(variables);
            self.clauses.grow(variables);
            self.learner.grow(variables);
            self.vsids.grow(variables);
            self.phases.resize(variables + 1, false);
        }
    }

    fn add(&mut self, clause: &[Lit]) {
        let lits = &mut self.clause;
        lits.clear();
        for lit in clause.iter().copied().map(Code::from) {
            match self.trail.value(lit) {
                None => lits.push(lit),
                Some(true) => return,
                Some(false) => {}
            }
        }
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => self.is_refuted = true,
            [only] => self.trail.assign(only, Cause::Decision),
            // A solver that is full stops at its next check, before it answers anything.
            _ if self.clauses.is_full() => self.next_check = 0,
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => _ = self.clauses.add(lits, 0),
        }
    }

    fn solve(&mut self, mut query: Query) -> Result<TurnEnd<Model>, Halt> {
        if self.is_refuted {
            return Ok(TurnEnd::Refuted);
        }
        let ending = self.search(&mut query);
        self.backtrack(0);
        self.set_aside.drain(..).for_each(|variable| self.vsids.insert(variable));
        Ok(ending?)
    }

    fn counts(&self) -> Counts {
        Counts::new(self.conflicts, self.decisions, self.clauses.propagations)
    }

    fn ticks(&self) -> u64 {
        self.clauses.ticks
    }
}
