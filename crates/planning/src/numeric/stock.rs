//! Bounds on a fluent that keeps count of facts, as a load does of the parcels on board.
//!
//! No condition keeps such a load from going below 0. But there are weights on the facts such that
//! the load, less the weight of those that hold, never falls. It is a pagoda argument: a linear
//! programme suggests the weights, and they are checked in whole numbers.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::expression::FluentId;
use super::number::Number;
use crate::lp::{PagodaProgramme, Scale, Terms, common_denominator, roundings};
use crate::task::{Action, Task};

const MOST_ACTIONS: usize = 20_000;
const TOLERANCE: f64 = 1e-6;

/// A number that `sign` times the fluent is never below, if one is found.
pub(super) fn least(
    task: &Task,
    fluent: FluentId,
    sign: i32,
    budget: &Budget,
) -> Result<Option<Number>, Stop> {
    let step = |action: Action| {
        let mut own = action.updates().iter().filter(|update| update.fluent() == Some(fluent));
        own.try_fold(Number::ZERO, |sum, update| Some(&sum + &(update.step()? * &sign.into())))
    };
    let steps = task.actions().map(step).collect::<Option<Vec<_>>>();
    let steps = steps.filter(|steps| steps.len() <= MOST_ACTIONS);
    let Some((steps, start)) = steps.zip(task.start.value(fluent)) else { return Ok(None) };
    let scale = steps.iter().fold(Number::ONE, |scale, step| scale.widened_for(step));
    // The fluent's own weight comes after those of the facts.
    let own = task.fact_count();
    let gain = |(action, step): (Action, &Number)| {
        let spent = action.effects().iter().filter(|&&is| action.preconditions().contains(&!is));
        let spent = spent.filter(|is| !is.value()).map(|is| (is.fact().index(), 1));
        let added = action.all_effects().map(|(_, is)| is).filter(|is| is.value()).dedup();
        let step = (own, (step * &scale).parts()?.0);
        Some(spent.chain(added.map(|is| (is.fact().index(), -1))).chain([step]).collect())
    };
    let gains = task.actions().zip(&steps).map(gain).collect::<Option<Vec<Terms>>>();
    let Some(gains) = gains else { return Ok(None) };
    let is_held = |fact| task.start.holds(fact);
    // A weight on a fact of the start loosens the bound.
    let costs = task.facts().map(|fact| (if is_held(fact) { 1000.0 } else { 1.0 }, false));
    let programme = PagodaProgramme {
        weights: costs.chain([(0.0, false)]).collect(),
        losses: gains.iter().unique().collect(),
        scale: (vec![(own, 1.0)], Scale::Exactly(1.0)),
    };
    let reals = match programme.solve(Some(budget)) {
        Err(Stop::Incomplete) => return Ok(None),
        reals => reals?,
    };
    let weights = roundings(&reals, 1.0, common_denominator(&reals, TOLERANCE), 0.5).next();
    let total = |weights: &[i64], terms: &Terms| -> i128 {
        terms.iter().map(|&(at, times)| i128::from(weights[at]) * i128::from(times)).sum()
    };
    let is_proof = |weights: &Vec<i64>| {
        weights.iter().all(|&it| it >= 0) && gains.iter().all(|gain| total(weights, gain) >= 0)
    };
    Ok(weights.filter(is_proof).and_then(|weights| {
        let held = task.facts().filter(|&fact| is_held(fact));
        let held = held.fold(Number::ZERO, |sum, fact| &sum + &weights[fact.index()].into());
        Some(&(start * &sign.into()) - &held.checked_div(&(&scale * &weights[own].into()))?)
    }))
}
