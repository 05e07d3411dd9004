//! One pass over the tiers, which fills a table with all that its seeds lead to.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::cpu::{accelerated, prefetch};
use pegplan_base::limits::Budget;

use super::DenseSearch;
use super::block::Block;
use super::census::Census;
use super::kernel::{Gather, Kernel, Upcoming};
use super::layout::{BlockAddress, BlockRun};
use super::links::{Links, PassDirection};
use super::table::Table;
use crate::Position;
use crate::search::parallel;

/// A tier of fewer blocks is done before a thread would have started.
pub(super) const BLOCKS_WORTH_THREADS: usize = if cfg!(test) { 8 } else { 1 << 14 };
/// Runs handed to a thread at once, and so done between two looks at the clock.
pub(super) const RUNS_PER_TASK: usize = 24;

struct Worker {
    number: usize,
    /// A run is built here, in cache, and copied to the table only if it holds a position.
    scratch: Vec<Block>,
    census: Option<Census>,
}

pub(super) struct Pass {
    pub(super) table: Table,
    /// The positions in the table.
    pub(super) positions: u64,
    /// The tier to be filled next. All before it, in the pass's direction, are final.
    pub(super) tier: isize,
    /// Whether to forget each tier once no jump reads it any more.
    pub(super) forgets: bool,
    direction: PassDirection,
    links: Links,
    kernel: Kernel,
    seeds: HashMap<BlockRun, Vec<BlockAddress>>,
    /// By run number: whether a seed or a filled run leads into it.
    wanted: Vec<AtomicBool>,
    workers: Vec<Worker>,
}

impl DenseSearch<'_> {
    /// `seeds` must be of the layout's class.
    pub(super) fn pass(
        &self,
        direction: PassDirection,
        seeds: &[Position],
        forgets: bool,
    ) -> Result<Pass, Stop> {
        let (layout, memory) = (&self.layout, self.memory.beside());
        let mut wanted = memory.reserved(layout.run_count())?;
        wanted.resize_with(layout.run_count(), AtomicBool::default);
        let tiers = seeds.iter().map(|&seed| layout.weight(seed) as isize);
        let tier = if direction == PassDirection::Forward { tiers.max() } else { tiers.min() }
            .unwrap_or(0);
        let seeds = seeds
            .iter()
            .map(|&seed| layout.address(seed).expect("seeds are of the class"))
            .into_group_map_by(|address| address.run);
        seeds.keys().for_each(|&run| *wanted[layout.number(run)].get_mut() = true);
        let workers: Vec<Worker> = (0..self.budget.threads())
            .map(|number| Worker { number, scratch: Vec::new(), census: None })
            .collect();
        let table = Table::new(layout.clone(), workers.len(), memory)?;
        let (links, kernel) = (Links::new(&self.problem.board, layout, direction), self.kernel);
        Ok(Pass {
            table,
            positions: 0,
            tier,
            forgets,
            direction,
            links,
            kernel,
            seeds,
            wanted,
            workers,
        })
    }
}

impl Pass {
    /// Counts the positions by their pegs from now on.
    pub(super) fn take_census(&mut self) {
        let census = Census::new(&self.table.layout);
        self.workers.iter_mut().for_each(|worker| worker.census = Some(census.clone()));
    }

    /// The number of positions with 0, 1, 2... pegs; empty if no census was taken.
    pub(super) fn by_pegs(&mut self) -> Vec<u64> {
        let shares = self
            .workers
            .iter_mut()
            .filter_map(|worker| Some(worker.census.take()?.finish(&self.table.layout)));
        shares
            .reduce(|totals, share| {
                totals.iter().zip(share).map(|(total, share)| total + share).collect()
            })
            .unwrap_or_default()
    }

    /// The blocks that the next tier would take to fill.
    pub(super) fn next_cost(&self) -> usize {
        self.wanted_runs().map(|run| self.table.layout.length(run)).sum()
    }

    fn wanted_runs(&self) -> impl Iterator<Item = BlockRun> {
        let layout = &self.table.layout;
        layout
            .tier(self.tier as usize)
            .filter(|&run| self.wanted[layout.number(run)].load(Ordering::Relaxed))
    }

    /// Fills the next tier, keeping only positions that are also `within` another table.
    pub(super) fn advance(&mut self, within: Option<&Table>, budget: &Budget) -> Result<(), Stop> {
        let runs: Vec<BlockRun> = self
            .wanted_runs()
            .filter(|&run| within.is_none_or(|table| table.get(run).is_some()))
            .collect();
        let blocks: usize = runs.iter().map(|&run| self.table.layout.length(run)).sum();
        let mut workers = std::mem::take(&mut self.workers);
        let threads = if blocks < BLOCKS_WORTH_THREADS { 1 } else { workers.len() };
        let counts =
            parallel::map(&mut workers[..threads], runs.chunks(RUNS_PER_TASK), &|worker, runs| {
                budget.check()?;
                self.fill_all(runs, within, worker)
            });
        self.workers = workers;
        self.positions += counts?.iter().sum::<u64>();
        let step = if self.direction == PassDirection::Forward { -1 } else { 1 };
        // The tier just filled stays for the caller to read, even where no jump spans tiers.
        if self.forgets
            && let Ok(unread) = usize::try_from(self.tier - step * self.links.reach.max(1) as isize)
        {
            self.table.forget(unread);
        }
        self.tier += step;
        Ok(())
    }

    /// Fills `runs`, fetching each one's sources while the one before is filled, and returns their positions.
    fn fill_all(
        &self,
        runs: &[BlockRun],
        within: Option<&Table>,
        worker: &mut Worker,
    ) -> Result<u64, Stop> {
        let (mut gathers, mut next_gathers, mut cache_lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut positions = 0;
        self.plan(runs.first(), &mut next_gathers, &mut cache_lines);
        cache_lines.iter().copied().for_each(prefetch);
        for (index, &run) in runs.iter().enumerate() {
            std::mem::swap(&mut gathers, &mut next_gathers);
            self.plan(runs.get(index + 1), &mut next_gathers, &mut cache_lines);
            positions += self.fill(run, &gathers, cache_lines.iter(), within, worker)?;
        }
        Ok(positions)
    }

    /// Lists the finished runs that lead into `run`, and the cache lines to be read from them.
    fn plan<'a>(
        &'a self,
        run: Option<&BlockRun>,
        gathers: &mut Vec<Gather<'a>>,
        cache_lines: &mut Vec<*const Block>,
    ) {
        gathers.clear();
        cache_lines.clear();
        let Some(&run) = run else { return };
        let mut listed_weights = 0u128;
        for link in &self.links.between_blocks {
            let Some((from, pairs)) = link.source(run) else { continue };
            let Some(source) = self.table.get(from) else { continue };
            gathers.push(Gather { source, pairs, shift: link.shift.as_ref() });
            if from.row != run.row {
                cache_lines.extend(
                    pairs
                        .cache_lines
                        .iter()
                        .map(|&place| source.as_ptr().wrapping_add(place.into())),
                );
            } else if listed_weights >> from.low_weight & 1 == 0 {
                // Many jumps read the runs of the own row, so each is listed whole, once.
                listed_weights |= 1 << from.low_weight;
                cache_lines.extend(
                    (0..source.len().div_ceil(2))
                        .map(|cache_line| source.as_ptr().wrapping_add(2 * cache_line)),
                );
            }
        }
    }

    fn fill(
        &self,
        run: BlockRun,
        gathers: &[Gather],
        mut upcoming: Upcoming,
        within: Option<&Table>,
        worker: &mut Worker,
    ) -> Result<u64, Stop> {
        let (layout, blocks) = (&*self.table.layout, &mut worker.scratch);
        blocks.clear();
        blocks.resize(layout.length(run), Block::EMPTY);
        for &gather in gathers {
            self.kernel.gather(blocks, gather, layout.rows[run.row].code, &mut upcoming);
        }
        upcoming.copied().for_each(prefetch);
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
                if let Some(census) = &mut worker.census {
                    census.add(layout, run, blocks);
                }
                count_positions(blocks)
            },
        );
        if positions > 0 {
            self.table.insert(worker.number, run, blocks)?;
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
    fn jump_within_blocks(&self, run: BlockRun, blocks: &mut [Block]) {
        for (place, block) in blocks.iter_mut().enumerate() {
            let (code, mut before) = (self.table.layout.code(run, place), Block::EMPTY);
            while *block != before {
                before = *block;
                for shift in &self.links.within_blocks {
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
