//! How the whole-number costs of a ground task stand for a problem's metric.

use pegplan_planning::temporal::WORK_PER_MAKESPAN;
use pegplan_planning::{Expression, LARGEST_COST, Number};

use super::numbers::{Numbers, Numeric};
use crate::model::{Model, TOTAL_TIME};

/// A plan's *loss* is its metric, negated if that is to be maximised. Without a metric it is the
/// plan's length.
#[derive(Clone, Debug)]
pub(crate) struct Objective {
    /// The loss before the first action.
    start: Number,
    /// What a cost of 1 stands for.
    unit: Number,
    /// No plan has a smaller loss than its cost stands for, so lower bounds carry over. This fails
    /// for a metric that an action may improve, and for one that is not a sum.
    pub(crate) is_sound: bool,
    /// Every plan has just the loss that its cost stands for.
    pub(crate) is_exact: bool,
    /// What a unit of makespan adds to the loss, if the metric is a sum.
    per_time: Option<Number>,
}

impl Default for Objective {
    fn default() -> Self {
        Self {
            start: Number::ZERO,
            unit: Number::ONE,
            is_sound: true,
            is_exact: true,
            per_time: None,
        }
    }
}

impl Objective {
    /// For a task whose operators do these things to numbers.
    pub(super) fn new<'a>(
        model: &Model,
        numbers: &Numbers,
        used: impl Iterator<Item = &'a Numeric> + Clone,
        tick: Option<Number>,
    ) -> Self {
        // A temporal task also charges a part of a tick for work, which must be whole too.
        let finest_of = |per_time: &Number| {
            tick.as_ref().and_then(|it| (it * per_time).checked_div(&WORK_PER_MAKESPAN.into()))
        };
        let Some((start, weights)) = &numbers.weights else {
            let is_length = model.metric.is_none() && tick.is_none();
            let unit = finest_of(&Number::ONE).unwrap_or(Number::ONE);
            return Self { is_sound: is_length, is_exact: is_length, unit, ..Self::default() };
        };
        let per_time = weights.iter().find(|it| model.functions[it.0.0].name == TOTAL_TIME);
        let per_time = per_time.map(|it| it.1.clone()).unwrap_or_default();
        let finest = finest_of(&per_time);
        let costs = used.clone().map(|it| &it.cost);
        let mut scale =
            common_denominator(costs.clone().flat_map(Expression::coefficients).chain(&finest));
        let are_constant = costs.clone().all(|cost| cost.as_constant().is_some());
        if !are_constant {
            // This is only likely to make them whole. Where it does not, they are rounded down.
            let starts =
                numbers.fluents.items.iter().filter_map(|it| model.functions[it.0].at_start(&it.1));
            let steps: Vec<_> = used.flat_map(|it| &it.updates).map(|it| it.difference()).collect();
            let starts: Vec<_> = starts.collect();
            scale = &scale
                * &common_denominator(
                    starts.iter().chain(steps.iter().flat_map(Expression::coefficients)),
                );
        }
        // A power of ten is easier to read in an export.
        let mut powers = (0..=9).map(|power| Number::from(10_u32.pow(power)));
        let is_multiple =
            |power: &Number| power.checked_div(&scale).is_some_and(|it| it.is_whole());
        let mut scale = powers.find(is_multiple).unwrap_or(scale);
        let dearest =
            costs.clone().flat_map(Expression::coefficients).max().cloned().unwrap_or_default();
        let fits = &dearest * &scale <= LARGEST_COST.into();
        if !fits {
            scale = Number::from(LARGEST_COST).checked_div(&dearest).expect("it is positive");
        }
        let is_sound = !numbers.may_overcharge
            && costs.filter_map(Expression::as_constant).all(|cost| cost.sign().is_ge());
        let unit = Number::ONE.checked_div(&scale).expect("it is positive");
        Self {
            start: start.clone(),
            unit,
            is_sound,
            is_exact: is_sound && fits && are_constant && tick.is_none(),
            per_time: Some(per_time),
        }
    }

    /// What a tick of makespan costs in the task. Where the metric is no sum, the makespan stands in for it.
    pub(super) fn cost_per_tick(&self, tick: &Number) -> u64 {
        let cost = self.scaled(&(tick * self.per_time.as_ref().unwrap_or(&Number::ONE)).into());
        cost.as_constant().map_or(0, Number::saturating_u64).min(LARGEST_COST)
    }

    /// A loss that no plan of at least this makespan is below, if one is known.
    pub(crate) fn least_loss(&self, makespan: &Number) -> Option<Number> {
        let per_time = self.per_time.as_ref().filter(|it| self.is_sound && it.sign().is_ge())?;
        Some(&self.start + &(per_time * makespan))
    }

    /// `cost` as the task has it.
    pub(super) fn scaled(&self, cost: &Expression) -> Expression {
        cost.clone() / self.unit.clone()
    }

    /// The loss that a cost of the task stands for.
    pub(crate) fn loss(&self, units: u64) -> Number {
        &self.start + &(&self.unit * &units.into())
    }

    /// The most that a plan may cost in the task and have at most this loss, if it may cost anything.
    pub(crate) fn units_within(&self, loss: &Number) -> Option<u64> {
        let units = (loss - &self.start).checked_div(&self.unit)?;
        units.sign().is_ge().then(|| units.saturating_u64())
    }
}

/// It stops growing once it is far too large to be of use.
fn common_denominator<'a>(numbers: impl Iterator<Item = &'a Number>) -> Number {
    numbers.fold(Number::ONE, |common, number| match common.to_f64() < 1e100 {
        true => common.widened_for(number),
        false => common,
    })
}
