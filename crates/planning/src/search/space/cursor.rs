//! A place in a search space.

use pegplan_base::meter::Meter;

use super::SearchSpace;
use crate::task::ActionId;
use crate::work;

/// The number of a state in a registry, from 0 in the order in which they were met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StateId(u32);

impl StateId {
    pub(crate) const START: Self = Self(0);
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A state, and the room in which to make its successors.
pub(crate) struct Cursor<'a, S: SearchSpace> {
    space: &'a S,
    pub(crate) state: S::State,
    /// The successor that was made last.
    pub(crate) next: S::State,
    /// The number under which `state` is registered, if that is known.
    pub(crate) id: StateId,
    scratch: S::Scratch,
}

impl<'a, S: SearchSpace> Cursor<'a, S> {
    /// A cursor at the start.
    pub(crate) fn new(space: &'a S) -> Self {
        let (state, next) = (space.start().clone(), space.start().clone());
        Self { space, state, next, id: StateId::NONE, scratch: S::Scratch::default() }
    }

    /// Goes to a registered state.
    pub(super) fn load(&mut self, id: StateId, packed: &[u64], meter: &mut Meter) {
        if self.id != id {
            self.id = id;
            self.space.unpack(packed, &mut self.state, meter);
            self.space.derive(&mut self.state, &mut self.scratch, meter);
        }
    }

    /// Makes `next` as [`SearchSpace::apply`] does.
    #[inline]
    pub(crate) fn apply(&mut self, action: ActionId, meter: &mut Meter) -> bool {
        self.space.apply(&self.state, action, &mut self.next, meter)
    }

    pub(crate) fn derive_next(&mut self, meter: &mut Meter) {
        self.space.derive(&mut self.next, &mut self.scratch, meter);
    }

    /// Moves on to `next`, which is registered as `id`, and leaves the state before in its place.
    pub(crate) fn enter_next(&mut self, id: StateId, meter: &mut Meter) {
        self.derive_next(meter);
        std::mem::swap(&mut self.state, &mut self.next);
        self.id = id;
    }

    /// Takes `action` if it is legal, and says whether it was.
    pub(crate) fn take(&mut self, action: ActionId, meter: &mut Meter) -> bool {
        meter.add(work::test_action());
        let is_legal = self.space.is_applicable(&self.state, action) && self.apply(action, meter);
        if is_legal {
            self.enter_next(StateId::NONE, meter);
        }
        is_legal
    }

    /// Goes to a state that is not registered.
    pub(crate) fn jump_to(&mut self, state: &S::State) {
        self.state.clone_from(state);
        self.id = StateId::NONE;
    }
}
