//! Forall-steps, whose actions must work in any order: no two change the same fact, and none
//! changes a fact that another reads. So what an action only reads is the same after the step.

use pegplan_base::limits::Stop;
use pegplan_sat::Size;

use super::layer::Layer;
use super::{StepEncoding, StepProperties};
use crate::encode::{Encoder, axioms};
use crate::task::Condition;

pub(super) struct ForallStep;

impl StepEncoding for ForallStep {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let (task, layer) = (encoder.task, Layer::add_with_frame(encoder)?);
        for fact in task.facts() {
            let changers = task.index().changers(fact).map(|id| layer.actions[id.index()]);
            encoder.at_most_one(axioms::INTERFERENCE, changers.collect())?;
        }
        for (action, &taken) in task.actions().zip(&layer.actions) {
            let is_only_read = |read: &&Condition| !action.changes(read.fact());
            for &need in action.preconditions().iter().filter(is_only_read) {
                encoder.formula.add_as(axioms::INTERFERENCE, [!taken, encoder.holds(need)]);
            }
            let of_effects = action.conditional_effects().flat_map(|(when, _)| when);
            for fact in of_effects.filter(is_only_read).map(|read| read.fact().index()) {
                let (before, after) = (layer.before[fact], encoder.state[fact]);
                if before != after {
                    encoder.formula.add_as(axioms::INTERFERENCE, [!taken, !before, after]);
                    encoder.formula.add_as(axioms::INTERFERENCE, [!taken, before, !after]);
                }
            }
        }
        Ok(())
    }
}

impl StepProperties for ForallStep {
    fn size(&self, Encoder { task, recipe, .. }: &Encoder) -> Size {
        let changers = task.facts().map(|fact| task.index().changers(fact).count());
        let clashes = changers.map(|changers| recipe.at_most_one.size(changers));
        Layer::size_with_frame(task) + Size::new(0, 1, 2) * task.read_count() + clashes.sum()
    }

    fn guards_derived_facts(&self) -> bool {
        true
    }
}
