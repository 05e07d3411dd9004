//! Carries the number of lines along every jump between the positions of a table, from the start down.
//!
//! Values are stored in the order of the table's bits, so a position's place is the number of bits
//! before it, and no position is ever hashed. A tier's values are dropped once no jump reads them.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::cpu::{accelerated, prefetch};
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;
use rustc_hash::FxHashMap;

use super::block::Block;
use super::layout::{BlockAddress, BlockRun};
use super::links::{Links, Pair, PassDirection};
use super::pass::{BLOCKS_WORTH_THREADS, RUNS_PER_TASK, count_positions};
use super::table::Table;
use crate::search::parallel;
use crate::{Position, Problem};

/// The lines from the start to a position. `u128::MAX` stands for that many or more.
type Lines = u128;

/// Where a run's positions have their values.
struct Places<'a> {
    blocks: &'a [Block],
    /// Whether each block holds a position: a thirty-second of the memory to read to find out.
    filled: Vec<bool>,
    /// For each lane of each block, the place of its first position.
    firsts: Vec<[u32; 4]>,
}

impl Places<'_> {
    /// `lane` counts through all of the run's blocks.
    #[inline(always)]
    fn of(&self, lane: u32, bit: u32) -> usize {
        let (block, lane) = (lane as usize / 4, lane as usize % 4);
        (self.firsts[block][lane] + (self.blocks[block].0[lane] & ((1 << bit) - 1)).count_ones())
            as usize
    }
}

/// The values of one run.
struct Values<'a> {
    places: Places<'a>,
    values: Vec<Lines>,
    _memory: Reservation,
}

impl<'a> Values<'a> {
    #[inline(always)]
    fn new(blocks: &'a [Block], memory: Reservation) -> Result<Self, Stop> {
        let (mut filled, mut firsts) =
            (memory.filled(blocks.len(), false)?, memory.filled(blocks.len(), [0; 4])?);
        let mut total = 0;
        for (block, filled, firsts) in itertools::izip!(blocks, &mut filled, &mut firsts) {
            *filled = !block.is_empty();
            for (first, lane) in firsts.iter_mut().zip(block.0) {
                (*first, total) = (total, total + lane.count_ones());
            }
        }
        Ok(Self {
            places: Places { blocks, filled, firsts },
            values: memory.filled(total as usize, 0)?,
            _memory: memory,
        })
    }
}

/// The place among its run's values of the position at `address`.
fn place(blocks: &[Block], BlockAddress { block, bit, .. }: BlockAddress) -> usize {
    count_positions(&blocks[..block]) as usize
        + blocks[block].indices().take_while(|&other| other < bit).count()
}

/// The positions of a target lane at which one jump arrives from a source lane.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    bits: u64,
    target: u32,
    source: u32,
}

/// The work for one jump into one run. Whether a pair of blocks or of lanes has any is a coin toss,
/// so each stage writes every candidate and counts only the live ones, with no branch to mispredict.
#[derive(Clone, Default)]
struct Queue {
    pairs: Vec<Pair>,
    arrivals: Vec<Arrivals>,
}

/// Writes the lanes of `bits` from `queue[length]` on, and returns the new length.
#[inline(always)]
fn push(
    queue: &mut [Arrivals],
    mut length: usize,
    bits: Block,
    flipped: usize,
    target: usize,
    source: usize,
) -> usize {
    for (lane, bits) in bits.0.into_iter().enumerate() {
        queue[length] = Arrivals {
            bits,
            target: (4 * target + lane) as u32,
            source: (4 * source + (lane ^ flipped >> 6)) as u32,
        };
        length += usize::from(bits != 0);
    }
    length
}

/// Calls `visit` with the target's and the source's place for each arrival, a bit of each lane a round.
#[inline(always)]
fn drain(
    queue: &mut [Arrivals],
    flipped: usize,
    targets: &Places,
    sources: &Places,
    mut visit: impl FnMut(usize, usize),
) {
    let mut length = queue.len();
    while length > 0 {
        for index in 0..std::mem::take(&mut length) {
            let Arrivals { bits, target, source } = queue[index];
            let bit = bits.trailing_zeros() % 64;
            visit(targets.of(target, bit), sources.of(source, bit ^ (flipped % 64) as u32));
            queue[length] = Arrivals { bits: bits & (bits - 1), target, source };
            length += usize::from(bits & (bits - 1) != 0);
        }
    }
}

struct Flow<'a> {
    table: &'a Table,
    links: Links,
    start: BlockAddress,
    live: FxHashMap<BlockRun, Values<'a>>,
}

impl<'a> Flow<'a> {
    #[inline(always)]
    fn fill(
        &self,
        run: BlockRun,
        blocks: &'a [Block],
        queue: &mut Queue,
    ) -> Result<Values<'a>, Stop> {
        let mut own = Values::new(blocks, self.table.memory.beside())?;
        if run == self.start.run {
            own.values[place(blocks, self.start)] = 1;
        }
        queue.pairs.resize(queue.pairs.len().max(blocks.len()), Pair::default());
        queue.arrivals.resize(queue.arrivals.len().max(4 * blocks.len()), Arrivals::default());
        let row_code = usize::from(self.table.layout.rows[run.row].code);
        let (live, arrivals, values) =
            (&mut queue.pairs[..], &mut queue.arrivals[..], &mut own.values[..]);
        for link in &self.links.between_blocks {
            let Some((source, pairs)) = link.source(run) else { continue };
            let Some(Values { places, values: source_values, .. }) = self.live.get(&source) else {
                continue;
            };
            let mut count = 0;
            for &pair in pairs.between(blocks, places.blocks) {
                live[count] = pair;
                count +=
                    usize::from(own.places.filled[pair.target()] & places.filled[pair.source()]);
            }
            for pair in &live[..count] {
                prefetch(&places.blocks[pair.source()]);
                prefetch(&places.firsts[pair.source()]);
            }
            let (flipped, mut length) = (link.shift.as_ref().map_or(0, |shift| shift.flipped), 0);
            for pair in &live[..count] {
                let (to, from) = (pair.target(), pair.source());
                for lane in [0, 2] {
                    prefetch(
                        source_values.as_ptr().wrapping_add(places.firsts[from][lane] as usize),
                    );
                }
                let moved = match &link.shift {
                    Some(shift) => shift.apply(places.blocks[from], pair.code() ^ row_code),
                    None => places.blocks[from],
                };
                length = push(arrivals, length, blocks[to] & moved, flipped, to, from);
            }
            drain(
                &mut arrivals[..length],
                flipped,
                &own.places,
                places,
                #[inline(always)]
                |to, from| values[to] = values[to].saturating_add(source_values[from]),
            );
        }
        self.flow_within_blocks(run, &mut own, arrivals);
        Ok(own)
    }

    /// Positions with more pegs go first, so that each is complete before it is read.
    #[inline(always)]
    fn flow_within_blocks(&self, run: BlockRun, own: &mut Values, queue: &mut [Arrivals]) {
        let (layout, places) = (&self.table.layout, &own.places);
        let mut by_jump: Vec<Vec<(usize, usize, Block)>> =
            vec![Vec::new(); self.links.within_blocks.len()];
        for (shift, arrivals) in self.links.within_blocks.iter().zip(&mut by_jump) {
            for (index, &block) in
                places.blocks.iter().enumerate().filter(|&(index, _)| places.filled[index])
            {
                let code = layout.code(run, index);
                arrivals.extend(
                    Some((index, code, block & shift.apply(block, code)))
                        .filter(|(_, _, bits)| !bits.is_empty()),
                );
            }
        }
        for pegs in (0..layout.pegged.len()).rev() {
            for (shift, arrivals) in self.links.within_blocks.iter().zip(&by_jump) {
                let mut length = 0;
                for &(index, code, bits) in arrivals {
                    length = push(
                        queue,
                        length,
                        bits & layout.by_block_pegs[code][pegs],
                        shift.flipped,
                        index,
                        index,
                    );
                }
                drain(
                    &mut queue[..length],
                    shift.flipped,
                    places,
                    places,
                    #[inline(always)]
                    |to, from| own.values[to] = own.values[to].saturating_add(own.values[from]),
                );
            }
        }
    }
}

/// The lines within `table` from the problem's start to `ends`.
pub(super) fn count_lines<'a>(
    problem: &Problem,
    table: &'a Table,
    ends: &[Position],
    budget: &Budget,
) -> Result<Lines, Stop> {
    let layout = &table.layout;
    let start = layout.address(problem.start).expect("the layout is for the start's class");
    let ends = ends.iter().filter(|&&end| table.contains(end));
    let ends = ends.filter_map(|&end| layout.address(end)).into_group_map_by(|end| end.run);
    let links = Links::new(&problem.board, layout, PassDirection::Forward);
    let mut flow = Flow { table, links, start, live: FxHashMap::default() };
    let (top, mut lines) = (layout.weight(problem.start), 0);
    for tier in (0..=top).rev() {
        budget.progress("counting solutions", (top - tier) as u64, top as u64);
        let runs: Vec<(BlockRun, &[Block])> = table.tier(tier).collect();
        let blocks: usize = runs.iter().map(|(_, blocks)| blocks.len()).sum();
        let threads = if blocks < BLOCKS_WORTH_THREADS { 1 } else { budget.threads() };
        let filled = parallel::map(
            &mut vec![Queue::default(); threads],
            runs.chunks(RUNS_PER_TASK),
            &|queue, runs| {
                let fill = |&(run, blocks): &(BlockRun, &'a [Block])| {
                    budget.check()?;
                    let values = accelerated(
                        #[inline(always)]
                        || flow.fill(run, blocks, queue),
                    )?;
                    Ok((run, values))
                };
                runs.iter().map(fill).collect::<Result<Vec<_>, Stop>>()
            },
        )?;
        for (run, values) in filled.into_iter().flatten() {
            for &end in ends.get(&run).map_or(&[][..], Vec::as_slice) {
                lines = values.values[place(values.places.blocks, end)].saturating_add(lines);
            }
            flow.live.insert(run, values);
        }
        layout.tier(tier + flow.links.reach).for_each(|run| drop(flow.live.remove(&run)));
    }
    Ok(lines)
}
