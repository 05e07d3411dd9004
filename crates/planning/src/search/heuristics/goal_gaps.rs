//! A lower bound for numeric goals: each unit by which a comparison is short has a least price.
//!
//! Goal by goal, that price is taken off the costs of the actions that help, so no cost is counted
//! twice. It is what [`GoalCosts`] does for facts.

use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::goal_costs::GoalCosts;
use super::relaxation::Relaxation;
use super::{Admissible, Heuristic};
use crate::search::bits;
use crate::search::space::SearchSpace;
use crate::search::space::atoms::Atom;
use crate::search::space::numeric::{NumericSpace, NumericState};
use crate::{Number, Relation, work};

/// The bound is lowered by this part, which is far more than floats can have added to it.
const MARGIN: f64 = 1e-9;

pub(crate) struct GoalGaps<'a> {
    space: &'a NumericSpace<'a>,
    facts: GoalCosts<'a>,
    goals: Vec<(Atom, f64)>,
}

impl<'a> GoalGaps<'a> {
    pub(crate) fn new(space: &'a NumericSpace<'a>, relaxation: &Relaxation) -> Self {
        let (classical, task) = (space.classical, space.classical.task);
        let mut costs: Vec<_> = task.actions().map(|action| action.cost() as f64).collect();
        let goals = classical.goal_atoms().filter_map(|goal| {
            let (number, _) = space.comparison(goal).filter(|it| it.1 != Relation::Unequal)?;
            let sum = &task.numbers.comparisons[number].1.sum;
            let is_plain = sum.linear().is_some() && task.is_total(sum);
            let mut helpers: Vec<_> =
                is_plain.then_some(&relaxation.achievers[goal as usize])?.to_vec();
            helpers.dedup_by_key(|operator| relaxation.actions[*operator as usize]);
            let rates = helpers.iter().map(|&operator| {
                let action = task.action(relaxation.actions[operator as usize]);
                let own = action
                    .updates()
                    .iter()
                    .filter_map(|it| Some((it, sum.coefficient(it.fluent()?)?)));
                let net = own.map(|(update, times)| Some(update.step()? * times));
                let net = net.reduce(|sum, it| Some(&sum? + &it?))??;
                Some((action.id().index(), net.to_f64().abs())).filter(|_| net != Number::ZERO)
            });
            let rates: Vec<_> = rates.collect::<Option<_>>()?;
            let prices = rates.iter().map(|&(action, rate)| costs[action] / rate);
            let price =
                prices.reduce(f64::min).filter(|price| price.is_normal() && *price > 0.0)?;
            rates.iter().for_each(|&(action, rate)| {
                costs[action] = (costs[action] - price * rate).max(0.0)
            });
            Some((goal, price))
        });
        Self { space, goals: goals.collect(), facts: GoalCosts::new(classical, relaxation) }
    }
}

impl Heuristic<NumericState> for GoalGaps<'_> {
    const READS_DERIVED_ATOMS: bool = false;

    fn evaluate(
        &mut self,
        state: &NumericState,
        enough: u64,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        let unmet = self.goals.iter().filter(|&&(goal, _)| !bits::has(&state.atoms, goal));
        let sum: f64 = unmet.map(|&(goal, price)| price * self.space.shortfall(state, goal)).sum();
        meter.add(work::update_fluents(self.goals.len(), 0));
        let least = if sum.is_finite() { (sum * (1.0 - MARGIN) - MARGIN).ceil() as u64 } else { 0 };
        Ok(self.facts.evaluate(&state.atoms, enough, meter)?.max(least.min(crate::LARGEST_COST)))
    }
}

impl Admissible<NumericState> for GoalGaps<'_> {}
