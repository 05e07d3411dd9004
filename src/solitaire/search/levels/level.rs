//! The positions with one number of pegs, each with a value, in hash maps that threads fill together.

use std::collections::hash_map::Entry;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::cpu::accelerated;
use crate::limits::Budget;
use crate::solitaire::search::bitboard::Word;
use crate::solitaire::search::memory_share::MemoryShare;
use crate::{Stop, workers};

/// Many small maps grow in short pauses, and without doubling the whole level's memory at once.
const SHARDS: usize = 256;
/// Positions that a thread gathers before it takes the shards' locks and looks at the clock.
const BATCH: usize = 1 << 14;
const POSITIONS_WORTH_THREADS: usize = if cfg!(test) { 8 } else { 1 << 12 };

pub(super) struct Level<W, V> {
    shards: Vec<FxHashMap<W, V>>,
    memory: MemoryShare,
}

fn shard<W: Word>(pegs: W) -> usize {
    (pegs.mixed() >> (64 - SHARDS.ilog2())) as usize
}

/// Collects one thread's positions for the next level.
pub(super) struct Outbox<W, V> {
    by_shard: Vec<Vec<(W, V)>>,
    work: usize,
}

impl<W: Word, V> Outbox<W, V> {
    #[inline(always)]
    pub(super) fn push(&mut self, pegs: W, value: V) {
        self.by_shard[shard(pegs)].push((pegs, value));
        self.work += 1;
    }
}

impl<W: Word, V: Copy + Send + Sync> Level<W, V> {
    pub(super) fn of(pegs: W, value: V, memory: MemoryShare) -> Self {
        let mut shards = vec![FxHashMap::default(); SHARDS];
        shards[shard(pegs)].insert(pegs, value);
        Self { shards, memory }
    }

    pub(super) fn len(&self) -> usize {
        self.shards.iter().map(FxHashMap::len).sum()
    }

    pub(super) fn get(&self, pegs: W) -> Option<V> {
        self.shards[shard(pegs)].get(&pegs).copied()
    }

    /// In an order that depends on the threads, so callers must not let it show.
    pub(super) fn iter(&self) -> impl Iterator<Item = (W, V)> {
        self.shards.iter().flatten().map(|(&pegs, &value)| (pegs, value))
    }

    /// A fair sample of about `size` entries, or all of them. It does not depend on the threads.
    pub(super) fn sample(&self, size: usize) -> impl Iterator<Item = (W, V)> {
        let shards = (SHARDS * size).div_ceil(self.len().max(1));
        self.shards.iter().take(shards).flatten().map(|(&pegs, &value)| (pegs, value))
    }

    fn threads(&self, budget: &Budget) -> usize {
        if self.len() < POSITIONS_WORTH_THREADS { 1 } else { budget.threads() }
    }

    pub(super) fn sum(&self, budget: &Budget, term: impl Fn(W) -> u64 + Sync) -> Result<u64, Stop> {
        let sums = workers::map(&mut vec![(); self.threads(budget)], &self.shards, |(), shard| {
            budget.check().map(|()| shard.keys().map(|&pegs| term(pegs)).sum::<u64>())
        })?;
        Ok(sums.into_iter().sum())
    }

    /// The level of all that `produce` makes of this one's entries. Two values for one position
    /// are combined by `merge`, whose result must not depend on their order.
    pub(super) fn derive<U: Copy + Send + Sync>(
        &self,
        budget: &Budget,
        produce: impl Fn(W, V, &mut Outbox<W, U>) + Sync,
        merge: impl Fn(U, U) -> U + Sync,
    ) -> Result<Level<W, U>, Stop> {
        let memory = self.memory.beside();
        let shards: Vec<Mutex<FxHashMap<W, U>>> = (0..SHARDS).map(|_| Mutex::default()).collect();
        let deliver = |outbox: &mut Outbox<W, U>| {
            outbox.work = 0;
            for (entries, shard) in
                outbox.by_shard.iter_mut().zip(&shards).filter(|(entries, _)| !entries.is_empty())
            {
                budget.check()?;
                let mut shard = shard.lock().expect("inserting does not panic");
                entries.drain(..).try_for_each(|(pegs, value)| {
                    insert(&mut shard, pegs, value, &merge, &memory)
                })?;
            }
            budget.check()
        };
        let mut outboxes: Vec<_> = (0..self.threads(budget))
            .map(|_| Outbox { by_shard: vec![Vec::new(); SHARDS], work: 0 })
            .collect();
        workers::map(&mut outboxes, &self.shards, |outbox, shard| {
            accelerated(
                #[inline(always)]
                || {
                    for (&pegs, &value) in shard {
                        produce(pegs, value, outbox);
                        outbox.work += 1;
                        if outbox.work >= BATCH {
                            deliver(outbox)?;
                        }
                    }
                    Ok(())
                },
            )
        })?;
        outboxes.iter_mut().try_for_each(deliver)?;
        Ok(Level {
            shards: shards
                .into_iter()
                .map(|shard| shard.into_inner().expect("inserting does not panic"))
                .collect(),
            memory,
        })
    }
}

#[inline(always)]
fn insert<W: Word, V: Copy>(
    map: &mut FxHashMap<W, V>,
    pegs: W,
    value: V,
    merge: impl Fn(V, V) -> V,
    memory: &MemoryShare,
) -> Result<(), Stop> {
    if map.len() == map.capacity() {
        if let Some(held) = map.get_mut(&pegs) {
            *held = merge(*held, value);
            return Ok(());
        }
        // A map doubles, is seven eighths full at most, and keeps one more byte for each slot.
        // A quarter more pays for the outgrown maps, which the allocator cannot all use again.
        memory.charge(map.len().max(4) * 10 / 7 * (size_of::<(W, V)>() + 1))?;
        map.try_reserve(1).map_err(|_| memory.refused())?;
    }
    match map.entry(pegs) {
        Entry::Occupied(mut held) => *held.get_mut() = merge(*held.get(), value),
        Entry::Vacant(slot) => drop(slot.insert(value)),
    }
    Ok(())
}
