//! A sequential task that was made from a temporal one, as a search space.
//!
//! A state is a numeric state with the schedule of the steps that led to it, and a step costs what
//! it adds to the makespan. A schedule is too large to store, so a packed state has only its hash,
//! and it is made again from the path.

use pegplan_base::Stop;
use pegplan_base::meter::Meter;

use super::atoms::Atom;
use super::cursor::Cursor;
use super::derivation::DerivationScratch;
use super::dominance::Dominance;
use super::numeric::{NumericSpace, NumericState};
use super::{SearchSpace, SearchState};
use crate::task::ActionId;
use crate::temporal::Timing;
use crate::temporal::schedule::{Event, Schedule};

pub(crate) struct TemporalState {
    numeric: NumericState,
    pub(crate) schedule: Schedule,
    /// The path that the state was last given has no schedule.
    is_late: bool,
}

impl Clone for TemporalState {
    fn clone(&self) -> Self {
        Self {
            numeric: self.numeric.clone(),
            schedule: self.schedule.clone(),
            is_late: self.is_late,
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.numeric.clone_from(&other.numeric);
        self.schedule.clone_from(&other.schedule);
        self.is_late = other.is_late;
    }
}

impl AsRef<NumericState> for TemporalState {
    fn as_ref(&self) -> &NumericState {
        &self.numeric
    }
}

impl SearchState for TemporalState {
    fn atoms(&self) -> &[u64] {
        self.numeric.atoms()
    }

    fn values(&self) -> &[u64] {
        self.numeric.values()
    }
}

pub(crate) struct TemporalSpace<'a> {
    pub(crate) numeric: &'a NumericSpace<'a>,
    timing: &'a Timing,
    start: TemporalState,
    has_varying_durations: bool,
    /// It takes states that differ only in their times for one.
    merges: bool,
    /// One that does, for a first plan.
    pub(crate) merged: Option<Box<Self>>,
}

impl<'a> TemporalSpace<'a> {
    pub(crate) fn new(numeric: &'a NumericSpace<'a>, timing: &'a Timing) -> Self {
        let space = |merges: bool, merged| {
            let is_timed = !merges || timing.can_fail;
            let schedule =
                if is_timed { Schedule::new(&timing.timeline) } else { Schedule::default() };
            let start =
                TemporalState { numeric: numeric.start().clone(), schedule, is_late: false };
            let has_varying_durations = timing.timeline.has_varying_durations();
            Self { numeric, timing, start, has_varying_durations, merges, merged }
        };
        space(false, timing.merges.then(|| space(true, None).into()))
    }

    fn event(&self, state: &NumericState, action: ActionId) -> Option<Event> {
        self.timing.event(action, |bound| self.numeric.evaluate(state, bound))
    }

    /// Adds `steps` from `state` to its schedule, and says whether that can be done.
    fn extend(
        &self,
        state: &NumericState,
        steps: &[ActionId],
        schedule: &mut Schedule,
        meter: &mut Meter,
    ) -> bool {
        let mut cursor = self.has_varying_durations.then(|| Cursor::new(self.numeric));
        cursor.iter_mut().for_each(|cursor| cursor.jump_to(state));
        let fits = steps.iter().all(|&action| {
            let event = self.event(cursor.as_ref().map_or(state, |it| &it.state), action);
            cursor.as_mut().is_none_or(|it| it.take(action, meter))
                && event.is_some_and(|it| schedule.push(&self.timing.timeline, it))
        });
        meter.add(std::mem::take(&mut schedule.work));
        fits
    }

    fn cost_of_delay(&self, state: &TemporalState, end: i64) -> u64 {
        let delay = (end - state.schedule.makespan).max(0) as u64;
        delay.saturating_mul(self.timing.timeline.cost_per_tick()).min(u64::MAX >> 8)
    }
}

impl SearchSpace for TemporalSpace<'_> {
    type State = TemporalState;
    type Scratch = DerivationScratch;

    fn start(&self) -> &TemporalState {
        &self.start
    }

    fn is_goal(&self, state: &TemporalState) -> bool {
        !state.is_late && self.numeric.is_goal(&state.numeric)
    }

    fn is_dead_end(&self, state: &TemporalState, meter: &mut Meter) -> bool {
        state.is_late || self.numeric.is_dead_end(&state.numeric, meter)
    }

    /// It lacks some of the temporal task's plans from the outset.
    fn loss(&self) -> Option<Stop> {
        self.numeric.loss().or(Some(Stop::Incomplete))
    }

    fn dominance(&self, most_bytes: usize) -> Option<Dominance> {
        self.numeric.dominance(most_bytes).filter(|_| self.merges)
    }

    fn atom_count(&self) -> usize {
        self.numeric.atom_count()
    }

    fn cost(&self, action: ActionId) -> u64 {
        self.numeric.cost(action)
    }

    fn cost_in(&self, state: &TemporalState, action: ActionId) -> u64 {
        let event = self.has_history().then(|| self.event(&state.numeric, action)).flatten();
        let times = event.and_then(|event| state.schedule.times(&self.timing.timeline, &event));
        self.numeric.cost_in(&state.numeric, action)
            + times.map_or(0, |it| self.cost_of_delay(state, it[1]))
    }

    fn cost_from(&self, state: &TemporalState, steps: &[ActionId], meter: &mut Meter) -> u64 {
        let mut schedule = state.schedule.clone();
        if self.has_history() && !self.extend(&state.numeric, steps, &mut schedule, meter) {
            return u64::MAX;
        }
        self.numeric
            .cost_from(&state.numeric, steps, meter)
            .saturating_add(self.cost_of_delay(state, schedule.makespan))
    }

    fn shortfall(&self, state: &TemporalState, atom: Atom) -> f64 {
        self.numeric.shortfall(&state.numeric, atom)
    }

    fn deletes(&self, action: ActionId) -> &[Atom] {
        self.numeric.deletes(action)
    }

    fn is_applicable(&self, state: &TemporalState, action: ActionId) -> bool {
        self.numeric.is_applicable(&state.numeric, action)
    }

    fn applicable(&self, state: &TemporalState, actions: &mut Vec<ActionId>, meter: &mut Meter) {
        self.numeric.applicable(&state.numeric, actions, meter);
    }

    fn apply(
        &self,
        state: &TemporalState,
        action: ActionId,
        next: &mut TemporalState,
        meter: &mut Meter,
    ) -> bool {
        let is_legal =
            !state.is_late && self.numeric.apply(&state.numeric, action, &mut next.numeric, meter);
        if !is_legal || !self.has_history() {
            return is_legal;
        }
        let (timeline, schedule) = (&self.timing.timeline, &mut next.schedule);
        schedule.clone_from(&state.schedule);
        next.is_late =
            !(self.event(&state.numeric, action).is_some_and(|it| schedule.push(timeline, it))
                && schedule.can_go_on(timeline));
        meter.add(std::mem::take(&mut schedule.work));
        !next.is_late
    }

    fn derive(&self, state: &mut TemporalState, scratch: &mut Self::Scratch, meter: &mut Meter) {
        self.numeric.derive(&mut state.numeric, scratch, meter);
    }

    fn packed_start(&self) -> Vec<u64> {
        [vec![0], self.numeric.packed_start()].concat()
    }

    fn repack(&self, state: &TemporalState, next: &TemporalState, packed: &mut [u64]) {
        packed[0] = if self.merges { 0 } else { next.schedule.signature };
        self.numeric.repack(&state.numeric, &next.numeric, &mut packed[1..]);
    }

    fn unpack(&self, packed: &[u64], state: &mut TemporalState, meter: &mut Meter) {
        self.numeric.unpack(&packed[1..], &mut state.numeric, meter);
    }

    fn has_history(&self) -> bool {
        !self.merges || self.timing.can_fail
    }

    fn recall(
        &self,
        from: &TemporalState,
        path: &[ActionId],
        state: &mut TemporalState,
        meter: &mut Meter,
    ) {
        state.schedule.clone_from(&from.schedule);
        state.is_late = !self.extend(&from.numeric, path, &mut state.schedule, meter);
    }
}
