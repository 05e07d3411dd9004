//! From states to JSON on one line, which reads back as the same state.
//!
//! No user's text is written, so nothing needs escaping, and scores of any size keep their digits.

use itertools::Itertools;

use super::SPECIALS;
use crate::game::{CityPlan, Criteria, Offer};
use crate::lot::Lot;
use crate::street::Street;
use crate::{GameState, PlayerState};

impl GameState {
    /// The state as JSON on one line.
    pub fn to_json(&self) -> String {
        let card =
            |offer: &Offer| format!(r#"[{},"{}"]"#, offer.number(), offer.next_effect.name());
        format!(
            r#"{{"city-plans":[{}],"city-plans-won":[{}],"construction-cards":[{}],"effects":["{}"]}}"#,
            self.plans().iter().map(plan).format(","),
            self.plans().iter().map(|plan| plan.is_won).format(","),
            self.offers().iter().map(card).format(","),
            self.offers().iter().map(|offer| offer.effect.name()).format(r#"",""#),
        )
    }
}

fn plan(plan: &CityPlan) -> String {
    let CityPlan { criteria, position, first_score, later_score, .. } = plan;
    format!(
        r#"{{"criteria":{},"position":{position},"score1":{first_score},"score2":{later_score}}}"#,
        criteria.to_json()
    )
}

impl Criteria {
    pub(super) fn to_json(&self) -> String {
        match self {
            Self::Estates(sizes) => format!("[{}]", sizes.iter().format(",")),
            Self::Special(special) => match SPECIALS[*special as usize] {
                (_, name, Some(street)) => format!(r#"["{name}",{street}]"#),
                (_, name, None) => format!(r#""{name}""#),
            },
        }
    }
}

impl PlayerState {
    /// The state as JSON on one line.
    pub fn to_json(&self) -> String {
        let scores = self.scores.iter().format_with(",", |score, write| match score {
            Some(score) => write(score),
            None => write(&r#""blank""#),
        });
        format!(
            r#"{{"agents":[{}],"city-plan-score":[{scores}],"refusals":{},"streets":[{}],"temps":{}}}"#,
            self.agents.iter().map(|track| track.crossed()).format(","),
            self.refusals.crossed(),
            self.streets().iter().map(street).format(","),
            self.temps.crossed(),
        )
    }
}

fn street(street: &Street) -> String {
    let lots = street.lots();
    let mut homes = String::with_capacity(24 * lots.len());
    for (index, &lot) in lots.iter().enumerate() {
        if index > 0 {
            homes += if street.has_fence_before(index) { ",[true," } else { ",[false," };
        }
        match lot {
            Lot::Empty => homes += r#""blank""#,
            Lot::Roundabout => homes += r#""roundabout""#,
            Lot::House { number, .. } => homes += &number.to_string(),
            Lot::Bis { number, .. } => homes += &format!(r#"[{number},"bis"]"#),
        }
        homes += if lot.is_in_plan() { ",true" } else { ",false" };
        if index > 0 {
            homes.push(']');
        }
    }
    let pools = street.row().pool_lots().map(|index| lots[index].has_pool());
    format!(
        r#"{{"homes":[{homes}],"parks":{},"pools":[{}]}}"#,
        street.parks(),
        pools.iter().format(",")
    )
}
