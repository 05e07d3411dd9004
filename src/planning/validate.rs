//! Replays a plan by the task's rules. It shares no code with the encodings that it checks.

use super::task::{Goal, Task};

/// Why a plan is not one.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum InvalidPlan {
    #[error("action {place} of the plan is not one of the task's")]
    UnknownAction { place: usize },
    #[error("action {place} of the plan, {action}, needs {fact} to be {value}")]
    Precondition { place: usize, action: String, fact: String, value: bool },
    #[error("{0} and {1} exclude each other")]
    Exclusive(String, String),
    #[error("the plan misses the goal")]
    Goal,
}

impl Task {
    /// The state in which a plan ends, if it is legal and reaches the goal.
    pub(crate) fn validate(&self, plan: &[usize]) -> Result<Vec<bool>, InvalidPlan> {
        let state = self.play(plan)?;
        if self.goal.holds(&state) { Ok(state) } else { Err(InvalidPlan::Goal) }
    }

    /// The state after some actions, if they are legal.
    pub(crate) fn play(&self, plan: &[usize]) -> Result<Vec<bool>, InvalidPlan> {
        let mut state = self.start.clone();
        for (place, &index) in (1..).zip(plan) {
            let action = self.actions.get(index).ok_or(InvalidPlan::UnknownAction { place })?;
            let unmet = action.preconditions.iter().find(|&&(fact, value)| state[fact] != value);
            if let Some(&(fact, value)) = unmet {
                let (action, fact) = (action.name.clone(), self.facts[fact].clone());
                return Err(InvalidPlan::Precondition { place, action, fact, value });
            }
            for &(fact, value) in &action.effects {
                state[fact] = value;
            }
        }
        // Exclusive facts never become false, so the last state shows any clash.
        for group in &self.exclusive {
            let mut held = group.iter().filter(|&&fact| state[fact]).map(|&fact| &self.facts[fact]);
            if let (Some(first), Some(second)) = (held.next(), held.next()) {
                return Err(InvalidPlan::Exclusive(first.clone(), second.clone()));
            }
        }
        Ok(state)
    }
}

impl Goal {
    pub(crate) fn holds(&self, state: &[bool]) -> bool {
        match self {
            Self::All(conditions) => conditions.iter().all(|&(fact, value)| state[fact] == value),
            Self::OneOfEach(groups) => groups.iter().all(|group| group.iter().any(|&f| state[f])),
            Self::AtMost { facts, count } => facts.iter().filter(|&&f| state[f]).count() <= *count,
        }
    }
}
