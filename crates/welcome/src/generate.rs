//! Every sheet that one turn can lead to.
//!
//! A turn is a roundabout or none, then a house with an effect or none (or a refusal), then claims.
//! Each choice leaves its own trace on the sheet, so different choices give different sheets, and
//! nothing has to be remembered to avoid repeats. Only claims can be many (a plan for six estates of
//! size 1 can be met in a million ways), so those are drawn one at a time.

use itertools::Itertools;

use super::game::{Criteria, Effect};
use super::lot::{Address, HouseNumber, Lot, LotSet, MOST_LOTS};
use super::{GameState, PlayerState, Variant};

/// Every state that [`check`](super::check) accepts after `before`, once each and in a fixed order.
///
/// There can be very many, so they are made as they are asked for.
pub fn next_states<'a>(
    game: &'a GameState,
    before: &'a PlayerState,
    variant: Variant,
) -> impl Iterator<Item = PlayerState> + 'a {
    let is_stuck = game.offers().iter().all(|offer| before.room_for(offer.number()).is_none());
    let refusals = before.refusals.advanced().filter(|_| is_stuck);
    let with_roundabout = empty_lots(before)
        .filter(move |_| variant == Variant::Advanced)
        .filter_map(|at| before.with_lot(at, Lot::Roundabout));
    let demands = demands(game, before);
    std::iter::once(before.clone())
        .chain(with_roundabout)
        .flat_map(move |mut sheet| {
            let mut sheets = buildings(game, &sheet);
            if let Some(refusals) = refusals {
                sheet.refusals = refusals;
                sheets.push(sheet);
            }
            sheets
        })
        .flat_map(move |sheet| {
            demands.clone().into_iter().flat_map(move |demand| claims(game, &sheet, &demand))
        })
}

fn empty_lots(sheet: &PlayerState) -> impl Iterator<Item = Address> + use<> {
    sheet.lots_where(|lot| lot == Lot::Empty).iter()
}

/// Every way to build a house and use at most one effect.
fn buildings(game: &GameState, sheet: &PlayerState) -> Vec<PlayerState> {
    let mut sheets = Vec::new();
    let effects = std::iter::once(None).chain(Effect::ALL.map(Some));
    for (number, effect) in
        HouseNumber::all().flat_map(|number| effects.clone().map(move |effect| (number, effect)))
    {
        if !game.offers().iter().any(|offer| offer.allows(number, effect)) {
            continue;
        }
        for at in empty_lots(sheet) {
            match (sheet.with_lot(at, Lot::house(number)), effect) {
                (None, _) => {}
                (Some(built), None) => sheets.push(built),
                (Some(built), Some(effect)) => add_effect_uses(built, at, effect, &mut sheets),
            }
        }
    }
    sheets
}

/// Adds every way to use `effect` on a sheet whose new house is on `house`.
fn add_effect_uses(
    mut sheet: PlayerState,
    house: Address,
    effect: Effect,
    sheets: &mut Vec<PlayerState>,
) {
    match effect {
        Effect::Surveyor => sheets.extend(
            Address::all()
                .filter(|&at| !sheet.has_fence_before(at) && !sheet.is_gap_in_plan(at))
                .filter_map(|at| sheet.street(at.row).with_fence_before(at.index).ok())
                .filter_map(|street| sheet.with_street(street)),
        ),
        Effect::Agent => sheets.extend((0..sheet.agents.len()).filter_map(|size| {
            let mut promoted = sheet.clone();
            promoted.agents[size] = sheet.agents[size].advanced()?;
            Some(promoted)
        })),
        Effect::Landscaper => {
            let street = sheet.street(house.row).with_park().ok();
            sheets.extend(street.and_then(|street| sheet.with_street(street)));
        }
        Effect::Pool => {
            sheets.extend(sheet.lot(house).with_pool().and_then(|lot| sheet.with_lot(house, lot)));
        }
        Effect::Temp => {
            if let Some(temps) = sheet.temps.advanced() {
                sheet.temps = temps;
                sheets.push(sheet);
            }
        }
        Effect::Bis => {
            for at in empty_lots(&sheet) {
                let lots = sheet.street(at.row).lots();
                let neighbours = [at.index.wrapping_sub(1), at.index + 1];
                let numbers = neighbours.into_iter().filter_map(|index| lots.get(index)?.number());
                sheets.extend(
                    numbers.dedup().filter_map(|number| sheet.with_lot(at, Lot::bis(number))),
                );
            }
        }
    }
}

/// Plans claimed together, and the estates that they need between them.
#[derive(Clone, Copy, Default)]
struct Demand {
    is_claimed: [bool; 3],
    /// How many estates of each size.
    estates: [usize; MOST_LOTS + 1],
}

/// One for each set of open plans, the empty set first. Sizes that no street can hold rule a set out.
fn demands(game: &GameState, sheet: &PlayerState) -> Vec<Demand> {
    let demand = |plans: Vec<usize>| {
        let mut demand = Demand::default();
        for plan in plans {
            demand.is_claimed[plan] = true;
            if let Criteria::Estates(sizes) = &game.plans()[plan].criteria {
                for size in sizes {
                    *demand.estates.get_mut(usize::try_from(size).ok()?)? += 1;
                }
            }
        }
        Some(demand)
    };
    sheet.scores.iter().positions(Option::is_none).powerset().filter_map(demand).collect()
}

/// Every way to meet `demand` on `sheet`.
fn claims(
    game: &GameState,
    sheet: &PlayerState,
    demand: &Demand,
) -> impl Iterator<Item = PlayerState> + use<> {
    let prepared = scored(game, sheet, demand).and_then(|sheet| {
        let choices = estate_choices(&sheet, demand)?;
        Some((sheet, choices))
    });
    prepared.into_iter().flat_map(|(sheet, choices)| {
        choices.map(move |estates| {
            let mut claimed = sheet.clone();
            estates.into_iter().flatten().for_each(|estate| claimed.use_in_plan(estate));
            claimed
        })
    })
}

/// The sheet with the scores written and the special plans' lots used up, if those plans are met.
fn scored(game: &GameState, sheet: &PlayerState, demand: &Demand) -> Option<PlayerState> {
    let mut sheet = sheet.clone();
    for (index, plan) in
        game.plans().iter().enumerate().filter(|(index, _)| demand.is_claimed[*index])
    {
        sheet.scores[index] = Some(plan.score().clone());
        if let Criteria::Special(special) = plan.criteria {
            if !special.is_met(&sheet) || special.lots().iter().any(|at| sheet.lot(at).is_in_plan())
            {
                return None;
            }
            sheet.use_in_plan(special.lots());
        }
    }
    Some(sheet)
}

/// The ways to pick enough unused estates of each size; `None` if there are too few.
fn estate_choices(
    sheet: &PlayerState,
    demand: &Demand,
) -> Option<impl Iterator<Item = Vec<Vec<LotSet>>> + use<>> {
    let mut by_size = Vec::new();
    for (size, &count) in demand.estates.iter().enumerate().filter(|(_, count)| **count > 0) {
        let is_unused = |estate: &LotSet| estate.iter().all(|at| !sheet.lot(at).is_in_plan());
        let estates =
            sheet.estates().filter(|estate| estate.len() == size).filter(is_unused).collect_vec();
        if estates.len() < count {
            return None;
        }
        by_size.push(estates.into_iter().combinations(count));
    }
    Some(by_size.into_iter().multi_cartesian_product())
}
