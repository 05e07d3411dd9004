//! Literals.

use std::ops::Not;

/// A variable or its negation, which `!` gives, or one of the two constants.
///
/// Constants never reach a clause: a formula folds them away, so an encoding can treat a
/// fact whose value it already knows like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(i32);

impl Lit {
    /// It holds in every model.
    pub const TRUE: Self = Self(i32::MAX);
    /// It holds in none.
    pub const FALSE: Self = Self(-i32::MAX);
    /// The most variables in a formula; varisat takes no more.
    #[doc(hidden)]
    pub const MAX_VARIABLES: usize = (1 << 28) - 1;

    /// [`TRUE`](Self::TRUE) or [`FALSE`](Self::FALSE).
    pub fn constant(value: bool) -> Self {
        Self::TRUE.is(value)
    }

    /// The literal of a variable counted from 1.
    #[doc(hidden)]
    pub fn new(variable: usize, positive: bool) -> Self {
        debug_assert!((1..=Self::MAX_VARIABLES).contains(&variable));
        Self(variable as i32).is(positive)
    }

    /// The literal that says "this one has `value`".
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }

    #[doc(hidden)]
    pub fn variable(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    pub(crate) fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// Whether it is one of the two constants.
    pub fn is_constant(self) -> bool {
        self == Self::TRUE || self == Self::FALSE
    }

    #[doc(hidden)]
    pub fn to_dimacs(self) -> i32 {
        self.0
    }
}

impl Default for Lit {
    fn default() -> Self {
        Self::FALSE
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}
