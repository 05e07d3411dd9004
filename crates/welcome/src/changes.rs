//! What one sheet adds to another.

use super::lot::{Address, HouseNumber, Lot, LotRow, LotSet};
use super::player::PlayerState;
use super::turn::{EffectUse, PlanClaim};
use super::violation::Loss;

#[derive(Default)]
pub(super) struct Changes {
    pub(super) houses: Vec<(Address, HouseNumber)>,
    pub(super) roundabouts: Vec<Address>,
    /// A count that rises by two is two uses. A roundabout's own fences are none.
    pub(super) uses: Vec<EffectUse>,
    pub(super) refusals: u8,
    pub(super) claims: Vec<PlanClaim>,
    /// The lots newly marked as used in a plan.
    pub(super) marked: LotSet,
}

impl Changes {
    /// All that `after` adds to `before`, or the first thing that it takes away.
    pub(super) fn between(before: &PlayerState, after: &PlayerState) -> Result<Self, Loss> {
        let mut changes = Self::default();
        for row in LotRow::ALL.into_iter().filter(|&row| before.street(row) != after.street(row)) {
            for at in (0..row.lots()).map(|index| row.at(index)) {
                changes.compare_lots(at, before.lot(at), after.lot(at))?;
            }
            for at in (1..row.lots()).map(|index| row.at(index)) {
                let sides = [after.lot(row.at(at.index - 1)), after.lot(at)];
                if !sides.contains(&Lot::Roundabout) {
                    let (was, is) = (before.has_fence_before(at), after.has_fence_before(at));
                    changes.count(EffectUse::Fence(at), was.into(), is.into())?;
                }
            }
            let (was, is) = (before.street(row).parks(), after.street(row).parks());
            changes.count(EffectUse::Park(row), was, is)?;
        }
        for (size, (was, is)) in (1..).zip(before.agents.iter().zip(after.agents)) {
            changes.count(EffectUse::Promotion { size }, was.crossed(), is.crossed())?;
        }
        changes.count(EffectUse::Temp, before.temps.crossed(), after.temps.crossed())?;
        let refusals = after.refusals.crossed().checked_sub(before.refusals.crossed());
        changes.refusals = refusals.ok_or(Loss::Refusal)?;
        for (plan, scores) in before.scores.iter().zip(&after.scores).enumerate() {
            match scores {
                (None, Some(score)) => {
                    changes.claims.push(PlanClaim { plan, score: score.clone() })
                }
                (Some(was), is) if is.as_ref() != Some(was) => {
                    return Err(Loss::Score { plan, was: was.clone() });
                }
                _ => {}
            }
        }
        Ok(changes)
    }

    fn compare_lots(&mut self, at: Address, was: Lot, is: Lot) -> Result<(), Loss> {
        match (was, is) {
            _ if was.bare() == is.bare() => {}
            (Lot::Empty, Lot::House { number, .. }) => self.houses.push((at, number)),
            (Lot::Empty, Lot::Bis { number, .. }) => self.uses.push(EffectUse::Bis(at, number)),
            (Lot::Empty, Lot::Roundabout) => self.roundabouts.push(at),
            _ => return Err(Loss::Lot { at, was, is }),
        }
        match (was.is_in_plan(), is.is_in_plan()) {
            (true, false) => return Err(Loss::Mark { at }),
            (false, true) => self.marked = self.marked.union(LotSet::of(at)),
            _ => {}
        }
        self.count(EffectUse::Pool(at), was.has_pool().into(), is.has_pool().into())
    }

    fn count(&mut self, used: EffectUse, was: u8, is: u8) -> Result<(), Loss> {
        let steps = is.checked_sub(was).ok_or(Loss::Use(used))?;
        self.uses.extend(std::iter::repeat_n(used, steps.into()));
        Ok(())
    }
}
