//! Proofs that a temporal task has no plan, whichever actions overlap, even with themselves.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;

use super::{Ticks, Timeline};
use crate::task::{Action, ActionId, Condition, Task, TaskBuilder, Update};
use crate::{Relation, work};

const NEVER: Ticks = Ticks::MAX;

/// A goal that cannot be reached in time, even if nothing is ever deleted but by a timed fact.
pub struct Missed {
    pub goal: String,
    /// An action on the way to it, a timed fact that it needs, and when that ends for good.
    pub deadline: Option<(String, String, Ticks)>,
}

/// The earliest time at which each condition can hold.
struct Earliest<'a> {
    timeline: &'a Timeline,
    times: Vec<Ticks>,
    has_changed: bool,
    /// For each condition, an action that would give it but that comes too late for a window.
    too_late: Vec<Option<(ActionId, Condition)>>,
}

impl Earliest<'_> {
    fn all(&self, needs: &[Condition], from: Ticks) -> Option<Ticks> {
        Some(needs.iter().map(|is| self.times[is.index()]).fold(from, Ticks::max))
            .filter(|&it| it < NEVER)
    }

    /// The first time from `from` on at which the needs of `snap` can have held for `length`, or
    /// else the one whose windows are too short, if that is why.
    fn ready(&self, snap: Action, from: Ticks, length: Ticks) -> Result<Ticks, Option<Condition>> {
        let from = self.all(snap.preconditions(), from).ok_or(None)?;
        snap.preconditions().iter().try_fold(from, |time, &need| {
            self.timeline.windows.earliest(need, [time, length, 0], 0).ok_or(Some(need))
        })
    }

    fn reach(&mut self, condition: Condition, time: Option<Ticks>) {
        if let Some(time) = time.filter(|&time| time < self.times[condition.index()]) {
            (self.times[condition.index()], self.has_changed) = (time, true);
        }
    }

    fn fire(&mut self, snap: Action, time: Result<Ticks, Option<Condition>>) {
        for (when, effect) in snap.all_effects() {
            self.reach(effect, time.ok().and_then(|time| self.all(when, time)));
            if let Err(Some(need)) = time {
                self.too_late[effect.index()] = Some((snap.id(), need));
            }
        }
    }
}

impl Timeline {
    /// A time before which no plan ends, or else a goal that is missed.
    pub fn least_makespan(&self, budget: &Budget) -> Result<Result<Ticks, Missed>, Stop> {
        let (task, snaps, meter) =
            (&self.task, &self.task.snaps, &mut Meter::new(budget, work::MILLISECOND));
        let is_given = |is: Condition| {
            snaps.start.holds(is)
                || snaps.is_derived(is.fact()) && !(is.value() && snaps.is_ruled(is.fact()))
        };
        let conditions = || snaps.facts().flat_map(|fact| [!fact, fact.into()]);
        let times = conditions().map(|is| if is_given(is) { 0 } else { NEVER }).collect();
        let too_late = vec![None; 2 * snaps.fact_count()];
        let mut earliest = Earliest { timeline: self, times, has_changed: true, too_late };
        while std::mem::take(&mut earliest.has_changed) {
            meter.spend(work::compile_action() * snaps.action_count())?;
            snaps
                .rules()
                .for_each(|(head, body)| earliest.reach(head.into(), earliest.all(body, 0)));
            task.timed.iter().for_each(|&(time, snap)| earliest.fire(snaps.action(snap), Ok(time)));
            for snap in self.instants().map(|it| snaps.action(it)) {
                earliest.fire(snap, earliest.ready(snap, 0, 0));
            }
            for activity in &task.activities {
                let [start, during, end] =
                    [activity.start, activity.during(), activity.end()].map(|it| snaps.action(it));
                let least = (activity.fixed_durations()[0] - Ticks::from(task.is_rounded)).max(0);
                let started = earliest.ready(start, 0, 0);
                earliest.fire(start, started);
                // The invariant of an activity that takes no time need never hold.
                let held = started.and_then(|time| {
                    if least > 0 { earliest.ready(during, time, least) } else { Ok(time) }
                });
                earliest.fire(end, held.and_then(|time| earliest.ready(end, time + least, 0)));
            }
        }
        let goal = snaps.goal_conditions();
        let Some(&missed) = goal.iter().find(|is| earliest.times[is.index()] == NEVER) else {
            // A goal that a timed fact gives can hold after the plan has ended.
            let is_timed = |is: &&Condition| {
                snaps.is_derived(is.fact()) && !task.timed.is_empty()
                    || task.timed.iter().any(|it| snaps.index().setters(**is).contains(&it.1))
            };
            return Ok(Ok(goal
                .iter()
                .filter(|is| !is_timed(is))
                .map(|is| earliest.times[is.index()])
                .max()
                .unwrap_or(0)));
        };
        let (mut wanted, mut seen, mut deadline) =
            (vec![missed], vec![false; earliest.times.len()], None);
        while let Some(condition) = wanted.pop().filter(|_| deadline.is_none()) {
            deadline = earliest.too_late[condition.index()].and_then(|(snap, need)| {
                Some((
                    snaps.action_name(snap).into(),
                    snaps.condition_name(need),
                    self.windows.deadline(need)?,
                ))
            });
            // The three parts of an activity have its name, and lie together.
            let parts = snaps.index().setters(condition).iter().flat_map(|&setter| {
                let near = (setter.index().saturating_sub(2)..=setter.index()).map(ActionId::new);
                near.filter(move |&it| snaps.action_name(it) == snaps.action_name(setter))
            });
            let rules = snaps.rules().filter(|rule| rule.0 == condition.fact()).flat_map(|it| it.1);
            let needs = parts.flat_map(|it| snaps.action(it).reads()).chain(rules.copied());
            let needs = needs.filter(|is| earliest.times[is.index()] == NEVER);
            wanted.extend(needs.filter(|is| !std::mem::replace(&mut seen[is.index()], true)));
        }
        Ok(Err(Missed { goal: snaps.condition_name(missed), deadline }))
    }

    /// A task without time that has a plan if this one has: the events of that plan, in their order.
    ///
    /// An activity starts, then at some moment has its invariant, and then ends. One that uses
    /// something up to start is counted at each stage. Any other could run many times at once, so
    /// only its having got to a stage is kept, which lets in more plans and keeps the states few.
    pub fn untimed(&self) -> Result<Task, Stop> {
        let (task, snaps) = (&self.task, &self.task.snaps);
        let mut new = TaskBuilder::with_facts_of(snaps);
        let add = |new: &mut TaskBuilder,
                   snap: Action,
                   needs: &[Condition],
                   changes: &[Condition],
                   updates: Vec<Update>| {
            let mut action = new
                .action(snap.name())
                .needs(needs.iter().copied())
                .brings_about(changes.iter().copied());
            for (when, effect) in snap.all_effects() {
                action = action.when(when.iter().copied(), [effect]);
            }
            action.updates(snap.updates().iter().cloned().chain(updates));
        };
        for snap in self.instants().map(|it| snaps.action(it)) {
            add(&mut new, snap, snap.preconditions(), &[], Vec::new());
        }
        for activity in &task.activities {
            let parts =
                [activity.start, activity.during(), activity.end()].map(|it| snaps.action(it));
            let is_counted =
                parts[0].effects().iter().any(|&is| parts[0].preconditions().contains(&!is));
            let has_invariant = !parts[1].preconditions().is_empty()
                && activity.fixed_durations()[0] > Ticks::from(task.is_rounded);
            let (mut reached, mut leave): (Option<Condition>, Option<Update>) = (None, None);
            for (stage, snap) in
                parts.into_iter().enumerate().filter(|it| it.0 != 1 || has_invariant)
            {
                let needs: Vec<_> = snap.preconditions().iter().copied().chain(reached).collect();
                let (mut changes, mut updates) = (Vec::new(), Vec::from_iter(leave.take()));
                let name = format!("({} {})", ["started", "running", "ended"][stage], snap.name());
                if stage < 2 && is_counted {
                    let count = new.fluent(name, 0);
                    let any = new.compare(count, Relation::Above, 0);
                    new.goal([!any]);
                    updates.push(Update::increase(count, 1));
                    (reached, leave) = (Some(any.into()), Some(Update::decrease(count, 1)));
                } else if stage < 2 {
                    reached = Some(new.fact(name, false).into());
                    changes.extend(reached);
                }
                add(&mut new, snap, &needs, &changes, updates);
            }
        }
        let mut before = None;
        for &(time, snap) in &task.timed {
            let (snap, done) = (snaps.action(snap), new.fact(format_args!("(past {time})"), false));
            let needs: Vec<_> =
                before.replace(Condition::from(done)).into_iter().chain([!done]).collect();
            add(&mut new, snap, &needs, &[done.into()], Vec::new());
        }
        new.goal(snaps.goal_conditions().iter().copied().chain(before));
        new.build().map_err(|_| Stop::Incomplete)
    }
}
