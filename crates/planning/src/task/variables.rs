//! The task over finite-domain variables (Helmert 2009).
//!
//! Facts of which at most one holds make one variable, which says which. The largest groups choose
//! their facts first, and each fact that is left is a variable by itself.

use std::cmp::Reverse;

use itertools::Itertools;
use pegplan_base::lists::Lists;
use rustc_hash::FxHashSet;

use super::{Action, Condition, FactId, Task};

/// A smaller group saves too little to pay for reading its field in a packed state.
const SMALLEST_GROUP: usize = 3;

/// A variable with a value: the place of its true fact, from 1, or 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Assignment {
    pub variable: u32,
    pub value: u32,
}

/// A condition on one variable. That of a single fact always says which value it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Is(Assignment),
    IsNot(Assignment),
}

impl Test {
    pub fn variable(self) -> usize {
        let (Self::Is(assignment) | Self::IsNot(assignment)) = self;
        assignment.variable as usize
    }

    /// Whether it holds where its variable has `value`.
    pub fn passes(self, value: u32) -> bool {
        match self {
            Self::Is(assignment) => assignment.value == value,
            Self::IsNot(assignment) => assignment.value != value,
        }
    }
}

/// Each fact belongs to one variable. Those of a single fact come first.
#[derive(Clone, Debug)]
pub struct Variables {
    domains: Lists<FactId>,
    of_fact: Vec<Assignment>,
}

impl Variables {
    pub(super) fn new(task: &Task) -> Self {
        let (mut is_grouped, mut groups) = (vec![false; task.fact_count()], Vec::new());
        for facts in task.groups().sorted_by_key(|facts| Reverse(facts.len())) {
            let left = facts.iter().copied().filter(|fact| !is_grouped[fact.index()]).collect_vec();
            if left.len() >= SMALLEST_GROUP {
                left.iter().for_each(|fact| is_grouped[fact.index()] = true);
                groups.push(left);
            }
        }
        let singles = task.facts().filter(|fact| !is_grouped[fact.index()]);
        let mut domains: Lists<FactId> = singles.map(|fact| [fact]).collect();
        groups.into_iter().for_each(|facts| domains.push(facts));
        let mut of_fact = vec![Assignment::default(); task.fact_count()];
        for (facts, variable) in domains.iter().zip(0..) {
            for (fact, value) in facts.iter().zip(1..) {
                of_fact[fact.index()] = Assignment { variable, value };
            }
        }
        Self { domains, of_fact }
    }

    /// The facts of each variable.
    pub fn domains(&self) -> impl ExactSizeIterator<Item = &[FactId]> {
        self.domains.iter()
    }

    pub fn test(&self, condition: Condition) -> Test {
        let held = self.of_fact[condition.fact().index()];
        match (condition.value(), self.domains[held.variable as usize].len()) {
            (true, _) => Test::Is(held),
            (false, 1) => Test::Is(Assignment { value: 0, ..held }),
            (false, _) => Test::IsNot(held),
        }
    }

    pub fn preconditions(&self, action: Action) -> impl Iterator<Item = Test> {
        action.preconditions().iter().map(|&need| self.test(need))
    }

    /// The effects of `action`, each after its conditions. Of two on a variable, the later wins.
    pub fn effects(&self, action: Action) -> Vec<(Vec<Test>, Assignment)> {
        let held = |effect: Condition| self.of_fact[effect.fact().index()];
        let added = action.effects().iter().filter(|effect| effect.value());
        let always_set: FxHashSet<u32> = added.map(|&effect| held(effect).variable).collect();
        let needs: FxHashSet<&Condition> = action.preconditions().iter().collect();
        let mut effects = Vec::new();
        for (when, effect) in action.all_effects().sorted_by_key(|(_, effect)| effect.value()) {
            let mut tests = when.iter().map(|&is| self.test(is)).collect_vec();
            if effect.value() {
                effects.push((tests, held(effect)));
            } else if !always_set.contains(&held(effect).variable) {
                // Deleting one of several facts changes the variable only where that one holds.
                let is_one_of_several = matches!(self.test(effect), Test::IsNot(_));
                if is_one_of_several && !needs.contains(&!effect) {
                    tests.push(Test::Is(held(effect)));
                }
                effects.push((tests, Assignment { value: 0, ..held(effect) }));
            }
        }
        effects
    }
}
