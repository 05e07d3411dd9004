//! The states that a search has yet to expand.

use std::collections::{BTreeMap, VecDeque};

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
