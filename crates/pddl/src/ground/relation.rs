//! A growing table of tuples of objects, with hash indexes that are made when first needed.
//!
//! Rows are only appended, so "what is new since then" is a range. An index leads from a key to its
//! newest row, and from each row to the one before it. Both give the row's *end*, its number plus
//! one, so that 0 is none.

use crate::model::Object;

pub(super) struct Relation {
    rows: Rows,
    /// The first has all the columns.
    indexes: Vec<Index>,
}

struct Rows {
    arity: usize,
    count: u32,
    cells: Vec<Object>,
}

#[derive(Default)]
struct Index {
    columns: Vec<usize>,
    /// Open addressing, at most half full.
    slots: Vec<u32>,
    keys: usize,
    /// One for each row that the index has seen.
    older: Vec<u32>,
}

/// The index by all columns.
pub(super) const WHOLE_ROW: usize = 0;

impl Relation {
    pub(super) fn new(arity: usize) -> Self {
        let whole = Index { columns: (0..arity).collect(), ..Index::default() };
        Self { rows: Rows { arity, count: 0, cells: Vec::new() }, indexes: vec![whole] }
    }

    pub(super) fn len(&self) -> u32 {
        self.rows.count
    }

    pub(super) fn row(&self, row: u32) -> &[Object] {
        self.rows.get(row)
    }

    /// Adds a row, and tells whether it is new.
    pub(super) fn insert(&mut self, objects: impl Iterator<Item = Object> + Clone) -> bool {
        let is_new = self.find(objects.clone()).is_none();
        if is_new {
            self.push(objects);
            self.indexes[WHOLE_ROW].catch_up(&self.rows);
        }
        is_new
    }

    /// Adds a row that is known to be new. No index sees it until [`Self::index`] is asked for it.
    pub(super) fn push(&mut self, objects: impl Iterator<Item = Object>) {
        self.rows.cells.extend(objects);
        self.rows.count += 1;
    }

    pub(super) fn find(&self, objects: impl Iterator<Item = Object> + Clone) -> Option<u32> {
        self.newest(WHOLE_ROW, objects).checked_sub(1)
    }

    /// The number of the index by `columns`, brought up to date.
    pub(super) fn index(&mut self, columns: impl Iterator<Item = usize> + Clone) -> usize {
        let is_it = |index: &Index| index.columns.iter().copied().eq(columns.clone());
        let number = self.indexes.iter().position(is_it).unwrap_or(self.indexes.len());
        if number == self.indexes.len() {
            self.indexes.push(Index { columns: columns.collect(), ..Index::default() });
        }
        self.indexes[number].catch_up(&self.rows);
        number
    }

    /// How many different objects a column holds.
    pub(super) fn variety(&mut self, column: usize) -> usize {
        let index = self.index([column].into_iter());
        self.indexes[index].keys
    }

    /// The end of the newest row with this key.
    pub(super) fn newest(&self, index: usize, key: impl Iterator<Item = Object> + Clone) -> u32 {
        let index = &self.indexes[index];
        if index.columns.is_empty() {
            self.len()
        } else if index.slots.is_empty() {
            0
        } else {
            index.slots[index.slot(&self.rows, key)]
        }
    }

    /// The end of the row before `row` that has the same key.
    pub(super) fn older(&self, index: usize, row: u32) -> u32 {
        let index = &self.indexes[index];
        if index.columns.is_empty() { row } else { index.older[row as usize] }
    }

    /// The rows in the order of their objects, which does not depend on how they were found.
    pub(super) fn sorted(&self) -> Vec<u32> {
        let largest = self.rows.cells.iter().copied().max().unwrap_or(0);
        let width = (u32::BITS - largest.leading_zeros()).max(1);
        // As many of the first objects as fit in a word settle nearly every comparison.
        let prefix = |row| {
            let first = self.row(row).iter().take((u64::BITS / width) as usize);
            first.fold(0, |word: u64, &object| word << width | u64::from(object))
        };
        let mut keyed: Vec<(u64, u32)> = (0..self.len()).map(|row| (prefix(row), row)).collect();
        keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.row(a.1).cmp(self.row(b.1))));
        keyed.into_iter().map(|pair| pair.1).collect()
    }
}

impl Rows {
    fn get(&self, row: u32) -> &[Object] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }
}

impl Index {
    /// The slot that holds `key`, or the free one that would.
    fn slot(&self, rows: &Rows, key: impl Iterator<Item = Object> + Clone) -> usize {
        let mix = |hash: u64, object| {
            (hash.rotate_left(26) ^ u64::from(object)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = key.clone().fold(0, mix);
        let mut slot = (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize;
        while let Some(row) = self.slots[slot].checked_sub(1) {
            let row = rows.get(row);
            if self.columns.iter().zip(key.clone()).all(|(&column, object)| row[column] == object) {
                break;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn slot_of_row(&self, rows: &Rows, row: u32) -> usize {
        let row = rows.get(row);
        self.slot(rows, self.columns.iter().map(|&column| row[column]))
    }

    fn catch_up(&mut self, rows: &Rows) {
        if self.columns.is_empty() {
            return;
        }
        for row in self.older.len() as u32..rows.count {
            if 2 * self.keys >= self.slots.len() {
                let larger = vec![0; (4 * self.slots.len()).max(16)];
                for end in std::mem::replace(&mut self.slots, larger) {
                    if end > 0 {
                        let slot = self.slot_of_row(rows, end - 1);
                        self.slots[slot] = end;
                    }
                }
            }
            let slot = self.slot_of_row(rows, row);
            let older = std::mem::replace(&mut self.slots[slot], row + 1);
            self.keys += usize::from(older == 0);
            self.older.push(older);
        }
    }
}
