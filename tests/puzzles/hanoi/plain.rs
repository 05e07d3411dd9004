//! The Tower of Hanoi on strings, sharing nothing with the library.

use std::collections::{HashMap, VecDeque};

use itertools::{Itertools, iproduct};

/// The position after a move between rods numbered from 1, if it is legal.
pub fn after(position: &str, from: u8, to: u8) -> Option<String> {
    let [from, to] = [from, to].map(|rod| char::from(b'A' + rod - 1));
    let (larger, smaller) = position.rsplit_once(from)?;
    (from != to && !smaller.contains(to)).then(|| format!("{larger}{to}{smaller}"))
}

/// The distance from `start` to every position, by breadth-first search.
pub fn distances(start: &str, rods: u8) -> HashMap<String, u64> {
    let mut known = HashMap::from([(start.to_owned(), 0)]);
    let mut queue = VecDeque::from([(start.to_owned(), 0)]);
    while let Some((position, distance)) = queue.pop_front() {
        for next in iproduct!(1..=rods, 1..=rods).filter_map(|(a, b)| after(&position, a, b)) {
            known.entry(next).or_insert_with_key(|next| {
                queue.push_back((next.clone(), distance + 1));
                distance + 1
            });
        }
    }
    known
}

/// Every position, in alphabetical order.
pub fn positions(disks: usize, rods: u8) -> Vec<String> {
    let letters = (b'A'..b'A' + rods).map(char::from);
    vec![letters; disks].into_iter().multi_cartesian_product().map(String::from_iter).collect()
}
