//! The dense search: every reachable position at once, one bit each, 256 to an instruction.
//!
//! A *table* has a bit for each position. The holes are split in two (`split.rs`): the pegs on the
//! *inner* holes number a *block* of 256 bits, and the pegs on eight *free* holes at the rim number
//! a bit within it. Up to four more rim holes take no room, because only positions of the start's
//! class are stored and the class then says whether they hold a peg. Playing one jump on all 256
//! positions of a block is so a mask and a shift of its bits, ORed into one other block.
//!
//! The inner holes have weights under which every jump that leaves a block leads to a lighter one.
//! The blocks of one weight are a *tier*. A forward *pass* fills the tiers from the start's weight
//! down: each block gathers from the heavier blocks that are finished, and then closes under the
//! jumps that stay within it. A backward pass does the same up from the goal. No block is visited
//! twice, the blocks of a tier can go to different threads, and since a jump loses only a little
//! weight, a pass that needs no line may forget all but its last few tiers. Blocks are stored in
//! *runs* (`layout.rs`), and a run with no position in it is
//! never allocated.
//!
//! `decide.rs` answers a goal by two passes that meet, `census.rs` counts positions, and `flow.rs`
//! counts solutions over the positions that both passes reach.

mod block;
mod census;
mod decide;
mod flow;
mod kernel;
mod layout;
mod links;
mod pass;
mod sparsest;
mod split;
mod store;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;
use tracing::debug;

use self::kernel::Kernel;
use self::layout::{LOW_HOLES, Layout};
use self::links::PassDirection;
use self::pass::Pass;
use self::sparsest::Sparsest;
use self::split::Split;
use self::table::Table;
use super::findings::{Counts, MarkReachable, Oracle, Solutions};
use crate::{Board, Position, Problem};

/// The size of the board's table if every run is used, or `None` if it is too large for a table.
pub(crate) fn table_bytes(board: &Board) -> Option<u64> {
    Layout::full_bytes(&Split::new(board))
}

/// Dense searches for one problem, whose goal must be of the start's class.
pub(crate) struct DenseSearch<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    layout: Arc<Layout>,
    kernel: Kernel,
    memory: Reservation,
}

impl<'a> DenseSearch<'a> {
    /// `None` if the board is too large for a table.
    pub(crate) fn new(problem: &'a Problem, budget: &'a Budget) -> Option<Self> {
        Self::tuned(problem, budget, LOW_HOLES, Kernel::best())
    }

    fn tuned(
        problem: &'a Problem,
        budget: &'a Budget,
        low_holes: usize,
        kernel: Kernel,
    ) -> Option<Self> {
        let split = Split::new(&problem.board);
        let bytes = Layout::full_bytes(&split)?;
        debug!(bytes, ?kernel, threads = budget.threads(), "dense search");
        let layout = Arc::new(Layout::new(split, problem.start, low_holes));
        Some(Self { problem, budget, layout, kernel, memory: Reservation::new(budget) })
    }

    /// Counts all that the start leads to.
    pub(crate) fn census(&self) -> Result<Counts, Stop> {
        Ok(self.take_census(true)?.0)
    }

    /// Counts the solutions too, unless `shortcut` can, given the positions on which they end and
    /// a test of what the start leads to.
    pub(crate) fn count(
        &self,
        shortcut: impl FnOnce(&[Position], MarkReachable) -> Result<Option<Solutions>, Stop>,
    ) -> Result<Counts, Stop> {
        let (counts, reachable) = self.take_census(false)?;
        let ends = self.ends_within(&reachable);
        let solutions = match shortcut(&ends, &|positions| reachable.marks(positions))? {
            Some(solutions) => solutions,
            None => {
                let winning = self.ascend(&ends, Some(&reachable))?;
                drop(reachable);
                let lines = flow::count_lines(self.problem, &winning.table, &ends, self.budget)?;
                Solutions { winning: winning.positions, lines }
            }
        };
        Ok(Counts { solutions: Some(solutions), ..counts })
    }

    /// What `work` makes of the ends of the solutions, and a test of what the start leads to.
    pub(crate) fn with_reachable<T>(
        &self,
        work: impl FnOnce(&[Position], MarkReachable) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let reachable = self.reachable()?;
        work(&self.ends_within(&reachable), &|positions| reachable.marks(positions))
    }

    fn take_census(&self, forgets: bool) -> Result<(Counts, Table), Stop> {
        let Problem { ref board, start, .. } = *self.problem;
        let mut pass = self.pass(PassDirection::Forward, &[start], forgets)?;
        pass.take_census();
        let finishes = self.descend(&mut pass, 1)?.iter().fold(0, |all, end| all | end.0);
        let mut by_pegs = pass.by_pegs();
        by_pegs.truncate(start.len() + 1);
        let finishes = board.pegs(Position(finishes));
        Ok((Counts { by_pegs, finishes, solutions: None }, pass.table))
    }

    /// The positions on a line from the start to the goal, or to any position of the fewest pegs.
    fn winning(&self) -> Result<Table, Stop> {
        let reachable = self.reachable()?;
        Ok(self.ascend(&self.ends_within(&reachable), Some(&reachable))?.table)
    }

    fn reachable(&self) -> Result<Table, Stop> {
        let mut pass = self.pass(PassDirection::Forward, &[self.problem.start], false)?;
        self.descend(&mut pass, 0)?;
        Ok(pass.table)
    }

    /// The goal if it is reachable, or else the positions of the fewest pegs.
    fn ends_within(&self, reachable: &Table) -> Vec<Position> {
        let mut ends = self.problem.goal.map(|goal| vec![goal]).unwrap_or_else(|| {
            let mut sparsest = Sparsest::of_at_most(self.problem.start.len());
            (0..self.layout.tier_count()).for_each(|tier| sparsest.look_through(reachable, tier));
            sparsest.positions
        });
        ends.retain(|&end| reachable.contains(end));
        ends
    }

    /// Tells whether a position lies on a solution or, given the `ends`, whether it leads to one.
    /// That holds for the start and all below it, and takes no table of what is reachable.
    pub(super) fn oracle(&self, ends: Option<Vec<Position>>) -> Result<Oracle, Stop> {
        let table = match ends {
            Some(ends) => self.ascend(&ends, None)?.table,
            None => self.winning()?,
        };
        Ok(Box::new(move |position| table.contains(position)))
    }

    /// The most memory that `tables` tables can take.
    pub(crate) fn most_bytes(&self, tables: u64) -> u64 {
        let indexes = 2 * self.layout.run_count() * (size_of::<usize>() + size_of::<bool>());
        ((tables * table::stored_bytes(1) as u64) << self.layout.split.inner.len()) + indexes as u64
    }

    /// Takes a forward pass to its end, and returns its sparsest positions of at most `pegs` pegs.
    fn descend(&self, pass: &mut Pass, pegs: usize) -> Result<Vec<Position>, Stop> {
        let (top, mut sparsest) = (pass.tier as usize, Sparsest::of_at_most(pegs));
        for tier in (0..=top).rev() {
            self.budget.progress(
                "filling the table from the start",
                (top - tier) as u64,
                top as u64,
            );
            pass.advance(None, self.budget)?;
            if pass.forgets {
                sparsest.look_through(&pass.table, tier);
            }
        }
        // The lightest tiers first rule most of the others out.
        (0..=top)
            .filter(|_| !pass.forgets)
            .for_each(|tier| sparsest.look_through(&pass.table, tier));
        debug!(positions = pass.positions, "passed down");
        Ok(sparsest.positions)
    }

    /// A backward pass up to the start's tier.
    fn ascend(&self, ends: &[Position], within: Option<&Table>) -> Result<Pass, Stop> {
        let top = self.layout.weight(self.problem.start);
        let mut pass = self.pass(PassDirection::Backward, ends, false)?;
        for tier in pass.tier as usize..=top {
            self.budget.progress("filling the table back from the goal", tier as u64, top as u64);
            pass.advance(within, self.budget)?;
        }
        debug!(positions = pass.positions, "passed up");
        Ok(pass)
    }
}
