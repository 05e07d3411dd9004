//! Replays a plan by the task's rules. It shares no code with the engines that it checks.

use super::task::{Action, ActionId, Goal, State, Task};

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
        let mut state = self.start.clone();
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
            state = action.successor(&state);
        }
        // The facts of a constraint never become false, so the last state shows any clash.
        for facts in self.constraints.iter() {
            let mut held = facts.iter().filter(|&&fact| state.holds(fact));
            if let (Some(&first), Some(&second)) = (held.next(), held.next()) {
                let [first, second] = [first, second].map(|fact| self.fact_name(fact));
                return Err(InvalidPlan(format!("{first} and {second} exclude each other")));
            }
        }
        Ok(state)
    }
}

impl Action<'_> {
    /// The state after it, whether or not its preconditions hold.
    #[doc(hidden)]
    pub fn successor(self, before: &State) -> State {
        let mut state = before.clone();
        let fired = self.all_effects().filter(|(when, _)| before.holds_all(when));
        fired.for_each(|(_, effect)| state.set(effect));
        self.task.rules.derive(&mut state);
        state
    }
}
