//! Whether a turn's claims of city plans are earned.

use num_bigint::BigUint;

use super::changes::Changes;
use super::game::{Criteria, Special};
use super::lot::{Lot, LotRow, LotSet};
use super::street::Street;
use super::turn::PlanClaim;
use super::violation::Broken;
use super::{GameState, PlayerState};

impl Special {
    pub(super) fn is_met(self, sheet: &PlayerState) -> bool {
        let streets = |is_wanted: fn(&Street) -> bool| {
            sheet.streets().iter().filter(|street| is_wanted(street)).count()
        };
        fn is_green(street: &Street) -> bool {
            street.has_all_pools() && street.has_all_parks()
        }
        match self {
            Self::FullTopStreet | Self::FullBottomStreet | Self::EndHouses => {
                self.lots().iter().all(|at| sheet.lot(at).is_built())
            }
            Self::SevenTemps => sheet.temps.crossed() >= 7,
            Self::FiveBis => streets(|street| street.count(Lot::is_bis) >= 5) >= 1,
            Self::TwoStreetsOfParks => streets(Street::has_all_parks) >= 2,
            Self::TwoStreetsOfPools => streets(Street::has_all_pools) >= 2,
            Self::GreenMiddleStreet => is_green(sheet.street(LotRow::Middle)),
            Self::GreenBottomStreet => is_green(sheet.street(LotRow::Bottom)),
            Self::GreenStreetWithRoundabout => {
                streets(|street| is_green(street) && street.lots().contains(&Lot::Roundabout)) >= 1
            }
        }
    }

    /// The lots that a claim uses up. Only plans of position 1 have any, so no two plans share one.
    pub(super) fn lots(self) -> LotSet {
        let whole = |row: LotRow| LotSet::run(row, 0..row.lots());
        match self {
            Self::FullTopStreet => whole(LotRow::Top),
            Self::FullBottomStreet => whole(LotRow::Bottom),
            Self::EndHouses => LotRow::ALL
                .into_iter()
                .flat_map(|row| [row.at(0), row.at(row.lots() - 1)])
                .collect(),
            _ => LotSet::default(),
        }
    }
}

/// Checks the scores written, and that the lots newly marked are exactly those that the claims need.
pub(super) fn check_claims(
    game: &GameState,
    after: &PlayerState,
    changes: &Changes,
) -> Result<(), Broken> {
    let mut for_estates = changes.marked;
    let mut needed = Vec::new();
    for &PlanClaim { plan, ref score } in &changes.claims {
        let claimed = &game.plans()[plan];
        if score != claimed.score() {
            let (due, written) = (claimed.score().clone(), score.clone());
            return Err(Broken::WrongScore { plan, is_won: claimed.is_won, due, written });
        }
        match claimed.criteria {
            Criteria::Estates(ref sizes) => needed.extend_from_slice(sizes),
            Criteria::Special(special) => {
                if !special.is_met(after) {
                    return Err(Broken::SpecialUnmet { plan, special });
                }
                if let Some(at) = special.lots().without(changes.marked).first() {
                    let was_used = after.lot(at).is_in_plan();
                    return Err(Broken::SpecialLotMissing { plan, at, was_used });
                }
                for_estates = for_estates.without(special.lots());
            }
        }
    }
    if let Some(at) = for_estates.first().filter(|_| needed.is_empty()) {
        return Err(Broken::MarkWithoutPlan(at));
    }
    let mut marked = estate_sizes(after, for_estates)?;
    needed.sort_unstable();
    marked.sort_unstable();
    if needed == marked { Ok(()) } else { Err(Broken::WrongEstates { needed, marked }) }
}

/// The sizes of the estates that `lots` consists of, if it is whole estates and nothing else.
fn estate_sizes(sheet: &PlayerState, lots: LotSet) -> Result<Vec<BigUint>, Broken> {
    let (mut sizes, mut left) = (Vec::new(), lots);
    for estate in sheet.estates().filter(|estate| estate.overlaps(lots)) {
        match estate.without(lots).first() {
            Some(at) if sheet.lot(at).is_in_plan() => return Err(Broken::EstateReused(at)),
            Some(at) => return Err(Broken::PartOfEstate(at)),
            None => sizes.push(BigUint::from(estate.len() as u64)),
        }
        left = left.without(estate);
    }
    left.first().map_or(Ok(sizes), |at| Err(Broken::NotAnEstate(at)))
}
