//! Whole numbers from 0 with no upper limit, for scores and the sizes that plans ask for.

use std::fmt;
use std::sync::Arc;

/// The game only compares these, so a large one stays as its digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Natural(Size);

/// The derived order is the numeric one: small before large, then by length, then by digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u64),
    Large { length: usize, digits: Arc<str> },
}

impl Natural {
    /// `None` unless `digits` is all decimal digits.
    pub(super) fn from_digits(digits: &str) -> Option<Self> {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Self(digits.parse().map(Size::Small).unwrap_or_else(|_| {
            let digits = digits.trim_start_matches('0');
            Size::Large { length: digits.len(), digits: digits.into() }
        })))
    }

    /// The number, if it is below 256.
    pub(super) fn small(&self) -> Option<u8> {
        match self.0 {
            Size::Small(number) => number.try_into().ok(),
            Size::Large { .. } => None,
        }
    }
}

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        Self(Size::Small(number))
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(number) => number.fmt(out),
            Size::Large { digits, .. } => digits.fmt(out),
        }
    }
}
