//! Every kind of step but `chained`: all actions of a step read the state before it.

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_sat::Lit;

use super::{Encoder, axioms};
use crate::recipe::Steps;
use crate::task::Condition;

/// One step's literals.
struct Layer {
    before: Vec<Lit>,
    actions: Vec<Lit>,
    /// For each action, its effects and whether they take place.
    effects: Lists<(Condition, Lit)>,
    /// The same for each fact.
    changes: Lists<(Condition, Lit)>,
}

impl Encoder<'_> {
    /// Adds one step, and returns the literal of each action in it.
    pub(super) fn layered_step(&mut self) -> Result<Vec<Lit>, Stop> {
        let layer = self.open_layer()?;
        for (fact, changes) in layer.changes.iter().enumerate() {
            let may_change = |&(effect, fires): &(Condition, Lit)| {
                fires != Lit::FALSE && layer.before[fact] != Lit::constant(effect.value())
            };
            if !self.recipe.reachability || changes.iter().any(may_change) {
                self.state[fact] = self.formula.new_lit();
            }
            for &(effect, fires) in changes {
                self.formula.add_as(axioms::EFFECT, [!fires, self.holds(effect)]);
            }
        }
        let in_order = self.order.iter().map(|action| layer.actions[action.index()]).collect();
        match self.recipe.steps {
            Steps::Classical => self.classical_frame(&layer, in_order)?,
            Steps::Parallel => {
                self.explanatory_frame(&layer);
                self.forbid_interference(&layer)?;
            }
            Steps::Exists => {
                self.explanatory_frame(&layer);
                self.forbid_disabling(&layer.actions, &layer.effects);
            }
            _ => {
                self.explanatory_frame(&layer);
                self.at_most_one(axioms::ONE_ACTION, in_order)?;
            }
        }
        Ok(layer.actions)
    }

    fn open_layer(&mut self) -> Result<Layer, Stop> {
        let task = self.task;
        let mut actions = vec![Lit::FALSE; self.order.len()];
        for place in 0..self.order.len() {
            let action = task.action(self.order[place]);
            actions[action.id.index()] = self.action_lit(action)?;
        }
        let effects: Lists<_> = (task.actions().zip(&actions))
            .map(|(action, &taken)| self.effect_lits(action, taken))
            .collect();
        let by_fact = effects.items().iter().map(|&pair| (pair.0.fact().index(), pair));
        let changes = Lists::grouped(task.fact_count(), by_fact);
        Ok(Layer { before: self.state.clone(), actions, effects, changes })
    }

    /// Haas's frame axioms: a fact that changes implies one of the effects that change it so.
    fn explanatory_frame(&mut self, layer: &Layer) {
        for (fact, changes) in layer.changes.iter().enumerate() {
            let (before, after) = (layer.before[fact], self.state[fact]);
            for value in [true, false].into_iter().filter(|_| before != after) {
                let causes = changes.iter().filter(|(effect, _)| effect.value() == value);
                let causes = causes.map(|&(_, fires)| fires);
                let unchanged = [before.is(value), !after.is(value)];
                self.formula.add_as(axioms::FRAME, unchanged.into_iter().chain(causes));
            }
        }
    }

    /// McCarthy and Hayes's frame axioms: each action keeps every fact that it does not change.
    /// They say nothing of a step without an action, so exactly one must happen, if only a no-op.
    fn classical_frame(&mut self, layer: &Layer, mut choices: Vec<Lit>) -> Result<(), Stop> {
        let step = self.horizon() + 1;
        let no_op = self.formula.new_named(|| format!("no-op@{step}"));
        let actions = layer.effects.iter().zip(layer.actions.iter().copied());
        for (effects, taken) in actions.chain([(&[][..], no_op)]) {
            self.budget.check()?;
            for (fact, (&before, &after)) in layer.before.iter().zip(&self.state).enumerate() {
                let on_fact = effects.iter().filter(|(effect, _)| effect.fact().index() == fact);
                let excuses = on_fact.map(|&(_, fires)| fires);
                if before != after && !excuses.clone().any(|fires| fires == taken) {
                    for kept in [[!taken, !before, after], [!taken, before, !after]] {
                        let clause = kept.into_iter().chain(excuses.clone());
                        self.formula.add_as(axioms::CLASSICAL_FRAME, clause);
                    }
                }
            }
        }
        choices.push(no_op);
        self.formula.add_as(axioms::SOME_ACTION, choices.iter().copied());
        self.at_most_one(axioms::ONE_ACTION, choices)
    }

    /// Actions of one step must work in any order: no two change the same fact, and none changes
    /// a fact that another reads, which is to say that what an action only reads is the same after.
    fn forbid_interference(&mut self, layer: &Layer) -> Result<(), Stop> {
        for fact in self.task.facts() {
            let changers = self.task.index().changers(fact).map(|id| layer.actions[id.index()]);
            self.at_most_one(axioms::INTERFERENCE, changers.collect())?;
        }
        for (action, &taken) in self.task.actions().zip(&layer.actions) {
            let is_only_read = |read: &&Condition| !action.changes(read.fact());
            for &need in action.preconditions().iter().filter(is_only_read) {
                self.formula.add_as(axioms::INTERFERENCE, [!taken, self.holds(need)]);
            }
            let of_effects = action.conditional_effects().flat_map(|(when, _)| when);
            for fact in of_effects.filter(is_only_read).map(|read| read.fact().index()) {
                let (before, after) = (layer.before[fact], self.state[fact]);
                if before != after {
                    self.formula.add_as(axioms::INTERFERENCE, [!taken, !before, after]);
                    self.formula.add_as(axioms::INTERFERENCE, [!taken, before, !after]);
                }
            }
        }
        Ok(())
    }
}
