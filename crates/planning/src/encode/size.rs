//! Foresees a formula's size, so that one that will not fit is refused before it is built.

use pegplan_sat::{Counter, Lit, Size};

use super::Encoder;
use super::earliest::MOST_EXCUSES;
use crate::task::{Action, Goal};

impl Encoder<'_> {
    /// An upper bound on the formula once it has `horizon` steps and its goal.
    pub(crate) fn foresee(&self, horizon: usize) -> Size {
        let more = horizon.saturating_sub(self.horizon());
        self.formula.size() + self.step_size * more + self.foresee_goal()
    }

    /// An upper bound on what one step adds.
    pub(super) fn foresee_step(&self) -> Size {
        let (task, at_most_one) = (self.task, self.recipe.at_most_one);
        let (actions, binary) = (task.action_count(), Size::new(0, 1, 2));
        let mut size = Size::new(actions + 1, 0, 0) + binary * task.read_count();
        size = size + self.encoding.size(self);
        size = size + task.constraints.iter().map(|facts| at_most_one.size(facts.len())).sum();
        for group in task.groups.iter().filter(|_| self.recipe.invariants) {
            size = size + at_most_one.size(group.facts.len()) + Size::new(0, 1, group.facts.len());
        }
        size = size + self.foresee_definitions() + self.foresee_landmarks();
        if self.recipe.symmetry {
            size = size + binary * (actions + 1);
        }
        size + self.foresee_earliest() + self.allowances.iter().map(|a| a.size()).sum()
    }

    /// What conditional effects and derived facts add.
    fn foresee_definitions(&self) -> Size {
        if self.task.is_strips() {
            return Size::default();
        }
        let conjunction = |terms: usize| Size::new(1, terms + 1, 3 * terms + 1);
        let kept_by_parallel = Size::new(0, 2, 6);
        let of_effects = self.task.actions().flat_map(Action::conditional_effects);
        let of_effects = of_effects.map(|(when, _)| {
            conjunction(when.len()) + kept_by_parallel * when.len() + conjunction(2) * 3
        });
        let of_rules = self.task.rules();
        let of_rules = of_rules.map(|(_, body)| conjunction(body.len()) + conjunction(1));
        of_effects.chain(of_rules).sum::<Size>() + conjunction(3) * self.task.action_count()
    }

    fn foresee_earliest(&self) -> Size {
        let actions = self.task.action_count();
        if !self.keeps_earliest() {
            return Size::default();
        }
        if self.recipe.steps.hold_one_action() {
            return Size::new(0, 1, MOST_EXCUSES.min(actions) + 1) * actions;
        }
        let excuses = self.task.actions().map(|action| self.most_neighbours(action));
        let excuses: usize = excuses.filter(|&excuses| excuses <= MOST_EXCUSES).sum();
        let both = self.encoding.excuses(Lit::TRUE, Lit::TRUE);
        let steps_looked_at = both.iter().filter(|&&lit| lit != Lit::FALSE).count();
        Size::new(0, 1, 1) * actions + Size::new(0, 0, excuses) * steps_looked_at
    }

    /// An upper bound on what the goal adds at one horizon.
    fn foresee_goal(&self) -> Size {
        let goal = match &self.task.goal {
            Goal::All(conditions) => Size::new(0, 1, 2) * conditions.len(),
            Goal::OneOfEach(lists) => {
                Size::new(0, 1, 1) * lists.len() + Size::new(0, 0, lists.items().len())
            }
            Goal::AtMost { facts, .. } => Counter::size(facts.len()),
        };
        let parities = Size::new(1, 4, 12) * self.task.knowledge.parities.items().len();
        Size::new(1, 2, 3)
            + goal
            + Size::new(0, 1, 2) * self.landmarks().len()
            + parities
            + Size::new(0, 1, 2) * self.task.knowledge.parities.len()
    }
}
