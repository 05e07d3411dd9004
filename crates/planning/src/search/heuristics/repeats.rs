//! How often an action must be used to bring a comparison about. It is only guidance, in floats.

use super::relaxation::Relaxation;
use crate::Relation;
use crate::search::space::atoms::Atom;
use crate::search::space::moves::Rate;
use crate::search::space::numeric::NumericSpace;
use crate::task::ActionId;

const MOST_USES: f64 = (1 << 20) as f64;
/// An action that moves a sum away from where it is wanted counts as so many more uses.
const WRONG_WAY: f64 = 100.0;
/// Rounding in floats must not add a use.
pub(super) const TOLERANCE: f64 = 1e-9;

pub(super) struct Repeats<'a> {
    pub(super) space: &'a NumericSpace<'a>,
    /// For each effect of the relaxed task, its action and rate if it is a comparison.
    pub(super) rates: Vec<Option<(ActionId, Rate)>>,
    /// The values of the fluents in the state that is being evaluated.
    pub(super) values: Vec<f64>,
    /// The same, with the updates of one action made for a moment.
    pub(super) trial: Vec<f64>,
    /// Counts the work.
    pub(super) asked: usize,
}

/// The uses that take `sum` into its `relation` with 0, if each changes it by `change`.
#[inline]
pub(super) fn uses_for(sum: f64, relation: Relation, change: f64) -> Option<u32> {
    let exact = Some(-sum / change).filter(|exact| (0.0..f64::INFINITY).contains(exact))?;
    let uses = match relation {
        Relation::Above | Relation::Below if (relation == Relation::Above) != (change > 0.0) => {
            return None;
        }
        Relation::Above | Relation::Below => (exact + TOLERANCE + 1.0).min(MOST_USES),
        _ => (exact - TOLERANCE + 1.0).min(MOST_USES),
    };
    Some((uses as u32).max(1))
}

impl<'a> Repeats<'a> {
    pub(super) fn new(space: &'a NumericSpace<'a>, relaxation: &Relaxation) -> Self {
        let rates =
            relaxation.effects.iter().zip(&relaxation.actions).flat_map(|(atoms, &action)| {
                let moves = space.classical.moves.get(action.index()).unwrap_or_default();
                atoms.iter().map(move |&atom| {
                    let place = moves.binary_search_by_key(&atom, |it| it.atom).ok()?;
                    Some((action, moves[place].rate))
                })
            });
        let (values, trial, asked) = Default::default();
        Self { space, rates: rates.collect(), values, trial, asked }
    }

    /// For the effect `atom`, which is at this place among all those of the relaxed task.
    #[inline]
    pub(super) fn of_effect(&mut self, effect: usize, atom: Atom) -> u32 {
        let Some((action, rate)) = self.rates[effect] else { return 1 };
        let Some((comparison, relation)) = self.space.comparison(atom) else { return 1 };
        self.asked += 1;
        let sum = self.space.estimate_sum(comparison, &self.values);
        let (change, otherwise) = match rate {
            _ if relation == Relation::Unequal || sum.is_nan() => return 1,
            Rate::AtOnce => return 1,
            Rate::Steady(change) => (change, WRONG_WAY + (sum / change).abs()),
            // A change that depends on the state may yet become a useful one.
            Rate::Varying => (self.change(action, comparison), sum.abs() + 1.0 - TOLERANCE),
        };
        uses_for(sum, relation, change).unwrap_or((otherwise.min(MOST_USES) as u32).max(1))
    }

    /// What one use of `action` in this state would do to the sum of a comparison.
    pub(super) fn change(&mut self, action: ActionId, comparison: usize) -> f64 {
        let updates = self.space.classical.task.action(action).updates();
        let updates = updates.iter().filter_map(|it| Some((it, it.fluent()?.index())));
        for (update, fluent) in updates.clone() {
            let old = if update.assigns { 0.0 } else { self.trial[fluent] };
            self.trial[fluent] = old + update.value.estimate(&self.values);
            self.asked += 1;
        }
        let [before, after] =
            [&self.values, &self.trial].map(|it| self.space.estimate_sum(comparison, it));
        updates.for_each(|(_, fluent)| self.trial[fluent] = self.values[fluent]);
        after - before
    }
}
