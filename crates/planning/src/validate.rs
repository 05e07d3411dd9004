//! Replays a plan by the task's rules. It shares no code with the engines that it checks.

use super::task::{Action, ActionId, Goal, State, Target, Task};

/// Why some actions are no plan. The message names the step and the condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidPlan(String);

impl Task {
    /// The state in which `actions` end, if they are legal and reach the goal.
    pub fn validate(&self, actions: &[ActionId]) -> Result<State, InvalidPlan> {
        self.validate_for(actions, &self.goal)
    }

    pub(crate) fn validate_for(
        &self,
        actions: &[ActionId],
        goal: &Goal,
    ) -> Result<State, InvalidPlan> {
        let state = self.play(actions)?;
        goal.holds(&state).then_some(state).ok_or(InvalidPlan("the plan misses the goal".into()))
    }

    /// The state after `actions`, if they are legal.
    pub fn play(&self, actions: &[ActionId]) -> Result<State, InvalidPlan> {
        self.play_at_cost(actions).map(|(state, _)| state)
    }

    /// What legal `actions` cost.
    pub(crate) fn cost_of(&self, actions: &[ActionId]) -> u64 {
        let played = self.numbers.has_charges().then(|| self.play_at_cost(actions).ok()).flatten();
        let costs = actions.iter().map(|&action| self.action(action).cost());
        played.map_or_else(|| costs.fold(0, u64::saturating_add), |(_, cost)| cost)
    }

    fn play_at_cost(&self, actions: &[ActionId]) -> Result<(State, u64), InvalidPlan> {
        let (mut state, mut total) = (self.start.clone(), 0_u64);
        for (place, &id) in (1..).zip(actions) {
            if id.index() >= self.action_count() {
                let fault = format!("action {place} of the plan is not one of the task's");
                return Err(InvalidPlan(fault));
            }
            let action = self.action(id);
            if let Some(need) = action.preconditions().iter().find(|&&need| !state.holds(need)) {
                return Err(InvalidPlan(format!(
                    "action {place} of the plan, {}, needs {} to be {}",
                    action.name(),
                    self.fact_name(need.fact()),
                    need.value()
                )));
            }
            let (next, cost) = action.taken(&state).map_err(|why| {
                InvalidPlan(format!("action {place} of the plan, {}, fails: {why}", action.name()))
            })?;
            (state, total) = (next, total.saturating_add(cost));
        }
        // The facts of a constraint never become false, so the last state shows any clash.
        for facts in self.constraints.iter() {
            let mut held = facts.iter().filter(|&&fact| state.holds(fact));
            if let (Some(&first), Some(&second)) = (held.next(), held.next()) {
                let [first, second] = [first, second].map(|fact| self.fact_name(fact));
                return Err(InvalidPlan(format!("{first} and {second} exclude each other")));
            }
        }
        Ok((state, total))
    }
}

impl Action<'_> {
    /// The state after it, whether or not its preconditions hold.
    ///
    /// # Panics
    /// If one of its updates has no value.
    #[doc(hidden)]
    pub fn successor(self, before: &State) -> State {
        self.taken(before).expect("its updates have values").0
    }

    /// That state and what the action costs, or why its updates fail.
    #[doc(hidden)]
    pub fn taken(self, before: &State) -> Result<(State, u64), String> {
        let mut state = before.clone();
        let fired = self.all_effects().filter(|(when, _)| before.holds_all(when));
        fired.for_each(|(_, effect)| state.set(effect));
        let cost = self.update(before, &mut state).map_err(|stop| stop.to_string())?;
        let cost = cost.map_err(|target| match target {
            Target::Fluent(it) => format!("it gives {} no one value", self.task.fluent_name(it)),
            Target::Cost => "its cost has no value".into(),
        })?;
        self.task.numbers.compare(&mut state).map_err(|stop| stop.to_string())?;
        self.task.rules.derive(&mut state);
        Ok((state, cost))
    }
}
