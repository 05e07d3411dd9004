//! What every kind of step but `chained` has: all its actions read the state before it.

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_sat::{Lit, Size};

use crate::encode::{Encoder, axioms};
use crate::task::{Condition, Task};

/// One step's literals.
pub(super) struct Layer {
    pub(super) before: Vec<Lit>,
    pub(super) actions: Vec<Lit>,
    /// For each action, its effects and whether they take place.
    pub(super) effects: Lists<(Condition, Lit)>,
    /// The same for each fact.
    changes: Lists<(Condition, Lit)>,
}

impl Layer {
    /// Adds the actions, with their preconditions and effects, and the facts after them.
    pub(super) fn add(encoder: &mut Encoder) -> Result<Self, Stop> {
        let (task, before) = (encoder.task, encoder.state.clone());
        let mut actions = vec![Lit::FALSE; task.action_count()];
        for place in 0..task.action_count() {
            let action = task.action(encoder.order[place]);
            actions[action.id.index()] = encoder.action_lit(action)?;
        }
        let effects: Lists<_> = (task.actions().zip(&actions))
            .map(|(action, &taken)| encoder.effect_lits(action, taken))
            .collect();
        let by_fact = effects.items().iter().map(|&pair| (pair.0.fact().index(), pair));
        let changes = Lists::grouped(task.fact_count(), by_fact);
        for (fact, changes) in changes.iter().enumerate() {
            let may_change = |&(effect, fires): &(Condition, Lit)| {
                fires != Lit::FALSE && before[fact] != Lit::constant(effect.value())
            };
            if !encoder.recipe.reachability || changes.iter().any(may_change) {
                encoder.state[fact] = encoder.formula.new_lit();
            }
            for &(effect, fires) in changes {
                encoder.formula.add_as(axioms::EFFECT, [!fires, encoder.holds(effect)]);
            }
        }
        Ok(Self { before, actions, effects, changes })
    }

    pub(super) fn size(task: &Task) -> Size {
        Size::new(task.fact_count(), 0, 0) + Size::new(0, 1, 2) * task.effect_count()
    }

    /// The same with Haas's explanatory frame axioms: a fact that changes implies one of the
    /// effects that change it so.
    pub(super) fn add_with_frame(encoder: &mut Encoder) -> Result<Self, Stop> {
        let layer = Self::add(encoder)?;
        for (fact, changes) in layer.changes.iter().enumerate() {
            let (before, after) = (layer.before[fact], encoder.state[fact]);
            for value in [true, false].into_iter().filter(|_| before != after) {
                let causes = changes.iter().filter(|(effect, _)| effect.value() == value);
                let causes = causes.map(|&(_, fires)| fires);
                let unchanged = [before.is(value), !after.is(value)];
                encoder.formula.add_as(axioms::FRAME, unchanged.into_iter().chain(causes));
            }
        }
        Ok(layer)
    }

    pub(super) fn size_with_frame(task: &Task) -> Size {
        let frame = Size::new(0, 2, 4) * task.fact_count() + Size::new(0, 0, task.effect_count());
        Self::size(task) + frame
    }

    /// The literals of the actions, in playing order.
    pub(super) fn in_order(&self, encoder: &Encoder) -> Vec<Lit> {
        encoder.order.iter().map(|action| self.actions[action.index()]).collect()
    }
}
