//! An action as it is stated, and its normal form.

use super::{ActionId, Condition, FactId, Task, Update};

/// States one action of a [`TaskBuilder`](super::TaskBuilder). Each call adds to the ones before.
///
/// An action reads the state before it. Where it both adds and deletes a fact, the fact ends true.
#[derive(Debug)]
pub struct ActionBuilder<'a> {
    pub(super) id: ActionId,
    pub(super) draft: &'a mut Draft,
}

impl ActionBuilder<'_> {
    /// The action can be taken only where all these hold.
    pub fn needs(self, conditions: impl IntoIterator<Item: Into<Condition>>) -> Self {
        self.draft.preconditions.extend(conditions.into_iter().map(Into::into));
        self
    }

    /// It makes these facts true.
    pub fn adds(self, facts: impl IntoIterator<Item = FactId>) -> Self {
        self.draft.effects.extend(facts.into_iter().map(Condition::from));
        self
    }

    /// It makes these facts false.
    pub fn deletes(self, facts: impl IntoIterator<Item = FactId>) -> Self {
        self.draft.effects.extend(facts.into_iter().map(|fact| !fact));
        self
    }

    /// It makes each of these conditions hold.
    #[doc(hidden)]
    pub fn brings_about(self, effects: impl IntoIterator<Item = Condition>) -> Self {
        self.draft.effects.extend(effects);
        self
    }

    /// Where all of `conditions` hold, it also has `effects`.
    pub fn when(
        self,
        conditions: impl IntoIterator<Item: Into<Condition>>,
        effects: impl IntoIterator<Item: Into<Condition>>,
    ) -> Self {
        let conditions: Vec<Condition> = conditions.into_iter().map(Into::into).collect();
        let effects = effects.into_iter().map(|effect| (effect.into(), conditions.clone()));
        self.draft.conditional.extend(effects);
        self
    }

    /// It changes numeric fluents.
    ///
    /// Increases of one fluent add up. The action cannot be taken where an update has no value, or
    /// where an assignment meets another update of its fluent that disagrees.
    pub fn updates(self, updates: impl IntoIterator<Item = Update>) -> Self {
        self.draft.updates.extend(updates);
        self
    }

    /// It costs this much and not 1. The most is 2<sup>40</sup>.
    pub fn cost(self, cost: u64) -> Self {
        self.draft.cost = cost;
        self
    }

    /// How plans will name the action.
    pub fn id(self) -> ActionId {
        self.id
    }
}

/// The action that is being stated. One draft serves them all, to spare allocations.
#[derive(Debug, Default)]
pub(super) struct Draft {
    preconditions: Vec<Condition>,
    effects: Vec<Condition>,
    /// Each effect, with its conditions.
    conditional: Vec<(Condition, Vec<Condition>)>,
    pub(super) updates: Vec<Update>,
    pub(super) cost: u64,
    /// For each condition, the last action that needs it and the last that always sets it,
    /// counted from 1.
    needed_by: Vec<u32>,
    set_by: Vec<u32>,
}

impl Draft {
    pub(super) fn reads(&self) -> impl Iterator<Item = Condition> {
        let of_effects = self.conditional.iter().flat_map(|pair| &pair.1);
        let of_updates = self.updates.iter().flat_map(|update| &update.when);
        self.preconditions.iter().chain(of_effects).chain(of_updates).copied()
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = Condition> {
        self.effects.iter().chain(self.conditional.iter().map(|pair| &pair.0)).copied()
    }

    pub(super) fn clear(&mut self) {
        self.preconditions.clear();
        self.effects.clear();
        self.conditional.clear();
        self.updates.clear();
    }

    /// Appends the action to `task` in its normal form, and leaves the draft empty.
    pub(super) fn move_into(&mut self, task: &mut Task) {
        let this = task.costs.len() as u32 + 1;
        self.needed_by.resize(2 * task.fact_count(), 0);
        self.set_by.resize(2 * task.fact_count(), 0);
        let Self { preconditions, effects, conditional, needed_by, set_by, .. } = self;

        preconditions.retain(|need| std::mem::replace(&mut needed_by[need.index()], this) != this);
        let is_needed = |condition: Condition| needed_by[condition.index()] == this;
        if let Some(&need) = preconditions.iter().find(|&&need| is_needed(!need)) {
            *preconditions = vec![need, !need];
            effects.clear();
            conditional.clear();
        }
        conditional.retain_mut(|(effect, when)| {
            when.retain(|&condition| !is_needed(condition));
            when.sort_unstable();
            when.dedup();
            effects.extend(when.is_empty().then_some(*effect));
            let is_possible = !when.iter().any(|&condition| is_needed(!condition))
                && when.windows(2).all(|pair| pair[0] != !pair[1]);
            is_possible && !when.is_empty()
        });
        effects.retain(|effect| std::mem::replace(&mut set_by[effect.index()], this) != this);
        let is_set = |effect: Condition| set_by[effect.index()] == this;
        conditional.retain(|&(effect, _)| !is_set(effect) && !is_set(effect.fact().into()));
        // A fact that is always deleted but may be added has to be settled among the conditions.
        let contested = conditional.iter().map(|pair| !pair.0).filter(|&effect| is_set(effect));
        conditional.extend(contested.map(|effect| (effect, Vec::new())).collect::<Vec<_>>());
        conditional.sort_unstable();
        conditional.dedup();
        effects.retain(|&effect| {
            let is_contested = conditional.binary_search_by_key(&!effect, |pair| pair.0).is_ok();
            let is_overruled = !effect.value() && is_set(!effect);
            !(is_contested || is_overruled || is_needed(effect))
        });

        task.preconditions.push(preconditions.drain(..));
        task.effects.push(effects.drain(..));
        task.conditional_effects.push(conditional.iter().map(|pair| pair.0));
        conditional.drain(..).for_each(|(_, when)| task.effect_conditions.push(when));
        if !self.updates.is_empty() {
            let lists = &mut task.numbers.updates;
            (lists.len()..task.costs.len()).for_each(|_| lists.push([]));
            self.updates.sort_by_key(|update| update.target);
            lists.push(self.updates.drain(..));
        }
        task.costs.push(self.cost);
    }
}
