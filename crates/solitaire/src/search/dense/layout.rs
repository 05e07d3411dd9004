//! Where each position of one class lies in the table.
//!
//! The inner holes index a block. Their high part is the *row*; the low parts are sorted by
//! weight, so that the blocks of one row and one weight lie together as a *run*. The runs of one
//! total weight are a *tier*, and depend only on other tiers.

use super::block::{Block, CODES};
use super::split::Split;
use crate::class::is_odd;
use crate::search::bitboard::Word;
use crate::{Board, Hole, Position};

/// With this many low holes the longest French run, 24 KiB, is built within the L1 cache.
pub(super) const LOW_HOLES: usize = 13;
/// Past this many high holes the table would be over 64 GiB, and even its index too large.
const MAX_HIGH_HOLES: usize = 18;

/// What the pegs on some inner holes add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// One bit for each of those holes.
    pub(super) bits: u32,
    pub(super) weight: u16,
    /// The determined holes that hold a peg if no free hole does. Codes of parts combine by XOR.
    pub(super) code: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BlockRun {
    pub(super) row: usize,
    pub(super) low_weight: usize,
}

#[derive(Clone, Copy)]
pub(super) struct BlockAddress {
    pub(super) run: BlockRun,
    pub(super) block: usize,
    pub(super) bit: usize,
}

pub(super) struct Layout {
    pub(super) split: Split,
    pub(super) high: Vec<Hole>,
    pub(super) low: Vec<Hole>,
    /// By row. Their codes include the class's own.
    pub(super) rows: Vec<Part>,
    rows_by_weight: Vec<Vec<usize>>,
    /// By weight, then by place in the run.
    pub(super) lows: Vec<Vec<Part>>,
    /// The place in its run of each low part, by its bits.
    pub(super) places: Vec<u16>,
    /// By cell, what a peg adds to a position's row, low part, low weight and bit in its block.
    terms: Vec<[u32; 4]>,
    /// For each of the block's holes and each code, the positions with a peg there.
    pub(super) pegged: Vec<(Hole, [Block; CODES])>,
    /// For each code, the positions with 0, 1, 2... pegs on the block's holes.
    pub(super) by_block_pegs: [Vec<Block>; CODES],
}

impl Layout {
    /// The size of the table if no run is empty, or `None` if the board is too large for a table.
    pub(super) fn full_bytes(split: &Split) -> Option<u64> {
        (split.inner.len() <= LOW_HOLES + MAX_HIGH_HOLES)
            .then(|| (size_of::<Block>() as u64) << split.inner.len())
    }

    /// The layout for the class of `member`, with at most `low_holes` low holes.
    pub(super) fn new(split: Split, member: Position, low_holes: usize) -> Self {
        let (high, low) = split.inner.split_at(split.inner.len().saturating_sub(low_holes));
        // The low holes next to the high ones get the top bits. A jump across the border then reads
        // whole stretches of a run, and not every other block.
        let low = &low.iter().copied().rev().collect::<Vec<_>>();
        let rows = parts(&split, high, code(&split, member));
        let rows_by_weight = by_weight(&rows, |part| part.bits as usize);
        let lows = by_weight(&parts(&split, low, 0), |part| part);
        let mut places = vec![0; 1 << low.len()];
        lows.iter()
            .flat_map(|run| (0..).zip(run))
            .for_each(|(place, part)| places[part.bits as usize] = place);
        let pegged = pegged(&split);
        let mut terms = vec![[0; 4]; u128::BITS as usize];
        for (place, (hole, _)) in high.iter().enumerate() {
            terms[usize::from(hole.cell)] = [1 << place, 0, 0, 0];
        }
        for (place, &(hole, weight)) in low.iter().enumerate() {
            terms[usize::from(hole.cell)] = [0, 1 << place, weight as u32, 0];
        }
        for (place, hole) in split.free.iter().enumerate() {
            terms[usize::from(hole.cell)] = [0, 0, 0, 1 << place];
        }
        let holes = |weighed: &[(Hole, usize)]| weighed.iter().map(|&(hole, _)| hole).collect();
        Self {
            high: holes(high),
            low: holes(low),
            rows,
            rows_by_weight,
            lows,
            places,
            terms,
            by_block_pegs: std::array::from_fn(|code| by_block_pegs(&pegged, code)),
            pegged,
            split,
        }
    }

    pub(super) fn run_count(&self) -> usize {
        self.rows.len() * self.lows.len()
    }

    /// A run's number, below [`Layout::run_count`].
    pub(super) fn number(&self, run: BlockRun) -> usize {
        run.low_weight * self.rows.len() + run.row
    }

    /// The number of blocks in `run`.
    pub(super) fn length(&self, run: BlockRun) -> usize {
        self.lows[run.low_weight].len()
    }

    pub(super) fn tier_count(&self) -> usize {
        self.rows_by_weight.len() + self.lows.len() - 1
    }

    /// The runs of total weight `tier`.
    pub(super) fn tier(&self, tier: usize) -> impl Iterator<Item = BlockRun> {
        self.rows_by_weight.iter().enumerate().flat_map(move |(weight, rows)| {
            let low_weight = tier
                .checked_sub(weight)
                .filter(|&low| self.lows.get(low).is_some_and(|run| !run.is_empty()));
            low_weight.into_iter().flat_map(move |low_weight| {
                rows.iter().map(move |&row| BlockRun { row, low_weight })
            })
        })
    }

    pub(super) fn weight(&self, position: Position) -> usize {
        self.split
            .inner
            .iter()
            .filter(|(hole, _)| position.contains(*hole))
            .map(|(_, weight)| weight)
            .sum()
    }

    /// The code of the given block.
    #[inline(always)]
    pub(super) fn code(&self, run: BlockRun, block: usize) -> usize {
        usize::from(self.rows[run.row].code ^ self.lows[run.low_weight][block].code)
    }

    /// The pegs on the inner holes of the given block.
    #[inline(always)]
    pub(super) fn inner_pegs(&self, run: BlockRun, block: usize) -> usize {
        (run.row.count_ones() + self.lows[run.low_weight][block].bits.count_ones()) as usize
    }

    /// `None` if `position` is of another class.
    pub(super) fn address(&self, position: Position) -> Option<BlockAddress> {
        let (mut pegs, mut sum) = (position.0, [0; 4]);
        while pegs != 0 {
            let terms = self.terms[pegs.pop_lowest() as usize];
            sum = std::array::from_fn(|part| sum[part] + terms[part]);
        }
        let [row, low, low_weight, bit] = sum.map(|part| part as usize);
        let (run, block) = (BlockRun { row, low_weight }, usize::from(self.places[low]));
        // The first row has no peg, so its code is the class's own.
        (code(&self.split, position) == self.rows[0].code).then_some(BlockAddress {
            run,
            block,
            bit,
        })
    }

    pub(super) fn position(&self, BlockAddress { run, block, bit }: BlockAddress) -> Position {
        let code = self.code(run, block);
        let in_block = self
            .pegged
            .iter()
            .filter(|(_, by_code)| by_code[code].contains(bit))
            .map(|&(hole, _)| hole);
        let low = self.lows[run.low_weight][block].bits as usize;
        deposit(&self.high, run.row).chain(deposit(&self.low, low)).chain(in_block).collect()
    }

    /// The inner holes of `board`.
    pub(super) fn inner(&self, board: &Board) -> Position {
        board.complement(self.pegged.iter().map(|&(hole, _)| hole).collect())
    }
}

/// One bit for each determined hole: the parity of `position` on its set.
fn code(split: &Split, position: Position) -> u8 {
    split
        .determined
        .iter()
        .rev()
        .fold(0, |code, (_, set)| code << 1 | u8::from(is_odd(set.0 & position.0)))
}

/// One bit for each of `holes`, the first lowest.
pub(super) fn extract(holes: &[Hole], position: Position) -> usize {
    holes.iter().rev().fold(0, |bits, &hole| bits << 1 | usize::from(position.contains(hole)))
}

fn deposit(holes: &[Hole], bits: usize) -> impl Iterator<Item = Hole> {
    holes.iter().enumerate().filter(move |(index, _)| bits >> index & 1 == 1).map(|(_, &hole)| hole)
}

/// Every way to put pegs on `holes`, in the order of their bits.
fn parts(split: &Split, holes: &[(Hole, usize)], empty_code: u8) -> Vec<Part> {
    let mut parts = vec![Part { code: empty_code, ..Part::default() }];
    for (index, &(hole, weight)) in holes.iter().enumerate() {
        let code = code(split, Position(hole.bit()));
        parts.extend_from_within(..);
        for part in &mut parts[1 << index..] {
            *part = Part {
                bits: part.bits | 1 << index,
                weight: part.weight + weight as u16,
                code: part.code ^ code,
            };
        }
    }
    parts
}

fn by_weight<T: Clone>(parts: &[Part], keep: impl Fn(Part) -> T) -> Vec<Vec<T>> {
    let mut groups = vec![Vec::new(); usize::from(parts[parts.len() - 1].weight) + 1];
    parts.iter().for_each(|&part| groups[usize::from(part.weight)].push(keep(part)));
    groups
}

fn pegged(split: &Split) -> Vec<(Hole, [Block; CODES])> {
    let free = split.free.iter().enumerate();
    let mut pegged: Vec<_> =
        free.map(|(at, &hole)| (hole, [Block::with_index_bit(at); CODES])).collect();
    for (place, &(hole, set)) in split.determined.iter().enumerate() {
        let free = pegged[..split.free.len()].iter().filter(|free| set.contains(free.0));
        let parity = free.fold(Block::EMPTY, |parity, free| parity ^ free.1[0]);
        let by_code = |code: usize| parity ^ [Block::EMPTY, Block::FULL][code >> place & 1];
        pegged.push((hole, std::array::from_fn(by_code)));
    }
    pegged
}

fn by_block_pegs(pegged: &[(Hole, [Block; CODES])], code: usize) -> Vec<Block> {
    let mut masks = vec![Block::EMPTY; pegged.len() + 1];
    for bit in Block::FULL.indices() {
        masks[pegged.iter().filter(|hole| hole.1[code].contains(bit)).count()].insert(bit);
    }
    masks
}
