//! Learning from a conflict: the first unique implication point (GRASP, Chaff), less the literals
//! that the others imply (Sörensson and Biere).

use super::ASSUMPTION_LEVEL;
use super::clauses::{Clauses, Conflict};
use super::vsids::Vsids;
use crate::trail::{Cause, Code, Trail};

/// How far back a literal's causes are followed to show it needless.
const DEEPEST: u32 = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unseen,
    /// It is in the clause, or follows from literals that are.
    Covered,
    Uncovered,
}

#[derive(Default)]
pub(super) struct Learner {
    /// The last clause learnt: first the literal that it asserts, then the latest of the others.
    pub(super) clause: Vec<Code>,
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// The levels of the clause, sorted.
    levels: Vec<u32>,
    /// The clause rests on the assumption.
    is_conditional: bool,
}

impl Learner {
    /// Adds the variables up to `last`.
    pub(super) fn grow(&mut self, last: usize) {
        self.marks.resize(last + 1, Mark::Unseen);
    }

    /// Learns from a conflict above the assumption's level, and returns the clause's glue. All
    /// that follows from `assumed` alone is replaced by that one literal.
    pub(super) fn learn(
        &mut self,
        conflict: Conflict,
        assumed: Code,
        trail: &Trail,
        clauses: &mut Clauses,
        vsids: &mut Vsids,
    ) -> u32 {
        self.resolve(conflict, trail, clauses);
        self.marked.iter().for_each(|&variable| vsids.bump(variable));
        vsids.decay();
        self.levels.clear();
        self.levels.extend(self.clause.iter().map(|&lit| trail.level_of(lit)));
        self.levels.sort_unstable();
        self.levels.dedup();

        let mut clause = std::mem::take(&mut self.clause);
        let asserted = clause[0];
        clause.retain(|&lit| lit == asserted || !self.causes_are_covered(lit, 0, trail, clauses));
        clause.extend(self.is_conditional.then_some(!assumed));
        if let Some(latest) = (1..clause.len()).max_by_key(|&at| trail.level_of(clause[at])) {
            clause.swap(1, latest);
        }
        self.clause = clause;
        clauses.ticks += 8 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|variable| self.marks[variable] = Mark::Unseen);
        self.levels.len() as u32
    }

    /// Resolves the conflict with causes until one literal of the last level is left.
    fn resolve(&mut self, (lit, mut cause): Conflict, trail: &Trail, clauses: &mut Clauses) {
        self.is_conditional = false;
        self.clause.clear();
        self.clause.push(lit);
        let mut unresolved = self.meet(lit, trail);
        let mut earlier = trail.lits.iter().rev();
        loop {
            clauses.mark_used(cause);
            for &other in clauses.antecedents(&cause) {
                unresolved += self.meet(other, trail);
            }
            let is_met = |lit: &&Code| self.marks[lit.variable()] == Mark::Covered;
            let &latest = earlier.find(is_met).expect("a conflict involves the last level");
            unresolved -= 1;
            if unresolved == 0 {
                self.clause[0] = !latest;
                return;
            }
            cause = trail.origins[latest.variable()].cause;
        }
    }

    /// Takes in a false literal, and returns 1 if it is a new one of the last level.
    fn meet(&mut self, lit: Code, trail: &Trail) -> usize {
        if self.marks[lit.variable()] == Mark::Covered || self.is_given(lit, trail) {
            return 0;
        }
        self.mark(lit, Mark::Covered);
        let is_last = trail.level_of(lit) == trail.level();
        self.clause.extend((!is_last).then_some(lit));
        usize::from(is_last)
    }

    /// Whether `lit` had its value before any decision. Notes if that takes the assumption.
    fn is_given(&mut self, lit: Code, trail: &Trail) -> bool {
        self.is_conditional |= trail.level_of(lit) == ASSUMPTION_LEVEL;
        trail.level_of(lit) <= ASSUMPTION_LEVEL
    }

    fn mark(&mut self, lit: Code, mark: Mark) {
        self.marks[lit.variable()] = mark;
        self.marked.push(lit.variable());
    }

    fn causes_are_covered(&mut self, lit: Code, depth: u32, trail: &Trail, all: &Clauses) -> bool {
        let cause = trail.origins[lit.variable()].cause;
        if depth == DEEPEST || matches!(cause, Cause::Decision) {
            return false;
        }
        all.antecedents(&cause).iter().all(|&other| {
            if self.is_given(other, trail) {
                return true;
            }
            if self.marks[other.variable()] == Mark::Unseen {
                let is_covered = self.levels.binary_search(&trail.level_of(other)).is_ok()
                    && self.causes_are_covered(other, depth + 1, trail, all);
                self.mark(other, if is_covered { Mark::Covered } else { Mark::Uncovered });
            }
            self.marks[other.variable()] == Mark::Covered
        })
    }
}
