//! A legal turn, and how a player would tell it.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use pegplan_base::text::nth;

use super::game::Effect;
use super::lot::{Address, HouseNumber, Lot, LotRow, LotSet};

/// One use of an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EffectUse {
    /// On the left of this lot.
    Fence(Address),
    Promotion {
        size: usize,
    },
    Park(LotRow),
    Pool(Address),
    Temp,
    Bis(Address, HouseNumber),
}

impl EffectUse {
    pub(super) fn effect(self) -> Effect {
        match self {
            Self::Fence(_) => Effect::Surveyor,
            Self::Promotion { .. } => Effect::Agent,
            Self::Park(_) => Effect::Landscaper,
            Self::Pool(_) => Effect::Pool,
            Self::Temp => Effect::Temp,
            Self::Bis(..) => Effect::Bis,
        }
    }
}

impl fmt::Display for EffectUse {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Fence(at) => write!(out, "a fence {}", at.gap()),
            Self::Promotion { size } => write!(out, "a promotion of estates of size {size}"),
            Self::Park(row) => write!(out, "a park in {row}"),
            Self::Pool(at) => write!(out, "a pool on {at}"),
            Self::Temp => write!(out, "a temp"),
            Self::Bis(at, number) => write!(out, "{} on {at}", Lot::bis(number)),
        }
    }
}

/// What a turn does with the offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TurnAction {
    Build { at: Address, number: HouseNumber, offered: HouseNumber, used: Option<EffectUse> },
    Refuse,
}

/// A city plan completed in this turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PlanClaim {
    /// The plan's place in the game's list.
    pub(super) plan: usize,
    pub(super) score: BigUint,
}

/// A legal turn. It displays in a player's words, as in `built a 5 on the 1st lot of the top street`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub(super) roundabout: Option<Address>,
    pub(super) action: TurnAction,
    pub(super) claims: Vec<PlanClaim>,
    /// The lots that the claims use up.
    pub(super) used: LotSet,
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(at) = self.roundabout {
            write!(out, "put a roundabout on {at}; ")?;
        }
        match self.action {
            TurnAction::Refuse => write!(out, "took a refusal, as no offered number fits")?,
            TurnAction::Build { at, number, offered, used } => {
                write!(out, "built {} on {at}", number.with_article())?;
                match used {
                    None => {}
                    Some(EffectUse::Temp) if offered == number => {
                        write!(out, ", and used the temp without changing the number")?;
                    }
                    Some(EffectUse::Temp) => {
                        write!(out, ", using the temp to change the {offered}")?
                    }
                    Some(EffectUse::Pool(_)) => write!(out, ", with its pool")?,
                    Some(EffectUse::Bis(at, number)) => {
                        write!(out, ", and {} on {at}", Lot::bis(number))?;
                    }
                    Some(used) => {
                        write!(out, ", and used the {} for {used}", used.effect().name())?
                    }
                }
            }
        }
        if !self.claims.is_empty() {
            let told =
                |claim: &PlanClaim| format!("the {} plan for {}", nth(claim.plan), claim.score);
            write!(out, "; claimed {}", self.claims.iter().map(told).join(" and "))?;
        }
        for (index, (row, lots)) in self.used.iter().chunk_by(|at| at.row).into_iter().enumerate() {
            let joint = if index == 0 { ", using" } else { " and" };
            write!(out, "{joint} {} of {row}", in_words(&lots.map(|at| at.index).collect_vec()))?;
        }
        Ok(())
    }
}

/// Rising indexes as `the 1st lot` or `the 1st to 3rd and 10th lots`.
fn in_words(lots: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{} to {}", nth(*first), nth(*last)),
        _ => run.iter().map(|&index| nth(index)).join(" and "),
    };
    let runs = lots.chunk_by(|left, right| left + 1 == *right).map(run).join(" and ");
    format!("the {runs} {}", if lots.len() == 1 { "lot" } else { "lots" })
}
