//! Search spaces: what a search needs to know of a problem, and how it keeps the states it meets.

pub(super) mod atoms;
pub(super) mod classical;
pub(super) mod cursor;
pub(super) mod dead_ends;
mod derivation;
pub(super) mod dominance;
pub(super) mod graph;
pub(super) mod moves;
pub(super) mod numeric;
mod packing;
pub(super) mod registry;
pub(super) mod temporal;
pub(super) mod values;

use atoms::Atom;
use dominance::Dominance;
use pegplan_base::meter::Meter;
use pegplan_base::{Limits, Stop};

use crate::task::ActionId;

/// A state of a search space. Whatever else it holds, novelty and landmarks read only its atoms.
pub(crate) trait SearchState: Clone + Send {
    /// The set of the atoms that hold.
    fn atoms(&self) -> &[u64];

    /// The values of the fluents, each in a word.
    fn values(&self) -> &[u64] {
        &[]
    }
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

    /// The limit for which a state has been left out, if one has. No search then proves anything.
    fn loss(&self) -> Option<Stop> {
        None
    }

    /// What tells a search for any plan that it has met a state that is as good.
    fn dominance(&self, _most_bytes: usize) -> Option<Dominance> {
        None
    }

    fn atom_count(&self) -> usize;

    /// The least that `action` costs in any state.
    fn cost(&self, action: ActionId) -> u64;

    #[inline]
    fn cost_in(&self, _state: &Self::State, action: ActionId) -> u64 {
        self.cost(action)
    }

    /// What legal `steps` from `state` cost.
    fn cost_from(&self, _state: &Self::State, steps: &[ActionId], _meter: &mut Meter) -> u64 {
        steps.iter().map(|&action| self.cost(action)).fold(0, u64::saturating_add)
    }

    fn cost_of(&self, plan: &[ActionId]) -> u64 {
        let unlimited = Limits::default().start();
        self.cost_from(self.start(), plan, &mut Meter::new(&unlimited, u64::MAX / 2))
    }

    /// How far `atom` is from holding, if it is a comparison that does not. Otherwise 0.
    fn shortfall(&self, _state: &Self::State, _atom: Atom) -> f64 {
        0.0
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

    /// Whether a state has a part that is not packed, and that depends on the path to it.
    fn has_history(&self) -> bool {
        false
    }

    /// Fills in that part of `state`, to which `path` leads from `from`.
    fn recall(
        &self,
        _from: &Self::State,
        _path: &[ActionId],
        _state: &mut Self::State,
        _meter: &mut Meter,
    ) {
    }
}
