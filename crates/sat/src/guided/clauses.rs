//! The clauses, and unit propagation over them.
//!
//! A clause of two literals is only its two implications. A longer one is watched by its first two
//! literals (Chaff), and remembers where the last search for a new watch ended (Gent), as frame
//! axioms can have thousands of literals.

use std::ops::Range;

use super::rows::Rows;
use crate::trail::{Cause, Code, Trail};

/// Clauses of two wait until there are so many, to be filed together.
const BATCH: usize = 1 << 19;
/// Places are 32 bits wide, and this leaves room for whatever is added between two looks.
const MOST_ITEMS: usize = 1 << 31;
/// Learnt clauses that span at most so many levels are kept for good (Audemard and Simon).
const LASTING_GLUE: u32 = 2;

struct Clause {
    start: u32,
    len: u32,
    /// The literal at which to begin looking for a new watch.
    resume: u32,
    /// The levels that it spanned when it was learnt; 0 for a clause of the formula.
    glue: u32,
    /// It has taken part in a conflict since clauses were last forgotten.
    is_used: bool,
}

impl Clause {
    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Watch {
    /// Another of its literals. While that is true, the clause need not be read.
    blocker: Code,
    clause: u32,
}

/// A literal that is false, and the cause that would make it true.
pub(super) type Conflict = (Code, Cause);

#[derive(Default)]
pub(super) struct Clauses {
    /// What each literal implies by clauses of two.
    implications: Rows<Code>,
    unfiled: Vec<[Code; 2]>,
    /// The clauses to visit when each literal becomes false.
    watches: Rows<Watch>,
    long: Vec<Clause>,
    lits: Vec<Code>,
    /// A count of the entries visited, which follows the time taken.
    pub(super) ticks: u64,
    pub(super) propagations: u64,
}

impl Clauses {
    /// Adds the variables up to `last`.
    pub(super) fn grow(&mut self, last: usize) {
        self.implications.grow(2 * last + 2);
        self.watches.grow(2 * last + 2);
    }

    pub(super) fn is_full(&self) -> bool {
        self.implications.items.len().max(self.watches.items.len()).max(self.lits.len())
            > MOST_ITEMS
    }

    /// Adds a clause of two or more different literals, and returns it as the cause of its first.
    pub(super) fn add(&mut self, lits: &[Code], glue: u32) -> Cause {
        if let [first, second] = *lits {
            self.unfiled.push([first, second]);
            if self.unfiled.len() == BATCH {
                self.file_implications();
            }
            return Cause::Binary(second);
        }
        let (clause, start) = (self.long.len() as u32, self.lits.len() as u32);
        self.long.push(Clause { start, len: lits.len() as u32, resume: 2, glue, is_used: true });
        self.lits.extend(lits);
        self.watches.push(lits[0].index(), Watch { blocker: lits[1], clause });
        self.watches.push(lits[1].index(), Watch { blocker: lits[0], clause });
        Cause::Clause(clause)
    }

    fn file_implications(&mut self) {
        let both = |&[a, b]: &[Code; 2]| [((!a).index(), b), ((!b).index(), a)];
        self.implications.extend(self.unfiled.iter().flat_map(both));
        self.unfiled.clear();
    }

    /// The false literals that made `cause` take effect.
    pub(super) fn antecedents<'a>(&'a self, cause: &'a Cause) -> &'a [Code] {
        match cause {
            Cause::Decision => &[],
            Cause::Binary(other) => std::slice::from_ref(other),
            Cause::Clause(clause) => &self.lits[self.long[*clause as usize].range()][1..],
        }
    }

    pub(super) fn mark_used(&mut self, cause: Cause) {
        if let Cause::Clause(clause) = cause {
            self.long[clause as usize].is_used = true;
        }
    }

    /// Draws all consequences of the trail. A clause with a literal from `beyond` on counts as
    /// satisfied, except at level 0, whose values outlast the question.
    pub(super) fn propagate(&mut self, trail: &mut Trail, beyond: Code) -> Result<(), Conflict> {
        if !self.unfiled.is_empty() {
            self.file_implications();
        }
        let beyond = if trail.level() == 0 { Code(u32::MAX) } else { beyond };
        while let Some(&lit) = trail.lits.get(trail.propagated) {
            trail.propagated += 1;
            self.propagations += 1;
            let implied = &self.implications.items[self.implications.range(lit.index())];
            self.ticks += 4 + implied.len() as u64 / 4;
            for &other in implied {
                match trail.value(other) {
                    None if other < beyond => trail.assign(other, Cause::Binary(!lit)),
                    Some(false) => return Err((other, Cause::Binary(!lit))),
                    _ => {}
                }
            }
            self.visit_watches(!lit, trail, beyond)?;
        }
        Ok(())
    }

    fn visit_watches(
        &mut self,
        lit: Code,
        trail: &mut Trail,
        beyond: Code,
    ) -> Result<(), Conflict> {
        let places = self.watches.range(lit.index());
        let (mut kept, mut result) = (places.start, Ok(()));
        self.ticks += places.len() as u64 / 2;
        for place in places {
            let mut watch = self.watches.items[place];
            let is_met = |other: Code| other >= beyond || trail.value(other) == Some(true);
            if !is_met(watch.blocker) && result.is_ok() {
                self.ticks += 4;
                let clause = &mut self.long[watch.clause as usize];
                let lits = &mut self.lits[clause.range()];
                if lits[0] == lit {
                    lits.swap(0, 1);
                }
                watch.blocker = lits[0];
                if !is_met(lits[0]) {
                    let resume = clause.resume as usize;
                    let mut others = (resume..lits.len()).chain(2..resume);
                    if let Some(open) = others.find(|&at| trail.value(lits[at]) != Some(false)) {
                        clause.resume = open as u32;
                        lits.swap(1, open);
                        self.watches.push(lits[1].index(), watch);
                        continue;
                    }
                    match trail.value(lits[0]) {
                        None => trail.assign(lits[0], Cause::Clause(watch.clause)),
                        Some(_) => result = Err((lits[0], Cause::Clause(watch.clause))),
                    }
                }
            }
            self.watches.items[kept] = watch;
            kept += 1;
        }
        self.watches.end_at(lit.index(), kept);
        result
    }

    /// Drops the clauses that are satisfied, and the worse half of the learnt ones that have been
    /// idle. The trail must be at level 0 and fully propagated.
    pub(super) fn reduce(&mut self, trail: &Trail) {
        let is_idle = |clause: &Clause| clause.glue > LASTING_GLUE && !clause.is_used;
        let badness = |clause: &Clause| (clause.glue, clause.len);
        let mut idle: Vec<_> = self.long.iter().filter(|c| is_idle(c)).map(badness).collect();
        idle.sort_unstable();
        let median = idle.get(idle.len() / 2).copied().unwrap_or_default();

        let (clauses, lits) = (std::mem::take(&mut self.long), std::mem::take(&mut self.lits));
        self.watches.clear();
        self.ticks += lits.len() as u64;
        let mut open = Vec::new();
        for clause in clauses {
            let lits = &lits[clause.range()];
            let is_satisfied = lits.iter().any(|&lit| trail.value(lit) == Some(true));
            if is_satisfied || is_idle(&clause) && badness(&clause) >= median {
                continue;
            }
            open.clear();
            open.extend(lits.iter().filter(|&&lit| trail.value(lit).is_none()));
            self.add(&open, clause.glue);
        }
        self.long.iter_mut().for_each(|clause| clause.is_used = false);
    }
}
