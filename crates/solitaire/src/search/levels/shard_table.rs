//! Merges the repeats among one shard's entries, in a table that stays in the cache.
//!
//! A position's slot rises with its hash, so the table is read out nearly in a level's order.

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::outbox::{Entry, Outbox};
use super::summary::LineSummary;
use super::words::{Keep, Listed, order};
use crate::search::bitboard::Word;

pub(super) struct ShardTable<W, V> {
    /// Open addressing, with room after the last slot in place of wrapping round. No position of a
    /// level is empty, so zero marks a free slot, and all are free between two shards.
    positions: Vec<W>,
    values: Vec<V>,
    distinct: Vec<W>,
    their_values: Vec<V>,
    memory: Reservation,
}

impl<W: Listed, V: LineSummary<W>> ShardTable<W, V> {
    pub(super) fn new(memory: Reservation) -> Self {
        Self { positions: vec![], values: vec![], distinct: vec![], their_values: vec![], memory }
    }

    /// The distinct entries of `shard` that are to be kept, in order.
    pub(super) fn merge(
        &mut self,
        outboxes: &[Outbox<W, V>],
        shard: usize,
        keep: Keep,
    ) -> Result<Vec<Entry<W, V>>, Stop> {
        let entries: usize = outboxes.iter().map(|outbox| outbox.shard_len(shard)).sum();
        let slots = entries + entries / 2;
        if self.positions.len() <= slots + entries {
            self.memory.hold((slots + 2 * entries) * size_of::<Entry<W, V>>())?;
            self.positions.resize(slots + entries + 1, W::ZERO);
            self.values.resize(slots + entries + 1, V::default());
            self.distinct.resize(entries + 1, W::ZERO);
            self.their_values.resize(entries + 1, V::default());
        }
        for outbox in outboxes {
            for part in &outbox.shard(shard) {
                self.insert(part, outbox.bits, slots);
            }
        }
        let distinct = self.drain(slots);
        let marks = keep.map(|marks| marks(&W::words(self.distinct[..distinct].to_vec())));
        let (mut kept, mut count) = (vec![Entry::default(); distinct], 0);
        for index in 0..distinct {
            kept[count] = Entry { pegs: self.distinct[index], value: self.their_values[index] };
            count += usize::from(marks.as_ref().is_none_or(|marks| marks[index]));
        }
        kept.truncate(count);
        sort_nearly_sorted(&mut kept);
        Ok(kept)
    }

    /// Whether an entry is a repeat is a coin toss, so only a collision takes a branch.
    fn insert(&mut self, entries: &[Entry<W, V>], shard_bits: u32, slots: usize) {
        let (positions, values) = (&mut self.positions[..], &mut self.values[..]);
        for &Entry { pegs, value } in entries {
            let mut slot = (((pegs.mixed() << shard_bits >> 32) * slots as u64) >> 32) as usize;
            while positions[slot].min(positions[slot] ^ pegs) != W::ZERO {
                slot += 1;
            }
            let is_new = positions[slot] == W::ZERO;
            values[slot] =
                std::hint::select_unpredictable(is_new, value, values[slot]).merge(value);
            positions[slot] = pegs;
        }
    }

    /// Empties the table into the list of distinct entries, and returns their number.
    fn drain(&mut self, slots: usize) -> usize {
        let end =
            slots + self.positions[slots..].iter().take_while(|&&pegs| pegs != W::ZERO).count();
        let (distinct, their_values) = (&mut self.distinct[..], &mut self.their_values[..]);
        let mut count = 0;
        for (pegs, &value) in self.positions[..end].iter_mut().zip(&self.values) {
            (distinct[count], their_values[count]) = (std::mem::take(pegs), value);
            count += usize::from(distinct[count] != W::ZERO);
        }
        count
    }
}

fn sort_nearly_sorted<W: Word, V: Copy>(entries: &mut [Entry<W, V>]) {
    for mut place in 1..entries.len() {
        while place > 0 && order(entries[place].pegs) < order(entries[place - 1].pegs) {
            entries.swap(place, place - 1);
            place -= 1;
        }
    }
}
