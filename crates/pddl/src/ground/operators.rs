//! The ground problem before it is pruned, in a form that treats actions, effects and rules alike.

use pegplan_base::lists::Lists;
use pegplan_planning::{Condition, FactId};

use super::database::Database;
use super::durative::Activity;
use crate::model::{Object, Role};

/// An operator brings about its changes where its conditions hold.
#[derive(Default)]
pub(super) struct Operators {
    pub(super) origins: Vec<Origin>,
    pub(super) conditions: Lists<Condition>,
    pub(super) changes: Lists<Condition>,
    /// In the order of their operators.
    pub(super) activities: Vec<Activity>,
    /// The number of each predicate's first fact, and last that of the first disjunction
    /// or comparison.
    first_facts: Vec<usize>,
    pub(super) fact_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The preconditions of an action, and the effects that it always has. `numeric` is the
    /// number of what it does to numbers, which is 0 for nothing.
    Action { schema: u32, row: u32, numeric: u32 },
    /// A conditional effect of the operator `action`. All of them come right after it.
    Effect { action: u32, numeric: u32 },
    /// A rule for a derived fact.
    Rule,
    /// It stands for whatever makes a comparison true, and is taken to be always at hand.
    Comparison,
}

impl Origin {
    pub(super) fn numeric(self) -> usize {
        match self {
            Self::Action { numeric, .. } | Self::Effect { numeric, .. } => numeric as usize,
            Self::Rule | Self::Comparison => 0,
        }
    }
}

impl Operators {
    /// With a fact for each row of a predicate that is not static.
    pub(super) fn new(database: &Database) -> Self {
        let mut first_facts = vec![0];
        let mut fact_count = 0;
        for (predicate, relation) in database.model.predicates.iter().zip(&database.relations) {
            fact_count += if predicate.role == Role::Static { 0 } else { relation.len() as usize };
            first_facts.push(fact_count);
        }
        Self { first_facts, fact_count, ..Self::default() }
    }

    /// One with the same facts, and no operators.
    pub(super) fn stand_in(&self) -> Self {
        Self {
            first_facts: self.first_facts.clone(),
            fact_count: self.fact_count,
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(super) fn push(&mut self, origin: Origin, conditions: &[Condition], changes: &[Condition]) {
        self.origins.push(origin);
        self.conditions.push(conditions.iter().copied());
        self.changes.push(changes.iter().copied());
    }

    /// The conditional effects of `action`.
    pub(super) fn effects_of(&self, action: usize) -> impl Iterator<Item = usize> {
        (action + 1..self.len()).take_while(move |&operator| self.owner(operator) == action)
    }

    /// The action of a conditional effect. Any other operator is its own.
    pub(super) fn owner(&self, operator: usize) -> usize {
        match self.origins[operator] {
            Origin::Effect { action, .. } => action as usize,
            _ => operator,
        }
    }

    /// The operators that a plan takes if it takes `action`: all three of a durative action.
    pub(super) fn whole(&self, action: usize) -> impl Iterator<Item = usize> {
        let before = self.activities.partition_point(|it| it.parts[0] <= action);
        let own = self.activities[..before].last().filter(|it| it.parts.contains(&action));
        own.into_iter().flat_map(|it| it.parts).chain(own.is_none().then_some(action))
    }

    pub(super) fn fact(&self, predicate: usize, row: u32) -> FactId {
        FactId::new(self.first_facts[predicate] + row as usize)
    }

    /// The predicate and objects of a fact, unless it stands for a disjunction or a comparison.
    pub(super) fn atom<'a>(&self, fact: FactId, of: &'a Database) -> Option<(usize, &'a [Object])> {
        let next = self.first_facts.partition_point(|&first| first <= fact.index());
        let row = (fact.index() - self.first_facts[next - 1]) as u32;
        (next < self.first_facts.len()).then(|| (next - 1, of.relations[next - 1].row(row)))
    }

    pub(super) fn derived_facts(&self) -> impl Iterator<Item = FactId> + use<> {
        (self.first_facts[self.first_facts.len() - 1]..self.fact_count).map(FactId::new)
    }

    pub(super) fn new_derived_fact(&mut self) -> FactId {
        self.fact_count += 1;
        FactId::new(self.fact_count - 1)
    }

    /// Each fact's value at the start, or `None` if it is derived.
    pub(super) fn start(&self, database: &Database) -> Vec<Option<bool>> {
        let mut start = Vec::with_capacity(self.fact_count);
        for (number, predicate) in database.model.predicates.iter().enumerate() {
            let rows = 0..(self.first_facts[number + 1] - self.first_facts[number]) as u32;
            let is_fluent = predicate.role == Role::Fluent;
            start.extend(rows.map(|row| is_fluent.then_some(row < database.in_init[number])));
        }
        start.resize(self.fact_count, None);
        start
    }
}
