//! Keeps the positions with the fewest pegs, as the tiers go by.

use super::layout::BlockAddress;
use super::table::Table;
use crate::Position;

pub(super) struct Sparsest {
    /// No position with more pegs is looked at.
    pegs: usize,
    pub(super) positions: Vec<Position>,
}

impl Sparsest {
    pub(super) fn of_at_most(pegs: usize) -> Self {
        Self { pegs, positions: Vec::new() }
    }

    pub(super) fn look_through(&mut self, table: &Table, tier: usize) {
        let layout = &table.layout;
        let heaviest_peg = layout.split.inner.iter().map(|&(_, weight)| weight).max().unwrap_or(1);
        if tier.div_ceil(heaviest_peg) > self.pegs {
            return;
        }
        for (run, blocks) in table.tier(tier) {
            if run.row.count_ones() as usize + run.low_weight.div_ceil(heaviest_peg) > self.pegs {
                continue;
            }
            for (block, &bits) in blocks.iter().enumerate().filter(|(_, bits)| !bits.is_empty()) {
                let masks = (layout.inner_pegs(run, block)..=self.pegs)
                    .zip(&layout.by_block_pegs[layout.code(run, block)]);
                if let Some((pegs, mask)) = masks
                    .map(|(pegs, &mask)| (pegs, bits & mask))
                    .find(|(_, mask)| !mask.is_empty())
                {
                    if pegs < self.pegs {
                        *self = Self::of_at_most(pegs);
                    }
                    self.positions.extend(
                        mask.indices().map(|bit| layout.position(BlockAddress { run, block, bit })),
                    );
                }
            }
        }
    }
}
