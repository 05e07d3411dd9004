//! A street that obeys the building rules: no other kind can be made.

use std::ops::Range;

use pegplan_base::text::counted;

use super::lot::{Address, HouseNumber, Lot, LotRow, LotSet, MOST_LOTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Street {
    row: LotRow,
    /// Those past the street's end stay empty.
    lots: [Lot; MOST_LOTS],
    /// Bit `i` is a fence on the left of lot `i`. Both ends of the street always have one.
    fences: u16,
    parks: u8,
}

/// Why there can be no such street.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum StreetFlaw {
    #[error("numbers must rise from left to right, but the {number} on {at} comes after {}", .earlier.with_article())]
    OutOfOrder { at: Address, number: HouseNumber, earlier: HouseNumber },
    #[error(
        "a bis must join a house of its number with no fence or empty lot between, but the {number} \
         bis on {at} does not"
    )]
    LoneBis { at: Address, number: HouseNumber },
    #[error("a roundabout needs a fence on both sides, but the one on {0} lacks one")]
    UnfencedRoundabout(Address),
    #[error("{0} has no room for a pool")]
    NoRoomForPool(Address),
    #[error("{row} has room for {} parks, not {parks}", .row.most_parks())]
    TooManyParks { row: LotRow, parks: u8 },
    #[error(
        "each park needs a house in its street that is not a bis, but {row} has {} and {}",
        counted((*.parks).into(), "park"), counted(*.houses as u64, "such house")
    )]
    ParksWithoutHouses { row: LotRow, parks: u8, houses: usize },
}

impl Street {
    pub(super) fn empty(row: LotRow) -> Self {
        Self { row, lots: [Lot::Empty; MOST_LOTS], fences: 1 | 1 << row.lots(), parks: 0 }
    }

    /// `lots` go from the left, each with whether a fence stands on its left.
    pub(super) fn new(row: LotRow, lots: &[(bool, Lot)], parks: u8) -> Result<Self, StreetFlaw> {
        let mut street = Self { parks, ..Self::empty(row) };
        for (index, &(fence, lot)) in lots.iter().enumerate().take(row.lots()) {
            street.fences |= u16::from(fence) << index;
            street.lots[index] = lot;
        }
        street.checked()
    }

    pub(super) fn row(&self) -> LotRow {
        self.row
    }

    pub(super) fn lots(&self) -> &[Lot] {
        &self.lots[..self.row.lots()]
    }

    pub(super) fn has_fence_before(&self, index: usize) -> bool {
        self.fences >> index & 1 == 1
    }

    pub(super) fn parks(&self) -> u8 {
        self.parks
    }

    pub(super) fn count(&self, is_wanted: impl Fn(Lot) -> bool) -> usize {
        self.lots().iter().filter(|&&lot| is_wanted(lot)).count()
    }

    pub(super) fn has_all_parks(&self) -> bool {
        self.parks == self.row.most_parks()
    }

    pub(super) fn has_all_pools(&self) -> bool {
        self.count(Lot::has_pool) == self.row.pool_lots().len()
    }

    /// Each run of lots from one fence to the next that is fully built.
    pub(super) fn estates(&self) -> impl Iterator<Item = LotSet> {
        self.blocks()
            .filter(|block| self.lots[block.clone()].iter().all(|lot| lot.is_built()))
            .map(|block| LotSet::run(self.row, block))
    }

    /// The street with `lot` at `index`. A roundabout brings its two fences.
    pub(super) fn with_lot(mut self, index: usize, lot: Lot) -> Result<Self, StreetFlaw> {
        self.lots[index] = lot;
        if lot == Lot::Roundabout {
            self.fences |= 0b11 << index;
        }
        self.checked()
    }

    pub(super) fn with_fence_before(mut self, index: usize) -> Result<Self, StreetFlaw> {
        self.fences |= 1 << index;
        self.checked()
    }

    pub(super) fn with_park(mut self) -> Result<Self, StreetFlaw> {
        self.parks += 1;
        self.checked()
    }

    /// Marks the lot as used in a plan, if it is built. No building rule depends on that.
    pub(super) fn use_in_plan(&mut self, index: usize) {
        self.lots[index] = self.lots[index].used_in_plan().unwrap_or(self.lots[index]);
    }

    /// The runs of lots from one fence to the next.
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.row.lots())
            .filter(|&start| self.has_fence_before(start))
            .map(|start| start..start + 1 + (self.fences >> (start + 1)).trailing_zeros() as usize)
    }

    fn checked(self) -> Result<Self, StreetFlaw> {
        self.check_lots()?;
        self.check_bis_houses()?;
        let (row, parks, houses) = (self.row, self.parks, self.count(Lot::is_house));
        if parks > row.most_parks() {
            Err(StreetFlaw::TooManyParks { row, parks })
        } else if usize::from(parks) > houses {
            Err(StreetFlaw::ParksWithoutHouses { row, parks, houses })
        } else {
            Ok(self)
        }
    }

    fn check_lots(&self) -> Result<(), StreetFlaw> {
        let mut highest = None;
        for (index, &lot) in self.lots().iter().enumerate() {
            let at = self.row.at(index);
            match lot {
                Lot::House { pool: true, .. } if !at.allows_pool() => {
                    return Err(StreetFlaw::NoRoomForPool(at));
                }
                Lot::House { number, .. } => {
                    if let Some(earlier) = highest.replace(number).filter(|&high| high >= number) {
                        return Err(StreetFlaw::OutOfOrder { at, number, earlier });
                    }
                }
                Lot::Roundabout
                    if self.has_fence_before(index) && self.has_fence_before(index + 1) =>
                {
                    highest = None;
                }
                Lot::Roundabout => return Err(StreetFlaw::UnfencedRoundabout(at)),
                Lot::Bis { .. } | Lot::Empty => {}
            }
        }
        Ok(())
    }

    /// Between two fences, each run of one number must include the house that the others copy.
    fn check_bis_houses(&self) -> Result<(), StreetFlaw> {
        for block in self.blocks() {
            let mut index = block.start;
            for run in self.lots[block].chunk_by(|left, right| left.number() == right.number()) {
                if let Some(number) = run[0].number()
                    && run.iter().all(|lot| lot.is_bis())
                {
                    return Err(StreetFlaw::LoneBis { at: self.row.at(index), number });
                }
                index += run.len();
            }
        }
        Ok(())
    }
}
