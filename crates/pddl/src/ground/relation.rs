//! A growing table of tuples of objects, with hash indexes that are made when first needed.
//!
//! Rows are only appended, so "what is new since then" is a range. An index leads from a key to its
//! newest row, and from each row to the one before it. Both give the row's *end*, its number plus
//! one, so that 0 is none.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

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
    /// For each key, the end of its newest row.
    newest: HashTable<u32>,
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
        self.indexes[index].newest.len()
    }

    /// The end of the newest row with this key.
    pub(super) fn newest(&self, index: usize, key: impl Iterator<Item = Object> + Clone) -> u32 {
        let index = &self.indexes[index];
        if index.columns.is_empty() {
            return self.len();
        }
        let has_key = |&end: &u32| self.rows.key(end, &index.columns).eq(key.clone());
        index.newest.find(hash(key.clone()), has_key).copied().unwrap_or(0)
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

    /// What the row that has this `end` holds in `columns`.
    fn key(&self, end: u32, columns: &[usize]) -> impl Iterator<Item = Object> {
        let row = self.get(end - 1);
        columns.iter().map(|&column| row[column])
    }
}

fn hash(key: impl Iterator<Item = Object>) -> u64 {
    let mut hasher = FxHasher::default();
    key.for_each(|object| hasher.write_u32(object));
    hasher.finish()
}

impl Index {
    fn catch_up(&mut self, rows: &Rows) {
        if self.columns.is_empty() {
            return;
        }
        let key = |end| rows.key(end, &self.columns);
        for end in self.older.len() as u32 + 1..=rows.count {
            let is_same = |&other: &u32| key(other).eq(key(end));
            match self.newest.entry(hash(key(end)), is_same, |&other| hash(key(other))) {
                Entry::Occupied(entry) => self.older.push(std::mem::replace(entry.into_mut(), end)),
                Entry::Vacant(entry) => {
                    entry.insert(end);
                    self.older.push(0);
                }
            }
        }
    }
}
