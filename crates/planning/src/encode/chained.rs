//! Chained steps: Balyo's relaxed exists-step semantics.
//!
//! A step is one pass over all the actions in a fixed order. Each action reads the latest variable
//! of each fact and gets a fresh one for each fact that it changes, so it sees the effects of the
//! actions before it, and no two actions need exclude each other. In a good order a whole game fits
//! in a few passes, and the solver never has to choose between timings of the same jumps.

use pegplan_base::limits::Stop;
use pegplan_sat::Lit;

use super::{Encoder, axioms};

impl Encoder<'_> {
    /// Adds one pass, and returns the literal of each action in it.
    pub(super) fn chained_step(&mut self) -> Result<Vec<Lit>, Stop> {
        let mut lits = vec![Lit::FALSE; self.order.len()];
        let (task, step) = (self.task, self.horizon() + 1);
        for place in 0..self.order.len() {
            let action = task.action(self.order[place]);
            let taken = self.action_lit(action)?;
            for (effect, fires) in self.effect_lits(action, taken) {
                // The frame axiom and the effect in one: the fact has the value afterwards if and
                // only if it had it before or the effect takes place.
                let before = self.holds(effect);
                let after =
                    self.formula.under(axioms::SUCCESSOR, |formula| formula.or(before, fires));
                let name = || format!("{}@{step}/{}", task.fact_name(effect.fact()), action.name());
                self.state[effect.fact().index()] =
                    self.formula.named(after.is(effect.value()), name);
            }
            lits[action.id.index()] = taken;
        }
        Ok(lits)
    }
}
