//! Keeps one timing of each plan: every action happens as early as it can.
//!
//! Two actions are neighbours if one changes a fact that the other reads or changes. Actions that
//! are not can swap places without changing any later state, so an action with no neighbour since
//! its slot in the step before could move into that slot. Forbidding that leaves the normal form of
//! Cartier and Foata, which is never longer than the plan it stands for. With one action a step,
//! two adjacent actions that are not neighbours must keep the recipe's order instead.

use pegplan_base::limits::Stop;
use pegplan_sat::Lit;

use super::{Encoder, axioms};
use crate::task::{Action, ActionId, Condition, FactId};

/// An action that may have more excuses gets no clause. One so long would hardly ever prune, and
/// all of them together would be quadratic.
pub(super) const MOST_EXCUSES: usize = 512;

impl Encoder<'_> {
    /// Whether the recipe asks for it and it is sound. An action that reads a derived fact may be
    /// kept from its earlier slot by an action that is no neighbour.
    pub(super) fn keeps_earliest(&self) -> bool {
        self.recipe.earliest && self.task.rules.is_empty() && self.encoding.has_excuses()
    }

    /// An upper bound on the neighbours of `action`, which takes no time for each of them.
    pub(super) fn most_neighbours(&self, action: Action) -> usize {
        let index = self.task.index();
        let changers = |fact: FactId| index.setters(fact.into()).len() + index.setters(!fact).len();
        let changed = action.all_effects().map(|(_, effect)| effect.fact());
        let of_changed = changed.map(|fact| changers(fact) + index.readers(fact).len());
        of_changed.chain(action.reads().map(|read| changers(read.fact()))).sum()
    }

    /// Adds the clauses for the step whose actions are `now`, which is not the first.
    pub(super) fn forbid_late_actions(&mut self, now: &[Lit]) -> Result<(), Stop> {
        let (rank, index) = (self.ranks(), self.task.index());
        let before = &self.steps[self.steps.len() - 1];
        for (this, action) in self.task.actions().enumerate() {
            let earlier = if self.recipe.steps.hold_one_action() { rank[this] } else { 0 };
            if now[this] == Lit::FALSE || self.most_neighbours(action) + earlier > MOST_EXCUSES {
                continue;
            }
            self.budget.check()?;
            let changed = action.all_effects().map(|(_, effect)| effect.fact());
            let touched = action.reads().map(Condition::fact).chain(changed.clone());
            let changing = touched.flat_map(|fact| index.changers(fact));
            let reading = changed.flat_map(|fact| index.readers(fact)).copied();
            let mut excuses: Vec<ActionId> = changing.chain(reading).collect();
            excuses.extend(&self.order[..earlier]);
            excuses.sort_unstable();
            excuses.dedup();
            let excuses = excuses.into_iter().map(ActionId::index).flat_map(|other| {
                match rank[other] < rank[this] {
                    true => self.encoding.excuses(now[other], before[other]),
                    false => [before[other], Lit::FALSE],
                }
            });
            self.formula.add_as(axioms::EARLIEST, excuses.chain([!now[this]]));
        }
        Ok(())
    }
}
