//! What lies on the table for all players: three offers and three city plans.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;

use super::lot::{HouseNumber, LotRow};

/// Which rules are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// No roundabouts. A special city plan counts if the game state has one.
    #[default]
    Basic,
    /// With roundabouts.
    Advanced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Surveyor,
    Agent,
    Landscaper,
    Pool,
    Temp,
    Bis,
}

impl Effect {
    pub(super) const ALL: [Self; 6] =
        [Self::Surveyor, Self::Agent, Self::Landscaper, Self::Pool, Self::Temp, Self::Bis];

    pub(super) fn name(self) -> &'static str {
        ["surveyor", "agent", "landscaper", "pool", "temp", "bis"][self as usize]
    }
}

/// A card's number, from 1 to 15, and the effect that comes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    number: HouseNumber,
    pub(super) effect: Effect,
    /// Printed on the card itself; it comes into play only next turn.
    pub(super) next_effect: Effect,
}

impl Offer {
    pub(super) const NUMBERS: std::ops::RangeInclusive<u8> = 1..=15;
    /// How far a temp can change the number.
    pub(super) const TEMP_REACH: u8 = 2;

    pub(super) fn new(number: u8, effect: Effect, next_effect: Effect) -> Option<Self> {
        let number = HouseNumber::new(number).filter(|_| Self::NUMBERS.contains(&number))?;
        Some(Self { number, effect, next_effect })
    }

    pub(super) fn number(self) -> HouseNumber {
        self.number
    }

    /// Whether the offer accounts for a house with this number together with the effect used.
    pub(super) fn allows(self, number: HouseNumber, used: Option<Effect>) -> bool {
        let reach = if used == Some(Effect::Temp) { Self::TEMP_REACH } else { 0 };
        used.is_none_or(|effect| effect == self.effect)
            && number.get().abs_diff(self.number.get()) <= reach
    }
}

impl fmt::Display for Offer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} with {}", self.number, self.effect.name())
    }
}

/// A city plan of the advanced variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Special {
    FullTopStreet,
    FullBottomStreet,
    EndHouses,
    SevenTemps,
    FiveBis,
    TwoStreetsOfParks,
    TwoStreetsOfPools,
    GreenMiddleStreet,
    GreenBottomStreet,
    GreenStreetWithRoundabout,
}

impl Special {
    /// The only position at which the plan is printed.
    pub(super) fn position(self) -> u8 {
        use Special::*;
        match self {
            FullTopStreet | FullBottomStreet | EndHouses | SevenTemps | FiveBis => 1,
            TwoStreetsOfParks | TwoStreetsOfPools => 2,
            GreenMiddleStreet | GreenBottomStreet | GreenStreetWithRoundabout => 2,
        }
    }
}

impl fmt::Display for Special {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FullTopStreet => write!(out, "a house on every lot of {}", LotRow::Top),
            Self::FullBottomStreet => write!(out, "a house on every lot of {}", LotRow::Bottom),
            Self::EndHouses => write!(out, "a house at both ends of every street"),
            Self::SevenTemps => write!(out, "seven temps"),
            Self::FiveBis => write!(out, "five bis houses in one street"),
            Self::TwoStreetsOfParks => write!(out, "all the parks of two streets"),
            Self::TwoStreetsOfPools => write!(out, "all the pools of two streets"),
            Self::GreenMiddleStreet => write!(out, "all the pools and parks of {}", LotRow::Middle),
            Self::GreenBottomStreet => write!(out, "all the pools and parks of {}", LotRow::Bottom),
            Self::GreenStreetWithRoundabout => {
                write!(out, "all the pools and parks and a roundabout in one street")
            }
        }
    }
}

/// What a city plan asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Criteria {
    /// One estate of each of these sizes.
    Estates(Vec<BigUint>),
    Special(Special),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct CityPlan {
    pub(super) criteria: Criteria,
    pub(super) position: u8,
    pub(super) first_score: BigUint,
    pub(super) later_score: BigUint,
    /// Someone completed the plan on an earlier turn.
    pub(super) is_won: bool,
}

impl CityPlan {
    /// What a claim scores now.
    pub(super) fn score(&self) -> &BigUint {
        if self.is_won { &self.later_score } else { &self.first_score }
    }
}

/// A valid state of the table: this turn's three offers, and the three city plans.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GameState {
    offers: [Offer; 3],
    plans: [CityPlan; 3],
}

/// Why no game has these plans.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum PlansFlaw {
    #[error("the plans need the positions 1, 2 and 3 once each, but have {}", .0.iter().join(", "))]
    Positions([u8; 3]),
    #[error("estate sizes are listed from small to large, but those at position {0} are not")]
    UnsortedSizes(u8),
    #[error("the plan for {0} belongs at position {position}, not {1}", position = .0.position())]
    Misplaced(Special, u8),
}

impl GameState {
    pub(super) fn new(offers: [Offer; 3], plans: [CityPlan; 3]) -> Result<Self, PlansFlaw> {
        let positions = plans.each_ref().map(|plan| plan.position);
        if !(1..=3).all(|position| positions.contains(&position)) {
            return Err(PlansFlaw::Positions(positions));
        }
        for plan in &plans {
            match plan.criteria {
                Criteria::Estates(ref sizes) if !sizes.is_sorted() => {
                    return Err(PlansFlaw::UnsortedSizes(plan.position));
                }
                Criteria::Special(special) if special.position() != plan.position => {
                    return Err(PlansFlaw::Misplaced(special, plan.position));
                }
                _ => {}
            }
        }
        Ok(Self { offers, plans })
    }

    pub(super) fn offers(&self) -> &[Offer; 3] {
        &self.offers
    }

    /// A player's scores go by this order, whatever the plans' positions.
    pub(super) fn plans(&self) -> &[CityPlan; 3] {
        &self.plans
    }
}
