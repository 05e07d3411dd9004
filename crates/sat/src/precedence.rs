//! Literals in a row, where any true one excludes some of the later ones, in linear size.

use super::{Formula, Lit, Size};

/// Once so many literals wait, one new variable that each of them implies takes their place.
const BLOCK: usize = 4;

/// The literals so far that exclude later ones. It is a ladder with a rung for every third
/// literal, and so has a third of the variables to propagate through.
#[derive(Default)]
pub struct Precedence {
    earlier: Vec<Lit>,
}

impl Precedence {
    pub fn clear(&mut self) {
        self.earlier.clear();
    }

    /// Makes `lit` exclude all that is excluded from now on.
    pub fn push(&mut self, lit: Lit) {
        self.earlier.extend((lit != Lit::FALSE).then_some(lit));
    }

    /// Says that `lit` is false if any literal so far is true.
    pub fn exclude(&mut self, lit: Lit, is_last: bool, formula: &mut Formula) {
        if self.earlier.len() >= BLOCK && !is_last {
            let any = formula.new_lit();
            self.earlier.drain(..).for_each(|earlier| formula.add([!earlier, any]));
            self.earlier.push(any);
        }
        self.earlier.iter().for_each(|&earlier| formula.add([!earlier, !lit]));
    }

    /// An upper bound on what it adds, for so many literals pushed and so many excluded.
    pub fn size(pushed: usize, excluded: usize) -> Size {
        let rungs = pushed / (BLOCK - 1);
        let clauses = pushed + rungs + pushed.min(BLOCK - 1) * excluded;
        Size::new(rungs, clauses, 2 * clauses)
    }
}
