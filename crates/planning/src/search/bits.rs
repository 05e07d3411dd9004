//! Sets of small numbers, as slices of words.
//!
//! States, and the rows of tables that are combined with them word by word, lie end to end in one
//! allocation, which a `FixedBitSet` cannot. A set that stands alone is a `FixedBitSet`.

pub(super) fn empty(size: usize) -> Vec<u64> {
    vec![0; size.div_ceil(64).max(1)]
}

pub(super) fn of(size: usize, members: impl IntoIterator<Item = u32>) -> Vec<u64> {
    let mut set = empty(size);
    members.into_iter().for_each(|member| insert(&mut set, member));
    set
}

#[inline]
pub(super) fn has(set: &[u64], member: u32) -> bool {
    set[member as usize / 64] >> (member % 64) & 1 == 1
}

#[inline]
pub(super) fn has_all(set: &[u64], members: &[u32]) -> bool {
    members.iter().all(|&member| has(set, member))
}

#[inline]
pub(super) fn insert(set: &mut [u64], member: u32) {
    set[member as usize / 64] |= 1 << (member % 64);
}

#[inline]
pub(super) fn remove(set: &mut [u64], member: u32) {
    set[member as usize / 64] &= !(1 << (member % 64));
}

pub(super) fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// Changes each word of `set` by the word of `other` in the same place.
#[inline]
pub(super) fn combine(set: &mut [u64], other: &[u64], how: impl Fn(u64, u64) -> u64) {
    set.iter_mut().zip(other).for_each(|(word, &other)| *word = how(*word, other));
}

#[inline]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = u32> {
    Members { words: set.iter().copied(), word: 0, end: 0 }
}

/// The members of the set that `how` makes of two, word by word.
#[inline]
pub(super) fn members_of(
    first: &[u64],
    second: &[u64],
    how: impl Fn(u64, u64) -> u64,
) -> impl Iterator<Item = u32> {
    let words = first.iter().zip(second).map(move |(&first, &second)| how(first, second));
    Members { words, word: 0, end: 0 }
}

struct Members<I> {
    words: I,
    word: u64,
    /// The first number past `word`.
    end: u32,
}

impl<I: Iterator<Item = u64>> Iterator for Members<I> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            self.word = self.words.next()?;
            self.end += 64;
        }
        let member = self.end - 64 + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(member)
    }
}
