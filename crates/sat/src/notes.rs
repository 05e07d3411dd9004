//! What the clauses and variables of a formula mean, for a formula that a person is to read.

use std::collections::HashMap;

use super::Lit;

/// A kind of clause.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Axiom {
    /// Lower-case words, of which the names of its helper variables are made too.
    pub name: &'static str,
    /// A sentence that says what its clauses demand.
    pub meaning: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The axiom of each clause; the list may end early.
    clauses: Vec<Option<&'static Axiom>>,
    /// The axiom that made each variable, from variable 1; the list may end early.
    variables: Vec<Option<&'static Axiom>>,
    /// For a variable, the one of its two literals that has a name, and that name.
    names: HashMap<usize, (Lit, String)>,
    /// For a clause, what became of the constants that were folded out of it.
    remarks: HashMap<usize, String>,
}

impl Notes {
    /// Gives `axiom` the clauses and the variables between two counts of them that have none yet.
    pub(super) fn attribute(&mut self, axiom: &'static Axiom, from: [usize; 2], to: [usize; 2]) {
        for (part, axioms) in [&mut self.clauses, &mut self.variables].into_iter().enumerate() {
            axioms.resize(to[part], None);
            for slot in &mut axioms[from[part]..] {
                slot.get_or_insert(axiom);
            }
        }
    }

    pub(super) fn add_name(&mut self, lit: Lit, name: impl FnOnce() -> String) {
        self.names.entry(lit.variable()).or_insert_with(|| (lit, name()));
    }

    pub(super) fn add_remark(&mut self, clause: usize, remark: String) {
        self.remarks.insert(clause, remark);
    }

    pub fn axiom(&self, clause: usize) -> Option<&'static Axiom> {
        self.clauses.get(clause).copied().flatten()
    }

    pub fn remark(&self, clause: usize) -> Option<&str> {
        self.remarks.get(&clause).map(String::as_str)
    }

    /// The literal of `variable` that was given a name, and that name.
    pub fn name(&self, variable: usize) -> Option<(Lit, &str)> {
        self.names.get(&variable).map(|(lit, name)| (*lit, name.as_str()))
    }

    /// The axiom that made `variable` as a helper.
    pub fn maker(&self, variable: usize) -> Option<&'static Axiom> {
        self.variables.get(variable - 1).copied().flatten()
    }
}
