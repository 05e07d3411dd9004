//! Search spaces: what a search needs to know of a problem, and how it keeps the states it meets.

pub(super) mod atoms;
pub(super) mod classical;
pub(super) mod cursor;
pub(super) mod dead_ends;
mod derivation;
pub(super) mod graph;
mod packing;
pub(super) mod registry;

use atoms::Atom;
use pegplan_base::meter::Meter;

use crate::task::ActionId;

/// A state of a search space. Whatever else it holds, novelty and landmarks read only its atoms.
pub(crate) trait SearchState: Clone + Send {
    /// The set of the atoms that hold.
    fn atoms(&self) -> &[u64];
}

/// States, and the actions between them. Every search is written against this.
pub(crate) trait SearchSpace: Sync {
    type State: SearchState;
    /// What [`Self::derive`] works in. Each search has its own.
    type Scratch: Default + Send;

    fn start(&self) -> &Self::State;

    fn is_goal(&self, state: &Self::State) -> bool;

    /// Whether it is known that no plan passes `state`.
    fn is_dead_end(&self, state: &Self::State, meter: &mut Meter) -> bool;

    fn atom_count(&self) -> usize;

    fn cost(&self, action: ActionId) -> u64;

    fn cost_of(&self, plan: &[ActionId]) -> u64 {
        plan.iter().map(|&action| self.cost(action)).fold(0, u64::saturating_add)
    }

    /// The atoms that `action` always makes false.
    fn deletes(&self, action: ActionId) -> &[Atom];

    fn is_applicable(&self, state: &Self::State, action: ActionId) -> bool;

    /// Fills `actions` with those that are applicable.
    fn applicable(&self, state: &Self::State, actions: &mut Vec<ActionId>, meter: &mut Meter);

    /// Makes `next` the state after an applicable action, but for what is derived. False means
    /// that no plan passes it.
    fn apply(
        &self,
        state: &Self::State,
        action: ActionId,
        next: &mut Self::State,
        meter: &mut Meter,
    ) -> bool;

    /// Brings up to date the part of `state` that follows from the rest. It is a step of its own,
    /// since most successors are duplicates and never need it.
    fn derive(&self, state: &mut Self::State, scratch: &mut Self::Scratch, meter: &mut Meter);

    /// The start, packed. All states pack to as many words, and to the same just if they are equal.
    fn packed_start(&self) -> Vec<u64>;

    /// Turns `packed`, which stands for `state`, into what stands for `next`.
    fn repack(&self, state: &Self::State, next: &Self::State, packed: &mut [u64]);

    /// Fills `state` but for what is derived.
    fn unpack(&self, packed: &[u64], state: &mut Self::State, meter: &mut Meter);
}
