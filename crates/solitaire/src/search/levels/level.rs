//! The positions with one number of pegs, sorted by their hashes.
//!
//! In that order any prefix is a fair sample, and a range of hashes is a slice. To make a level,
//! the threads deal its entries out into *shards* by hash, and then merge the repeats of each shard
//! in a table small enough for the cache. The result does not depend on the number of threads.

use std::ops::Range;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::{Meter, Reservation};

use super::outbox::{Entry, Outbox};
use super::shard_table::ShardTable;
use super::summary::{Cheapest, LineSummary};
use super::words::{Keep, Listed, Words, retain, with_words};
use crate::search::bitboard::Word;
use crate::search::parallel;

const ENTRIES_PER_SHARD: usize = if cfg!(test) { 1 << 6 } else { 1 << 14 };
/// The room for entries that wait to be merged. With more of them, the parents are gone through
/// several times, each time for some of the shards.
const OUTBOX_BYTES: usize = if cfg!(test) { 1 << 14 } else { 192 << 20 };
const MOST_PASSES: usize = 8;
/// Parents handled between two looks at the clock.
const CHUNK: usize = 1 << 12;
const PARENTS_PER_FLUSH: usize = 64;
const PARENTS_SAMPLED: usize = 1 << 10;
const POSITIONS_WORTH_THREADS: usize = if cfg!(test) { 64 } else { 1 << 11 };

pub(super) struct Level {
    pub(super) positions: Words,
    /// The parts of each position's [`Cheapest`] line. They are empty unless moves are counted.
    open: Words,
    moves_and_waste: Vec<[u8; 2]>,
    memory: Reservation,
}

/// Puts what some parents lead to into an outbox.
type Produce<'a, W, V> =
    &'a (dyn Fn(Range<usize>, &mut Outbox<W, V>, &mut <V as LineSummary<W>>::Scratch) + Sync);

/// Applies `work` to the indices below `count`, a part at a time, on as many threads as pay.
pub(super) fn for_each_part(
    count: usize,
    budget: &Budget,
    work: &(dyn Fn(Range<usize>) + Sync),
) -> Result<(), Stop> {
    fill_parts(&mut vec![(); count], budget, &|part, _| work(part))
}

/// The same, with a place for a result at each index.
pub(super) fn fill_parts<R: Send>(
    results: &mut [R],
    budget: &Budget,
    work: &(dyn Fn(Range<usize>, &mut [R]) + Sync),
) -> Result<(), Stop> {
    let threads = &mut vec![(); threads_for(results.len(), budget)];
    let done = parallel::map(threads, results.chunks_mut(CHUNK).enumerate(), &|(), (at, part)| {
        budget.check().map(|()| work(at * CHUNK..at * CHUNK + part.len(), part))
    });
    done.map(drop)
}

fn threads_for(positions: usize, budget: &Budget) -> usize {
    budget.threads().min(1 + positions / POSITIONS_WORTH_THREADS)
}

impl Level {
    /// `positions` must be sorted.
    pub(super) fn new(positions: Words, memory: Reservation) -> Result<Self, Stop> {
        memory.hold(positions.bytes())?;
        Ok(Self { open: positions.prefix(0), positions, moves_and_waste: Vec::new(), memory })
    }

    /// Gives each position a line of no moves, on which the pegs on its `open` holes may go on.
    pub(super) fn counting_moves(mut self, open: impl Fn(u128) -> u128) -> Result<Self, Stop> {
        self.memory.charge(self.positions.bytes())?;
        self.moves_and_waste = self.memory.filled(self.len(), [0; 2])?;
        self.positions.iter().for_each(|pegs| self.open.push(open(pegs)));
        Ok(self)
    }

    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline(always)]
    pub(super) fn line<W: Word>(&self, index: usize) -> Cheapest<W> {
        let [moves, waste] = self.moves_and_waste[index];
        Cheapest { open: W::from_bits(self.open.get(index)), moves, waste }
    }

    pub(super) fn waste(&self, index: usize) -> u8 {
        self.moves_and_waste[index][1]
    }

    pub(super) fn line_to(&self, pegs: u128) -> Option<Cheapest<u128>> {
        self.positions.find(pegs).map(|index| self.line(index))
    }

    /// A copy of its first `count` entries, which are a fair sample.
    pub(super) fn sample(&self, count: usize) -> Self {
        Self {
            positions: self.positions.prefix(count),
            open: self.open.prefix(count),
            moves_and_waste: self.moves_and_waste[..count.min(self.open.len())].to_vec(),
            memory: self.memory.beside(),
        }
    }

    /// Keeps the entries that are marked.
    pub(super) fn retain(&mut self, marks: &[bool]) -> Result<(), Stop> {
        for words in [&mut self.positions, &mut self.open] {
            with_words!(words, |list| retain(list, marks));
        }
        retain(&mut self.moves_and_waste, marks);
        self.memory.hold(self.positions.bytes() + self.open.bytes() + 2 * self.open.len())
    }

    /// Keeps the `width` entries of the least `ranks`, and among equals the first. Returns the least
    /// rank of those that it drops, of which there must be one. A rank has three bytes.
    pub(super) fn keep_least(&mut self, ranks: &[u32], width: usize) -> Result<u32, Stop> {
        let (mut cut, mut ties) = (0, width);
        for shift in [16, 8, 0] {
            let mut counts = [0; 256];
            for rank in ranks {
                counts[(rank >> shift) as usize % 256] += usize::from(rank >> shift >> 8 == cut);
            }
            cut <<= 8;
            while let Some(left) = ties.checked_sub(counts[cut as usize % 256]) {
                (cut, ties) = (cut + 1, left);
            }
        }
        let scratch = self.memory.beside();
        let mut marks = scratch.filled(ranks.len(), false)?;
        for (mark, &rank) in marks.iter_mut().zip(ranks) {
            let takes_tie = rank == cut && ties > 0;
            ties -= usize::from(takes_tie);
            *mark = rank < cut || takes_tie;
        }
        self.retain(&marks).map(|()| cut)
    }

    /// The level of all that `produce` makes of this one's entries.
    pub(super) fn derive<W: Listed, V: LineSummary<W>>(
        &self,
        budget: &Budget,
        keep: Keep,
        produce: Produce<W, V>,
    ) -> Result<Self, Stop> {
        let deal = |parents: Range<usize>, outbox: &mut Outbox<W, V>, scratch: &mut V::Scratch| {
            let mut meter = Meter::new(budget, CHUNK as u64);
            for first in parents.clone().step_by(PARENTS_PER_FLUSH) {
                meter.spend(PARENTS_PER_FLUSH)?;
                produce(first..parents.end.min(first + PARENTS_PER_FLUSH), outbox, scratch);
                outbox.flush()?;
            }
            Ok(())
        };
        let threads = threads_for(self.len(), budget);
        let (mut scratches, mut tables, mut outboxes) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..threads {
            scratches.push(V::Scratch::default());
            tables.push(ShardTable::<W, V>::new(self.memory.beside()));
        }
        let sampled = PARENTS_SAMPLED.min(self.len().div_ceil(4));
        let mut trial = Outbox::new(0, 1, 0, self.memory.beside())?;
        deal(0..sampled, &mut trial, &mut scratches[0])?;
        let expected = trial.shard_len(0) * self.len() / sampled.max(1);
        drop(trial);
        let bits = (expected / ENTRIES_PER_SHARD).next_power_of_two().ilog2();
        let room = OUTBOX_BYTES.min(budget.memory() as usize / 4).max(1);
        let passes = (expected * size_of::<Entry<W, V>>()).div_ceil(room).clamp(1, MOST_PASSES);
        let (per_pass, per_outbox) =
            ((1usize << bits).div_ceil(passes), (expected >> bits) / threads);
        for _ in 0..threads {
            outboxes.push(Outbox::new(bits, per_pass, per_outbox, self.memory.beside())?);
        }
        let mut level = Self::new(self.positions.prefix(0), self.memory.beside())?;
        for first in (0..1 << bits).step_by(per_pass) {
            parallel::map(&mut scratches, outboxes.iter_mut().enumerate(), &|scratch, job| {
                let (part, outbox) = job;
                outbox.open_at(first);
                deal(
                    part * self.len() / threads..(part + 1) * self.len() / threads,
                    outbox,
                    scratch,
                )
            })?;
            // A few shards at a time, so that little is held twice.
            let end = (first + per_pass).min(1 << bits);
            for from in (first..end).step_by(64 * threads) {
                let shards = from..end.min(from + 64 * threads);
                let merged = parallel::map(&mut tables, shards, &|table, shard| {
                    budget.check()?;
                    table.merge(&outboxes, shard, keep)
                })?;
                if from == 0 {
                    // To grow bit by bit would move the level, which breaks up its huge pages.
                    let share: usize = merged.iter().map(Vec::len).sum();
                    level.reserve((share << bits) / merged.len() * 9 / 8, size_of::<V>() > 0)?;
                }
                for entries in &merged {
                    level.append(entries)?;
                }
            }
        }
        for words in [&mut level.positions, &mut level.open] {
            with_words!(words, |list| list.shrink_to_fit());
        }
        level.moves_and_waste.shrink_to_fit();
        Ok(level)
    }

    fn reserve(&mut self, more: usize, has_lines: bool) -> Result<(), Stop> {
        let lines = if has_lines { more } else { 0 };
        let reserved = self.open.try_reserve(lines).and(self.moves_and_waste.try_reserve(lines));
        reserved.and(self.positions.try_reserve(more)).map_err(|_| self.memory.refused())
    }

    fn append<W: Word, V: LineSummary<W>>(&mut self, entries: &[Entry<W, V>]) -> Result<(), Stop> {
        self.memory.charge(size_of_val(entries))?;
        self.reserve(entries.len(), size_of::<V>() > 0)?;
        for &Entry { pegs, value } in entries {
            self.positions.push(pegs.bits());
            if let Some(Cheapest { open, moves, waste }) = value.cheapest() {
                self.open.push(open.bits());
                self.moves_and_waste.push([moves, waste]);
            }
        }
        Ok(())
    }
}
