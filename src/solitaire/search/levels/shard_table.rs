//! Merges the repeats among one shard's entries, in a table that stays in the cache.

use super::level::{Keep, LineSummary, order};
use super::outbox::{Entry, Outbox};
use crate::solitaire::search::bitboard::Word;

/// The distinct entries of one shard.
#[derive(Default)]
pub(super) struct ShardTable<W, V> {
    /// Open addressing: an index into the entries, where 0 is an entry that marks a free slot.
    slots: Vec<u32>,
    positions: Vec<W>,
    values: Vec<V>,
}

impl<W: Word, V: LineSummary> ShardTable<W, V> {
    pub(super) fn fill(&mut self, outboxes: &[Outbox<W, V>], shard: usize) {
        let parts = || outboxes.iter().flat_map(|outbox| outbox.shard(shard));
        let entries: usize = parts().map(<[_]>::len).sum();
        self.slots.clear();
        self.slots.resize((2 * entries + 1).next_power_of_two(), 0);
        self.positions.resize(entries + 1, W::ZERO);
        self.values.resize(entries + 1, V::default());
        let (slots, positions) = (&mut self.slots[..], &mut self.positions[..]);
        let (values, mut distinct) = (&mut self.values[..], 1);
        for part in parts() {
            for &Entry { pegs, value } in part {
                let slot = slot_of(slots, positions, pegs);
                match slots[slot] as usize {
                    0 => {
                        (slots[slot], positions[distinct]) = (distinct as u32, pegs);
                        values[distinct] = value;
                        distinct += 1;
                    }
                    held => values[held] = values[held].merge(value),
                }
            }
        }
        self.positions.truncate(distinct);
    }

    /// The entries to keep, in order. `side` compares a position's shard with this one.
    pub(super) fn kept(
        &self,
        keep: Keep<W>,
        side: impl Fn(W) -> std::cmp::Ordering,
    ) -> Vec<Entry<W, V>> {
        let entry = |index: usize| Entry { pegs: self.positions[index], value: self.values[index] };
        let all = 1..self.positions.len();
        let mut kept: Vec<Entry<W, V>> = match keep {
            Keep::All => all.map(entry).collect(),
            Keep::Marked(marks) => {
                let marks = marks(&self.positions[1..]);
                all.filter(|index| marks[index - 1]).map(entry).collect()
            }
            Keep::Within(level) => {
                let level = &level[level.partition_point(|&pegs| side(pegs).is_lt())..];
                let level = &level[..level.partition_point(|&pegs| side(pegs).is_eq())];
                let held = level
                    .iter()
                    .map(|&pegs| self.slots[slot_of(&self.slots, &self.positions, pegs)] as usize);
                return held.filter(|&index| index != 0).map(entry).collect();
            }
        };
        kept.sort_unstable_by_key(|entry| order(entry.pegs));
        kept
    }
}

/// Where `pegs` is, or else belongs.
#[inline(always)]
fn slot_of<W: Word>(slots: &[u32], positions: &[W], pegs: W) -> usize {
    // The highest bits are the same throughout a shard, and the lowest are poorly mixed.
    let (hash, last) = (pegs.mixed(), slots.len() - 1);
    let mut slot = (hash >> 24 ^ hash >> 43) as usize & last;
    while slots[slot] != 0 && positions[slots[slot] as usize] != pegs {
        slot = (slot + 1) & last;
    }
    slot
}
