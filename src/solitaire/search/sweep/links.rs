//! Each jump as an operation on whole runs: which run it reads, which blocks pair up, how bits move.

use std::collections::HashMap;
use std::sync::Arc;

use super::block::{Block, Shift};
use super::layout::{self, Layout, Run, extract};
use crate::solitaire::{Board, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// Playing jumps, down the levels.
    Forward,
    /// Undoing them, up the levels.
    Backward,
}

/// Two blocks one jump apart, as places in their runs.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) target: u16,
    pub(super) source: u16,
    /// The code of the target's low part.
    pub(super) code: u8,
}

/// The pairs for one target run. Only this module makes them, with places within the lengths.
pub(super) struct Pairs {
    pairs: Vec<Pair>,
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

/// Where a jump starts and lands, as places in the board's list of holes.
#[derive(Clone, Copy)]
pub(super) struct Ranks {
    pub(super) from: usize,
    pub(super) to: usize,
}

/// A jump, played or undone, that changes inner holes.
pub(super) struct Link {
    pub(super) jump: Ranks,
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
    pub(super) fn source(&self, target: Run) -> Option<(Run, &Pairs)> {
        let pairs = self.pairs.get(target.low_weight)?;
        let source = Run {
            row: target.row ^ self.row_flipped,
            low_weight: target.low_weight.wrapping_add_signed(self.low_drop),
        };
        (target.row & self.row_flipped == self.row_arrival && !pairs.pairs.is_empty())
            .then_some((source, pairs))
    }

    /// The run into which this jump leads from `source`.
    #[inline(always)]
    pub(super) fn target(&self, source: Run) -> Option<Run> {
        let target = Run {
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
    pub(super) within_blocks: Vec<(Ranks, Shift)>,
}

impl Links {
    pub(super) fn new(board: &Board, layout: &Layout, direction: Direction) -> Self {
        let mut links = Self { between_blocks: Vec::new(), within_blocks: Vec::new() };
        let mut shared: HashMap<(usize, usize), Arc<[Pairs]>> = HashMap::new();
        let (inner, low) = (layout.inner(board), layout.low.iter().copied().collect::<Position>());
        for &jump in board.jumps() {
            let flipped = Position(jump.bits());
            let arrival = Position(if direction == Direction::Forward {
                jump.to.bit()
            } else {
                flipped.0 ^ jump.to.bit()
            });
            let jump = Ranks { from: board.rank(jump.from), to: board.rank(jump.to) };
            let shift = (flipped.0 & !inner.0 != 0).then(|| shift(layout, flipped, arrival));
            if flipped.0 & inner.0 == 0 {
                links.within_blocks.extend(shift.map(|shift| (jump, shift)));
                continue;
            }
            let low_weight = |pegs: u128| layout.weight(Position(pegs & low.0)) as isize;
            let low_drop = low_weight(flipped.0 ^ arrival.0) - low_weight(arrival.0);
            let pattern = (extract(&layout.low, flipped), extract(&layout.low, arrival));
            links.between_blocks.push(Link {
                jump,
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
            .map(|(target, part)| Pair {
                target,
                source: layout.places[part.bits as usize ^ flipped],
                code: part.code,
            })
            .collect();
        let source_length =
            layout.lows.get(weight.wrapping_add_signed(low_drop)).map_or(0, Vec::len);
        assert!(pairs.iter().all(|pair| usize::from(pair.source) < source_length));
        Pairs { pairs, target_length: run.len(), source_length }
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
