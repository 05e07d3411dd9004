//! The small values by which a task's parts are known.

use std::fmt;
use std::ops::Not;

/// Something that is true or false in each state of a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactId(u32);

/// One of a task's actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionId(u32);

/// A fact with a value: what an action needs or brings about, or a goal asks for.
///
/// A [`FactId`] converts into the condition that it is true, and `!fact` says that it is false.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition(u32);

impl FactId {
    #[doc(hidden)]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place among the task's facts, from 0 in the order in which they were made.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The condition that this fact has `value`.
    pub fn is(self, value: bool) -> Condition {
        Condition(self.0 << 1 | u32::from(value))
    }
}

impl ActionId {
    /// Stands for no action, in tables where an `Option` would double the size.
    pub(crate) const NONE: Self = Self(u32::MAX);

    #[doc(hidden)]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place among the task's actions, from 0 in the order in which they were made.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Condition {
    /// The fact that it speaks of.
    pub fn fact(self) -> FactId {
        FactId(self.0 >> 1)
    }

    /// The value that it gives the fact.
    pub fn value(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its place in a table with two entries for each fact.
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<FactId> for Condition {
    fn from(fact: FactId) -> Self {
        fact.is(true)
    }
}

impl Not for FactId {
    type Output = Condition;

    fn not(self) -> Condition {
        self.is(false)
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", if self.value() { "" } else { "!" }, self.fact())
    }
}
