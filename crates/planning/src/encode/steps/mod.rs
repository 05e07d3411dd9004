//! The encodings of a step: what may happen in it, and how that changes the state.

mod chained;
mod exists;
mod layer;
mod parallel;
mod sequential;

use std::sync::Arc;

use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::{Lit, Size};

use super::Encoder;
use crate::recipe::Steps;
use crate::task::{Action, ActionId, Task};

/// One way to encode a step of a plan. The [`Encoder`] adds all that does not depend on it: the
/// start, derived facts, invariants, pruning and the goal. One solver follows the growing formula.
///
/// A step must be able to hold any one action, or none. The actions that a model takes in it must
/// be legal in the order of [`Encoder::actions`], and lead to the state that the model has after it.
///
/// [`SatOptions::step_encoding`](crate::SatOptions::step_encoding) solves with one.
pub trait StepEncoding: Send + Sync {
    /// Adds one step. It takes a literal from [`Encoder::action_lit`] for each action in turn, and
    /// tells [`Encoder::set`] of each fact that may have changed.
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop>;

    /// Within a step, actions of lower rank are played first. Ties keep the recipe's order.
    fn rank(&self, _action: Action) -> usize {
        0
    }
}

/// What the rest of the formula relies on, which only a built-in encoding can be trusted to say.
pub(super) trait StepProperties: StepEncoding {
    /// An upper bound on what a step adds beside the encoder's `action_lit` and `effect_lits`.
    fn size(&self, encoder: &Encoder) -> Size;

    /// Whether `excuses` is right for it, so that actions can be held to their earliest step.
    fn has_excuses(&self) -> bool {
        true
    }

    /// Whether all actions read the state before their step, as the guided solver assumes.
    fn is_layered(&self) -> bool {
        true
    }

    /// Whether an action that reads a derived fact needs a clause to keep it from following, in
    /// its step, one that outdates the fact.
    fn guards_derived_facts(&self) -> bool {
        false
    }

    /// Of the literals of a neighbour that comes earlier in the order, in this step and in the one
    /// before, those that may keep an action from moving a step back. The other is false.
    fn excuses(&self, _now: Lit, before: Lit) -> [Lit; 2] {
        [before, Lit::FALSE]
    }
}

/// A user's encoding, of which nothing is assumed.
pub(super) struct Foreign(pub(super) Arc<dyn StepEncoding>);

impl StepEncoding for Foreign {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        self.0.add_step(encoder)?;
        // Its size could not be foreseen.
        encoder.afford(encoder.formula.size())
    }
}

impl StepProperties for Foreign {
    fn size(&self, _: &Encoder) -> Size {
        Size::default()
    }

    fn has_excuses(&self) -> bool {
        false
    }

    fn is_layered(&self) -> bool {
        false
    }

    fn guards_derived_facts(&self) -> bool {
        true
    }
}

/// The encoding of this name for `task`. It may rearrange the `order` in which a step is played.
pub(super) fn encoding(
    steps: Steps,
    task: &Task,
    order: &mut [ActionId],
    budget: &Budget,
) -> Result<Arc<dyn StepProperties>, Stop> {
    Ok(match steps {
        Steps::Sequential => Arc::new(sequential::Sequential),
        Steps::Classical => Arc::new(sequential::Classical),
        Steps::Parallel => Arc::new(parallel::ForallStep),
        Steps::Exists => Arc::new(exists::ExistsStep::new(task, order, budget)?),
        Steps::Chained => Arc::new(chained::RelaxedExistsStep),
    })
}
