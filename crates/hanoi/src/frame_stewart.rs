//! From tower to tower on four rods.
//!
//! Frame and Stewart's method parks the smallest disks using all four rods, moves the rest using
//! the three that remain, and brings the small ones back. Thierry Bousch proved in 2014 that with
//! the best split nothing is shorter. In that route one disk moves once, two move twice, three
//! move four times, and so on, which gives both the split and the length.

use num_bigint::BigUint;

use super::leg::Leg;

/// The three legs that move a tower of at least one disk.
pub(super) fn split(disks: usize, from: u8, to: u8) -> [Leg; 3] {
    let parking = (0..4).find(|&rod| rod != from && rod != to).expect("two rods are spare");
    let via = 6 - from - to - parking;
    let large = triangular_root(disks);
    [
        Leg::FourRodTower { disks: disks - large, from, to: parking },
        Leg::Tower { disks: large, from, to, via },
        Leg::FourRodTower { disks: disks - large, from: parking, to },
    ]
}

pub(super) fn length(disks: usize) -> BigUint {
    (0..disks).map(|disk| BigUint::from(1u8) << triangular_root(disk)).sum()
}

/// The largest `k` with 1 + 2 + ... + `k` at most `number`.
fn triangular_root(number: usize) -> usize {
    ((8 * number + 1).isqrt() - 1) / 2
}
