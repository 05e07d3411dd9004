//! From any line to the one with the most pegs stranded, or with the longest last move.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::levels::with_levels;
use crate::position::sweep;
use crate::{Jump, Problem};

/// The best line known, and what is proved of all others.
#[derive(Clone, Debug)]
pub(crate) struct Greatest {
    pub(crate) jumps: Vec<Jump>,
    /// What is to be greatest, for these jumps.
    pub(super) value: usize,
    pub(crate) upper_bound: usize,
}

impl Greatest {
    pub(super) fn is_proved(&self) -> bool {
        self.upper_bound <= self.value
    }

    pub(super) fn improve(&mut self, jumps: Vec<Jump>, value: usize) {
        (self.jumps, self.value) = (jumps, value);
    }

    /// Notes that no line has `value` or more.
    pub(super) fn rule_out(&mut self, value: usize) {
        self.upper_bound = self.upper_bound.min(value - 1);
    }

    /// Runs `search` unless there is nothing to prove. Also gives the limit that left it unproved.
    fn after(mut self, search: impl FnOnce(&mut Self) -> Result<(), Stop>) -> (Self, Option<Stop>) {
        let searched = if self.is_proved() { Ok(()) } else { search(&mut self) };
        let stop = searched.err().filter(|_| !self.is_proved());
        (self, stop)
    }
}

/// The line that leaves the most pegs and no jump. Even if a limit stops the search, it leaves no jump.
pub(crate) fn most_stranded(problem: &Problem, budget: &Budget) -> (Greatest, Option<Stop>) {
    let (mut position, mut jumps) = (problem.start, Vec::new());
    while let Some(&jump) = problem.board.jumps().iter().find(|jump| jump.is_legal_in(position)) {
        position = position.toggled(jump);
        jumps.push(jump);
    }
    let upper_bound = problem.start.len() - usize::from(!jumps.is_empty());
    Greatest { jumps, value: position.len(), upper_bound }
        .after(|best| with_levels!(problem, budget, |levels| levels.strand(best)))
}

/// Of the solutions that leave as many pegs as `solution`, one whose last move has the most jumps.
pub(crate) fn longest_sweep(
    problem: &Problem,
    solution: Vec<Jump>,
    budget: &Budget,
) -> (Greatest, Option<Stop>) {
    Greatest { value: sweep(&solution), upper_bound: solution.len(), jumps: solution }
        .after(|best| with_levels!(problem, budget, |levels| levels.lengthen_last_move(best)))
}
