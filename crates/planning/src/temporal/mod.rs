//! Planning with time: find a sequence of steps, and start each as early as the steps before it allow.
//!
//! A durative action is three *snap* actions of a task: its start, its end, and one that only has
//! its invariant as a precondition. `sequential` makes of those a task that the searches can solve,
//! `schedule` gives the steps of a sequence their times, and `proofs` shows that there is no plan.

mod compress;
mod footprint;
mod proofs;
pub(crate) mod schedule;
mod sequential;
mod windows;

use std::sync::Arc;

use pegplan_base::lists::Lists;

use self::footprint::Access;
pub use self::proofs::Missed;
pub use self::schedule::Scheduled;
pub use self::sequential::{Splitting, WORK_PER_MAKESPAN};
use self::windows::Windows;
use crate::{ActionId, Expression, FactId, Number, Task};

/// Times are whole numbers, so that they add up exactly.
pub type Ticks = i64;

/// No duration or timed fact is larger, so that no plan's times overflow.
pub const LONGEST: Ticks = 1 << 50;

/// A durative action.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The snap actions of its invariant and of its end come right after this one.
    pub start: ActionId,
    /// The bounds on its duration from below and from above, in ticks and as of its start.
    pub bounds: [Vec<Expression>; 2],
}

/// A problem with durative actions or timed facts.
#[derive(Debug)]
pub struct TemporalTask {
    /// The actions that are neither timed nor part of an activity take no time.
    pub snaps: Task,
    pub activities: Vec<Activity>,
    /// What happens at fixed times whatever the plan is, in order.
    pub timed: Vec<(Ticks, ActionId)>,
    /// The least gap between events that interfere.
    pub epsilon: Ticks,
    /// What a tick of makespan costs, on the scale of the actions' costs.
    pub cost_per_tick: u64,
    /// Some durations may be up to a tick longer than the problem lets them be at least.
    pub is_rounded: bool,
    /// Facts of which at most one may hold while no activity runs.
    pub likely_groups: Vec<Vec<FactId>>,
}

/// A temporal task, with what is worked out once about it.
#[derive(Debug)]
pub struct Timeline {
    task: TemporalTask,
    /// What each snap action reads and changes. Fluents are numbered after the facts.
    footprints: Lists<(u32, Access)>,
    windows: Windows,
}

/// What an action of a sequential task stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Instant(ActionId),
    /// The start of an activity, and right after it the end.
    Whole(usize),
    Start(usize),
    End(usize),
    Timed(usize),
}

/// The part of a sequential task that says when its actions can happen.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) steps: Vec<Step>,
    /// Some sequences of actions have no schedule.
    pub(crate) can_fail: bool,
    /// The search for a first plan takes two states with the same facts for one.
    pub(crate) merges: bool,
}

impl Activity {
    fn during(&self) -> ActionId {
        ActionId::new(self.start.index() + 1)
    }

    fn end(&self) -> ActionId {
        ActionId::new(self.start.index() + 2)
    }

    /// Its least and most duration, as far as they do not depend on the state.
    fn fixed_durations(&self) -> [Ticks; 2] {
        let bounds =
            self.bounds.each_ref().map(|it| it.iter().filter_map(|it| it.as_constant().cloned()));
        Self::between(bounds)
    }

    /// The tightest of some bounds. A negative or overlong duration leaves the least above the most.
    fn between([least, most]: [impl Iterator<Item = Number>; 2]) -> [Ticks; 2] {
        let ticks = |it: Number| {
            if it.sign().is_lt() {
                -1
            } else {
                it.saturating_u64().min(2 * LONGEST as u64) as Ticks
            }
        };
        [least.map(ticks).fold(0, Ticks::max), most.map(ticks).fold(LONGEST, Ticks::min)]
    }
}

impl Timeline {
    pub fn new(task: TemporalTask) -> Arc<Self> {
        let windows = Windows::new(&task);
        Arc::new(Self { footprints: footprint::footprints(&task, &windows), windows, task })
    }

    /// The snap actions that take no time.
    fn instants(&self) -> impl Iterator<Item = ActionId> {
        let mut is_instant = vec![true; self.task.snaps.action_count()];
        self.task.activities.iter().for_each(|it| is_instant[it.start.index()..][..3].fill(false));
        self.task.timed.iter().for_each(|it| is_instant[it.1.index()] = false);
        self.task.snaps.actions().map(|it| it.id()).filter(move |it| is_instant[it.index()])
    }

    /// The durations that `activity` can have, between these bounds. Its own start and end may
    /// interfere, so it lasts an epsilon if it can.
    fn usable(&self, activity: &Activity, [least, most]: [Ticks; 2]) -> Option<[Ticks; 2]> {
        let [start, end] = [activity.start, activity.end()].map(|it| &self.footprints[it.index()]);
        let interferes =
            || start.iter().any(|own| end.iter().any(|it| it.0 == own.0 && it.1 != own.1));
        let epsilon = self.task.epsilon;
        (least <= most && (most >= epsilon || !interferes()))
            .then_some([least.max(epsilon.min(most)), most])
    }

    /// Whether a duration depends on the state.
    pub(crate) fn has_varying_durations(&self) -> bool {
        let bounds = self.task.activities.iter().flat_map(|it| it.bounds.iter().flatten());
        bounds.into_iter().any(|bound| bound.as_constant().is_none())
    }

    pub(crate) fn cost_per_tick(&self) -> u64 {
        self.task.cost_per_tick
    }
}
