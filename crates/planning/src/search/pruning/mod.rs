//! Ways for A* to leave states out, and still find a cheapest plan.

mod automorphisms;
pub(super) mod stubborn_sets;
pub(super) mod symmetries;

use pegplan_base::meter::Meter;

use crate::task::ActionId;

/// Leaves out actions that a search can do without.
pub(crate) trait ActionPruning<State>: Send {
    /// If `state` has a plan, one of the `applicable` actions that are left begins a cheapest.
    fn prune(&mut self, state: &State, applicable: &mut Vec<ActionId>, meter: &mut Meter);
}

/// Lets one state stand for others that are as far from the start and from the goal.
pub(crate) trait StatePruning<State>: ActionPruning<State> {
    /// Turns `state` into the one that stands for it, but for what is derived.
    fn canonicalize(&self, state: &mut State, meter: &mut Meter);

    /// The real plan behind a `path` on which each state was replaced in that way.
    fn unfold(&self, path: &[ActionId], meter: &mut Meter) -> Vec<ActionId>;
}
