//! A lower bound that costs next to nothing: each goal that is false needs an action that adds it.
//!
//! Goal by goal, the least that is left of those actions' costs is given to the goal and taken off
//! them all, so no cost is counted twice.

use itertools::Itertools;

use super::atoms::Atom;
use super::bits;
use super::relaxation::Relaxation;
use super::space::StateSpace;
use super::spending::Spending;

pub(super) struct GoalCosts {
    goals: Vec<(Atom, u64)>,
    cheapest_action: u64,
}

impl GoalCosts {
    pub(super) fn new(space: &StateSpace, relaxation: &Relaxation) -> Self {
        let mut costs = space.task.actions().map(|action| action.cost()).collect_vec();
        let cheapest_action = costs.iter().copied().min().unwrap_or(0);
        let basic = space.goal_atoms().filter(|&goal| bits::has(&space.derivation.basic, goal));
        let goals = basic.filter_map(|goal| {
            let adders = relaxation.adders[goal as usize].iter();
            let actions = adders.map(|&by| relaxation.actions[by as usize] as usize).dedup();
            let cost =
                actions.clone().map(|action| costs[action]).min().filter(|&cost| cost > 0)?;
            actions.for_each(|action| costs[action] -= cost);
            Some((goal, cost))
        });
        Self { goals: goals.collect(), cheapest_action }
    }

    /// It does not need the derived atoms of `state` to be up to date.
    pub(super) fn estimate(
        &self,
        space: &StateSpace,
        state: &[u64],
        spending: &mut Spending,
    ) -> u64 {
        spending.add(5 + self.goals.len());
        let unmet = self.goals.iter().filter(|&&(goal, _)| !bits::has(state, goal));
        let sum = unmet.fold(0, |sum: u64, &(_, cost)| sum.saturating_add(cost));
        let takes_an_action = || space.derivation.is_empty() && !space.is_goal(state);
        if sum < self.cheapest_action && takes_an_action() { self.cheapest_action } else { sum }
    }
}
