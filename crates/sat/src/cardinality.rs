//! At-most-one and at-most-k constraints, most of them encoded by rustsat.

use pegplan_base::limits::{Budget, Stop};
use rustsat::encodings::CollectClauses;
use rustsat::encodings::am1::{self, Encode};
use rustsat::encodings::card::{BoundUpper, Totalizer};
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::{OutOfMemory, types as theirs};
use serde::{Deserialize, Serialize};

use super::{Formula, Lit, Precedence, Size};

/// Over more literals than this, `pairwise` gives way to `blocks`, so that it is not quadratic.
const MOST_PAIRWISE: usize = 1024;

/// The ways to say that at most one of some literals is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AtMostOne {
    #[default]
    Pairwise,
    Ladder,
    Commander,
    Bitwise,
    Product,
    Blocks,
}

impl AtMostOne {
    /// Adds the constraint to `formula`.
    pub fn encode(
        self,
        lits: impl IntoIterator<Item = Lit>,
        formula: &mut Formula,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut lits: Vec<Lit> = lits.into_iter().filter(|&lit| lit != Lit::FALSE).collect();
        if let Some(chosen) = lits.iter().position(|&lit| lit == Lit::TRUE) {
            lits.swap_remove(chosen);
            lits.into_iter().for_each(|lit| formula.add([!lit]));
            return Ok(());
        }
        match self {
            Self::Pairwise if lits.len() <= MOST_PAIRWISE => {
                by_rustsat::<am1::Pairwise>(lits, formula, budget)
            }
            Self::Ladder => by_rustsat::<am1::Ladder>(lits, formula, budget),
            Self::Commander => by_rustsat::<Commanders>(lits, formula, budget),
            Self::Bitwise => by_rustsat::<am1::Bitwise>(lits, formula, budget),
            Self::Product => by_rustsat::<am1::TwoProduct>(lits, formula, budget),
            Self::Pairwise | Self::Blocks => {
                let mut earlier = Precedence::default();
                for (place, &lit) in (1..).zip(&lits) {
                    earlier.exclude(lit, place == lits.len(), formula);
                    earlier.push(lit);
                }
                Ok(())
            }
        }
    }

    /// An upper bound on what [`Self::encode`] adds for `n` literals.
    pub fn size(self, n: usize) -> Size {
        let binary = Size::new(0, 1, 2);
        let variable = Size::new(1, 0, 0);
        match self {
            _ if n < 2 => Size::default(),
            // Some of the literals may be false, so that fewer than the most are left.
            Self::Pairwise if n > MOST_PAIRWISE => {
                Self::Pairwise.size(MOST_PAIRWISE) + Self::Blocks.size(n)
            }
            Self::Pairwise => binary * n * (n / 2),
            Self::Blocks => Precedence::size(n, n),
            Self::Ladder => (variable + binary * 3) * n,
            Self::Commander => variable * (n / 2 + n.ilog2() as usize) + binary * 3 * (n + 2),
            Self::Bitwise => (variable + binary * n) * (n.ilog2() as usize + 1),
            Self::Product => {
                (variable + binary * (n.isqrt() + 2) * (n.isqrt() / 2 + 1)) * 2
                    + variable * 2 * n.isqrt()
                    + binary * 2 * n
            }
        }
    }
}

fn by_rustsat<E: Encode + FromIterator<theirs::Lit>>(
    lits: Vec<Lit>,
    formula: &mut Formula,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut encoding: E = lits.into_iter().map(to_rustsat).collect();
    collect(formula, budget, |clauses, variables| encoding.encode(clauses, variables))
}

/// Klieber and Kwon's commander encoding with groups of three. rustsat adds one level of
/// commanders; naming this type as its inner encoding makes the levels recur.
struct Commanders(Vec<theirs::Lit>);

impl From<Vec<theirs::Lit>> for Commanders {
    fn from(lits: Vec<theirs::Lit>) -> Self {
        Self(lits)
    }
}

impl FromIterator<theirs::Lit> for Commanders {
    fn from_iter<I: IntoIterator<Item = theirs::Lit>>(lits: I) -> Self {
        Self(lits.into_iter().collect())
    }
}

impl Encode for Commanders {
    fn n_lits(&self) -> usize {
        self.0.len()
    }

    fn encode<C: CollectClauses>(
        &mut self,
        clauses: &mut C,
        variables: &mut dyn ManageVars,
    ) -> Result<(), OutOfMemory> {
        let lits = std::mem::take(&mut self.0);
        if lits.len() <= 4 {
            am1::Pairwise::from(lits).encode(clauses, variables)
        } else {
            am1::Commander::<3, Self>::from(lits).encode(clauses, variables)
        }
    }
}

/// Bailleux and Boufkhad's totalizer: a tree of unary sums over some literals.
pub struct Counter {
    totalizer: Totalizer,
    known_true: usize,
}

impl Counter {
    /// Adds a counter that can enforce any bound up to `most`.
    pub fn new(
        lits: impl IntoIterator<Item = Lit>,
        most: usize,
        formula: &mut Formula,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (constants, lits): (Vec<_>, Vec<_>) = lits.into_iter().partition(|l| l.is_constant());
        let known_true = constants.into_iter().filter(|&lit| lit == Lit::TRUE).count();
        let mut totalizer: Totalizer = lits.into_iter().map(to_rustsat).collect();
        if let Some(most) = most.checked_sub(known_true) {
            collect(formula, budget, |clauses, variables| {
                totalizer.encode_ub(0..=most, clauses, variables)
            })?;
        }
        Ok(Self { totalizer, known_true })
    }

    /// A literal that implies that at most `bound` of the literals are true.
    pub fn at_most(&self, bound: usize) -> Lit {
        let Some(bound) = bound.checked_sub(self.known_true) else { return Lit::FALSE };
        let enforced = self.totalizer.enforce_ub(bound).expect("the bound is within the counter");
        enforced.first().map_or(Lit::TRUE, |&lit| from_rustsat(lit))
    }

    /// An upper bound on the size of a counter over `n` literals.
    pub fn size(n: usize) -> Size {
        let levels = n.max(1).ilog2() as usize + 1;
        Size::new(1, 1, 2) * n * levels + Size::new(0, 1, 3) * n * (n / 2)
    }
}

fn to_rustsat(lit: Lit) -> theirs::Lit {
    theirs::Lit::new(lit.variable() as u32 - 1, !lit.is_positive())
}

fn from_rustsat(lit: theirs::Lit) -> Lit {
    Lit::new(lit.vidx() + 1, lit.is_pos())
}

/// Runs one of rustsat's encoders into `formula`.
fn collect(
    formula: &mut Formula,
    budget: &Budget,
    encode: impl FnOnce(&mut Collector, &mut dyn ManageVars) -> Result<(), OutOfMemory>,
) -> Result<(), Stop> {
    let first_free = theirs::Var::new(formula.variables() as u32);
    let mut variables = BasicVarManager::from_next_free(first_free);
    let result = encode(&mut Collector { formula, budget }, &mut variables);
    formula.declare(variables.n_used() as usize);
    result.or_else(|_| budget.check().and(Err(Stop::Memory { needed: formula.size().bytes() })))
}

struct Collector<'a> {
    formula: &'a mut Formula,
    budget: &'a Budget,
}

impl CollectClauses for Collector<'_> {
    fn n_clauses(&self) -> usize {
        self.formula.clause_count()
    }

    fn extend_clauses<T>(&mut self, clauses: T) -> Result<(), OutOfMemory>
    where
        T: IntoIterator<Item = theirs::Clause>,
    {
        for clause in clauses {
            self.formula.add(clause.into_iter().map(from_rustsat));
            // This error is the only way out of an encoder that has millions of clauses to go.
            if self.formula.clause_count().is_multiple_of(4096) && self.budget.check().is_err() {
                return Err(OutOfMemory::ExternalApi);
            }
        }
        Ok(())
    }
}
