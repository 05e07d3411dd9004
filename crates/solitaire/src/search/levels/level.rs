//! The positions with one number of pegs, each with a value, sorted by their hashes.
//!
//! In that order any prefix is a fair sample, and a range of hashes is a slice. To make a level,
//! the threads deal its entries out into *shards* by hash, and then merge the repeats of each shard
//! in a table small enough for the cache. The result does not depend on the number of threads.

use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;
use pegplan_base::{Stop, workers};

use super::outbox::{Entry, Outbox};
use super::shard_table::ShardTable;
use crate::search::bitboard::Word;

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

/// What is known of the lines to a position.
pub(super) trait LineSummary: Copy + Default + Send + Sync {
    /// The summary of both sets of lines. It must not depend on their order, or on repeats.
    fn merge(self, other: Self) -> Self;
}

impl LineSummary for () {
    fn merge(self, (): Self) {}
}

pub(super) struct Level<W, V = ()> {
    pub(super) positions: Vec<W>,
    pub(super) values: Vec<V>,
    memory: Reservation,
}

/// A function that marks the positions that a new level keeps, given some of them at a time.
pub(super) type Keep<'a, W> = Option<&'a (dyn Fn(&[W]) -> Vec<bool> + Sync)>;

#[inline(always)]
pub(super) fn order<W: Word>(pegs: W) -> (u64, W) {
    (pegs.mixed(), pegs)
}

/// The index of `pegs` among a level's positions.
pub(super) fn find<W: Word>(level: &[W], pegs: W) -> Option<usize> {
    level.binary_search_by_key(&order(pegs), |&held| order(held)).ok()
}

/// Applies `work` to the parts of `positions`, on as many threads as pay.
pub(super) fn map_chunks<W: Word, R: Send>(
    positions: &[W],
    budget: &Budget,
    work: impl Fn(&[W]) -> R + Sync,
) -> Result<Vec<R>, Stop> {
    let threads = &mut vec![(); threads_for(positions.len(), budget)];
    workers::map(threads, positions.chunks(CHUNK), |(), chunk| budget.check().map(|()| work(chunk)))
}

/// The same, with a place for a result beside each position.
pub(super) fn map_chunks_with<W: Word, R: Send>(
    positions: &[W],
    results: &mut [R],
    budget: &Budget,
    work: impl Fn(&[W], &mut [R]) + Sync,
) -> Result<(), Stop> {
    let threads = &mut vec![(); threads_for(positions.len(), budget)];
    let parts = positions.chunks(CHUNK).zip(results.chunks_mut(CHUNK));
    workers::map(threads, parts, |(), (chunk, results)| {
        budget.check().map(|()| work(chunk, results))
    })
    .map(drop)
}

fn threads_for(positions: usize, budget: &Budget) -> usize {
    budget.threads().min(1 + positions / POSITIONS_WORTH_THREADS)
}

impl<W: Word> Level<W> {
    /// Those of a level's `positions` whose index `is_kept` accepts.
    pub(super) fn part_of(
        positions: &[W],
        is_kept: impl Fn(usize) -> bool,
        memory: Reservation,
    ) -> Result<Self, Stop> {
        let mut copy = memory.reserved(positions.len())?;
        copy.extend_from_slice(positions);
        let mut level = Self { values: vec![(); copy.len()], positions: copy, memory };
        level.retain(is_kept);
        Ok(level)
    }
}

impl<W: Word, V: LineSummary> Level<W, V> {
    /// The distinct `positions`, each with `value`.
    pub(super) fn of(mut positions: Vec<W>, value: V, memory: Reservation) -> Result<Self, Stop> {
        positions.sort_unstable_by_key(|&pegs| order(pegs));
        positions.dedup();
        memory.charge(size_of_val(&positions[..]))?;
        Ok(Self { values: memory.filled(positions.len(), value)?, positions, memory })
    }

    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(super) fn get(&self, pegs: W) -> Option<V> {
        find(&self.positions, pegs).map(|index| self.values[index])
    }

    /// A copy of its first `count` entries, which are a fair sample.
    pub(super) fn sample(&self, count: usize) -> Self {
        let count = count.min(self.len());
        let (positions, values) = (self.positions[..count].to_vec(), self.values[..count].to_vec());
        Self { positions, values, memory: self.memory.beside() }
    }

    /// Keeps the entries whose index `is_kept` accepts. It is asked in order.
    pub(super) fn retain(&mut self, mut is_kept: impl FnMut(usize) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            (self.positions[kept], self.values[kept]) = (self.positions[index], self.values[index]);
            kept += usize::from(is_kept(index));
        }
        self.memory.refund((self.len() - kept) * size_of::<Entry<W, V>>());
        self.positions.truncate(kept);
        self.values.truncate(kept);
        self.positions.shrink_to_fit();
        self.values.shrink_to_fit();
    }

    /// The level of all that `produce` makes of this one's entries. Each thread has a scratch `S`.
    pub(super) fn derive<S: Default + Send>(
        &self,
        budget: &Budget,
        keep: Keep<W>,
        produce: impl Fn(&mut S, W, V, &mut Outbox<W, V>) + Sync,
    ) -> Result<Self, Stop> {
        let deal = |scratch: &mut S, parents: std::ops::Range<usize>, outbox: &mut Outbox<W, V>| {
            for first in parents.clone().step_by(CHUNK) {
                budget.check()?;
                accelerated(
                    #[inline(always)]
                    || {
                        for index in first..parents.end.min(first + CHUNK) {
                            produce(scratch, self.positions[index], self.values[index], outbox);
                            if index % PARENTS_PER_FLUSH == 0 {
                                outbox.flush();
                            }
                        }
                        outbox.flush();
                    },
                );
            }
            Ok(())
        };
        let threads = threads_for(self.len(), budget);
        let mut scratches: Vec<S> = (0..threads).map(|_| S::default()).collect();
        let sampled = PARENTS_SAMPLED.min(self.len().div_ceil(4));
        let mut trial = Outbox::new(0, 1, 0, &self.memory.beside())?;
        deal(&mut scratches[0], 0..sampled, &mut trial)?;
        let expected = trial.shard(0).concat().len() * self.len() / sampled.max(1);
        let bits = (expected / ENTRIES_PER_SHARD).next_power_of_two().ilog2();
        let room = OUTBOX_BYTES.min(budget.memory() as usize / 4).max(1);
        let passes = (expected * size_of::<Entry<W, V>>()).div_ceil(room).clamp(1, MOST_PASSES);
        let shards_a_pass = (1usize << bits).div_ceil(passes);

        let outbox_memory = self.memory.beside();
        let outboxes = (0..threads).map(|_| {
            Outbox::new(bits, shards_a_pass, (expected >> bits) / threads, &outbox_memory)
        });
        let mut outboxes = outboxes.collect::<Result<Vec<_>, Stop>>()?;
        let mut tables: Vec<ShardTable<W, V>> = (0..threads).map(|_| Default::default()).collect();
        let mut level = Self { positions: vec![], values: vec![], memory: self.memory.beside() };
        for first in (0..1 << bits).step_by(shards_a_pass) {
            workers::map(&mut scratches, outboxes.iter_mut().enumerate(), |scratch, job| {
                let (part, outbox) = job;
                outbox.open_at(first);
                deal(
                    scratch,
                    part * self.len() / threads..(part + 1) * self.len() / threads,
                    outbox,
                )
            })?;
            // A few shards at a time, so that little is held twice.
            let shards: Vec<usize> = (first..(first + shards_a_pass).min(1 << bits)).collect();
            for shards in shards.chunks(64 * threads) {
                let merged = workers::map(&mut tables, shards, |table, &shard| {
                    budget.check().map(|()| table.merge(&outboxes, shard, keep))
                })?;
                if shards[0] == 0 {
                    // To grow bit by bit would move the level, which breaks up its huge pages.
                    let share: usize = merged.iter().map(Vec::len).sum();
                    level.reserve((share << bits) / shards.len() * 9 / 8)?;
                }
                merged.iter().try_for_each(|entries| level.append(entries))?;
            }
        }
        level.positions.shrink_to_fit();
        level.values.shrink_to_fit();
        Ok(level)
    }

    fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        let reserved = self.positions.try_reserve(more).and(self.values.try_reserve(more));
        reserved.map_err(|_| self.memory.refused())
    }

    fn append(&mut self, entries: &[Entry<W, V>]) -> Result<(), Stop> {
        self.memory.charge(size_of_val(entries))?;
        self.reserve(entries.len())?;
        self.positions.extend(entries.iter().map(|entry| entry.pegs));
        self.values.extend(entries.iter().map(|entry| entry.value));
        Ok(())
    }
}
