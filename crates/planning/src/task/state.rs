//! The value of every fact at one moment.

use fixedbitset::FixedBitSet;

use super::{Condition, FactId};

/// The value of each fact of a task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(FixedBitSet);

impl State {
    /// Makes room for `facts` facts; the new ones are false.
    pub(super) fn grow(&mut self, facts: usize) {
        self.0.grow(facts);
    }

    /// Whether a fact is true, or a condition is met.
    pub fn holds(&self, condition: impl Into<Condition>) -> bool {
        let condition = condition.into();
        self.0.contains(condition.fact().index()) == condition.value()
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
        self.0.set(condition.fact().index(), condition.value());
    }
}
