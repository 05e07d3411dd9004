//! A lower bound on the moves between two positions, by Merson's regions.
//!
//! A region is a set of holes that no jump passes over without starting or landing in it: a
//! corner, two neighbours on an edge, a square of four, a hexagon. While it is full nothing can
//! land in it, so the first jump to change it starts a move there. Disjoint full regions that
//! must change each take a move of their own.

use super::mirrors::Mirrors;
use super::packed::PackedBoard;
use super::patterns::Patterns;
use crate::search::bitboard::Word;
use crate::sorting::{sort_pairs, sorted_by_key};

const LARGEST_REGION: u32 = 7;
const CACHE_BITS: u32 = 13;

/// A set of regions, one bit each.
type RegionSet = u64;

pub(super) struct MersonRegions {
    full: Patterns,
    /// For each region, those that share a hole with it, itself included.
    overlapping: Vec<RegionSet>,
    /// The regions that overlap no other.
    isolated: RegionSet,
    /// For each hole, the regions that hold it.
    pub(super) at_hole: Vec<RegionSet>,
}

/// The sizes of the largest packings of the sets of regions that one thread has met lately.
#[derive(Default)]
pub(super) struct PackingCache(Vec<(RegionSet, u32)>);

impl MersonRegions {
    pub(super) fn new(board: &PackedBoard, mirrors: &Mirrors) -> Self {
        let mut closed = Vec::new();
        (0..board.holes).for_each(|hole| close(board, 1 << hole, &mut closed));
        let mut least: Vec<u128> = Vec::new();
        sort_pairs(&mut closed);
        for (_, region) in closed {
            if least.iter().all(|smaller| smaller & !region != 0) {
                least.push(region);
            }
        }
        // If not all fit a set, those of one packing of the whole board come first.
        let mut covered = 0;
        let (packed, others): (Vec<u128>, Vec<u128>) = least.into_iter().partition(|region| {
            let fits = region & covered == 0;
            covered |= if fits { *region } else { 0 };
            fits
        });
        // One position stands for its mirror images, so they must all have the same bound.
        let mut regions: Vec<u128> = Vec::new();
        for region in packed.into_iter().chain(others) {
            let before = regions.len();
            mirrors.for_each_image(region, |image| {
                if !regions.contains(&image) {
                    regions.push(image);
                }
            });
            if regions.len() > RegionSet::BITS as usize {
                regions.truncate(before);
            }
        }
        let regions = sorted_by_key(&regions, |region| region.trailing_zeros().into());
        let meeting = |holes: u128| {
            regions.iter().rev().fold(0, |set, region| set << 1 | u64::from(region & holes != 0))
        };
        let overlapping: Vec<RegionSet> = regions.iter().map(|&region| meeting(region)).collect();
        let patterns: Vec<_> = regions.iter().map(|&region| (region, 0)).collect();
        Self {
            full: Patterns::new(board.holes, &patterns),
            isolated: overlapping.iter().filter(|set| set.is_power_of_two()).sum(),
            overlapping,
            at_hole: (0..board.holes).map(|hole| meeting(1 << hole)).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn full_in(&self, pegs: impl Word) -> RegionSet {
        self.full.first_matches(pegs)
    }

    /// The most regions of `set` that share no hole.
    #[inline(always)]
    pub(super) fn most_disjoint(&self, set: RegionSet, cache: &mut PackingCache) -> u32 {
        let entangled = set & !self.isolated;
        (set & self.isolated).count_ones()
            + match cache.0.get(cache_slot(entangled)) {
                Some(&(held, size)) if held == entangled => size,
                _ => self.pack(entangled, cache),
            }
    }

    fn pack(&self, set: RegionSet, cache: &mut PackingCache) -> u32 {
        if set == 0 {
            return 0;
        }
        cache.0.resize(1 << CACHE_BITS, (0, 0));
        let overlapping = set & self.overlapping[set.trailing_zeros() as usize];
        let mut size = 1 + self.most_disjoint(set & !overlapping, cache);
        // To leave the first out can gain only if that lets in two others.
        if overlapping.count_ones() > 2 {
            size = size.max(self.most_disjoint(set & (set - 1), cache));
        }
        cache.0[cache_slot(set)] = (set, size);
        size
    }
}

#[inline(always)]
fn cache_slot(set: RegionSet) -> usize {
    (set.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize
}

/// Adds to `closed` the small regions that `holes` can be grown into, each with its size.
fn close(board: &PackedBoard, holes: u128, closed: &mut Vec<(u64, u128)>) {
    match board.jumps.iter().find(|jump| holes & jump.flipped() == 1 << jump.over) {
        None => closed.push((holes.count_ones().into(), holes)),
        Some(jump) if holes.count_ones() < LARGEST_REGION => {
            close(board, holes | 1 << jump.from, closed);
            close(board, holes | 1 << jump.to, closed);
        }
        Some(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Position, Problem};

    #[test]
    fn mirror_images_have_the_same_bound_where_not_all_regions_fit() {
        for name in ["rect11x11", "hexagon6", "wiegleb"] {
            let board = Board::named(name).unwrap();
            let packed = PackedBoard::new(&board, Position::default());
            let problem = Problem::new(&board, Position::default(), None).unwrap();
            let mirrors = Mirrors::new(&problem, &packed);
            let (regions, mut cache) = (MersonRegions::new(&packed, &mirrors), Default::default());
            let mut random = fastrand::Rng::with_seed(1);
            for _ in 0..50 {
                let pegs = (random.u128(..) | random.u128(..)) >> (128 - packed.holes);
                let mut bound = |image| regions.most_disjoint(regions.full_in(image), &mut cache);
                mirrors
                    .for_each_image(pegs, |image| assert_eq!(bound(image), bound(pegs), "{name}"));
            }
        }
    }
}
