//! Shares a board's holes out between the bits of a block and the index of the block.
//!
//! The dense search needs weights on the indexing holes under which every jump that changes the index
//! lowers the weight. So a hole can go into the block only with both ends of every jump over it:
//! corners alone, then whole edges. Of the block's holes, up to four follow from the class.

use super::block::{DETERMINED_HOLES, FREE_HOLES};
use crate::sorting::sorted_by_key;
use crate::{Board, Hole, Position};

pub(super) struct Split {
    /// The holes that index a block's bits, lowest bit first.
    pub(super) free: Vec<Hole>,
    /// The block's other holes, each with a set of kept parity that holds no other of them.
    pub(super) determined: Vec<(Hole, Position)>,
    /// The holes that index the block, with their weights.
    pub(super) inner: Vec<(Hole, usize)>,
}

impl Split {
    pub(super) fn new(board: &Board) -> Self {
        let groups: Vec<_> =
            board.holes().iter().map(|&hole| with_jump_ends(board, hole)).collect();
        let mut in_block = 0;
        let mut split =
            Self::with_block(board, Position(in_block)).expect("every jump lowers equal weights");
        for group in sorted_by_key(&groups, |group| group.count_ones().into()) {
            if let Some(larger) = Self::with_block(board, Position(in_block | group)) {
                (in_block, split) = (in_block | group, larger);
            }
        }
        split
    }

    fn with_block(board: &Board, in_block: Position) -> Option<Self> {
        if in_block.len() > FREE_HOLES + DETERMINED_HOLES {
            return None;
        }
        let determined = determine(board, in_block);
        let mut free = board.pegs(in_block);
        free.retain(|hole| determined.iter().all(|(other, _)| other != hole));
        if free.len() > FREE_HOLES {
            return None;
        }
        let weights = (1..=4).find_map(|least| falling_weights(board, in_block, least))?;
        let inner = board
            .pegs(board.complement(in_block))
            .into_iter()
            .map(|hole| (hole, weights[usize::from(hole.cell)]));
        Some(Self { free, determined, inner: inner.collect() })
    }
}

/// `hole`, the ends of every jump over it, the ends of every jump over those, and so on.
fn with_jump_ends(board: &Board, hole: Hole) -> u128 {
    let mut group = hole.bit();
    loop {
        let before = group;
        for jump in board.jumps() {
            group |= if group & jump.over.bit() != 0 { jump.bits() } else { 0 };
        }
        if group == before {
            return group;
        }
    }
}

/// Gauss-Jordan elimination on the class's parities, with pivots among the block's holes.
fn determine(board: &Board, in_block: Position) -> Vec<(Hole, Position)> {
    let mut unused = board.classes().parities().to_vec();
    let mut determined: Vec<(Hole, Position)> = Vec::new();
    for hole in board.pegs(in_block) {
        if determined.len() < DETERMINED_HOLES
            && let Some(index) = unused.iter().position(|set| set.contains(hole))
        {
            let pivot = unused.remove(index);
            let others = unused.iter_mut().chain(determined.iter_mut().map(|(_, set)| set));
            others.filter(|set| set.contains(hole)).for_each(|set| set.0 ^= pivot.0);
            determined.push((hole, pivot));
        }
    }
    determined
}

/// Weights by cell: 0 in the block and `least` or more elsewhere, raised until every jump that
/// leaves the block lowers the total. `None` if they keep growing.
fn falling_weights(board: &Board, in_block: Position, least: usize) -> Option<Vec<usize>> {
    let mut weights: Vec<usize> =
        (0..128).map(|cell| if in_block.0 >> cell & 1 == 1 { 0 } else { least }).collect();
    loop {
        let mut raised = false;
        for jump in board.jumps().iter().filter(|jump| !in_block.contains(jump.over)) {
            let [from, over, to] =
                [jump.from, jump.over, jump.to].map(|hole| usize::from(hole.cell));
            if weights[from] + weights[over] <= weights[to] {
                weights[over] = weights[to] - weights[from] + 1;
                raised = true;
                if weights[over] > 2 * least {
                    return None;
                }
            }
        }
        if !raised {
            return Some(weights);
        }
    }
}
