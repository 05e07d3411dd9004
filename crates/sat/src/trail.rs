//! The values given so far, in order, each with its level and its cause.

use std::ops::Not;

use crate::Lit;

/// A literal as an index: twice its variable, and one more if it is negative. Variable 0 is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Code(pub(super) u32);

impl Code {
    pub(super) fn new(variable: usize, positive: bool) -> Self {
        Self(2 * variable as u32 + u32::from(!positive))
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn variable(self) -> usize {
        self.index() / 2
    }

    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl From<Lit> for Code {
    fn from(lit: Lit) -> Self {
        Self::new(if lit.is_constant() { 0 } else { lit.variable() }, lit.is_positive())
    }
}

impl Not for Code {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal is true.
#[derive(Clone, Copy, Default)]
pub(super) enum Cause {
    #[default]
    Decision,
    /// The other literal of a clause of two, which is false.
    Binary(Code),
    /// A longer clause, whose first literal it is.
    Clause(u32),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub(super) level: u32,
    pub(super) cause: Cause,
}

pub(super) struct Trail {
    /// For each literal.
    values: Vec<Option<bool>>,
    /// For each variable that has a value.
    pub(super) origins: Vec<Origin>,
    pub(super) lits: Vec<Code>,
    /// How many of `lits` have had their consequences drawn.
    pub(super) propagated: usize,
    /// Where each level above 0 begins in `lits`.
    level_starts: Vec<usize>,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self {
            values: vec![Some(true), Some(false)],
            origins: vec![Origin::default()],
            lits: Vec::new(),
            propagated: 0,
            level_starts: Vec::new(),
        }
    }

    /// Adds the variables up to `last`.
    pub(super) fn grow(&mut self, last: usize) {
        self.values.resize(2 * last + 2, None);
        self.origins.resize(last + 1, Origin::default());
    }

    pub(super) fn value(&self, lit: Code) -> Option<bool> {
        self.values[lit.index()]
    }

    pub(super) fn level(&self) -> u32 {
        self.level_starts.len() as u32
    }

    pub(super) fn level_of(&self, lit: Code) -> u32 {
        self.origins[lit.variable()].level
    }

    pub(super) fn open_level(&mut self) {
        self.level_starts.push(self.lits.len());
    }

    pub(super) fn assign(&mut self, lit: Code, cause: Cause) {
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        self.origins[lit.variable()] = Origin { level: self.level(), cause };
        self.lits.push(lit);
    }

    /// Takes back the levels above `level`, and tells `undone` of each of their literals.
    pub(super) fn backtrack(&mut self, level: u32, mut undone: impl FnMut(Code)) {
        let Some(&start) = self.level_starts.get(level as usize) else { return };
        for lit in self.lits.drain(start..) {
            self.values[lit.index()] = None;
            self.values[(!lit).index()] = None;
            undone(lit);
        }
        self.level_starts.truncate(level as usize);
        self.propagated = start;
    }
}
