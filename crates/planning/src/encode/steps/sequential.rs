//! Steps of at most one action.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_sat::Size;

use super::layer::Layer;
use super::{StepEncoding, StepProperties};
use crate::encode::{Encoder, axioms};

/// With explanatory frame axioms.
pub(super) struct Sequential;

impl StepEncoding for Sequential {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let layer = Layer::add_with_frame(encoder)?;
        encoder.at_most_one(axioms::ONE_ACTION, layer.in_order(encoder))
    }
}

impl StepProperties for Sequential {
    fn size(&self, Encoder { task, recipe, .. }: &Encoder) -> Size {
        Layer::size_with_frame(task) + recipe.at_most_one.size(task.action_count())
    }
}

/// With McCarthy and Hayes's frame axioms: each action keeps every fact that it does not change.
/// They say nothing of a step without an action, so exactly one must happen, if only a no-op.
pub(super) struct Classical;

impl StepEncoding for Classical {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let (layer, step) = (Layer::add(encoder)?, encoder.horizon() + 1);
        let no_op = encoder.formula.new_named(|| format!("no-op@{step}"));
        let actions = layer.effects.iter().zip(layer.actions.iter().copied());
        for (effects, taken) in actions.chain([(&[][..], no_op)]) {
            encoder.budget.check()?;
            let effects = effects.iter().sorted_by_key(|(effect, _)| effect.fact()).collect_vec();
            let mut left = &effects[..];
            for (fact, (&before, &after)) in layer.before.iter().zip(&encoder.state).enumerate() {
                let on_fact;
                (on_fact, left) =
                    left.split_at(left.partition_point(|pair| pair.0.fact().index() == fact));
                let excuses = on_fact.iter().map(|&&(_, fires)| fires);
                if before != after && !excuses.clone().any(|fires| fires == taken) {
                    for kept in [[!taken, !before, after], [!taken, before, !after]] {
                        let clause = kept.into_iter().chain(excuses.clone());
                        encoder.formula.add_as(axioms::CLASSICAL_FRAME, clause);
                    }
                }
            }
        }
        let mut choices = layer.in_order(encoder);
        choices.push(no_op);
        encoder.formula.add_as(axioms::SOME_ACTION, choices.iter().copied());
        encoder.at_most_one(axioms::ONE_ACTION, choices)
    }
}

impl StepProperties for Classical {
    fn size(&self, Encoder { task, recipe, .. }: &Encoder) -> Size {
        let each_choice = Size::new(0, 2, 6) * task.fact_count() + Size::new(0, 1, 1);
        let choices = task.action_count() + 1;
        Layer::size(task) + each_choice * choices + recipe.at_most_one.size(choices)
    }
}
