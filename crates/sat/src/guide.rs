//! How a planner steers the guided solver's decisions.

use crate::Lit;
use crate::trail::{Code, Trail};

/// What knows the meaning of a formula's variables, and so which to decide.
pub trait Guide {
    /// A literal without a value to make true, or `None` to leave the choice to the solver.
    /// `is_continued` says that no value has been taken back since the last call.
    fn decide(&mut self, assignment: &Assignment, is_continued: bool) -> Option<Lit>;

    /// The work done since this was last asked, in the solver's ticks.
    fn take_ticks(&mut self) -> u64;
}

/// The solver's present values, as a [`Guide`] sees them.
pub struct Assignment<'a> {
    pub(crate) trail: &'a Trail,
    pub(crate) scores: &'a [f64],
    pub(crate) renamed: Option<&'a [usize]>,
}

impl Assignment<'_> {
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.trail.value(self.code(lit))
    }

    /// How much the variable took part in recent conflicts.
    pub fn activity(&self, lit: Lit) -> f64 {
        self.scores[self.code(lit).variable()]
    }

    pub(crate) fn code(&self, lit: Lit) -> Code {
        let code = Code::from(lit);
        self.renamed.map_or(code, |names| Code::new(names[code.variable()], code.is_positive()))
    }
}
