//! Priority queues: one for the inner loops of heuristics, and one for the states of a search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::atoms::Atom;

const BUCKETS: u64 = 1024;

/// Atoms by cost, least first. Small costs have a bucket each, and the others share a heap.
#[derive(Default)]
pub(super) struct AtomQueue {
    buckets: Vec<Vec<Atom>>,
    /// The buckets outside this range are empty.
    first: usize,
    end: usize,
    heap: BinaryHeap<Reverse<(u64, Atom)>>,
}

impl AtomQueue {
    pub(super) fn clear(&mut self) {
        self.buckets[..self.end].iter_mut().for_each(Vec::clear);
        (self.first, self.end) = (0, 0);
        self.heap.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, cost: u64, atom: Atom) {
        if cost >= BUCKETS {
            return self.heap.push(Reverse((cost, atom)));
        }
        let bucket = cost as usize;
        if bucket >= self.end {
            self.end = bucket + 1;
            self.buckets.resize_with(self.end.max(self.buckets.len()), Vec::new);
        }
        self.first = self.first.min(bucket);
        self.buckets[bucket].push(atom);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<(u64, Atom)> {
        while self.first < self.end {
            if let Some(atom) = self.buckets[self.first].pop() {
                return Some((self.first as u64, atom));
            }
            self.first += 1;
        }
        self.heap.pop().map(|least| least.0)
    }
}

/// Items by key, least first, and within a key in the order in which they came.
pub(super) struct OpenList<K, T> {
    buckets: BTreeMap<K, VecDeque<T>>,
    len: usize,
}

impl<K, T> Default for OpenList<K, T> {
    fn default() -> Self {
        Self { buckets: BTreeMap::new(), len: 0 }
    }
}

impl<K: Ord + Copy, T> OpenList<K, T> {
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.len * size_of::<T>() + 128 * self.buckets.len()
    }

    pub(super) fn push(&mut self, key: K, item: T) {
        self.buckets.entry(key).or_default().push_back(item);
        self.len += 1;
    }

    /// Puts an item ahead of those with the same key.
    pub(super) fn push_ahead(&mut self, key: K, item: T) {
        self.buckets.entry(key).or_default().push_front(item);
        self.len += 1;
    }

    pub(super) fn pop(&mut self) -> Option<(K, T)> {
        let mut bucket = self.buckets.first_entry()?;
        let (key, item) = (*bucket.key(), bucket.get_mut().pop_front()?);
        if bucket.get().is_empty() {
            bucket.remove();
        }
        self.len -= 1;
        Some((key, item))
    }
}
