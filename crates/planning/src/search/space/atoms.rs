//! Numbers the conditions of a task, so that the search needs to know of nothing but true things.
//!
//! An atom is a fact, under the fact's own number, or the negation of a fact that something needs
//! to be false. A state is the set of the atoms that hold.

use pegplan_base::lists::Lists;

use crate::search::bits;
use crate::task::{Condition, FactId, Goal, Task};

pub(crate) type Atom = u32;

/// Stands for no atom, operator or landmark.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) struct Atoms {
    conditions: Vec<Condition>,
    /// For each fact, the atom that it is false.
    negations: Vec<Atom>,
}

impl Atoms {
    pub(crate) fn new(task: &Task, goal: &Lists<Condition>) -> Self {
        let conditions = task.facts().map(Condition::from).collect();
        let mut atoms = Self { conditions, negations: vec![NONE; task.fact_count()] };
        let bodies = task.rules().flat_map(|(_, body)| body);
        let read = task.actions().flat_map(|action| action.reads());
        read.chain(bodies.chain(goal.items()).copied()).for_each(|need| atoms.include(need));
        // A derived fact is made false by making false what its rules need.
        let rules: Vec<_> = task.rules().collect();
        for &(head, body) in rules.iter().rev() {
            if atoms.find(!head).is_some() {
                body.iter().for_each(|&need| atoms.include(!need));
            }
        }
        atoms
    }

    fn include(&mut self, condition: Condition) {
        if self.find(condition).is_none() {
            self.negations[condition.fact().index()] = self.conditions.len() as Atom;
            self.conditions.push(condition);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.conditions.len()
    }

    #[inline]
    pub(crate) fn find(&self, condition: Condition) -> Option<Atom> {
        let fact = condition.fact().index();
        let atom = if condition.value() { fact as Atom } else { self.negations[fact] };
        (atom != NONE).then_some(atom)
    }

    /// The atoms of those of `conditions` that have one, as all do that the task reads.
    pub(crate) fn of(&self, conditions: &[Condition]) -> impl Iterator<Item = Atom> + Clone {
        conditions.iter().filter_map(|&condition| self.find(condition))
    }

    pub(crate) fn condition(&self, atom: Atom) -> Condition {
        self.conditions[atom as usize]
    }

    /// Makes `condition` hold in `state`.
    #[inline]
    pub(crate) fn set(&self, state: &mut [u64], condition: Condition) {
        self.find(condition).into_iter().for_each(|atom| bits::insert(state, atom));
        self.find(!condition).into_iter().for_each(|atom| bits::remove(state, atom));
    }

    /// The set of the atoms whose conditions pass `test`.
    pub(crate) fn such_that(&self, test: impl Fn(Condition) -> bool) -> Vec<u64> {
        bits::of(self.len(), (0..self.len() as Atom).filter(|&atom| test(self.condition(atom))))
    }
}

/// Lists of which every goal state meets at least one condition each. They say all that the goal
/// does, unless it allows some facts but not all.
pub(crate) fn goal_clauses(goal: &Goal) -> Lists<Condition> {
    let each =
        |facts: &[FactId], value| facts.iter().map(|fact| fact.is(value)).collect::<Vec<_>>();
    match goal {
        Goal::All(conditions) => conditions.iter().map(|&condition| [condition]).collect(),
        Goal::OneOfEach(lists) => lists.iter().map(|facts| each(facts, true)).collect(),
        Goal::AtMost { facts, count } => {
            facts.chunks_exact(count.saturating_add(1)).map(|facts| each(facts, false)).collect()
        }
    }
}
