//! One pass over the levels, which fills a table with all that its seeds lead to.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;

use super::block::Block;
use super::kernel::Kernel;
use super::layout::{Address, Layout, Run};
use super::links::{Direction, Links};
use super::table::Table;
use crate::cpu::accelerated;
use crate::limits::Budget;
use crate::solitaire::search::meter::Meter;
use crate::solitaire::{Board, Position};
use crate::{Stop, workers};

/// A level of fewer blocks is done before a thread would have started.
pub(super) const BLOCKS_WORTH_THREADS: usize = if cfg!(test) { 8 } else { 1 << 14 };
/// Runs handed to a thread at once, and so done between two looks at the clock.
pub(super) const RUNS_A_TASK: usize = 8;

struct Worker {
    number: usize,
    /// A run is built here, in cache, and copied to the table only if it holds a position.
    scratch: Vec<Block>,
}

pub(super) struct Pass {
    pub(super) table: Table,
    /// The positions in the table.
    pub(super) positions: u64,
    /// The level to be filled next. All before it, in the pass's direction, are final.
    pub(super) level: isize,
    direction: Direction,
    links: Links,
    kernel: Kernel,
    seeds: HashMap<Run, Vec<Address>>,
    /// By run number: whether a seed or a filled run leads into it.
    wanted: Vec<AtomicBool>,
    workers: Vec<Worker>,
}

impl Pass {
    /// `seeds` must be of the layout's class.
    pub(super) fn new(
        board: &Board,
        layout: &Arc<Layout>,
        kernel: Kernel,
        direction: Direction,
        seeds: &[Position],
        meter: Meter,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut wanted = meter.reserved(layout.run_count())?;
        wanted.resize_with(layout.run_count(), AtomicBool::default);
        let levels = seeds.iter().map(|&seed| layout.weight(seed) as isize);
        let level =
            if direction == Direction::Forward { levels.max() } else { levels.min() }.unwrap_or(0);
        let seeds = seeds
            .iter()
            .map(|&seed| layout.address(seed).expect("seeds are of the class"))
            .into_group_map_by(|address| address.run);
        seeds.keys().for_each(|&run| *wanted[layout.number(run)].get_mut() = true);
        let workers: Vec<Worker> =
            (0..budget.threads()).map(|number| Worker { number, scratch: Vec::new() }).collect();
        let (table, links) = (
            Table::new(layout.clone(), workers.len(), meter)?,
            Links::new(board, layout, direction),
        );
        Ok(Self { table, positions: 0, level, direction, links, kernel, seeds, wanted, workers })
    }

    /// The blocks that the next level would take to fill.
    pub(super) fn next_cost(&self) -> usize {
        self.wanted_runs().map(|run| self.table.layout.length(run)).sum()
    }

    fn wanted_runs(&self) -> impl Iterator<Item = Run> {
        let layout = &self.table.layout;
        layout
            .level(self.level as usize)
            .filter(|&run| self.wanted[layout.number(run)].load(Ordering::Relaxed))
    }

    /// Fills the next level, keeping only positions that are also `within` another table.
    pub(super) fn advance(&mut self, within: Option<&Table>, budget: &Budget) -> Result<(), Stop> {
        let runs: Vec<Run> = self
            .wanted_runs()
            .filter(|&run| within.is_none_or(|table| table.get(run).is_some()))
            .collect();
        let blocks: usize = runs.iter().map(|&run| self.table.layout.length(run)).sum();
        let mut workers = std::mem::take(&mut self.workers);
        let threads = if blocks < BLOCKS_WORTH_THREADS { 1 } else { workers.len() };
        let tasks: Vec<&[Run]> = runs.chunks(RUNS_A_TASK).collect();
        let counts = workers::map(&mut workers[..threads], &tasks, |worker, runs| {
            budget.check()?;
            runs.iter().map(|&run| self.fill(run, within, worker)).sum::<Result<u64, Stop>>()
        });
        self.workers = workers;
        self.positions += counts?.iter().sum::<u64>();
        self.level += if self.direction == Direction::Forward { -1 } else { 1 };
        Ok(())
    }

    /// Fills one run from the finished runs that lead into it, and returns its positions.
    fn fill(&self, run: Run, within: Option<&Table>, worker: &mut Worker) -> Result<u64, Stop> {
        let (layout, blocks) = (&*self.table.layout, &mut worker.scratch);
        blocks.clear();
        blocks.resize(layout.length(run), Block::EMPTY);
        for link in &self.links.between_blocks {
            if let Some((source, pairs)) = link.source(run)
                && let Some(source) = self.table.get(source)
            {
                self.kernel.gather(
                    blocks,
                    source,
                    pairs,
                    link.shift.as_ref(),
                    layout.rows[run.row].code,
                );
            }
        }
        self.seeds
            .get(&run)
            .into_iter()
            .flatten()
            .for_each(|seed| blocks[seed.block].insert(seed.bit));
        let positions = accelerated(
            #[inline(always)]
            || {
                if !self.links.within_blocks.is_empty() {
                    self.jump_within_blocks(run, blocks);
                }
                if let Some(allowed) = within.and_then(|table| table.get(run)) {
                    blocks
                        .iter_mut()
                        .zip(allowed)
                        .for_each(|(block, &allowed)| *block = *block & allowed);
                }
                count_positions(blocks)
            },
        );
        if positions > 0 {
            self.table.store(worker.number, run, blocks)?;
            for target in self.links.between_blocks.iter().filter_map(|link| link.target(run)) {
                // Reading first keeps threads from taking the cache line from each other.
                let wanted = &self.wanted[layout.number(target)];
                if !wanted.load(Ordering::Relaxed) {
                    wanted.store(true, Ordering::Relaxed);
                }
            }
        }
        Ok(positions)
    }

    #[inline(always)]
    fn jump_within_blocks(&self, run: Run, blocks: &mut [Block]) {
        for (place, block) in blocks.iter_mut().enumerate() {
            let (code, mut before) = (self.table.layout.code(run, place), Block::EMPTY);
            while *block != before {
                before = *block;
                for (_, shift) in &self.links.within_blocks {
                    *block = *block | shift.apply(*block, code);
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn count_positions(blocks: &[Block]) -> u64 {
    let mut positions = 0;
    for block in blocks {
        positions += u64::from(block.count());
    }
    positions
}
