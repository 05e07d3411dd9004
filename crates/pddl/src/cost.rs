//! Costs as exact decimals.

use std::fmt;

use serde::{Serialize, Serializer};

const DECIMALS: usize = 9;
const ONE: u128 = 10_u128.pow(DECIMALS as u32);
/// No number in a file is larger.
const LARGEST: f64 = 1e15;

/// A number that is not negative, in billionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u128);

impl Cost {
    pub(super) const ONE: Self = Self(ONE);

    /// The error says what is wrong with the word.
    pub(super) fn parse(word: &str) -> Result<Self, String> {
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.ok_or("expected a number")?;
        if !(0.0..=LARGEST).contains(&number) {
            return Err(format!("a cost must be from 0 to {LARGEST:e}"));
        }
        // A float prints with no exponent, and in the fewest digits: 0.1 for 0.10000000000000001.
        let cost = Self::exactly(word).or_else(|| Self::exactly(&number.abs().to_string()));
        cost.ok_or_else(|| format!("a cost has at most {DECIMALS} decimals"))
    }

    /// From plain digits, with no loss.
    fn exactly(digits: &str) -> Option<Self> {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let fraction = Some(fraction.trim_end_matches('0')).filter(|it| it.len() <= DECIMALS)?;
        format!("{whole}{fraction:0<DECIMALS$}").parse().ok().map(Self)
    }

    /// What a number in a saved answer stands for, where it may be `self` as JSON has rounded it.
    pub(super) fn as_saved(self, number: &str) -> Option<Self> {
        let is_own = serde_json::to_string(&self).is_ok_and(|own| own == number);
        is_own
            .then_some(self)
            .or_else(|| Self::exactly(number))
            .or_else(|| Self::parse(number).ok())
    }

    /// The largest power of ten, up to 1, of which it is a multiple.
    pub(super) fn unit(self) -> Self {
        let mut powers = (0..=DECIMALS as u32).rev().map(|power| 10_u128.pow(power));
        Self(powers.find(|&unit| self.0.is_multiple_of(unit)).unwrap_or(1))
    }

    pub(super) fn in_units(self, unit: Self) -> u64 {
        (self.0 / unit.0).try_into().unwrap_or(u64::MAX)
    }

    pub(super) fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub(super) fn minus(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    pub(super) fn to_f64(self) -> f64 {
        self.to_string().parse().expect("it prints as a number")
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:0DECIMALS$}", self.0 / ONE, self.0 % ONE);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0 / ONE) {
            Ok(whole) if self.unit() == Self::ONE => serializer.serialize_u64(whole),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}
