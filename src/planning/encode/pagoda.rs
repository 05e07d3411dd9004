//! Pagoda functions (Conway and Boardman) as a bound on what a plan may waste.
//!
//! Under weights that no action raises, all plans lose the same amount: the start's weight less the
//! goal's. An action that loses more is left out, and the losses of the others are summed by one
//! unary counter that runs through all the steps, so a wasteful line fails at its first waste and
//! not at the goal.

use crate::planning::task::{Action, Goal, Task};
use crate::sat::{Formula, Lit, Size};

/// A counter any wider costs more than it prunes.
const WIDEST: usize = 12;

/// The weight that a plan may lose under one pagoda, and what it has lost so far.
pub(super) struct Allowance {
    /// What each action loses.
    losses: Vec<usize>,
    /// `spent[k]` holds once more than `k` is lost. Its length is the allowance.
    spent: Vec<Lit>,
}

/// The allowances of those of the task's pagodas that are valid and tight enough to help. A pagoda
/// under which the goal outweighs the start makes `formula` unsatisfiable.
pub(super) fn allowances(task: &Task, formula: &mut Formula) -> Vec<Allowance> {
    let Goal::All(goal) = &task.goal else { return Vec::new() };
    let mut allowances = Vec::new();
    for weights in &task.knowledge.pagodas {
        let losses = task.actions.iter().map(|action| loss(action, weights));
        let Some(losses) = losses.collect::<Option<Vec<_>>>() else { continue };
        // A fact that the goal leaves open may end with whichever value weighs less.
        let mut lightest: Vec<bool> = weights.iter().map(|&weight| weight < 0).collect();
        goal.iter().for_each(|&(fact, value)| lightest[fact] = value);
        let weigh = |state: &[bool]| -> i64 {
            weights
                .iter()
                .zip(state)
                .map(|(&weight, &holds)| i64::from(weight) * i64::from(holds))
                .sum()
        };
        match usize::try_from(weigh(&task.start) - weigh(&lightest)) {
            Err(_) => formula.add([]),
            Ok(slack @ ..=WIDEST) => {
                allowances.push(Allowance { losses, spent: vec![Lit::FALSE; slack] })
            }
            Ok(_) => {}
        }
    }
    allowances
}

/// The least weight that `action` loses, or `None` if it can gain.
fn loss(action: &Action, weights: &[i32]) -> Option<usize> {
    let lost = action.effects.iter().map(|&(fact, value)| {
        let weight = i64::from(weights[fact]);
        let before = action.needs(fact).unwrap_or(weight < 0);
        weight * (i64::from(before) - i64::from(value))
    });
    usize::try_from(lost.sum::<i64>()).ok()
}

impl Allowance {
    pub(super) fn forbids(&self, action: usize) -> bool {
        self.losses[action] > self.spent.len()
    }

    /// Adds the losses of one step's actions, given in playing order, to the count.
    pub(super) fn charge(
        &mut self,
        step: impl Iterator<Item = (usize, Lit)>,
        formula: &mut Formula,
    ) {
        for (action, taken) in step {
            let loss = self.losses[action];
            if loss == 0 || taken == Lit::FALSE {
                continue;
            }
            formula.add([!taken, !self.spent[self.spent.len() - loss]]);
            for level in (0..self.spent.len()).rev() {
                let enough = level.checked_sub(loss).map_or(Lit::TRUE, |below| self.spent[below]);
                if enough != Lit::FALSE {
                    let more = formula.new_lit();
                    formula.add([!self.spent[level], more]);
                    formula.add([!taken, !enough, more]);
                    self.spent[level] = more;
                }
            }
        }
    }

    /// An upper bound on what one call of [`Self::charge`] adds.
    pub(super) fn size(&self) -> Size {
        let lossy = self.losses.iter().filter(|&&loss| loss > 0).count();
        (Size::new(0, 1, 2) + Size::new(1, 2, 5) * self.spent.len()) * lossy
    }
}
