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
use crate::task::{ActionId, Task};

/// One way to encode a step. The [`Encoder`] adds all that does not depend on it: derived facts,
/// constraints, invariants, pruning and the goal.
///
/// A step must be able to hold any one action, or none. The actions that a model takes in it must
/// be legal in the encoder's order, and lead to the state that the model has after it.
pub(super) trait StepEncoding: Send + Sync {
    /// Adds one step, leaves the facts after it in the encoder's `state`, and returns the literal
    /// of each action in it.
    fn add_step(&self, encoder: &mut Encoder) -> Result<Vec<Lit>, Stop>;

    /// An upper bound on what that adds beside the encoder's `action_lit` and `effect_lits`.
    fn size(&self, encoder: &Encoder) -> Size;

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

/// The encoding of this name for `task`. It may rearrange the `order` in which a step is played.
pub(super) fn encoding(
    steps: Steps,
    task: &Task,
    order: &mut [ActionId],
    budget: &Budget,
) -> Result<Arc<dyn StepEncoding>, Stop> {
    Ok(match steps {
        Steps::Sequential => Arc::new(sequential::Sequential),
        Steps::Classical => Arc::new(sequential::Classical),
        Steps::Parallel => Arc::new(parallel::ForallStep),
        Steps::Exists => Arc::new(exists::ExistsStep::new(task, order, budget)?),
        Steps::Chained => Arc::new(chained::RelaxedExistsStep),
    })
}
