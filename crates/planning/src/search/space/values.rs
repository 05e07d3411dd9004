//! Keeps the value of a fluent in one word, so that numeric states pack like any others.
//!
//! A small fraction is its numerator and its denominator. Any other is a place in a table. Equal
//! numbers get equal words.

use std::sync::Mutex;

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;
use rustc_hash::FxHashMap;

use crate::Number;
use crate::search::shared::locked;

pub(crate) type Word = u64;

const DENOMINATOR_BITS: u32 = 22;
/// With a denominator of 0, the numerator is a place in the table, from 1.
const UNDEFINED: Word = 0;

/// The numbers that fit in no word, each with its estimate, and the word that stands for each.
type Large = (Vec<(Number, f64)>, FxHashMap<Number, Word>);

pub(super) struct ValueTable {
    large: Mutex<Large>,
    memory: Reservation,
}

#[inline]
fn parts(word: Word) -> (i64, i64) {
    (word as i64 >> DENOMINATOR_BITS, word as i64 & ((1 << DENOMINATOR_BITS) - 1))
}

/// The nearest float, if the value is so short that no other such value has the same one.
pub(super) fn faithful_float(word: Word) -> Option<f64> {
    let (numerator, denominator) = parts(word);
    small_estimate(word).filter(|_| denominator == 1 || numerator.abs() < 1 << 29)
}

/// The nearest float to a value that is not in the table.
#[inline]
pub(crate) fn small_estimate(word: Word) -> Option<f64> {
    match parts(word) {
        (_, 0) => None,
        (whole, 1) => Some(whole as f64),
        (numerator, denominator) => Some(numerator as f64 / denominator as f64),
    }
}

impl ValueTable {
    pub(super) fn new(memory: Reservation) -> Self {
        Self { large: Mutex::default(), memory }
    }

    #[inline]
    pub(super) fn word(&self, number: Option<&Number>) -> Result<Word, Stop> {
        let Some(number) = number else { return Ok(UNDEFINED) };
        let word = |(above, below): (i64, i64)| (above << DENOMINATOR_BITS | below) as Word;
        match number.parts().filter(|&own| parts(word(own)) == own) {
            Some(own) => Ok(word(own)),
            None => self.place(number),
        }
    }

    #[cold]
    fn place(&self, number: &Number) -> Result<Word, Stop> {
        let (numbers, words) = &mut *locked(&self.large);
        if let Some(&word) = words.get(number) {
            return Ok(word);
        }
        self.memory.charge(150 + number.heap_bytes())?;
        numbers.push((number.clone(), number.to_f64()));
        Ok(*words.entry(number.clone()).or_insert((numbers.len() as Word) << DENOMINATOR_BITS))
    }

    #[inline]
    pub(super) fn number(&self, word: Word) -> Option<Number> {
        match parts(word) {
            (0, 0) => None,
            (place, 0) => Some(locked(&self.large).0[place as usize - 1].0.clone()),
            (numerator, denominator) => Some(Number::of_parts(numerator, denominator)),
        }
    }

    /// What arithmetic on the longest of these values takes, beyond that on a small one.
    #[inline]
    pub(super) fn effort(&self, words: &[Word]) -> usize {
        let large =
            words.iter().filter(|&&word| parts(word).1 == 0).filter_map(|&word| self.number(word));
        large.map(|number| 100 + number.effort()).max().unwrap_or(0)
    }

    /// The nearest float, which is not a number if there is no value.
    #[inline]
    pub(super) fn estimate(&self, word: Word) -> f64 {
        small_estimate(word).unwrap_or_else(|| match parts(word).0 {
            0 => f64::NAN,
            place => locked(&self.large).0[place as usize - 1].1,
        })
    }
}
