//! Many short lists in one allocation.

use std::fmt::{Display, Write};
use std::ops::{Index, Range};

/// Lists that lie end to end. Each costs four bytes beyond its items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins in `items`, and last where the next one would.
    starts: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> Lists<T> {
    /// All lists together hold at most so many items.
    pub const MOST_ITEMS: usize = u32::MAX as usize;

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    pub fn get(&self, list: usize) -> Option<&[T]> {
        (list < self.len()).then(|| &self[list])
    }

    /// The items of all the lists.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a list lies in [`Self::items`].
    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }
}

impl<T: Copy + Default> Lists<T> {
    /// A list for each of `keys` keys, of the items that `pairs` gives it and in that order.
    pub fn grouped(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![T::default(); starts[keys + 1] as usize];
        // Filling a list moves its entry from its own start to that of the next.
        pairs.for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Self { items, starts }
    }
}

impl Lists<u32> {
    /// For each number below `count`, the lists that have it.
    pub fn inverted(&self, count: usize) -> Self {
        let numbered = self.iter().zip(0..);
        let pairs = numbered.flat_map(|(list, at)| list.iter().map(move |&it| (it as usize, at)));
        Self::grouped(count, pairs)
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

/// Names that lie end to end in one text.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub fn push(&mut self, name: impl Display) {
        // Only a faulty `Display` fails, and what it wrote is then the name.
        let _ = write!(self.text, "{name}");
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl Index<usize> for Names {
    type Output = str;

    fn index(&self, name: usize) -> &str {
        &self.text[name.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[name]]
    }
}
