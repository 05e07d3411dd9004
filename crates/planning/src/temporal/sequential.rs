//! A task without time, whose plans are the sequences that `schedule` gives times to.
//!
//! An activity is either one action, or a start and an end with a fact that says that it runs. No
//! action can be taken in a state that breaks the invariant of one that runs. An activity never
//! overlaps itself here, and so no failure to find a plan proves anything.

use std::sync::Arc;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use rustc_hash::FxHashMap;

use super::compress::Wanted;
use super::footprint::Access;
use super::{Step, Timeline, Timing};
use crate::task::{Action, ActionId, Condition, FactId, Task, TaskBuilder};
use crate::{LARGEST_COST, work};

/// Of two plans that end at the same time, the one with less work in it leaves more room to gain.
/// So a tick of each activity costs this part of a tick of makespan.
pub const WORK_PER_MAKESPAN: u64 = 64;

/// Which activities are a start and an end, and which states the first search tells apart. Each
/// way can find more plans than the one before, and takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splitting {
    /// Those inside which others may have to run. States with the same facts are taken for one.
    Few,
    /// The same, but states also differ by their times.
    FewWithTimes,
    All,
}

impl Timeline {
    /// The sequential task, unless `splitting` could find no more than the way before it.
    pub fn sequential(
        self: &Arc<Self>,
        splitting: Splitting,
        charges_work: bool,
        budget: &Budget,
    ) -> Result<Option<Task>, Stop> {
        let (task, meter) = (&self.task, &mut Meter::new(budget, work::MILLISECOND));
        let (snaps, wanted) = (&task.snaps, Wanted::new(&task.snaps));
        Task::fits(
            snaps.fact_count() as u64,
            snaps.action_count() as u64,
            (snaps.read_count() + snaps.effect_count()) as u64,
            budget,
        )?;
        let mut new = TaskBuilder::with_facts_of(snaps);
        let mut wholes = Vec::new();
        for activity in &task.activities {
            meter.spend(work::ground_action())?;
            let is_lent =
                wanted.is_lent(snaps.action(activity.start), snaps.action(activity.end()));
            wholes.push(
                (splitting != Splitting::All && !is_lent)
                    .then(|| self.compressed_needs(activity))
                    .flatten(),
            );
        }
        let split = task.activities.iter().zip(&wholes).filter(|it| it.1.is_none());
        let running = split.map(|it| {
            (
                it.0.start,
                new.fact(format_args!("(running {})", snaps.action_name(it.0.start)), false),
            )
        });
        let running: FxHashMap<ActionId, FactId> = running.collect();
        let can_fail =
            !running.is_empty() || !task.timed.is_empty() || self.has_varying_durations();
        if splitting == Splitting::FewWithTimes && !can_fail {
            return Ok(None);
        }
        let (intact, guards) = self.guard_invariants(&mut new, &running);
        let mut steps = Vec::new();
        let needs_of = |snap: Action| snap.preconditions().to_vec();
        let mut add =
            |step, parts: &[ActionId], needs: Vec<Condition>, changes: &[Condition], work: u64| {
                let (first, last) = (snaps.action(parts[0]), snaps.action(parts[parts.len() - 1]));
                let cost =
                    parts.iter().fold(work, |sum, &it| sum.saturating_add(snaps.action(it).cost()));
                let needs =
                    needs.into_iter().filter(|is| !self.windows.settles(is.fact())).chain(intact);
                let mut action = new.action(first.name()).cost(cost.min(LARGEST_COST)).needs(needs);
                if parts.len() > 1 {
                    action = self.with_effects(action, first, last.effects());
                }
                self.with_effects(action, last, &[]).brings_about(changes.iter().copied());
                steps.push(step);
                meter.spend(work::ground_action())
            };
        let per_tick = if charges_work { task.cost_per_tick / WORK_PER_MAKESPAN } else { 0 };
        for snap in self.instants() {
            add(Step::Instant(snap), &[snap], needs_of(snaps.action(snap)), &[], per_tick)?;
        }
        for (number, (activity, whole)) in task.activities.iter().zip(wholes).enumerate() {
            let [start, during, end] =
                [activity.start, activity.during(), activity.end()].map(|it| snaps.action(it));
            let Some([least, _]) = self.usable(activity, activity.fixed_durations()) else {
                continue;
            };
            let work = per_tick.saturating_mul(least.max(1) as u64);
            if let Some(mut needs) = whole {
                // No state of the sequence shows what its start does, so it keeps off what is held.
                let changed =
                    self.footprints[start.id().index()].iter().filter(|it| it.1 != Access::Read);
                needs.extend(changed.filter_map(|it| Some(!*guards.get(&it.0)?)));
                add(Step::Whole(number), &[start.id(), end.id()], needs, &[], work)?;
                continue;
            }
            let runs = running[&activity.start];
            let held = during
                .preconditions()
                .iter()
                .filter_map(|&is| self.before_start(activity, is).flatten());
            let needs = needs_of(start).into_iter().chain(held).chain([!runs]).collect();
            add(Step::Start(number), &[start.id()], needs, &[runs.into()], work)?;
            let needs = [needs_of(during), needs_of(end), vec![runs.into()]].concat();
            add(Step::End(number), &[end.id()], needs, &[!runs], 0)?;
        }
        let mut before: Option<FactId> = None;
        for (number, &(time, snap)) in task.timed.iter().enumerate() {
            if !self.footprints[snap.index()].is_empty() {
                let (snap, done) =
                    (snaps.action(snap), new.fact(format_args!("(past {time})"), false));
                let needs =
                    needs_of(snap).into_iter().chain(before.replace(done).map(Condition::from));
                let action =
                    new.action(snap.name()).cost(0).needs(needs.chain([!done]).chain(intact));
                self.with_effects(action, snap, &[]).adds([done]);
                steps.push(Step::Timed(number));
            }
        }
        let ended = task.activities.iter().filter_map(|it| Some(!*running.get(&it.start)?));
        new.goal(
            snaps.goal_conditions().iter().copied().chain(ended).chain(before.map(Condition::from)),
        );
        let mut new = new.build().map_err(|_| Stop::Incomplete)?;
        new.add_provable_groups(task.likely_groups.clone(), || budget.check())?;
        new.timing = Some(Timing {
            timeline: self.clone(),
            steps,
            can_fail,
            merges: splitting == Splitting::Few || !can_fail,
        });
        Ok(Some(new))
    }

    /// Makes the condition that no invariant is broken, if one can be, and for each fact and fluent
    /// that invariants read, the fact that one of them is being held.
    fn guard_invariants(
        &self,
        new: &mut TaskBuilder,
        running: &FxHashMap<ActionId, FactId>,
    ) -> (Option<Condition>, FxHashMap<u32, FactId>) {
        let (snaps, mut broken, mut guards) = (&self.task.snaps, None, FxHashMap::default());
        for activity in &self.task.activities {
            let Some(&runs) = running.get(&activity.start) else { continue };
            let needs = snaps.action(activity.during()).preconditions().iter();
            for &need in needs.filter(|is| !self.windows.settles(is.fact())) {
                let broken =
                    *broken.get_or_insert_with(|| new.derived_fact("(an invariant is broken)"));
                new.rule(broken, [runs.into(), !need]);
            }
            for &(resource, _) in &self.footprints[activity.during().index()] {
                let guard = *guards
                    .entry(resource)
                    .or_insert_with(|| new.derived_fact(format_args!("(held #{resource})")));
                new.rule(guard, [runs]);
            }
        }
        (broken.map(|broken| !broken), guards)
    }
}
