//! Where one thread deals out the entries of a new level, by the high bits of their hashes.

use std::ops::Range;

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use crate::search::bitboard::Word;

#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct Entry<W: Copy, V: Copy> {
    pub(super) pegs: W,
    pub(super) value: V,
}

pub(super) struct Outbox<W: Copy, V: Copy> {
    /// There are two to the power of this many shards.
    pub(super) bits: u32,
    /// The first of the shards that are open. Entries for the others are dropped.
    first: usize,
    /// Entries that are yet to be dealt, each with the index of its room. To make them and to deal
    /// them in separate loops keeps either from waiting for the other.
    pending: Vec<(Entry<W, V>, u32)>,
    /// The room of each open shard, one after another, and then one slot for the dropped entries.
    slots: Vec<Entry<W, V>>,
    room: usize,
    /// The slots of each room that are still free.
    free: Vec<Range<usize>>,
    /// For each open shard, what its room did not hold.
    spilled: Vec<Vec<Entry<W, V>>>,
    memory: Reservation,
}

impl<W: Word, V: Copy + Default> Outbox<W, V> {
    /// With `open` shards at a time, for about `expected` entries each.
    pub(super) fn new(
        bits: u32,
        open: usize,
        expected: usize,
        memory: Reservation,
    ) -> Result<Self, Stop> {
        // An odd size keeps the rooms from competing for the same cache lines.
        let room = (expected + expected / 8) | 1;
        let mut outbox = Self {
            pending: Vec::new(),
            bits,
            first: 0,
            slots: memory.filled(open * room + 1, Entry::default())?,
            room,
            free: Vec::new(),
            spilled: vec![Vec::new(); open],
            memory,
        };
        outbox.open_at(0);
        Ok(outbox)
    }

    /// Empties it, and opens the shards from `first` on.
    pub(super) fn open_at(&mut self, first: usize) {
        self.first = first;
        self.free =
            (0..self.spilled.len() + 1).map(|at| at * self.room..(at + 1) * self.room).collect();
        for spilled in &mut self.spilled {
            self.memory.refund(size_of_val(&std::mem::take(spilled)[..]));
        }
    }

    #[inline(always)]
    fn shard_of(&self, pegs: W) -> usize {
        (pegs.mixed() >> 1 >> (63 - self.bits)) as usize
    }

    #[inline(always)]
    pub(super) fn push(&mut self, pegs: W, value: V) {
        let room = self.shard_of(pegs).wrapping_sub(self.first).min(self.spilled.len());
        self.pending.push((Entry { pegs, value }, room as u32));
    }

    /// Deals out what has been pushed. Whether a shard is open is a coin toss, so that takes no branch.
    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        let mut spilled = 0;
        let (slots, free, open) = (&mut self.slots[..], &mut self.free[..], self.spilled.len());
        for &(entry, room) in &self.pending {
            let free = &mut free[room as usize];
            if free.start < free.end {
                slots[free.start] = entry;
                free.start += usize::from((room as usize) < open);
            } else {
                self.spilled[room as usize].push(entry);
                spilled += size_of_val(&entry);
            }
        }
        self.pending.clear();
        if spilled > 0 { self.memory.charge(spilled) } else { Ok(()) }
    }

    pub(super) fn shard_len(&self, shard: usize) -> usize {
        let [held, spilled] = self.shard(shard);
        held.len() + spilled.len()
    }

    /// The entries of an open shard, in two parts.
    pub(super) fn shard(&self, shard: usize) -> [&[Entry<W, V>]; 2] {
        let room = shard - self.first;
        [&self.slots[room * self.room..self.free[room].start], &self.spilled[room]]
    }
}
