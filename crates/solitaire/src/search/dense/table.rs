//! A set of positions as runs of blocks. Only runs that hold a position take memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use pegplan_base::Stop;
use pegplan_base::cpu::prefetch;
use pegplan_base::meter::Reservation;

use super::block::Block;
use super::layout::{BlockAddress, BlockRun, Layout};
use super::store::Store;
use crate::Position;

/// Each run is written once, by any thread, and can be read until its tier is forgotten.
pub(super) struct Table {
    pub(super) layout: Arc<Layout>,
    /// By run number: null, or the run's blocks in the store.
    runs: Vec<AtomicPtr<Block>>,
    store: Store,
    pub(super) memory: Reservation,
}

impl Table {
    pub(super) fn new(
        layout: Arc<Layout>,
        writers: usize,
        memory: Reservation,
    ) -> Result<Self, Stop> {
        let mut runs = memory.reserved(layout.run_count())?;
        runs.resize_with(layout.run_count(), AtomicPtr::default);
        Ok(Self { layout, runs, store: Store::new(writers), memory })
    }

    pub(super) fn insert(
        &self,
        writer: usize,
        run: BlockRun,
        blocks: &[Block],
    ) -> Result<(), Stop> {
        assert_eq!(blocks.len(), self.layout.length(run));
        self.memory.charge(stored_bytes(blocks.len()))?;
        let tier = usize::from(self.layout.rows[run.row].weight) + run.low_weight;
        let start = self
            .store
            .take(writer, tier, blocks.len())
            .ok_or_else(|| self.memory.refused())?
            .as_ptr();
        // SAFETY: `take` gave aligned room for this many blocks, which nothing else refers to.
        unsafe { start.copy_from_nonoverlapping(blocks.as_ptr(), blocks.len()) };
        self.runs[self.layout.number(run)].store(start, Ordering::Release);
        Ok(())
    }

    /// Empties a tier, whose memory later tiers will use.
    pub(super) fn forget(&mut self, tier: usize) {
        for run in self.layout.tier(tier) {
            if !std::mem::take(self.runs[self.layout.number(run)].get_mut()).is_null() {
                self.memory.refund(stored_bytes(self.layout.length(run)));
            }
        }
        self.store.release(tier);
    }

    /// `None` if the run holds no position.
    #[inline]
    pub(super) fn get(&self, run: BlockRun) -> Option<&[Block]> {
        assert!(run.row < self.layout.rows.len());
        let start = self.runs[self.layout.number(run)].load(Ordering::Acquire);
        // SAFETY: `insert` published this pointer after writing the run's length of blocks there.
        // They stay as they are until `forget`, which cannot run while `self` is borrowed.
        (!start.is_null())
            .then(|| unsafe { std::slice::from_raw_parts(start, self.layout.length(run)) })
    }

    pub(super) fn contains(&self, position: Position) -> bool {
        self.layout.address(position).is_some_and(|BlockAddress { run, block, bit }| {
            self.get(run).is_some_and(|blocks| blocks[block].contains(bit))
        })
    }

    /// Whether it holds each of `positions`. Their blocks are fetched together.
    pub(super) fn marks(&self, positions: &[Position]) -> Vec<bool> {
        let place = |&position: &Position| {
            let BlockAddress { run, block, bit } = self.layout.address(position)?;
            let block = &self.get(run)?[block];
            prefetch(block);
            Some((block, bit))
        };
        let places: Vec<_> = positions.iter().map(place).collect();
        places.iter().map(|place| place.is_some_and(|(block, bit)| block.contains(bit))).collect()
    }

    /// The runs of one tier that hold a position.
    pub(super) fn tier(&self, tier: usize) -> impl Iterator<Item = (BlockRun, &[Block])> {
        self.layout.tier(tier).filter_map(|run| Some((run, self.get(run)?)))
    }

    /// The positions of one run.
    pub(super) fn positions(&self, run: BlockRun) -> impl Iterator<Item = Position> {
        let blocks = self.get(run).unwrap_or_default().iter().enumerate();
        blocks.flat_map(move |(block, bits)| {
            bits.indices().map(move |bit| self.layout.position(BlockAddress { run, block, bit }))
        })
    }
}

/// The memory for so many blocks, with their share of what is left over in the store's pieces.
pub(super) fn stored_bytes(blocks: usize) -> usize {
    blocks * (size_of::<Block>() + 1)
}
