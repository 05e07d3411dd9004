//! States as JSON. The rules know nothing of this format.

mod error;
mod field;
mod read;
pub mod split;
mod tree;
mod write;

pub use error::InputError;
pub use read::StateKind;
pub(crate) use read::{read_move, read_position, read_state};
pub use tree::ParsedJson;

use super::game::Special;

const GAME_KEYS: [&str; 4] = ["city-plans", "city-plans-won", "construction-cards", "effects"];
const PLAYER_KEYS: [&str; 5] = ["agents", "city-plan-score", "refusals", "streets", "temps"];

/// In the order of [`Special`]: each plan's name, and the street that follows the name, if any.
const SPECIALS: [(Special, &str, Option<u8>); 10] = [
    (Special::FullTopStreet, "all houses", Some(0)),
    (Special::FullBottomStreet, "all houses", Some(2)),
    (Special::EndHouses, "end houses", None),
    (Special::SevenTemps, "7 temps", None),
    (Special::FiveBis, "5 bis", None),
    (Special::TwoStreetsOfParks, "two streets all parks", None),
    (Special::TwoStreetsOfPools, "two streets all pools", None),
    (Special::GreenMiddleStreet, "all pools all parks", Some(1)),
    (Special::GreenBottomStreet, "all pools all parks", Some(2)),
    (Special::GreenStreetWithRoundabout, "all pools all parks one roundabout", None),
];
