//! Counts positions by their number of pegs, as the runs are filled.
//!
//! Masking each block for each peg count would cost more than the dense search. Blocks with the
//! same code and inner pegs take the same masks, so they are first added up bit by bit, in binary
//! counters laid across several blocks, and only the sums are masked.

use std::sync::Arc;

use itertools::Itertools;

use super::block::{Block, CODES};
use super::layout::{BlockRun, Layout};

const DIGITS: usize = 8;
const CAPACITY: usize = (1 << DIGITS) - 1;

/// 256 binary counters: bit `i` of digit `d` is digit `d` of counter `i`.
#[derive(Clone, Copy, Default)]
struct Counters {
    digits: [Block; DIGITS],
    added: usize,
}

impl Counters {
    #[inline(always)]
    fn add(&mut self, blocks: &[Block], places: &[u16]) {
        let mut digits = self.digits;
        // A full adder takes two blocks for one ripple through the higher digits.
        for two in places.chunks(2) {
            let one = blocks[usize::from(two[0])];
            let other = two.get(1).map_or(Block::EMPTY, |&place| blocks[usize::from(place)]);
            let mut carry = one & other | digits[0] & (one ^ other);
            digits[0] = digits[0] ^ one ^ other;
            for digit in &mut digits[1..] {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        *self = Self { digits, added: self.added + places.len() };
    }
}

/// Blocks of one run whose low parts have the same pegs and code.
struct CensusGroup {
    pegs: usize,
    code: u8,
    places: Vec<u16>,
}

/// One thread's counts.
#[derive(Clone)]
pub(super) struct Census {
    /// By low weight.
    groups: Arc<[Vec<CensusGroup>]>,
    /// By inner pegs, then by code.
    counters: Vec<Counters>,
    by_pegs: Vec<u64>,
}

impl Census {
    pub(super) fn new(layout: &Layout) -> Self {
        let groups = layout.lows.iter().map(|run| {
            let alike = (0..)
                .zip(run)
                .map(|(place, part)| ((part.bits.count_ones() as usize, part.code), place))
                .into_group_map();
            let groups = alike.iter().flat_map(|(&(pegs, code), places)| {
                places.chunks(CAPACITY).map(move |places| CensusGroup {
                    pegs,
                    code,
                    places: places.to_vec(),
                })
            });
            groups.collect()
        });
        let inner = layout.split.inner.len();
        Self {
            groups: groups.collect(),
            counters: vec![Counters::default(); (inner + 1) * CODES],
            by_pegs: vec![0; inner + layout.pegged.len() + 1],
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, layout: &Layout, run: BlockRun, blocks: &[Block]) {
        let Self { groups, counters, by_pegs } = self;
        for group in &groups[run.low_weight] {
            let (pegs, code) = (
                run.row.count_ones() as usize + group.pegs,
                usize::from(layout.rows[run.row].code ^ group.code),
            );
            let counters = &mut counters[pegs * CODES + code];
            if counters.added + group.places.len() > CAPACITY {
                empty(counters, &layout.by_block_pegs[code], &mut by_pegs[pegs..]);
            }
            counters.add(blocks, &group.places);
        }
    }

    /// The number of positions with 0, 1, 2... pegs, up to the number of holes.
    pub(super) fn finish(mut self, layout: &Layout) -> Vec<u64> {
        for (index, counters) in
            self.counters.iter_mut().enumerate().filter(|(_, counters)| counters.added > 0)
        {
            empty(
                counters,
                &layout.by_block_pegs[index % CODES],
                &mut self.by_pegs[index / CODES..],
            );
        }
        self.by_pegs
    }
}

#[inline(always)]
fn empty(counters: &mut Counters, masks: &[Block], totals: &mut [u64]) {
    let digits = std::mem::take(counters).digits;
    for (total, &mask) in totals.iter_mut().zip(masks) {
        for (place, &digit) in digits.iter().enumerate() {
            *total += u64::from((digit & mask).count()) << place;
        }
    }
}
