//! Hands on a growing formula piece by piece, shuffled if there is a seed.
//!
//! A solver and an exported file both get their clauses here, so a seed means the same to both.

use pegplan_base::limits::{Budget, Stop};

use super::{Formula, Lit};

pub struct Feed {
    clauses_fed: usize,
    shuffle: Option<fastrand::Rng>,
    /// The receiver's variable for each of the formula's; index 0 is unused.
    renamed: Vec<usize>,
}

impl Feed {
    /// With a seed, the new variables, clauses and literals of each piece are shuffled.
    pub fn new(shuffle: Option<u64>) -> Self {
        Self { clauses_fed: 0, shuffle: shuffle.map(fastrand::Rng::with_seed), renamed: vec![0] }
    }

    /// The receiver's literal for one of the formula's that is not constant.
    pub fn rename(&self, lit: Lit) -> Lit {
        Lit::new(self.renamed[lit.variable()], lit.is_positive())
    }

    /// The receiver's variable for each of the formula's, unless they are the same.
    pub(super) fn renaming(&self) -> Option<&[usize]> {
        self.shuffle.is_some().then_some(&self.renamed)
    }

    /// Gives `receive` each clause that `formula` has gained since the last call, with its index.
    pub fn catch_up(
        &mut self,
        formula: &Formula,
        budget: &Budget,
        mut receive: impl FnMut(usize, &[Lit]),
    ) -> Result<(), Stop> {
        let first_new = self.renamed.len();
        self.renamed.extend(first_new..=formula.variables());
        let fresh = self.clauses_fed..formula.clause_count();
        let shuffled = self.shuffle.as_mut().map(|random| {
            random.shuffle(&mut self.renamed[first_new..]);
            let mut order: Vec<usize> = fresh.clone().collect();
            random.shuffle(&mut order);
            order
        });
        let mut clause = Vec::new();
        for (done, index) in fresh.enumerate() {
            if done % 4096 == 0 {
                budget.check()?;
            }
            let index = shuffled.as_ref().map_or(index, |order| order[done]);
            clause.clear();
            clause.extend(formula.clause(index).iter().map(|&lit| self.rename(lit)));
            if let Some(random) = &mut self.shuffle {
                random.shuffle(&mut clause);
            }
            receive(index, &clause);
        }
        self.clauses_fed = formula.clause_count();
        Ok(())
    }
}
