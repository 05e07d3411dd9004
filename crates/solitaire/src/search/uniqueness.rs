//! Whether one multiset of jumps is all that solves a position.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use rustc_hash::FxHashSet;

use super::bitboard::Bitboard;
use crate::{Board, Jump, Position};

const POSITIONS_PER_CHECK: usize = 1 << 12;
/// A position in a hash set, while that is moved to a table of twice the size.
const BYTES_PER_POSITION: u64 = 64;
/// Past this many, remembered positions are slower to look up than to search again.
const MOST_POSITIONS_KEPT: usize = 1 << 18;

/// Tests many positions that have much in common, and remembers where play was lost.
pub(super) struct Uniqueness {
    bitboard: Bitboard<u128>,
    /// Each position with a goal that it does not lead to.
    lost: FxHashSet<(u128, u128)>,
}

impl Uniqueness {
    pub(super) fn new(board: &Board) -> Self {
        Self { bitboard: Bitboard::new(board), lost: FxHashSet::default() }
    }

    /// Whether every game from `start` to `goal` is a reordering of `line`, which is one.
    ///
    /// Any other game follows a reordering for a while, and then plays a jump that the rest of
    /// `line` lacks. So it is enough that all such jumps lose.
    pub(super) fn holds(
        &mut self,
        start: Position,
        line: &[Jump],
        goal: Position,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let room = (budget.memory() / BYTES_PER_POSITION / 4) as usize;
        if self.lost.len() > MOST_POSITIONS_KEPT.min(room) {
            self.lost.clear();
        }
        // Each position with the jumps of `line` that led to it, one bit a jump.
        let (mut open, mut seen) = (vec![(start, 0u128)], FxHashSet::default());
        let mut children = Vec::new();
        while let Some((pegs, played)) = open.pop() {
            self.bitboard.for_each_child(pegs.0, |child| children.push(child));
            for child in children.drain(..) {
                let leads_there = |&index: &usize| {
                    played >> index & 1 == 0
                        && line[index].is_legal_in(pegs)
                        && pegs.toggled(line[index]).0 == child
                };
                match (0..line.len()).find(leads_there).map(|index| played | 1 << index) {
                    Some(played) if seen.insert(played) => {
                        self.check_at_times(seen.len(), budget)?;
                        open.push((Position(child), played));
                    }
                    None if self.reaches(child, goal.0, budget)? => return Ok(false),
                    _ => {}
                }
            }
        }
        Ok(true)
    }

    fn reaches(&mut self, pegs: u128, goal: u128, budget: &Budget) -> Result<bool, Stop> {
        if pegs.count_ones() <= goal.count_ones() {
            return Ok(pegs == goal);
        }
        if !self.bitboard.can_supply(pegs, goal) || self.lost.contains(&(pegs, goal)) {
            return Ok(false);
        }
        let mut children = Vec::new();
        self.bitboard.for_each_child(pegs, |child| children.push(child));
        for child in children {
            if self.reaches(child, goal, budget)? {
                return Ok(true);
            }
        }
        self.lost.insert((pegs, goal));
        self.check_at_times(self.lost.len(), budget).map(|()| false)
    }

    fn check_at_times(&self, positions: usize, budget: &Budget) -> Result<(), Stop> {
        if positions.is_multiple_of(POSITIONS_PER_CHECK) {
            budget.fits(positions as u64 * BYTES_PER_POSITION)?;
            budget.check()?;
        }
        Ok(())
    }
}
