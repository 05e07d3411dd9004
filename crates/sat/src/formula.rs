//! Formulas in conjunctive normal form, and models.

use std::ops::{Add, Mul};

use super::{Axiom, Lit, Notes};

/// Clauses in the order they were added. A formula only grows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula {
    variables: usize,
    literals: Vec<Lit>,
    /// Where each clause ends in `literals`.
    ends: Vec<usize>,
    /// Kept only for a formula that is to be read. They never change its clauses.
    pub notes: Option<Box<Notes>>,
}

impl Formula {
    /// An empty formula that keeps [`Notes`].
    pub fn with_notes() -> Self {
        Self { notes: Some(Box::default()), ..Self::default() }
    }

    /// Adds a clause, as [`Self::add`] does, that is an instance of `axiom`.
    pub fn add_as(&mut self, axiom: &'static Axiom, clause: impl IntoIterator<Item = Lit>) {
        self.under(axiom, |formula| formula.add(clause));
    }

    /// Runs `build`, whose clauses and new variables belong to `axiom` unless it says otherwise.
    pub fn under<R>(&mut self, axiom: &'static Axiom, build: impl FnOnce(&mut Self) -> R) -> R {
        let before = [self.ends.len(), self.variables];
        let built = build(self);
        if let Some(notes) = &mut self.notes {
            notes.attribute(axiom, before, [self.ends.len(), self.variables]);
        }
        built
    }

    /// Gives `lit` a name, unless it is constant or has one, and hands it back.
    pub fn named(&mut self, lit: Lit, name: impl FnOnce() -> String) -> Lit {
        if let Some(notes) = self.notes.as_mut().filter(|_| !lit.is_constant()) {
            notes.add_name(lit, name);
        }
        lit
    }

    pub fn new_named(&mut self, name: impl FnOnce() -> String) -> Lit {
        let lit = self.new_lit();
        self.named(lit, name)
    }

    /// Says why the last clause has lost the literals that would explain it.
    pub fn remark(&mut self, remark: impl FnOnce() -> String) {
        if let Some(notes) = &mut self.notes {
            notes.add_remark(self.ends.len() - 1, remark());
        }
    }

    pub fn new_lit(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables, true)
    }

    /// Declares every variable up to `variables`.
    pub fn declare(&mut self, variables: usize) {
        self.variables = self.variables.max(variables);
    }

    /// Adds a clause, without its false constants, unless it holds a true one.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let start = self.literals.len();
        for lit in clause {
            match lit {
                Lit::TRUE => return self.literals.truncate(start),
                Lit::FALSE => {}
                _ => self.literals.push(lit),
            }
        }
        if self.literals.len() == start {
            // Some solvers and proof checkers mishandle an empty clause in their input.
            let lit = self.new_named(|| "contradiction".into());
            self.add([lit]);
            self.literals.push(!lit);
        }
        self.ends.push(self.literals.len());
    }

    /// A literal equal to `a or b`; a new variable unless one of them is constant.
    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        match (a, b) {
            (Lit::TRUE, _) | (_, Lit::TRUE) => Lit::TRUE,
            (Lit::FALSE, other) | (other, Lit::FALSE) => other,
            _ => {
                let either = self.new_lit();
                self.add([!a, either]);
                self.add([!b, either]);
                self.add([a, b, !either]);
                either
            }
        }
    }

    /// A literal equal to the conjunction of `lits`; a new variable if two are not constant.
    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let lits: Vec<Lit> = lits.into_iter().filter(|&lit| lit != Lit::TRUE).collect();
        match lits[..] {
            _ if lits.contains(&Lit::FALSE) => Lit::FALSE,
            [] => Lit::TRUE,
            [only] => only,
            _ => {
                let all = self.new_lit();
                lits.iter().for_each(|&lit| self.add([!all, lit]));
                self.add(lits.iter().map(|&lit| !lit).chain([all]));
                all
            }
        }
    }

    /// A literal equal to `a xor b`; a new variable unless one of them is constant.
    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        match (a, b) {
            (constant, other) | (other, constant) if constant.is_constant() => {
                other.is(constant == Lit::FALSE)
            }
            _ => {
                let differ = self.new_lit();
                for (x, y) in [(false, false), (false, true), (true, false), (true, true)] {
                    self.add([!a.is(x), !b.is(y), differ.is(x != y)]);
                }
                differ
            }
        }
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    pub fn clause(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start..self.ends[index]]
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> + Clone {
        (0..self.clause_count()).map(|index| self.clause(index))
    }

    /// `hash`, taken further over the clauses from `first` on. It is FNV-1a with a literal for a byte.
    pub fn checksum(&self, first: usize, hash: u64) -> u64 {
        let mix = |hash: u64, number: i32| (hash ^ number as u64).wrapping_mul(0x100_0000_01b3);
        (first..self.clause_count()).fold(hash, |hash, index| {
            mix(self.clause(index).iter().map(|lit| lit.to_dimacs()).fold(hash, mix), 0)
        })
    }

    pub fn size(&self) -> Size {
        Size::new(self.variables, self.ends.len(), self.literals.len())
    }
}

/// A value for each variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(Vec<bool>);

impl Model {
    /// The model of so many variables that makes `literals` true and the other variables false.
    pub(crate) fn new(variables: usize, literals: impl IntoIterator<Item = Lit>) -> Self {
        let mut values = vec![false; variables + 1];
        for lit in literals {
            values[lit.variable()] = lit.is_positive();
        }
        Self(values)
    }

    pub fn holds(&self, lit: Lit) -> bool {
        (lit.is_constant() || self.0[lit.variable()]) == lit.is_positive()
    }
}

/// The size of a formula, real or foreseen. Floats, as a foreseen size can pass any integer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub variables: f64,
    pub clauses: f64,
    pub literals: f64,
}

impl Size {
    pub fn new(variables: usize, clauses: usize, literals: usize) -> Self {
        Self { variables: variables as f64, clauses: clauses as f64, literals: literals as f64 }
    }

    /// The bytes that the formula takes here and inside a solver, before any clause is learnt.
    pub fn bytes(self) -> u64 {
        (self.variables * 300.0 + self.clauses * 24.0 + self.literals * 12.0) as u64
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            variables: self.variables + other.variables,
            clauses: self.clauses + other.clauses,
            literals: self.literals + other.literals,
        }
    }
}

impl Mul<usize> for Size {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        let times = times as f64;
        Self {
            variables: self.variables * times,
            clauses: self.clauses * times,
            literals: self.literals * times,
        }
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}
