//! Foresees a formula's size, so that one that will not fit is refused before it is built.

use super::Encoder;
use crate::planning::recipe::Steps;
use crate::planning::task::{Goal, Invariant};
use crate::sat::{Counter, Size};

impl Encoder<'_> {
    /// An upper bound on the formula once it has `horizon` steps and its goal.
    pub(crate) fn foresee(&self, horizon: usize) -> Size {
        let more = horizon.saturating_sub(self.horizon());
        self.formula.size() + self.step_size * more + self.foresee_goal()
    }

    /// An upper bound on what one step adds.
    pub(super) fn foresee_step(&self) -> Size {
        let (task, at_most_one) = (self.task, self.recipe.at_most_one);
        let (facts, actions) = (task.facts.len(), task.actions.len());
        let needs: usize = task.actions.iter().map(|action| action.preconditions.len()).sum();
        let effects: usize = task.actions.iter().map(|action| action.effects.len()).sum();
        let binary = Size::new(0, 1, 2);
        let layer = Size::new(facts, 0, 0) + binary * effects;
        let explanatory = binary * 2 * facts + Size::new(0, 0, effects);

        let mut size = Size::new(actions + 1, 0, 0) + binary * needs;
        size = size
            + match self.recipe.steps {
                Steps::Chained => Size::new(1, 3, 7) * effects,
                Steps::Sequential => layer + explanatory + at_most_one.size(actions),
                Steps::Classical => {
                    let each_action = Size::new(0, 2, 6) * facts + Size::new(0, 1, 1);
                    layer + each_action * (actions + 1) + at_most_one.size(actions + 1)
                }
                Steps::Parallel => {
                    let clashes = self.changers.iter().map(|all| at_most_one.size(all.len()));
                    layer + explanatory + binary * needs + clashes.sum()
                }
            };
        size = size + task.exclusive.iter().map(|group| at_most_one.size(group.len())).sum();
        for invariant in task.knowledge.invariants.iter().filter(|_| self.recipe.invariants) {
            if let Invariant::ExactlyOne(group) = invariant {
                size = size + at_most_one.size(group.len()) + Size::new(0, 1, group.len());
            }
        }
        if self.recipe.symmetry {
            size = size + binary * (actions + 1);
        }
        size + self.foresee_earliest() + self.allowances.iter().map(|a| a.size()).sum()
    }

    fn foresee_earliest(&self) -> Size {
        let actions = self.task.actions.len();
        if !self.recipe.earliest {
            return Size::default();
        }
        if self.recipe.steps.hold_one_action() {
            return Size::new(0, 1, actions + 1) * actions;
        }
        let neighbours = self.changers.iter().zip(self.readers()).map(|(changers, readers)| {
            Size::new(0, 0, changers.len() + 2 * readers.len()) * changers.len()
        });
        Size::new(0, 1, 1) * actions + neighbours.sum()
    }

    /// An upper bound on what the goal adds at one horizon.
    fn foresee_goal(&self) -> Size {
        let goal = match &self.task.goal {
            Goal::All(conditions) => Size::new(0, 1, 2) * conditions.len(),
            Goal::OneOfEach(groups) => groups.iter().map(|g| Size::new(0, 1, g.len() + 1)).sum(),
            Goal::AtMost { facts, .. } => Counter::size(facts.len()),
        };
        let parities = self.task.knowledge.invariants.iter().map(|invariant| match invariant {
            Invariant::Parity(facts) => Size::new(1, 4, 12) * facts.len(),
            Invariant::ExactlyOne(_) => Size::default(),
        });
        Size::new(1, 2, 3) + goal + parities.sum()
    }
}
