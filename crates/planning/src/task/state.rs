//! The value of every fact and fluent at one moment.

use fixedbitset::FixedBitSet;

use super::{Condition, FactId};
use crate::{FluentId, Number};

/// The value of each fact and each fluent of a task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    facts: FixedBitSet,
    pub(crate) values: Vec<Option<Number>>,
}

impl State {
    /// Makes room for `facts` facts; the new ones are false.
    pub(super) fn grow(&mut self, facts: usize) {
        self.facts.grow(facts);
    }

    /// Whether a fact is true, or a condition is met.
    pub fn holds(&self, condition: impl Into<Condition>) -> bool {
        let condition = condition.into();
        self.facts.contains(condition.fact().index()) == condition.value()
    }

    /// The value of a fluent, if it has one.
    pub fn value(&self, fluent: FluentId) -> Option<&Number> {
        self.values.get(fluent.index())?.as_ref()
    }

    /// Whether all of `conditions` are met.
    pub fn holds_all(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|&condition| self.holds(condition))
    }

    /// How many of `facts` are true.
    pub(crate) fn count(&self, facts: &[FactId]) -> usize {
        facts.iter().filter(|&&fact| self.holds(fact)).count()
    }

    pub(crate) fn set(&mut self, condition: Condition) {
        self.facts.set(condition.fact().index(), condition.value());
    }
}
