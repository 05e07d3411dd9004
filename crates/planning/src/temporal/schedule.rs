//! Gives each step of a sequence the earliest time that keeps the sequence's meaning.
//!
//! An event waits only for the earlier ones that it interferes with (Coles, Coles, Fox and Long
//! 2010). So it is enough to know when each fact and fluent was last read, changed and held. If an
//! end has to wait longer than its activity may last, the start is put off and all is timed anew.

use std::cell::Cell;
use std::hash::BuildHasher;

use pegplan_base::limits::Budget;
use rustc_hash::FxBuildHasher;

use super::footprint::Access;
use super::{Activity, Step, Ticks, Timeline, Timing};
use crate::{ActionId, Expression, Number, Task, work};

/// A start that has been put off so often for one step is taken to wait for its own end.
const MOST_DELAYS: u8 = 4;
const LATEST: Ticks = Ticks::MAX / 4;

/// A step with its start and its end, which are the same if it takes no time.
#[derive(Clone, Copy)]
pub(crate) struct Event {
    step: Step,
    durations: [Ticks; 2],
    /// It starts, and ends, no earlier than this.
    release: [Ticks; 2],
    times: [Ticks; 2],
}

#[derive(Default)]
pub(crate) struct Schedule {
    events: Vec<Event>,
    /// For each fact and fluent, the last time of each kind of [`Access`].
    stamps: Vec<[Ticks; 4]>,
    /// The places of the starts whose ends are yet to come.
    running: Vec<usize>,
    timed_done: usize,
    pub(crate) makespan: Ticks,
    /// A hash of the stamps.
    pub(crate) signature: u64,
    /// The work that it has done since this was last taken.
    pub(crate) work: usize,
}

/// One of a plan's actions, with its time.
pub struct Scheduled {
    pub action: ActionId,
    pub start: Ticks,
    pub duration: Option<Ticks>,
}

impl Clone for Schedule {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// A search does this for each successor, so it keeps its allocations.
    fn clone_from(&mut self, other: &Self) {
        self.events.clone_from(&other.events);
        self.stamps.clone_from(&other.stamps);
        self.running.clone_from(&other.running);
        (self.timed_done, self.makespan, self.signature) =
            (other.timed_done, other.makespan, other.signature);
        self.work = work::copy_schedule(self.events.len(), self.stamps.len());
    }
}

impl Timing {
    /// The event of an action, unless it has no duration where `value` gives its bounds.
    pub(crate) fn event(
        &self,
        action: ActionId,
        value: impl Fn(&Expression) -> Option<Number>,
    ) -> Option<Event> {
        let (step, timeline) = (self.steps[action.index()], &self.timeline);
        let mut durations = [0; 2];
        if let Step::Whole(_) | Step::Start(_) = step {
            let (activity, is_defined) = (timeline.activity(step), Cell::new(true));
            let value =
                |bound| value(bound).or_else(|| is_defined.replace(false).then_some(Number::ZERO));
            let bounds =
                Activity::between(activity.bounds.each_ref().map(|it| it.iter().filter_map(value)));
            durations = timeline.usable(activity, bounds).filter(|_| is_defined.get())?;
        }
        Some(Event { step, durations, release: [0; 2], times: [0; 2] })
    }
}

impl Schedule {
    pub(crate) fn new(Timeline { task, .. }: &Timeline) -> Self {
        let size = task.snaps.fact_count() + task.snaps.fluents().len();
        Self { stamps: vec![[-task.epsilon; 4]; size], ..Self::default() }
    }

    /// What `snap` touches. An invariant over several things holds only in the states of the
    /// sequence, so whatever changes one of them while it is held must keep its place among the others.
    fn accesses<'t>(
        &self,
        timeline: &'t Timeline,
        snap: ActionId,
    ) -> impl Iterator<Item = (u32, Access)> + use<'t> {
        let (own, snaps) = (&timeline.footprints[snap.index()], &timeline.task.snaps);
        let invariants =
            self.running.iter().map(|&it| timeline.activity(self.events[it].step).during());
        let compound =
            invariants.filter(|&it| snaps.action(it).reads().any(|is| snaps.is_derived(is.fact())));
        let is_changed = |held: &(u32, Access)| {
            own.iter().any(|it| it.0 == held.0 && matches!(it.1, Access::Add | Access::Delete))
        };
        let held = compound
            .map(|it| &timeline.footprints[it.index()])
            .filter(|it| it.iter().any(is_changed));
        let held: Vec<_> = held.flatten().map(|it| (it.0, Access::Read)).collect();
        own.iter().copied().chain(held)
    }

    /// The earliest time at which `snap` follows all that it interferes with.
    fn ready(&self, timeline: &Timeline, snap: ActionId) -> Ticks {
        let epsilon = timeline.task.epsilon;
        self.accesses(timeline, snap).fold(0, |time, (resource, access)| {
            let [read, added, deleted, held] = self.stamps[resource as usize];
            time.max(match access {
                Access::Read => added.max(deleted) + epsilon,
                Access::Add => held.max(read.max(deleted) + epsilon),
                Access::Delete => held.max(read.max(added) + epsilon),
                Access::Hold => added.max(deleted),
            })
        })
    }

    fn stamp(&mut self, timeline: &Timeline, snap: ActionId, time: Ticks) {
        for (resource, access) in self.accesses(timeline, snap) {
            let stamp = &mut self.stamps[resource as usize][access as usize];
            self.work += work::stamp();
            if time > *stamp {
                let hash = |time| {
                    FxBuildHasher
                        .hash_one((resource, access as u8, time))
                        .rotate_left(29)
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                };
                self.signature ^= hash(*stamp) ^ hash(time);
                *stamp = time;
            }
        }
    }

    /// The place in `running` of the start that `step` ends.
    fn start_of(&self, step: Step) -> Option<usize> {
        let Step::End(activity) = step else { return None };
        self.running.iter().position(|&start| self.events[start].step == Step::Start(activity))
    }

    /// The times that `event` would get. Those of an end include where its start would have to be.
    pub(crate) fn times(&self, timeline: &Timeline, event: &Event) -> Option<[Ticks; 2]> {
        let ready = |snap| self.ready(timeline, snap);
        let [mut start, mut end] = event.release;
        let mut durations = event.durations;
        match event.step {
            Step::Timed(number) => {
                let (time, snap) = timeline.task.timed[number];
                return (ready(snap) <= time).then_some([time; 2]);
            }
            Step::Instant(snap) => {
                return timeline.fit([snap], [start.max(ready(snap)); 2], [0; 2]);
            }
            _ => {}
        }
        let activity = timeline.activity(event.step);
        if let Some(place) = self.start_of(event.step) {
            let own = &self.events[self.running[place]];
            (start, durations) = (own.times[0], own.durations);
            end = end.max(own.release[1]).max(ready(activity.during()));
        } else {
            start = start.max(ready(activity.start)).max(ready(activity.during()));
        }
        if !matches!(event.step, Step::Start(_)) {
            end = end.max(ready(activity.end()));
        }
        timeline.fit([activity.start, activity.during(), activity.end()], [start, end], durations)
    }

    /// Adds `event` at its `times`. False means that its start has been put off, which `retime` must settle.
    fn enter(
        &mut self,
        timeline: &Timeline,
        event: Event,
        times @ [start, end]: [Ticks; 2],
    ) -> bool {
        let mut is_settled = true;
        match event.step {
            Step::Timed(number) => {
                self.stamp(timeline, timeline.task.timed[number].1, start);
                self.timed_done = number + 1;
            }
            Step::Instant(snap) => self.stamp(timeline, snap, start),
            step => {
                let activity = timeline.activity(step);
                if let Some(place) = self.start_of(step) {
                    let own = &mut self.events[self.running.remove(place)];
                    is_settled = own.times[0] == start;
                    (own.release[0], own.times) =
                        (if is_settled { own.release[0] } else { start }, times);
                } else {
                    self.stamp(timeline, activity.start, start);
                }
                if matches!(step, Step::Start(_)) {
                    self.stamp(timeline, activity.during(), start);
                    self.running.push(self.events.len());
                } else {
                    [activity.during(), activity.end()]
                        .into_iter()
                        .for_each(|it| self.stamp(timeline, it, end));
                }
            }
        }
        if !matches!(event.step, Step::Timed(_)) {
            self.makespan = self.makespan.max(end);
        }
        self.events.push(Event { times, ..event });
        is_settled
    }

    /// Times all the events anew, and says whether they have times.
    fn retime(&mut self, timeline: &Timeline) -> bool {
        let mut delays = vec![0; self.events.len()];
        loop {
            let old = std::mem::replace(self, Self::new(timeline));
            self.work = old.work + work::copy_schedule(0, self.stamps.len());
            let mut is_settled = true;
            for (event, delays) in old.events.into_iter().zip(&mut delays) {
                let Some(times) = self.times(timeline, &event) else { return false };
                if !self.enter(timeline, event, times) {
                    (is_settled, *delays) = (false, *delays + 1);
                }
            }
            if is_settled || delays.iter().any(|&it| it >= MOST_DELAYS) {
                return is_settled;
            }
        }
    }

    /// Adds a step to the sequence, and says whether there is still a schedule.
    pub(crate) fn push(&mut self, timeline: &Timeline, event: Event) -> bool {
        let times = self.times(timeline, &event);
        times.is_some_and(|times| self.enter(timeline, event, times) || self.retime(timeline))
    }

    /// Whether each end and each timed fact that is yet to come could come next.
    pub(crate) fn can_go_on(&mut self, timeline: &Timeline) -> bool {
        let event = |step| Event { step, durations: [0; 2], release: [0; 2], times: [0; 2] };
        let mut timed = self.timed_done..timeline.task.timed.len();
        timed.all(|number| self.times(timeline, &event(Step::Timed(number))).is_some())
            && (0..self.running.len()).all(|place| {
                let own = self.events[self.running[place]];
                let Step::Start(activity) = own.step else { return true };
                let end = event(Step::End(activity));
                self.times(timeline, &end).is_some_and(|times| {
                    times[0] == own.times[0] || {
                        let mut trial = self.clone();
                        let fits = trial.push(timeline, end);
                        self.work += trial.work;
                        fits
                    }
                })
            })
    }
}

impl Timeline {
    fn activity(&self, step: Step) -> &Activity {
        match step {
            Step::Whole(it) | Step::Start(it) | Step::End(it) => &self.task.activities[it],
            Step::Instant(_) | Step::Timed(_) => unreachable!("it is asked only of activities"),
        }
    }

    /// The earliest times from these on that keep to `durations`, and to the windows of `snaps`:
    /// a start, an invariant and an end, or one that takes no time.
    fn fit<const N: usize>(
        &self,
        snaps: [ActionId; N],
        times: [Ticks; 2],
        [least, most]: [Ticks; 2],
    ) -> Option<[Ticks; 2]> {
        let ([mut start, mut end], epsilon) = (times, self.task.epsilon);
        loop {
            start = start.max(end - most);
            end = end.max(start + least);
            let before = [start, end];
            for (part, snap) in snaps.into_iter().enumerate().filter(|_| !self.windows.is_empty()) {
                let needs = self.task.snaps.action(snap).preconditions().iter();
                for &need in needs.filter(|need| self.windows.settles(need.fact())) {
                    match part {
                        0 => start = self.windows.earliest(need, [start, 0, 0], epsilon)?,
                        1 => start = self.windows.earliest(need, [start, least, end], 0)?,
                        _ => end = self.windows.earliest(need, [end, 0, 0], epsilon)?,
                    }
                }
            }
            if before == [start, end] {
                return (end < LATEST).then_some(before);
            }
        }
    }
}

impl Task {
    /// The times of a plan of a sequential task that was made from a temporal one, in the order of
    /// the sequence, if it has any.
    ///
    /// The task knows only of what matters to the goal. So `too_close` is shown the times, and names
    /// those starts (0) and ends (1) that must be put off until some time. It is asked until it names none.
    #[doc(hidden)]
    pub fn schedule(
        &self,
        plan: &[ActionId],
        mut too_close: impl FnMut(&[Scheduled]) -> Vec<(usize, usize, Ticks)>,
        budget: &Budget,
    ) -> Option<Vec<Scheduled>> {
        let timing = self.timing.as_ref()?;
        let (timeline, mut state) = (&*timing.timeline, self.start.clone());
        let mut schedule = Schedule::new(timeline);
        for &action in plan {
            let value = |bound: &Expression| bound.value(&|it| state.value(it).cloned()).ok()?;
            schedule.push(timeline, timing.event(action, value)?).then_some(())?;
            if timeline.task.snaps.fluents().len() > 0 {
                state = self.action(action).taken(&state).ok()?.0;
            }
        }
        let is_step =
            |place: &usize| !matches!(schedule.events[*place].step, Step::End(_) | Step::Timed(_));
        let places: Vec<usize> = (0..plan.len()).filter(is_step).collect();
        for _ in 0..=4 * plan.len() {
            let steps = places.iter().map(|&place| {
                let (Event { step, times: [start, end], .. }, action) =
                    (schedule.events[place], plan[place]);
                match step {
                    Step::Instant(_) => Scheduled { action, start, duration: None },
                    _ => Scheduled { action, start, duration: Some(end - start) },
                }
            });
            let steps: Vec<_> = steps.collect();
            let delays = too_close(&steps);
            if delays.is_empty() {
                return Some(steps);
            }
            for (step, side, time) in delays {
                let release = &mut schedule.events[places[step]].release[side];
                *release = time.max(*release);
            }
            (budget.check().is_ok() && schedule.retime(timeline)).then_some(())?;
        }
        None
    }
}
