//! What each snap action reads and changes, which decides what must wait for what.

use itertools::Itertools;
use pegplan_base::lists::Lists;
use rustc_hash::FxHashSet;

use super::TemporalTask;
use super::windows::Windows;
use crate::{Action, Expression, FactId, FluentId};

/// Two increases of a fluent commute, as two additions of a fact do, so both count as `Add`. An
/// assignment commutes with nothing, and counts as both `Add` and `Delete`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Read,
    Add,
    Delete,
    /// An invariant reads it.
    Hold,
}

pub(super) fn footprints(task: &TemporalTask, windows: &Windows) -> Lists<(u32, Access)> {
    let snaps = &task.snaps;
    let rules =
        snaps.rules().flat_map(|(head, body)| body.iter().map(move |is| (head.index(), is.fact())));
    let inputs = Lists::grouped(snaps.fact_count(), rules.collect_vec().into_iter());
    let of_fluent = |fluent: FluentId| (snaps.fact_count() + fluent.index()) as u32;
    let mut is_invariant = vec![false; snaps.action_count()];
    task.activities.iter().for_each(|activity| is_invariant[activity.during().index()] = true);
    let bounds = task.activities.iter().flat_map(|it| {
        it.bounds
            .iter()
            .flatten()
            .flat_map(Expression::fluents)
            .map(|fluent| (it.start.index(), of_fluent(fluent)))
    });
    let of_durations = Lists::grouped(snaps.action_count(), bounds.collect_vec().into_iter());
    let footprint = |action: Action| {
        let read = if is_invariant[action.id().index()] { Access::Hold } else { Access::Read };
        let mut all = of_durations[action.id().index()].iter().map(|&it| (it, read)).collect_vec();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<FactId> = action.reads().map(|is| is.fact()).collect();
        while let Some(fact) = pending.pop() {
            match snaps.numbers.comparison(fact) {
                Some(it) => {
                    all.extend(it.sum.fluents().into_iter().map(|it| (of_fluent(it), read)))
                }
                None if !snaps.is_derived(fact) => all.push((fact.index() as u32, read)),
                None => pending.extend(inputs[fact.index()].iter().filter(|&&it| seen.insert(it))),
            }
        }
        for (_, effect) in action.all_effects() {
            let access = if effect.value() { Access::Add } else { Access::Delete };
            all.push((effect.fact().index() as u32, access));
        }
        for update in action.updates() {
            all.extend(update.value.fluents().into_iter().map(|it| (of_fluent(it), read)));
            let accesses = &[Access::Add, Access::Delete][..1 + usize::from(update.assigns)];
            all.extend(
                update
                    .fluent()
                    .into_iter()
                    .map(of_fluent)
                    .cartesian_product(accesses.iter().copied()),
            );
        }
        all.retain(|it| !windows.settles(FactId::new(it.0 as usize)));
        all.into_iter().sorted_unstable().dedup()
    };
    snaps.actions().map(footprint).collect()
}
