//! Action landmarks: lists of actions of which every plan takes one, or two.
//!
//! Two variables a step say that the steps so far have taken one, and two. They only imply what
//! they say, as nothing needs them false, and the goal asks for the one that it needs.

use pegplan_sat::{Lit, Size};

use super::{Encoder, axioms};
use crate::task::Landmark;

impl<'a> Encoder<'a> {
    /// Those that the recipe asks for.
    pub(super) fn landmarks(&self) -> &'a [Landmark] {
        if self.recipe.landmarks { &self.task.knowledge.landmarks } else { &[] }
    }

    /// Counts the actions of the step under way, given the literal of each.
    pub(super) fn count_landmarks(&mut self, actions: &[Lit]) {
        let (landmarks, step) = (self.landmarks(), self.horizon() + 1);
        self.landmarks_met.resize(landmarks.len(), [Lit::FALSE; 2]);
        for (number, (landmark, met)) in (1..).zip(landmarks.iter().zip(&mut self.landmarks_met)) {
            let lits = || landmark.actions.iter().map(|action| actions[action.index()]);
            let [once, twice] = *met;
            self.formula.under(axioms::LANDMARK, |formula| {
                met[0] = formula.new_named(|| format!("landmark{number}-once@{step}"));
                formula.add(lits().chain([once, !met[0]]));
                if landmark.is_twice {
                    met[1] = formula.new_named(|| format!("landmark{number}-twice@{step}"));
                    formula.add(lits().chain([twice, !met[1]]));
                    // Whichever of this step's actions is set aside, another has been taken.
                    for aside in lits().filter(|&lit| lit != Lit::FALSE) {
                        formula.add(lits().filter(|&lit| lit != aside).chain([once, !met[1]]));
                    }
                }
            });
        }
    }

    /// Makes `reached`, which implies the task's goal, imply every landmark.
    pub(super) fn demand_landmarks(&mut self, reached: Lit) {
        for (landmark, met) in self.landmarks().iter().zip(&self.landmarks_met) {
            self.formula.add_as(axioms::LANDMARK, [!reached, met[usize::from(landmark.is_twice)]]);
        }
    }

    /// An upper bound on what they add to one step.
    pub(super) fn foresee_landmarks(&self) -> Size {
        let clauses = self.landmarks().iter().map(|landmark| landmark.actions.len() + 3);
        clauses.map(|clauses| Size::new(2, clauses, clauses * clauses)).sum()
    }
}
