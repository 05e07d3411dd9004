//! Each jump as an operation on whole runs: which run it reads, which blocks pair up, how bits move.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::block::{Block, CODES, Shift};
use super::layout::{self, BlockRun, Layout, extract};
use crate::{Board, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PassDirection {
    /// Playing jumps, down the tiers.
    Forward,
    /// Undoing them, up the tiers.
    Backward,
}

/// Two blocks one jump apart: their places in their runs, and the code of the target's low part.
/// Each is kept times the size of a block, which saves the inner loop a fifth of its instructions.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair([u16; 3]);

impl Pair {
    fn new(target: u16, source: u16, code: u8) -> Self {
        assert!(usize::from(code) < CODES);
        Self(
            [target, source, code.into()]
                .map(|index| index.checked_mul(size_of::<Block>() as u16).expect("runs are short")),
        )
    }

    /// Of the target, the source and the code's mask.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub(super) fn byte_offsets(self) -> [usize; 3] {
        [self.0[0].into(), self.0[1].into(), self.0[2].into()]
    }

    #[inline(always)]
    pub(super) fn target(self) -> usize {
        usize::from(self.0[0]) / size_of::<Block>()
    }

    #[inline(always)]
    pub(super) fn source(self) -> usize {
        usize::from(self.0[1]) / size_of::<Block>()
    }

    #[inline(always)]
    pub(super) fn code(self) -> usize {
        usize::from(self.0[2]) / size_of::<Block>()
    }
}

/// The pairs for one target run. Only this module makes them, with places within the lengths.
pub(super) struct Pairs {
    pairs: Vec<Pair>,
    /// The place of the first block of each cache line that they read.
    pub(super) cache_lines: Vec<u16>,
    target_length: usize,
    source_length: usize,
}

impl Pairs {
    /// The pairs, whose places are valid in `target` and `source`: it panics if they would not be.
    #[inline(always)]
    pub(super) fn between(&self, target: &[Block], source: &[Block]) -> &[Pair] {
        assert!(target.len() == self.target_length && source.len() == self.source_length);
        &self.pairs
    }
}

/// A jump, played or undone, that changes inner holes.
pub(super) struct Link {
    row_flipped: usize,
    /// The values of the flipped bits in the target's row.
    row_arrival: usize,
    /// The source's low weight less the target's.
    low_drop: isize,
    /// By the target's low weight. Jumps that treat the low holes alike share them.
    pairs: Arc<[Pairs]>,
    /// `None` if the jump touches no hole of the block.
    pub(super) shift: Option<Shift>,
}

impl Link {
    /// The run from which this jump leads into `target`, and how their blocks pair up.
    #[inline(always)]
    pub(super) fn source(&self, target: BlockRun) -> Option<(BlockRun, &Pairs)> {
        let pairs = self.pairs.get(target.low_weight)?;
        let source = BlockRun {
            row: target.row ^ self.row_flipped,
            low_weight: target.low_weight.wrapping_add_signed(self.low_drop),
        };
        (target.row & self.row_flipped == self.row_arrival && !pairs.pairs.is_empty())
            .then_some((source, pairs))
    }

    /// The run into which this jump leads from `source`.
    #[inline(always)]
    pub(super) fn target(&self, source: BlockRun) -> Option<BlockRun> {
        let target = BlockRun {
            row: source.row ^ self.row_flipped,
            low_weight: source.low_weight.wrapping_add_signed(-self.low_drop),
        };
        self.source(target).map(|_| target)
    }
}

/// All of a board's jumps, in one direction.
pub(super) struct Links {
    pub(super) between_blocks: Vec<Link>,
    /// The jumps along an edge that lies wholly in the block. The French board has none.
    pub(super) within_blocks: Vec<Shift>,
    /// The most tiers that a jump spans.
    pub(super) reach: usize,
}

impl Links {
    pub(super) fn new(board: &Board, layout: &Layout, direction: PassDirection) -> Self {
        let mut links = Self { between_blocks: Vec::new(), within_blocks: Vec::new(), reach: 0 };
        let mut shared: HashMap<(usize, usize), Arc<[Pairs]>> = HashMap::new();
        let (inner, low) = (layout.inner(board), layout.low.iter().copied().collect::<Position>());
        for &jump in board.jumps() {
            let flipped = Position(jump.bits());
            let arrival = Position(if direction == PassDirection::Forward {
                jump.to.bit()
            } else {
                flipped.0 ^ jump.to.bit()
            });
            let shift = (flipped.0 & !inner.0 != 0).then(|| shift(layout, flipped, arrival));
            if flipped.0 & inner.0 == 0 {
                links.within_blocks.extend(shift);
                continue;
            }
            let weight = |pegs: u128| layout.weight(Position(pegs));
            links.reach =
                links.reach.max(weight(arrival.0).abs_diff(weight(flipped.0 ^ arrival.0)));
            let low_weight = |pegs: u128| weight(pegs & low.0) as isize;
            let low_drop = low_weight(flipped.0 ^ arrival.0) - low_weight(arrival.0);
            let pattern = (extract(&layout.low, flipped), extract(&layout.low, arrival));
            links.between_blocks.push(Link {
                row_flipped: extract(&layout.high, flipped),
                row_arrival: extract(&layout.high, arrival),
                low_drop,
                pairs: shared
                    .entry(pattern)
                    .or_insert_with(|| pairs(layout, pattern, low_drop))
                    .clone(),
                shift,
            });
        }
        links
    }
}

fn pairs(layout: &Layout, (flipped, arrival): (usize, usize), low_drop: isize) -> Arc<[Pairs]> {
    let into_run = |(weight, run): (usize, &Vec<layout::Part>)| {
        let arrivals = (0..).zip(run).filter(|(_, part)| part.bits as usize & flipped == arrival);
        let pairs: Vec<Pair> = arrivals
            .map(|(target, part)| {
                Pair::new(target, layout.places[part.bits as usize ^ flipped], part.code)
            })
            .collect();
        let source_length =
            layout.lows.get(weight.wrapping_add_signed(low_drop)).map_or(0, Vec::len);
        assert!(pairs.iter().all(|pair| pair.source() < source_length));
        let cache_lines = pairs.iter().map(|pair| pair.source() as u16 & !1).dedup().collect();
        Pairs { pairs, cache_lines, target_length: run.len(), source_length }
    };
    layout.lows.iter().enumerate().map(into_run).collect()
}

fn shift(layout: &Layout, flipped: Position, arrival: Position) -> Shift {
    let index = |pegs: u128| extract(&layout.split.free, Position(pegs));
    let arrivals = std::array::from_fn(|code| {
        layout.pegged.iter().filter(|(hole, _)| flipped.contains(*hole)).fold(
            Block::FULL,
            |mask, (hole, by_code)| {
                mask & if arrival.contains(*hole) {
                    by_code[code]
                } else {
                    by_code[code] ^ Block::FULL
                }
            },
        )
    });
    let distance = (index(arrival.0) % 64) as i32 - (index(flipped.0 ^ arrival.0) % 64) as i32;
    Shift { flipped: index(flipped.0), distance, arrivals }
}
