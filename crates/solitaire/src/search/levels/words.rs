//! Lists of positions in the narrowest word that holds the board.
//!
//! Everything that steers a search takes a position as a `u128`, and so is compiled once. Only the
//! loops over the children of a whole level are compiled for each width of word.

use std::collections::TryReserveError;

use crate::search::bitboard::Word;

#[derive(Clone)]
pub(super) enum Words {
    Narrow(Vec<u64>),
    Wide(Vec<u128>),
}

/// Evaluates `$body` with `$list` bound to the vector of some [`Words`].
macro_rules! with_words {
    ($words:expr, |$list:ident| $body:expr) => {
        match $words {
            Words::Narrow($list) => $body,
            Words::Wide($list) => $body,
        }
    };
}
pub(super) use with_words;

/// A word of which there can be [`Words`].
pub(super) trait Listed: Word {
    fn words(list: Vec<Self>) -> Words;
    /// Panics if `words` are of the other width.
    fn list(words: &Words) -> &[Self];
}

macro_rules! listed {
    ($type:ty, $width:ident) => {
        impl Listed for $type {
            fn words(list: Vec<Self>) -> Words {
                Words::$width(list)
            }
            #[inline(always)]
            fn list(words: &Words) -> &[Self] {
                let Words::$width(list) = words else { unreachable!("a board has one width") };
                list
            }
        }
    };
}
listed!(u64, Narrow);
listed!(u128, Wide);

/// A function that marks the positions that a new level keeps, given some of them at a time.
pub(super) type Keep<'a> = Option<&'a (dyn Fn(&Words) -> Vec<bool> + Sync)>;

/// What a level is sorted by.
#[inline(always)]
pub(super) fn order<W: Word>(pegs: W) -> (u64, W) {
    (pegs.mixed(), pegs)
}

/// The index of `pegs` in a sorted list.
pub(super) fn find<W: Word>(list: &[W], pegs: W) -> Option<usize> {
    list.binary_search_by_key(&order(pegs), |&held| order(held)).ok()
}

/// Keeps the items that are marked, with no branch.
pub(super) fn retain<T: Copy>(list: &mut Vec<T>, marks: &[bool]) {
    let mut kept = 0;
    for index in 0..list.len() {
        list[kept] = list[index];
        kept += usize::from(marks[index]);
    }
    list.truncate(kept);
    list.shrink_to_fit();
}

impl Words {
    pub(super) fn for_board(holes: usize) -> Self {
        if holes <= 64 { Self::Narrow(Vec::new()) } else { Self::Wide(Vec::new()) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        with_words!(self, |list| list.len())
    }

    pub(super) fn bytes(&self) -> usize {
        with_words!(self, |list| size_of_val(&list[..]))
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> u128 {
        with_words!(self, |list| list[index].bits())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u128> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub(super) fn push(&mut self, pegs: u128) {
        with_words!(self, |list| list.push(Word::from_bits(pegs)));
    }

    /// A copy of the first `count`, or of all if they are fewer.
    pub(super) fn prefix(&self, count: usize) -> Self {
        with_words!(self, |list| Listed::words(list[..count.min(list.len())].to_vec()))
    }

    pub(super) fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        with_words!(self, |list| list.try_reserve(more))
    }

    /// Puts them in a level's order, without repeats.
    pub(super) fn sort(&mut self) {
        with_words!(self, |list| {
            list.sort_unstable_by_key(|&pegs| order(pegs));
            list.dedup();
        });
    }

    /// The index of `pegs`, if they are sorted.
    pub(super) fn find(&self, pegs: u128) -> Option<usize> {
        with_words!(self, |list| find(list, Word::from_bits(pegs)))
    }
}
