//! A lower bound that costs next to nothing: each goal that is false needs an action that adds it.
//!
//! Goal by goal, the least that is left of those actions' costs is given to the goal and taken off
//! them all, so no cost is counted twice.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::relaxation::Relaxation;
use super::{Admissible, Heuristic};
use crate::search::bits;
use crate::search::space::SearchSpace;
use crate::search::space::atoms::Atom;
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::work;

pub(crate) struct GoalCosts<'a> {
    space: &'a ClassicalSpace<'a>,
    goals: Vec<(Atom, u64)>,
    cheapest_action: u64,
}

impl<'a> GoalCosts<'a> {
    pub(crate) fn new(space: &'a ClassicalSpace<'a>, relaxation: &Relaxation) -> Self {
        let mut costs = space.task.actions().map(|action| action.cost()).collect_vec();
        let cheapest_action = costs.iter().copied().min().unwrap_or(0);
        let basic = space.goal_atoms().filter(|&goal| bits::has(&space.derivation.basic, goal));
        let goals = basic.filter_map(|goal| {
            let achievers = relaxation.achievers[goal as usize].iter();
            let actions = achievers.map(|&by| relaxation.actions[by as usize].index()).dedup();
            let cost =
                actions.clone().map(|action| costs[action]).min().filter(|&cost| cost > 0)?;
            actions.for_each(|action| costs[action] -= cost);
            Some((goal, cost))
        });
        Self { space, goals: goals.collect(), cheapest_action }
    }
}

impl Heuristic<AtomSet> for GoalCosts<'_> {
    const READS_DERIVED_ATOMS: bool = false;

    fn evaluate(&mut self, state: &AtomSet, _: u64, meter: &mut Meter) -> Result<u64, Stop> {
        meter.add(work::sum_goal_costs(self.goals.len()));
        let unmet = self.goals.iter().filter(|&&(goal, _)| !bits::has(state, goal));
        let sum = unmet.fold(0, |sum: u64, &(_, cost)| sum.saturating_add(cost));
        let takes_an_action = || self.space.derivation.is_empty() && !self.space.is_goal(state);
        Ok(if sum < self.cheapest_action && takes_an_action() { self.cheapest_action } else { sum })
    }
}

impl Admissible<AtomSet> for GoalCosts<'_> {}
