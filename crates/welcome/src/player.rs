//! One player's sheet.

use num_bigint::BigUint;

use super::lot::{Address, HouseNumber, Lot, LotRow, LotSet};
use super::street::Street;

/// How often estates of each size from 1 can be promoted.
pub(super) const MOST_AGENTS: [u8; 6] = [1, 2, 3, 4, 4, 4];
pub(super) const MOST_REFUSALS: u8 = 3;
pub(super) const MOST_TEMPS: u8 = 11;
pub(super) const MOST_ROUNDABOUTS: usize = 2;

/// A row of boxes on the sheet, some of them crossed off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Track {
    crossed: u8,
    boxes: u8,
}

impl Track {
    fn empty(boxes: u8) -> Self {
        Self { crossed: 0, boxes }
    }

    pub(super) fn new(crossed: u8, boxes: u8) -> Option<Self> {
        (crossed <= boxes).then_some(Self { crossed, boxes })
    }

    pub(super) fn crossed(self) -> u8 {
        self.crossed
    }

    /// With one more box crossed off, if one is left.
    pub(super) fn advanced(self) -> Option<Self> {
        Self::new(self.crossed + 1, self.boxes)
    }
}

/// A valid sheet of one player. The default is the empty sheet that a game starts with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlayerState {
    streets: [Street; 3],
    pub(super) agents: [Track; 6],
    pub(super) temps: Track,
    pub(super) refusals: Track,
    /// What was scored for each of the game's plans, in their order.
    pub(super) scores: [Option<BigUint>; 3],
}

impl Default for PlayerState {
    fn default() -> Self {
        Self {
            streets: LotRow::ALL.map(Street::empty),
            agents: MOST_AGENTS.map(Track::empty),
            temps: Track::empty(MOST_TEMPS),
            refusals: Track::empty(MOST_REFUSALS),
            scores: [None, None, None],
        }
    }
}

impl PlayerState {
    pub(super) fn streets(&self) -> &[Street; 3] {
        &self.streets
    }

    pub(super) fn street(&self, row: LotRow) -> &Street {
        &self.streets[row as usize]
    }

    pub(super) fn lot(&self, at: Address) -> Lot {
        self.street(at.row).lots()[at.index]
    }

    pub(super) fn has_fence_before(&self, at: Address) -> bool {
        self.street(at.row).has_fence_before(at.index)
    }

    /// Whether a fence on the left of `at` would part two lots that plans have used.
    pub(super) fn is_gap_in_plan(&self, at: Address) -> bool {
        self.lot(at).is_in_plan() && self.lot(at.row.at(at.index - 1)).is_in_plan()
    }

    pub(super) fn lots_where(&self, is_wanted: impl Fn(Lot) -> bool) -> LotSet {
        Address::all().filter(|&at| is_wanted(self.lot(at))).collect()
    }

    pub(super) fn estates(&self) -> impl Iterator<Item = LotSet> {
        self.streets.iter().flat_map(Street::estates)
    }

    /// The first empty lot on which a house with this number would be in order.
    pub(super) fn room_for(&self, number: HouseNumber) -> Option<Address> {
        let fits =
            |at: &Address| self.street(at.row).with_lot(at.index, Lot::house(number)).is_ok();
        self.lots_where(|lot| lot == Lot::Empty).iter().find(fits)
    }

    /// The sheet with `street` in its place; `None` if that makes too many roundabouts.
    pub(super) fn with_street(&self, street: Street) -> Option<Self> {
        let mut sheet = self.clone();
        sheet.streets[street.row() as usize] = street;
        let roundabouts =
            sheet.streets.iter().map(|street| street.count(|lot| lot == Lot::Roundabout));
        (roundabouts.sum::<usize>() <= MOST_ROUNDABOUTS).then_some(sheet)
    }

    /// The sheet with `lot` at `at`, if that is valid.
    pub(super) fn with_lot(&self, at: Address, lot: Lot) -> Option<Self> {
        self.with_street(self.street(at.row).with_lot(at.index, lot).ok()?)
    }

    pub(super) fn use_in_plan(&mut self, lots: LotSet) {
        for at in lots.iter() {
            self.streets[at.row as usize].use_in_plan(at.index);
        }
    }
}
