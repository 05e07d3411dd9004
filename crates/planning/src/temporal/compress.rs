//! Makes one action of an activity's start and end, where that is simple and loses little.

use itertools::Itertools;

use super::footprint::Access;
use super::{Activity, Timeline};
use crate::task::{Action, Condition, Task, Update};
use crate::{ActionBuilder, Relation};

/// What the snap actions ask for: each condition, and each fluent's being lower and higher.
pub(super) struct Wanted {
    conditions: Vec<bool>,
    directions: Vec<[bool; 2]>,
}

impl Wanted {
    pub(super) fn new(snaps: &Task) -> Self {
        let mut conditions = vec![false; 2 * snaps.fact_count()];
        snaps.actions().flat_map(Action::reads).for_each(|is| conditions[is.index()] = true);
        for (head, body) in snaps.rules().collect_vec().into_iter().rev() {
            for value in [true, false]
                .into_iter()
                .filter(|&it| conditions[head.is(it).index()])
                .collect_vec()
            {
                body.iter().for_each(|&is| conditions[if value { is } else { !is }.index()] = true);
            }
        }
        let mut directions = vec![[false; 2]; snaps.fluents().len()];
        for ((fact, comparison), value) in
            snaps.numbers.comparisons.iter().cartesian_product([false, true])
        {
            let sum = &comparison.sum;
            let is_one_sided = matches!(comparison.relation, Relation::AtLeast | Relation::Above);
            for fluent in sum.fluents().into_iter().filter(|_| conditions[fact.is(value).index()]) {
                match sum.coefficient(fluent).filter(|_| is_one_sided && sum.linear().is_some()) {
                    Some(it) => {
                        directions[fluent.index()][usize::from(it.sign().is_gt() == value)] = true
                    }
                    None => directions[fluent.index()] = [true; 2],
                }
            }
        }
        Self { conditions, directions }
    }

    /// Whether `start` gives something that is wanted, and that `end` may take back. Other actions
    /// may then have to run inside the activity, as a fuse is mended while a match burns.
    pub(super) fn is_lent(&self, start: Action, end: Action) -> bool {
        let is_undone = |effect: Condition| end.all_effects().any(|(_, other)| other == !effect);
        let helps = |update: &Update| {
            let amount = update.value.as_constant().filter(|_| !update.assigns);
            let is_undone = end.updates().iter().any(|other| other.target == update.target);
            let directions =
                update.fluent().filter(|_| is_undone).map(|it| self.directions[it.index()]);
            directions.is_some_and(|it| {
                amount.map_or(it != [false; 2], |by| it[usize::from(by.sign().is_gt())])
            })
        };
        start.all_effects().any(|(_, it)| self.conditions[it.index()] && is_undone(it))
            || start.updates().iter().any(helps)
    }
}

impl Timeline {
    /// What must hold before `activity` for `condition` to hold once it has started: nothing if the
    /// start sees to it. `None` if no condition says that.
    pub(super) fn before_start(
        &self,
        activity: &Activity,
        condition: Condition,
    ) -> Option<Option<Condition>> {
        let (snaps, start) = (&self.task.snaps, self.task.snaps.action(activity.start));
        if start.effects().contains(&condition) {
            return Some(None);
        }
        let is_changed = match snaps.is_derived(condition.fact()) {
            true => self.changes_what_is_read(activity),
            false => start.all_effects().any(|(_, effect)| effect.fact() == condition.fact()),
        };
        (!is_changed).then_some(Some(condition))
    }

    /// Whether the start changes a fluent, or an input of a rule, that the invariant or the end reads.
    fn changes_what_is_read(&self, activity: &Activity) -> bool {
        let snaps = &self.task.snaps;
        let is_hidden = |&&(resource, access): &&(u32, Access)| {
            let fact = crate::FactId::new(resource as usize);
            matches!(access, Access::Add | Access::Delete)
                && (fact.index() >= snaps.fact_count() || snaps.rules.read(fact))
        };
        let mut changed = self.footprints[activity.start.index()].iter().filter(is_hidden);
        let later = [activity.during(), activity.end()].map(|it| &self.footprints[it.index()]);
        changed.any(|own| {
            later
                .iter()
                .copied()
                .flatten()
                .any(|it| it.0 == own.0 && matches!(it.1, Access::Read | Access::Hold))
        })
    }

    /// The preconditions of the activity as one action, unless its start changes what the rest of
    /// it depends on in a way that they cannot say.
    pub(super) fn compressed_needs(&self, activity: &Activity) -> Option<Vec<Condition>> {
        let [start, during, end] = [activity.start, activity.during(), activity.end()]
            .map(|it| self.task.snaps.action(it));
        let of_effects = end.reads().skip(end.preconditions().len());
        let is_touched = |fact| start.all_effects().any(|(_, effect)| effect.fact() == fact);
        let clashes = |update: &Update| {
            start
                .updates()
                .iter()
                .any(|it| it.target == update.target && (it.assigns || update.assigns))
        };
        if of_effects.into_iter().any(|is| self.before_start(activity, is) != Some(Some(is)))
            || end.conditional_effects().any(|(_, effect)| is_touched(effect.fact()))
            || end.updates().iter().any(clashes)
            || !end.updates().is_empty() && self.changes_what_is_read(activity)
        {
            return None;
        }
        let later = during.preconditions().iter().chain(end.preconditions());
        let later = later.map(|&is| self.before_start(activity, is)).collect::<Option<Vec<_>>>()?;
        Some(start.preconditions().iter().copied().chain(later.into_iter().flatten()).collect())
    }

    /// Gives `action` the effects of `snap`, but for those that `later` overrules.
    pub(super) fn with_effects<'b>(
        &self,
        mut action: ActionBuilder<'b>,
        snap: Action,
        later: &[Condition],
    ) -> ActionBuilder<'b> {
        let stands = |effect: &Condition| {
            !self.windows.settles(effect.fact())
                && later.iter().all(|it| it.fact() != effect.fact())
        };
        for (when, effect) in snap.conditional_effects().filter(|it| stands(&it.1)) {
            action = action.when(when.iter().copied(), [effect]);
        }
        action
            .brings_about(snap.effects().iter().copied().filter(stands))
            .updates(snap.updates().iter().cloned())
    }
}
