//! The value of every fact at one moment.

use super::{Condition, FactId};

/// The value of each fact of a task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    words: Vec<u64>,
}

impl State {
    /// Makes room for `facts` facts; the new ones are false.
    pub(super) fn grow(&mut self, facts: usize) {
        self.words.resize(facts.div_ceil(64), 0);
    }

    /// Whether a fact is true, or a condition is met.
    pub fn holds(&self, condition: impl Into<Condition>) -> bool {
        let condition = condition.into();
        let fact = condition.fact().index();
        let word = self.words.get(fact / 64).copied().unwrap_or(0);
        (word >> (fact % 64) & 1 == 1) == condition.value()
    }

    pub(crate) fn holds_all(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|&condition| self.holds(condition))
    }

    /// How many of `facts` are true.
    pub(crate) fn count(&self, facts: &[FactId]) -> usize {
        facts.iter().filter(|&&fact| self.holds(fact)).count()
    }

    pub(crate) fn set(&mut self, condition: Condition) {
        let fact = condition.fact().index();
        let word = &mut self.words[fact / 64];
        *word = *word & !(1 << (fact % 64)) | u64::from(condition.value()) << (fact % 64);
    }
}
