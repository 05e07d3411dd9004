//! A shortest route between any two positions on three rods, without a search.
//!
//! Andreas Hinz showed that there are only two candidates. The largest disk that is out of place
//! either goes straight to its rod, while the smaller ones wait on the third, or goes by way of
//! the third rod, while the smaller ones wait first on its goal and then on its start. Before and
//! after that, the smaller disks travel between a position and a tower, for which there is one
//! shortest way. Its length can be read off bit by bit, so all of this takes O(n) steps.

use num_bigint::BigUint;

use super::leg::Leg;

/// The legs and their length. `start` and `target` give the rods of the same disks, largest first,
/// and differ in the first.
pub(super) fn shortest(start: &[u8], target: &[u8]) -> (Vec<Leg>, BigUint) {
    let (from, to) = (start[0], target[0]);
    let (via, disks) = (third(from, to), start.len() - 1);
    let candidate = |first_wait, middle: &[Leg], middle_length: BigUint, last_wait| {
        let (mut legs, there) = gather(&start[1..], first_wait);
        let (spread, back) = gather(&target[1..], last_wait);
        legs.extend(middle);
        legs.extend(spread.into_iter().rev().map(Leg::reversed));
        (legs, there + middle_length + back)
    };
    let once = candidate(via, &[Leg::single(from, to)], 1u8.into(), via);
    let detour = [
        Leg::single(from, via),
        Leg::Tower { disks, from: to, to: from, via },
        Leg::single(via, to),
    ];
    let twice = candidate(to, &detour, (BigUint::from(1u8) << disks) + 1u8, from);
    if twice.1 < once.1 { twice } else { once }
}

/// Brings the disks into a tower on `wanted`. A disk that is elsewhere needs all smaller ones on
/// the third rod; it then moves, and they follow as a tower, in 2^smaller moves together.
fn gather(rods: &[u8], mut wanted: u8) -> (Vec<Leg>, BigUint) {
    let (mut backwards, mut length) = (Vec::new(), BigUint::ZERO);
    for (smaller, &rod) in (0..rods.len()).rev().zip(rods) {
        if rod != wanted {
            let waiting = third(rod, wanted);
            backwards.push(Leg::Tower { disks: smaller, from: waiting, to: wanted, via: rod });
            backwards.push(Leg::single(rod, wanted));
            length.set_bit(smaller as u64, true);
            wanted = waiting;
        }
    }
    backwards.reverse();
    (backwards, length)
}

fn third(one: u8, other: u8) -> u8 {
    3 - one - other
}
