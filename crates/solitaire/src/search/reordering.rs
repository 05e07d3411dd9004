//! In what other orders the jumps of a line can be played.
//!
//! To swap neighbours is not enough. Two pegs may pass through one hole in either order, and no
//! chain of legal swaps then leads from the one ordering to the other. So it takes a search.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use rustc_hash::FxHashSet;

use super::bitboard::Word;
use crate::shape::MAX_HOLES;
use crate::{Hole, Jump, Position};

/// Some of a line's jumps, one bit for each place in it.
type Places = u128;

const DEAD_ENDS_PER_CHECK: usize = 1 << 10;

/// What each jump of a line does to each hole.
pub(super) struct Reorderings {
    /// For each hole, the jumps that land on it.
    filling: Vec<Places>,
    /// For each hole, the jumps that take its peg away.
    emptying: Vec<Places>,
    /// The ends of the line that are known to have no legal order.
    dead_ends: FxHashSet<Places>,
}

impl Default for Reorderings {
    fn default() -> Self {
        let none = vec![0; MAX_HOLES];
        Self { filling: none.clone(), emptying: none, dead_ends: FxHashSet::default() }
    }
}

impl Reorderings {
    /// Takes note that `jump` has been put at `place` in the line, or taken from there.
    pub(super) fn toggle(&mut self, place: usize, jump: Jump) {
        self.emptying[cell(jump.from)] ^= 1 << place;
        self.emptying[cell(jump.over)] ^= 1 << place;
        self.filling[cell(jump.to)] ^= 1 << place;
    }

    /// Whether a legal reordering of `line`, which leads to `end`, first departs from it at a place
    /// from `first` on, by a jump that `is_wanted` at that place.
    pub(super) fn departs(
        &mut self,
        line: &[Jump],
        end: Position,
        first: usize,
        is_wanted: impl Fn(usize, Jump) -> bool,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        self.dead_ends.clear();
        let (mut position, mut rest) = (end, 0);
        for place in (first..line.len()).rev() {
            (position, rest) = (position.toggled(line[place]), rest | 1 << place);
            for (other, &jump) in line.iter().enumerate().skip(place + 1) {
                if jump.is_legal_in(position)
                    && is_wanted(place, jump)
                    && self.can_play(line, position.toggled(jump), rest ^ 1 << other, budget)?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether all of `rest` can be played from `position`, in some order.
    fn can_play(
        &mut self,
        line: &[Jump],
        position: Position,
        rest: Places,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if rest == 0 {
            return Ok(true);
        }
        let mut choices = self.choices(line, position, rest);
        let is_fork = choices.count_ones() > 1;
        if is_fork && self.dead_ends.contains(&rest) {
            return Ok(false);
        }
        while choices != 0 {
            let place = choices.pop_lowest() as usize;
            if self.can_play(line, position.toggled(line[place]), rest ^ 1 << place, budget)? {
                return Ok(true);
            }
        }
        if is_fork
            && self.dead_ends.insert(rest)
            && self.dead_ends.len().is_multiple_of(DEAD_ENDS_PER_CHECK)
        {
            budget.fits((4 * size_of::<Places>() * self.dead_ends.len()) as u64)?;
            budget.check()?;
        }
        Ok(false)
    }

    /// Legal jumps of which one can come first, if `rest` has an order at all: those of a stubborn
    /// set (Valmari). With each illegal jump the set holds all that could mend one of its holes,
    /// so the first of the set to be played is legal now. With each legal jump it holds the rivals
    /// for its holes, so nothing that is played before that one touches them.
    fn choices(&self, line: &[Jump], position: Position, rest: Places) -> Places {
        let first = rest & rest.wrapping_neg();
        let (mut set, mut open, mut legal) = (first, first, 0);
        while open != 0 {
            let place = open.pop_lowest() as usize;
            let Jump { from, over, to } = line[place];
            let tied = match [from, over].into_iter().find(|&hole| !position.contains(hole)) {
                Some(empty) => self.filling[cell(empty)],
                None if position.contains(to) => self.emptying[cell(to)],
                None => {
                    legal |= 1 << place;
                    self.emptying[cell(from)] | self.emptying[cell(over)] | self.filling[cell(to)]
                }
            };
            open |= tied & rest & !set;
            set |= open;
        }
        legal
    }
}

fn cell(hole: Hole) -> usize {
    hole.cell.into()
}
