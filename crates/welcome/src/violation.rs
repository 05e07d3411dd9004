//! The rules that a move can break, each in a player's words.

use itertools::Itertools;
use num_bigint::BigUint;
use pegplan_base::text::nth;

use super::game::{Effect, Offer, Special};
use super::lot::{Address, HouseNumber, Lot, LotRow};
use super::turn::EffectUse;

/// Why a move is illegal. It displays as the rule that was broken, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Violation(#[from] Broken);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Broken {
    #[error("nothing can be undone, but {0}")]
    Undone(Loss),

    #[error("a turn must build a house or take a refusal, but this one does neither")]
    NoHouse,
    #[error("a turn builds only one house, but there are new ones on {0} and {1}")]
    SeveralHouses(Address, Address),
    #[error(
        "a turn uses at most one effect, once, but this one adds {first} and {}",
        if .first == .second { "another".into() } else { .second.to_string() }
    )]
    SeveralEffects { first: EffectUse, second: EffectUse },
    #[error(
        "a house's number{} must come from one offer, but none gives the {number} on {at}{}; the \
         offers are {}",
        if .effect.is_some() { " and the effect used" } else { "" },
        match .effect {
            Some(effect) => format!(" together with {}", effect.name()),
            None => " unchanged".into(),
        },
        .offers.iter().join(", ")
    )]
    NotOffered { at: Address, number: HouseNumber, effect: Option<Effect>, offers: [Offer; 3] },
    #[error("a fence cannot part two houses that are used in a plan, but the one {} does", .0.gap())]
    FenceInPlan(Address),
    #[error(
        "a park goes in the street of the new house, but the park is in {park} and the house in {house}"
    )]
    ParkElsewhere { park: LotRow, house: LotRow },
    #[error(
        "a pool is built only with its house, but the pool is on {pool} and the new house on {house}"
    )]
    PoolElsewhere { pool: Address, house: Address },
    #[error("a turn adds at most one roundabout, but there are new ones on {0} and {1}")]
    SeveralRoundabouts(Address, Address),

    #[error("a turn takes only one refusal, but this one takes {0}")]
    SeveralRefusals(u8),
    #[error("a refusal builds no house, but there is a new one on {0}")]
    RefusalWithHouse(Address),
    #[error("a refusal uses no effect, but this one adds {0}")]
    RefusalWithEffect(EffectUse),
    #[error("a refusal is allowed only when no offered number fits, but the {0} fits on {1}")]
    NeedlessRefusal(HouseNumber, Address),

    #[error(
        "the {} plan scores {due} because it was {} on an earlier turn, but {written} is written",
        nth(*.plan), if *.is_won { "won" } else { "not won" }
    )]
    WrongScore { plan: usize, is_won: bool, due: BigUint, written: BigUint },
    #[error("the {} plan needs {special}, which the sheet does not have", nth(*.plan))]
    SpecialUnmet { plan: usize, special: Special },
    #[error(
        "the {} plan must use up {at}, but that lot {}",
        nth(*.plan), if *.was_used { "was used in a plan before" } else { "is not marked as used" }
    )]
    SpecialLotMissing { plan: usize, at: Address, was_used: bool },
    #[error(
        "houses are marked as used only for a plan that needs them, but {0} is marked without one"
    )]
    MarkWithoutPlan(Address),
    #[error("a plan uses estates, which are fully built from fence to fence, but {0} is in none")]
    NotAnEstate(Address),
    #[error("a plan uses whole estates, but {0} is not marked with the rest of its estate")]
    PartOfEstate(Address),
    #[error("an estate serves only one plan, but {0} already serves another")]
    EstateReused(Address),
    #[error(
        "the estates marked must be just those that the claimed plans need, but the sizes needed \
         are {} and those marked are {}",
        listed(.needed), listed(.marked)
    )]
    WrongEstates { needed: Vec<BigUint>, marked: Vec<BigUint> },
}

/// Something on the sheet before the move that is not there after it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Loss {
    #[error("{at} held {was} and now holds {is}")]
    Lot { at: Address, was: Lot, is: Lot },
    #[error("{at} is no longer marked as used in a plan")]
    Mark { at: Address },
    #[error("{0} is gone")]
    Use(EffectUse),
    #[error("a refusal is gone")]
    Refusal,
    #[error("the score of {was} for the {} plan is no longer there", nth(*.plan))]
    Score { plan: usize, was: BigUint },
}

/// A plan may list any number of sizes, but a sheet has only 33 lots.
fn listed(sizes: &[BigUint]) -> String {
    const MOST_SHOWN: usize = 33;
    let more = if sizes.len() > MOST_SHOWN { ", ..." } else { "" };
    format!("[{}{more}]", sizes.iter().take(MOST_SHOWN).join(", "))
}
