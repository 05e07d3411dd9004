//! Whether one turn leads from one sheet to another.

use super::changes::Changes;
use super::claims::check_claims;
use super::turn::{EffectUse, TurnAction};
use super::violation::Broken;
use super::{GameState, PlayerState, Turn, Violation};

/// The one legal turn that leads from `before` to `after`, or the rule that stands in the way.
///
/// It needs no [`Variant`](super::Variant): a state read for the basic game has no roundabout.
/// It does not ask whether the game has already ended.
pub fn check(
    game: &GameState,
    before: &PlayerState,
    after: &PlayerState,
) -> Result<Turn, Violation> {
    let changes = Changes::between(before, after).map_err(Broken::Undone)?;
    if let [first, second, ..] = changes.roundabouts[..] {
        return Err(Broken::SeveralRoundabouts(first, second).into());
    }
    let action = match changes.refusals {
        0 => check_building(game, before, &changes)?,
        1 => check_refusal(game, before, &changes)?,
        refusals => return Err(Broken::SeveralRefusals(refusals).into()),
    };
    check_claims(game, after, &changes)?;
    let roundabout = changes.roundabouts.first().copied();
    Ok(Turn { roundabout, action, claims: changes.claims, used: changes.marked })
}

/// The order of houses, a bis's neighbour and the limits of counts need no check here, because no
/// sheet can break them.
fn check_building(
    game: &GameState,
    before: &PlayerState,
    changes: &Changes,
) -> Result<TurnAction, Broken> {
    let (at, number) = match changes.houses[..] {
        [] => return Err(Broken::NoHouse),
        [house] => house,
        [(first, _), (second, _), ..] => return Err(Broken::SeveralHouses(first, second)),
    };
    if let [first, second, ..] = changes.uses[..] {
        return Err(Broken::SeveralEffects { first, second });
    }
    let used = changes.uses.first().copied();
    let (effect, offers) = (used.map(EffectUse::effect), *game.offers());
    let offered = offers
        .iter()
        .filter(|offer| offer.allows(number, effect))
        .map(|offer| offer.number())
        .min_by_key(|offered| offered.get().abs_diff(number.get()))
        .ok_or(Broken::NotOffered { at, number, effect, offers })?;
    match used {
        Some(EffectUse::Fence(gap)) if before.is_gap_in_plan(gap) => Err(Broken::FenceInPlan(gap)),
        Some(EffectUse::Park(park)) if park != at.row => {
            Err(Broken::ParkElsewhere { park, house: at.row })
        }
        Some(EffectUse::Pool(pool)) if pool != at => Err(Broken::PoolElsewhere { pool, house: at }),
        _ => Ok(TurnAction::Build { at, number, offered, used }),
    }
}

/// Only the printed numbers and the sheet as it was count: a player never has to use a temp or a
/// roundabout to make room, and cannot earn a refusal by blocking the last lot with a roundabout.
fn check_refusal(
    game: &GameState,
    before: &PlayerState,
    changes: &Changes,
) -> Result<TurnAction, Broken> {
    if let Some(&(at, _)) = changes.houses.first() {
        return Err(Broken::RefusalWithHouse(at));
    }
    if let Some(&used) = changes.uses.first() {
        return Err(Broken::RefusalWithEffect(used));
    }
    for number in game.offers().map(|offer| offer.number()) {
        if let Some(at) = before.room_for(number) {
            return Err(Broken::NeedlessRefusal(number, at));
        }
    }
    Ok(TurnAction::Refuse)
}
