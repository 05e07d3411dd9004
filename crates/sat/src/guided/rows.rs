//! A growing list for each literal, all in one allocation.
//!
//! A formula has millions of literals, most with a handful of entries. A vector for each would
//! spend more time in the allocator than the whole search takes.

use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Row {
    start: u32,
    len: u32,
    capacity: u32,
    /// How many items [`Rows::extend`] is about to add.
    expected: u32,
}

#[derive(Default)]
pub(super) struct Rows<T> {
    pub(super) items: Vec<T>,
    rows: Vec<Row>,
}

impl<T: Copy + Default> Rows<T> {
    pub(super) fn grow(&mut self, rows: usize) {
        self.rows.resize(rows, Row::default());
    }

    /// Where a row lies in `items`. Adding to other rows does not move it.
    pub(super) fn range(&self, row: usize) -> Range<usize> {
        let Row { start, len, .. } = self.rows[row];
        start as usize..(start + len) as usize
    }

    pub(super) fn push(&mut self, row: usize, item: T) {
        let row = &mut self.rows[row];
        if row.len == row.capacity {
            Self::move_to_end(&mut self.items, row, 2 * row.len + 2);
        }
        self.items[(row.start + row.len) as usize] = item;
        row.len += 1;
    }

    /// Adds many items, moving each row at most once.
    pub(super) fn extend(&mut self, pairs: impl Iterator<Item = (usize, T)> + Clone) {
        pairs.clone().for_each(|(row, _)| self.rows[row].expected += 1);
        for (index, item) in pairs {
            let row = &mut self.rows[index];
            let needed = row.len + std::mem::take(&mut row.expected);
            if needed > row.capacity {
                Self::move_to_end(&mut self.items, row, needed.max(row.len + row.len / 2));
            }
            self.push(index, item);
        }
    }

    /// Drops the items of a row from the place `end` in `items` on.
    pub(super) fn end_at(&mut self, row: usize, end: usize) {
        self.rows[row].len = end as u32 - self.rows[row].start;
    }

    /// Empties every row.
    pub(super) fn clear(&mut self) {
        self.rows.iter_mut().for_each(|row| row.len = 0);
    }

    fn move_to_end(items: &mut Vec<T>, row: &mut Row, capacity: u32) {
        let start = items.len();
        items.extend_from_within(row.start as usize..(row.start + row.len) as usize);
        items.resize(start + capacity as usize, T::default());
        (row.start, row.capacity) = (start as u32, capacity);
    }
}
