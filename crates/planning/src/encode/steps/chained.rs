//! Chained steps: Balyo's relaxed exists-step semantics.
//!
//! A step is one pass over all the actions in a fixed order. Each action reads the latest variable
//! of each fact and gets a fresh one for each fact that it changes, so it sees the effects of the
//! actions before it, and no two actions need exclude each other. In a good order a whole game fits
//! in a few passes, and the solver never has to choose between timings of the same jumps.

use pegplan_base::limits::Stop;
use pegplan_sat::{Lit, Size};

use super::{StepEncoding, StepProperties};
use crate::encode::{Encoder, axioms};

pub(super) struct RelaxedExistsStep;

impl StepEncoding for RelaxedExistsStep {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let (task, step) = (encoder.task, encoder.horizon() + 1);
        for place in 0..encoder.order.len() {
            let action = task.action(encoder.order[place]);
            let taken = encoder.action_lit(action)?;
            for (effect, fires) in encoder.effect_lits(action, taken) {
                // The frame axiom and the effect in one: the fact has the value afterwards if and
                // only if it had it before or the effect takes place.
                let before = encoder.holds(effect);
                let after =
                    encoder.formula.under(axioms::SUCCESSOR, |formula| formula.or(before, fires));
                let name = || format!("{}@{step}/{}", task.fact_name(effect.fact()), action.name());
                encoder.state[effect.fact().index()] =
                    encoder.formula.named(after.is(effect.value()), name);
            }
        }
        Ok(())
    }
}

impl StepProperties for RelaxedExistsStep {
    fn size(&self, encoder: &Encoder) -> Size {
        Size::new(1, 3, 7) * encoder.task.effect_count()
    }

    fn is_layered(&self) -> bool {
        false
    }

    fn guards_derived_facts(&self) -> bool {
        true
    }

    fn excuses(&self, now: Lit, _before: Lit) -> [Lit; 2] {
        [now, Lit::FALSE]
    }
}
