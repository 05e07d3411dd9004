//! The printed sheet's streets and lots, and what a lot can hold.

use std::fmt;
use std::ops::Range;

use pegplan_base::text::nth;

/// Which of the three streets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LotRow {
    Top,
    Middle,
    Bottom,
}

impl LotRow {
    pub(super) const ALL: [Self; 3] = [Self::Top, Self::Middle, Self::Bottom];

    pub(super) const fn lots(self) -> usize {
        [10, 11, 12][self as usize]
    }

    pub(super) const fn pool_lots(self) -> [usize; 3] {
        [[2, 6, 7], [0, 3, 7], [1, 6, 10]][self as usize]
    }

    pub(super) const fn most_parks(self) -> u8 {
        [3, 4, 5][self as usize]
    }

    pub(super) const fn at(self, index: usize) -> Address {
        Address { row: self, index }
    }
}

/// The lots of the longest street.
pub(super) const MOST_LOTS: usize = LotRow::Bottom.lots();

impl fmt::Display for LotRow {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} street", ["top", "middle", "bottom"][*self as usize])
    }
}

/// Where a lot is. A fence goes by the address of the lot on its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub(super) row: LotRow,
    /// From 0 at the left.
    pub(super) index: usize,
}

impl Address {
    /// Street by street, from left to right.
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        LotRow::ALL.into_iter().flat_map(|row| (0..row.lots()).map(move |index| row.at(index)))
    }

    pub(super) fn allows_pool(self) -> bool {
        self.row.pool_lots().contains(&self.index)
    }

    /// The gap on the lot's left, in words. The lot is not a street's first.
    pub(super) fn gap(self) -> String {
        format!("between the {} and {} lots of {}", nth(self.index - 1), nth(self.index), self.row)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} lot of {}", nth(self.index), self.row)
    }
}

/// Some of the sheet's lots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LotSet(u64);

impl LotSet {
    pub(super) fn run(row: LotRow, lots: Range<usize>) -> Self {
        Self(((1 << lots.len()) - 1) << (row as usize * MOST_LOTS + lots.start))
    }

    pub(super) fn of(lot: Address) -> Self {
        Self::run(lot.row, lot.index..lot.index + 1)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn first(self) -> Option<Address> {
        let bit = self.0.trailing_zeros() as usize;
        Some(LotRow::ALL.get(bit / MOST_LOTS)?.at(bit % MOST_LOTS))
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = Address> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl FromIterator<Address> for LotSet {
    fn from_iter<I: IntoIterator<Item = Address>>(lots: I) -> Self {
        lots.into_iter().map(Self::of).fold(Self::default(), Self::union)
    }
}

/// A number from 0 to 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct HouseNumber(u8);

impl HouseNumber {
    pub(super) const HIGHEST: u8 = 17;

    pub(super) fn new(number: u8) -> Option<Self> {
        (number <= Self::HIGHEST).then_some(Self(number))
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..=Self::HIGHEST).map(Self)
    }

    pub(super) fn get(self) -> u8 {
        self.0
    }

    /// `a 5`, `an 8`.
    pub(super) fn with_article(self) -> String {
        format!("{} {self}", if matches!(self.0, 8 | 11) { "an" } else { "a" })
    }
}

impl fmt::Display for HouseNumber {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// What a lot holds. Only a house can have a pool, and only a house or a bis can serve a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Lot {
    Empty,
    Roundabout,
    House {
        number: HouseNumber,
        pool: bool,
        in_plan: bool,
    },
    /// A copy of the number next door.
    Bis {
        number: HouseNumber,
        in_plan: bool,
    },
}

impl Lot {
    pub(super) fn house(number: HouseNumber) -> Self {
        Self::House { number, pool: false, in_plan: false }
    }

    pub(super) fn bis(number: HouseNumber) -> Self {
        Self::Bis { number, in_plan: false }
    }

    /// The number of a house or a bis.
    pub(super) fn number(self) -> Option<HouseNumber> {
        match self {
            Self::House { number, .. } | Self::Bis { number, .. } => Some(number),
            Self::Empty | Self::Roundabout => None,
        }
    }

    pub(super) fn is_built(self) -> bool {
        self.number().is_some()
    }

    pub(super) fn is_house(self) -> bool {
        matches!(self, Self::House { .. })
    }

    pub(super) fn is_bis(self) -> bool {
        matches!(self, Self::Bis { .. })
    }

    pub(super) fn has_pool(self) -> bool {
        matches!(self, Self::House { pool: true, .. })
    }

    pub(super) fn is_in_plan(self) -> bool {
        matches!(self, Self::House { in_plan: true, .. } | Self::Bis { in_plan: true, .. })
    }

    /// `None` unless the lot holds a house.
    pub(super) fn with_pool(self) -> Option<Self> {
        let Self::House { number, in_plan, .. } = self else { return None };
        Some(Self::House { number, pool: true, in_plan })
    }

    /// `None` unless the lot is built.
    pub(super) fn used_in_plan(self) -> Option<Self> {
        match self {
            Self::House { number, pool, .. } => Some(Self::House { number, pool, in_plan: true }),
            Self::Bis { number, .. } => Some(Self::Bis { number, in_plan: true }),
            Self::Empty | Self::Roundabout => None,
        }
    }

    /// What was first written on the lot, without a pool or a plan's mark.
    pub(super) fn bare(self) -> Self {
        match self {
            Self::House { number, .. } => Self::house(number),
            Self::Bis { number, .. } => Self::bis(number),
            other => other,
        }
    }
}

impl fmt::Display for Lot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "nothing"),
            Self::Roundabout => write!(out, "a roundabout"),
            Self::House { number, .. } => write!(out, "{}", number.with_article()),
            Self::Bis { number, .. } => write!(out, "{} bis", number.with_article()),
        }
    }
}
