//! Pagoda functions (Conway and Boardman) as a bound on what a plan may waste.
//!
//! Under weights that no action raises, all plans lose the same amount: the start's weight less the
//! goal's. An action that loses more is left out, and the losses of the others are summed by one
//! unary counter that runs through all the steps, so a wasteful line fails at its first waste and
//! not at the goal.

use pegplan_sat::{Formula, Lit, Size};

use crate::pagoda::Pagoda;
use crate::task::ActionId;

/// A counter any wider costs more than it prunes.
const WIDEST: usize = 24;

/// The weight that a plan may lose under one pagoda, and what it has lost so far.
#[derive(Clone)]
pub(super) struct Allowance {
    /// What each action loses.
    losses: Vec<usize>,
    /// `spent[k]` holds once more than `k` is lost. Its length is the allowance.
    spent: Vec<Lit>,
}

impl Allowance {
    /// `None` if the pagoda leaves no plan, or too much room to help.
    pub(super) fn new(pagoda: Pagoda) -> Option<Self> {
        let margin = usize::try_from(pagoda.margin).ok().filter(|&margin| margin <= WIDEST)?;
        Some(Self { losses: pagoda.losses, spent: vec![Lit::FALSE; margin] })
    }

    pub(super) fn forbids(&self, action: ActionId) -> bool {
        self.losses[action.index()] > self.spent.len()
    }

    /// Adds the losses of one step's actions, given in playing order, to the count. `name`
    /// names "more than so much is lost after this action".
    pub(super) fn charge(
        &mut self,
        step: impl Iterator<Item = (ActionId, Lit)>,
        name: impl Fn(ActionId, usize) -> String,
        formula: &mut Formula,
    ) {
        for (action, taken) in step {
            let loss = self.losses[action.index()];
            if loss == 0 || taken == Lit::FALSE {
                continue;
            }
            formula.add([!taken, !self.spent[self.spent.len() - loss]]);
            for level in (0..self.spent.len()).rev() {
                let enough = level.checked_sub(loss).map_or(Lit::TRUE, |below| self.spent[below]);
                if enough != Lit::FALSE {
                    let more = formula.new_named(|| name(action, level));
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
