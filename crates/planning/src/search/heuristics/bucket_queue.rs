//! The priority queue for the inner loops of heuristics.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::space::atoms::Atom;

const BUCKETS: u64 = 1024;

/// Atoms by cost, least first. Small costs have a bucket each, and the others share a heap.
#[derive(Default)]
pub(super) struct BucketQueue {
    buckets: Vec<Vec<Atom>>,
    /// The buckets outside this range are empty.
    first: usize,
    end: usize,
    heap: BinaryHeap<Reverse<(u64, Atom)>>,
}

impl BucketQueue {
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
