//! The parts that a route is made of.

use super::Move;

/// A part of a route. Rods are counted from 0.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Single(Move),
    /// A tower changes rods with the help of a third.
    Tower {
        disks: usize,
        from: u8,
        to: u8,
        via: u8,
    },
    /// The smallest disks change rods with the help of both other rods.
    FourRodTower {
        disks: usize,
        from: u8,
        to: u8,
    },
}

impl Leg {
    pub(super) fn single(from: u8, to: u8) -> Self {
        Self::Single(Move::between(from, to))
    }

    /// The leg that takes this one back.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Single(Move { from, to }) => Self::Single(Move { from: to, to: from }),
            Self::Tower { disks, from, to, via } => Self::Tower { disks, from: to, to: from, via },
            Self::FourRodTower { disks, from, to } => {
                Self::FourRodTower { disks, from: to, to: from }
            }
        }
    }
}
