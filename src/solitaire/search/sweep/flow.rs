//! Carries a value along every jump between the positions of a table, from the start down.
//!
//! Values are stored in the order of the table's bits, so a position's place is the number of bits
//! before it, and no position is ever hashed. A level's values are dropped once no jump reads them.

use std::collections::HashMap;

use super::block::{Block, Shift};
use super::layout::{Address, Run};
use super::links::{Direction, Links, Ranks};
use super::pass::{BLOCKS_WORTH_THREADS, RUNS_A_TASK, count_positions};
use super::table::Table;
use crate::cpu::accelerated;
use crate::limits::Budget;
use crate::solitaire::Problem;
use crate::solitaire::search::meter::Meter;
use crate::{Stop, workers};

/// What is known of the lines from the start to a position.
pub(super) trait Value: Copy + Send + Sync {
    const NO_LINE: Self;
    const EMPTY_LINE: Self;
    /// Takes in the lines to `source`, extended by `jump`.
    fn extend(&mut self, source: Self, jump: Ranks);
}

/// The values of one run.
pub(super) struct Values<V> {
    /// For each lane of each block, the place of its first position.
    places: Vec<[u32; 4]>,
    pub(super) values: Vec<V>,
    _meter: Meter,
}

impl<V: Value> Values<V> {
    #[inline(always)]
    fn new(blocks: &[Block], meter: Meter) -> Result<Self, Stop> {
        let (mut places, mut total) = (meter.filled(blocks.len(), [0; 4])?, 0);
        for (place, lane) in
            places.as_flattened_mut().iter_mut().zip(blocks.iter().flat_map(|block| block.0))
        {
            (*place, total) = (total, total + lane.count_ones());
        }
        Ok(Self { places, values: meter.filled(total as usize, V::NO_LINE)?, _meter: meter })
    }
}

/// The place among its run's values of the position at `address`.
pub(super) fn place(blocks: &[Block], Address { block, bit, .. }: Address) -> usize {
    count_positions(&blocks[..block]) as usize
        + blocks[block].indices().take_while(|&other| other < bit).count()
}

/// A block, and the places of its lanes' first positions.
type Placed<'a> = (&'a Block, &'a [u32; 4]);

/// Calls `visit` with the target's and the source's place for each of `arrivals`.
#[inline(always)]
fn for_each_jump(
    arrivals: Block,
    flipped: usize,
    target: Placed,
    source: Placed,
    mut visit: impl FnMut(usize, usize),
) {
    let place = |(block, places): Placed, lane: usize, bit: u32| {
        (places[lane] + (block.0[lane] & ((1 << bit) - 1)).count_ones()) as usize
    };
    let mut lanes =
        (0..4).fold(0u32, |lanes, lane| lanes | u32::from(arrivals.0[lane] != 0) << lane);
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % 4;
        lanes &= lanes - 1;
        let mut bits = arrivals.0[lane];
        while bits != 0 {
            let bit = bits.trailing_zeros();
            bits &= bits - 1;
            visit(
                place(target, lane, bit),
                place(source, (lane ^ flipped >> 6) % 4, bit ^ (flipped % 64) as u32),
            );
        }
    }
}

struct Flow<'a, V> {
    table: &'a Table,
    links: Links,
    start: Address,
    live: HashMap<Run, Values<V>>,
}

impl<V: Value> Flow<'_, V> {
    #[inline(always)]
    fn fill(&self, run: Run, blocks: &[Block]) -> Result<Values<V>, Stop> {
        let mut own = Values::<V>::new(blocks, self.table.meter.beside())?;
        if run == self.start.run {
            own.values[place(blocks, self.start)] = V::EMPTY_LINE;
        }
        let row_code = self.table.layout.rows[run.row].code;
        let mut live_pairs = vec![(0, 0, Block::EMPTY); blocks.len() + 1];
        for link in &self.links.between_blocks {
            let Some((source, pairs)) = link.source(run) else { continue };
            let Some((source_blocks, source)) = self.table.get(source).zip(self.live.get(&source))
            else {
                continue;
            };
            // Most pairs have no jump between them. Sifting those out without a branch costs less
            // than mispredicting them.
            let mut count = 0;
            for pair in pairs.between(blocks, source_blocks) {
                let (to, from) = (pair.target(), pair.source());
                let arrivals = blocks[to]
                    & match &link.shift {
                        Some(shift) => {
                            shift.apply(source_blocks[from], pair.code() ^ usize::from(row_code))
                        }
                        None => source_blocks[from],
                    };
                live_pairs[count] = (to, from, arrivals);
                count += usize::from(!arrivals.is_empty());
            }
            let flipped = link.shift.as_ref().map_or(0, |shift| shift.flipped);
            for &(to, from, arrivals) in &live_pairs[..count] {
                let (target, origin) =
                    ((&blocks[to], &own.places[to]), (&source_blocks[from], &source.places[from]));
                for_each_jump(
                    arrivals,
                    flipped,
                    target,
                    origin,
                    #[inline(always)]
                    |to, from| own.values[to].extend(source.values[from], link.jump),
                );
            }
        }
        if !self.links.within_blocks.is_empty() {
            self.flow_within_blocks(run, blocks, &mut own);
        }
        Ok(own)
    }

    /// Positions with more pegs go first, so that each is complete before it is read.
    #[inline(always)]
    fn flow_within_blocks(&self, run: Run, blocks: &[Block], own: &mut Values<V>) {
        let mut active: Vec<(Ranks, &Shift, Block)> = Vec::new();
        for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let (code, placed) = (self.table.layout.code(run, index), (block, &own.places[index]));
            let jumps = self
                .links
                .within_blocks
                .iter()
                .map(|(jump, shift)| (*jump, shift, *block & shift.apply(*block, code)));
            active.clear();
            active.extend(jumps.filter(|(_, _, arrivals)| !arrivals.is_empty()));
            for &layer in self.table.layout.by_block_pegs[code].iter().rev() {
                for &(jump, shift, arrivals) in &active {
                    for_each_jump(
                        arrivals & layer,
                        shift.flipped,
                        placed,
                        placed,
                        #[inline(always)]
                        |to, from| {
                            let source = own.values[from];
                            own.values[to].extend(source, jump);
                        },
                    );
                }
            }
        }
    }
}

/// Computes the value of every position of `table`, which must hold the problem's start, and shows
/// each run's values to `inspect`, whose results are returned.
pub(super) fn flow<V: Value, R: Send>(
    problem: &Problem,
    table: &Table,
    phase: &str,
    budget: &Budget,
    inspect: impl Fn(Run, &[V]) -> Result<R, Stop> + Sync,
) -> Result<HashMap<Run, R>, Stop> {
    let layout = &table.layout;
    let start = layout.address(problem.start).expect("the layout is for the start's class");
    let links = Links::new(&problem.board, layout, Direction::Forward);
    let mut flow = Flow { table, links, start, live: HashMap::new() };
    let (top, mut results) = (layout.weight(problem.start), HashMap::new());
    for level in (0..=top).rev() {
        budget.progress(phase, (top - level) as u64, top as u64);
        let runs: Vec<(Run, &[Block])> = table.level(level).collect();
        let blocks: usize = runs.iter().map(|(_, blocks)| blocks.len()).sum();
        let threads = if blocks < BLOCKS_WORTH_THREADS { 1 } else { budget.threads() };
        let tasks: Vec<_> = runs.chunks(RUNS_A_TASK).collect();
        let filled = workers::map(&mut vec![(); threads], &tasks, |(), runs| {
            let fill = |&(run, blocks): &(Run, &[Block])| {
                budget.check()?;
                let values = accelerated(
                    #[inline(always)]
                    || flow.fill(run, blocks),
                )?;
                Ok((run, inspect(run, &values.values)?, values))
            };
            runs.iter().map(fill).collect::<Result<Vec<_>, Stop>>()
        })?;
        for (run, result, values) in filled.into_iter().flatten() {
            results.insert(run, result);
            flow.live.insert(run, values);
        }
        layout.level(level + flow.links.reach).for_each(|run| drop(flow.live.remove(&run)));
    }
    Ok(results)
}
