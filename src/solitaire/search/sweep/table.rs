//! A set of positions as runs of blocks. Only runs that hold a position take memory.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex};

use memmap2::MmapMut;

use super::block::Block;
use super::layout::{Address, Layout, Run};
use crate::Stop;
use crate::solitaire::Position;
use crate::solitaire::search::meter::Meter;

/// Mappings double from the first size to the last, so a small table touches little.
const FIRST_MAPPING: usize = 1 << 18;
const LAST_MAPPING: usize = 1 << 25;
/// Huge pages save most of the cost of page faults, but would waste memory on a small table.
#[cfg(target_os = "linux")]
const HUGE_PAGES_FROM: usize = 1 << 22;

/// One thread's share of the table's memory.
#[derive(Default)]
struct Arena {
    mappings: Vec<MmapMut>,
    /// The start of the last mapping's unused part, and that part's length in blocks.
    next: AtomicPtr<Block>,
    spare: usize,
}

impl Arena {
    /// Room for `length` blocks that nothing else refers to, valid while the arena lives.
    fn take(&mut self, length: usize) -> Option<*mut Block> {
        if length > self.spare {
            let doubled =
                self.mappings.last().map_or(FIRST_MAPPING, |last| LAST_MAPPING.min(2 * last.len()));
            let mut mapping = MmapMut::map_anon(doubled.max(length * size_of::<Block>())).ok()?;
            #[cfg(target_os = "linux")]
            if mapping.len() >= HUGE_PAGES_FROM {
                // Without huge pages it is only slower.
                let _ = mapping.advise(memmap2::Advice::HugePage);
            }
            (*self.next.get_mut(), self.spare) =
                (mapping.as_mut_ptr().cast(), mapping.len() / size_of::<Block>());
            self.mappings.push(mapping);
        }
        let start = *self.next.get_mut();
        (*self.next.get_mut(), self.spare) = (start.wrapping_add(length), self.spare - length);
        Some(start)
    }
}

/// Each run is written once, by any thread, and can be read from then on.
pub(super) struct Table {
    pub(super) layout: Arc<Layout>,
    /// By run number: null, or the run's blocks in one of the arenas.
    runs: Vec<AtomicPtr<Block>>,
    arenas: Vec<Mutex<Arena>>,
    pub(super) meter: Meter,
}

impl Table {
    pub(super) fn new(layout: Arc<Layout>, writers: usize, meter: Meter) -> Result<Self, Stop> {
        let mut runs = meter.reserved(layout.run_count())?;
        runs.resize_with(layout.run_count(), AtomicPtr::default);
        Ok(Self { layout, runs, arenas: (0..writers).map(|_| Mutex::default()).collect(), meter })
    }

    pub(super) fn store(&self, writer: usize, run: Run, blocks: &[Block]) -> Result<(), Stop> {
        assert_eq!(blocks.len(), self.layout.length(run));
        self.meter.charge(size_of_val(blocks))?;
        let start = self.arenas[writer].lock().expect("taking does not panic").take(blocks.len());
        let start = start.ok_or_else(|| self.meter.refused())?;
        // SAFETY: `take` gave aligned room for this many blocks, which nothing else refers to.
        unsafe { start.copy_from_nonoverlapping(blocks.as_ptr(), blocks.len()) };
        self.runs[self.layout.number(run)].store(start, Ordering::Release);
        Ok(())
    }

    /// `None` if the run holds no position.
    #[inline]
    pub(super) fn get(&self, run: Run) -> Option<&[Block]> {
        assert!(run.row < self.layout.rows.len());
        let start = self.runs[self.layout.number(run)].load(Ordering::Acquire);
        // SAFETY: `store` published this pointer after writing the run's length of blocks there.
        // They are never written again, and the arenas live as long as `self`.
        (!start.is_null())
            .then(|| unsafe { std::slice::from_raw_parts(start, self.layout.length(run)) })
    }

    pub(super) fn contains(&self, position: Position) -> bool {
        self.layout.address(position).is_some_and(|Address { run, block, bit }| {
            self.get(run).is_some_and(|blocks| blocks[block].contains(bit))
        })
    }

    /// The runs of one level that hold a position.
    pub(super) fn level(&self, level: usize) -> impl Iterator<Item = (Run, &[Block])> {
        self.layout.level(level).filter_map(|run| Some((run, self.get(run)?)))
    }

    /// Every run that holds a position, lightest first.
    pub(super) fn runs(&self) -> impl Iterator<Item = (Run, &[Block])> {
        (0..self.layout.level_count()).flat_map(|level| self.level(level))
    }

    /// The positions of one run.
    pub(super) fn positions(&self, run: Run) -> impl Iterator<Item = Position> {
        let blocks = self.get(run).unwrap_or_default().iter().enumerate();
        blocks.flat_map(move |(block, bits)| {
            bits.indices().map(move |bit| self.layout.position(Address { run, block, bit }))
        })
    }

    /// All positions that have the fewest pegs.
    pub(super) fn sparsest(&self) -> Vec<Position> {
        let by_block_pegs = self.layout.by_block_pegs();
        let heaviest_peg =
            self.layout.split.inner.iter().map(|&(_, weight)| weight).max().unwrap_or(1);
        let (mut fewest, mut found) = (usize::MAX, Vec::new());
        for (run, blocks) in self.runs() {
            if run.row.count_ones() as usize + run.low_weight.div_ceil(heaviest_peg) > fewest {
                continue;
            }
            for (block, &bits) in blocks.iter().enumerate().filter(|(_, bits)| !bits.is_empty()) {
                let layers = (self.layout.inner_pegs(run, block)..)
                    .zip(&by_block_pegs[self.layout.code(run, block)]);
                let mut layers = layers
                    .take_while(|&(pegs, _)| pegs <= fewest)
                    .map(|(pegs, &layer)| (pegs, bits & layer));
                if let Some((pegs, layer)) = layers.find(|(_, layer)| !layer.is_empty()) {
                    if pegs < fewest {
                        (fewest, found) = (pegs, Vec::new());
                    }
                    found.extend(
                        layer
                            .indices()
                            .map(|bit| self.layout.position(Address { run, block, bit })),
                    );
                }
            }
        }
        found
    }
}
