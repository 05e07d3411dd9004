//! Keeps one timing of each plan: every action happens as early as it can.
//!
//! Two actions are neighbours if one changes a fact that the other reads or changes. Actions that
//! are not can swap places without changing any later state, so an action with no neighbour since
//! its slot in the step before could move into that slot. Forbidding that leaves the normal form of
//! Cartier and Foata, which is never longer than the plan it stands for. With one action a step,
//! two adjacent actions that are not neighbours must keep the recipe's order instead.

use super::Encoder;
use crate::limits::Stop;
use crate::planning::recipe::Steps;
use crate::sat::Lit;

impl Encoder<'_> {
    /// Adds the clauses for the step whose actions are `now`, which is not the first.
    pub(super) fn forbid_late_actions(&mut self, now: &[Lit]) -> Result<(), Stop> {
        let (rank, readers) = (self.ranks(), self.readers());
        let before = &self.steps[self.steps.len() - 1];
        for (index, action) in self.task.actions.iter().enumerate() {
            if now[index] == Lit::FALSE {
                continue;
            }
            self.budget.check()?;
            let touched = action.preconditions.iter().chain(&action.effects);
            let changing = touched.flat_map(|&(fact, _)| &self.changers[fact]).map(|c| c.0);
            let reading = action.effects.iter().flat_map(|&(fact, _)| &readers[fact]).copied();
            let mut excuses: Vec<usize> = changing.chain(reading).collect();
            if self.recipe.steps.hold_one_action() {
                excuses.extend(&self.order[..rank[index]]);
            }
            excuses.sort_unstable();
            excuses.dedup();
            let chained = self.recipe.steps == Steps::Chained;
            let excuses = excuses.into_iter().map(|other| {
                if chained && rank[other] < rank[index] { now[other] } else { before[other] }
            });
            self.formula.add(excuses.chain([!now[index]]));
        }
        Ok(())
    }

    /// For each fact, the actions that have it as a precondition.
    pub(super) fn readers(&self) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.task.facts.len()];
        for (index, action) in self.task.actions.iter().enumerate() {
            action.preconditions.iter().for_each(|&(fact, _)| readers[fact].push(index));
        }
        readers
    }
}
