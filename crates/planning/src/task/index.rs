//! For each fact, the actions that read it, add it and delete it.

use itertools::Itertools;
use pegplan_base::lists::Lists;

use super::{ActionId, Condition, FactId, Task};

/// Every list is in the order of the actions, and names each once.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    readers: Lists<ActionId>,
    setters: Lists<ActionId>,
}

impl Index {
    pub(super) fn new(task: &Task) -> Self {
        let reading = task.actions().flat_map(|action| {
            // Preconditions name each fact once, so only the conditions of effects need sorting.
            let of_effects = action.conditional_effects().flat_map(|(conditions, _)| conditions);
            let of_effects = of_effects.map(|condition| condition.fact()).sorted().dedup();
            let needed = action.preconditions().iter().map(|need| need.fact()).dedup();
            needed.chain(of_effects).map(move |fact| (fact.index(), action.id))
        });
        let setting = task.actions().flat_map(|action| {
            action.all_effects().map(move |(_, effect)| (effect.index(), action.id)).dedup()
        });
        Self {
            readers: Lists::grouped(task.fact_count(), reading),
            setters: Lists::grouped(2 * task.fact_count(), setting),
        }
    }

    /// The actions that have `fact` in a precondition or in a condition of an effect.
    pub(crate) fn readers(&self, fact: FactId) -> &[ActionId] {
        &self.readers[fact.index()]
    }

    /// The actions that have this effect, if only under conditions.
    pub(crate) fn setters(&self, effect: Condition) -> &[ActionId] {
        &self.setters[effect.index()]
    }

    /// The actions that add or delete `fact`, each with that effect. One that does both comes twice.
    pub(crate) fn changes(
        &self,
        fact: FactId,
    ) -> impl Iterator<Item = (ActionId, Condition)> + Clone {
        let with = |effect| self.setters(effect).iter().map(move |&action| (action, effect));
        with(!fact).merge(with(fact.into()))
    }

    /// The actions that add or delete `fact`.
    pub(crate) fn changers(&self, fact: FactId) -> impl Iterator<Item = ActionId> {
        self.changes(fact).map(|(action, _)| action).dedup()
    }
}
