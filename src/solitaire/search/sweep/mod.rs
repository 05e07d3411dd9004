//! The sweep: every reachable position at once, one bit each, 256 to an instruction.
//!
//! Only the positions of the start's class are stored, and every jump between blocks lowers a
//! weight, so one pass down the weights finishes each block before any other reads it.

mod block;
mod census;
mod flow;
mod kernel;
mod layout;
mod links;
mod pass;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod winning;

use std::sync::Arc;

use tracing::debug;

use self::kernel::Kernel;
use self::layout::{LOW_HOLES, Layout};
use self::links::Direction;
use self::pass::Pass;
use self::split::Split;
use self::table::Table;
use self::winning::Winning;
use super::lines::{line_from, line_to};
use super::meter::Meter;
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::{Board, Outcome, Position, Problem, Reason};

/// The size of the board's table if every run is used, or `None` if it is too large to sweep.
pub(crate) fn table_bytes(board: &Board) -> Option<u64> {
    Layout::full_bytes(&Split::new(board))
}

/// Sweeps for one problem, whose goal must be of the start's class.
pub(crate) struct Sweep<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    layout: Arc<Layout>,
    kernel: Kernel,
    meter: Meter,
}

impl<'a> Sweep<'a> {
    /// `None` if the board is too large to sweep.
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
        debug!(bytes, ?kernel, threads = budget.threads(), "sweeping");
        let layout = Arc::new(Layout::new(split, problem.start, low_holes));
        Some(Self { problem, budget, layout, kernel, meter: Meter::new(budget) })
    }

    /// Reaches the goal or the fewest pegs, or proves that it cannot be done.
    pub(crate) fn decide(&self) -> Result<Outcome, Stop> {
        let Problem { ref board, start, goal } = *self.problem;
        if let Some(goal) = goal {
            return self.meet(goal);
        }
        let Reachable { table, positions } = self.reachable()?;
        let jumps = line_to(board, start, table.sparsest()[0], |position| table.contains(position));
        Ok(Outcome::fewest(self.problem, jumps, Reason::Exhausted { positions }))
    }

    /// Sweeps down from the start and up from the goal, always on the side whose next level is
    /// cheaper, until the two have every level between them. A solution would then step from the
    /// one table into the other.
    fn meet(&self, goal: Position) -> Result<Outcome, Stop> {
        let Problem { ref board, start, .. } = *self.problem;
        let mut down = self.pass(Direction::Forward, &[start])?;
        let mut up = self.pass(Direction::Backward, &[goal])?;
        let (top, bottom) = (down.level, up.level);
        up.advance(None, self.budget)?;
        while down.level >= up.level {
            self.budget.progress(
                "sweeping from both ends",
                (top - down.level + up.level - bottom) as u64,
                (top - bottom) as u64,
            );
            if down.next_cost() <= up.next_cost() { &mut down } else { &mut up }
                .advance(None, self.budget)?;
        }
        debug!(
            from_start = down.positions,
            from_goal = up.positions,
            level = down.level,
            "the sweeps met"
        );
        while down.level >= bottom {
            let level = down.level as usize;
            down.advance(Some(&up.table), self.budget)?;
            if let Some(middle) =
                down.table.level(level).find_map(|(run, _)| down.table.positions(run).next())
            {
                let mut jumps =
                    line_to(board, start, middle, |position| down.table.contains(position));
                jumps.extend(line_from(board, middle, goal.len(), |position| {
                    up.table.contains(position)
                }));
                return Ok(Outcome::reached(jumps));
            }
        }
        Ok(Outcome::Impossible(Reason::Exhausted { positions: down.positions + up.positions }))
    }

    /// All that the start leads to.
    pub(crate) fn reachable(&self) -> Result<Reachable, Stop> {
        let pass = self.complete(
            Direction::Forward,
            &[self.problem.start],
            None,
            "sweeping from the start",
        )?;
        Ok(Reachable { table: pass.table, positions: pass.positions })
    }

    /// The positions on a line from the start to the goal, or to any position of the fewest pegs.
    pub(crate) fn winning(&self, reachable: Reachable) -> Result<Winning, Stop> {
        let mut ends =
            self.problem.goal.map_or_else(|| reachable.table.sparsest(), |goal| vec![goal]);
        ends.retain(|&end| reachable.table.contains(end));
        let pass = self.complete(
            Direction::Backward,
            &ends,
            Some(&reachable.table),
            "sweeping back from the goal",
        )?;
        Ok(Winning {
            problem: self.problem.clone(),
            table: pass.table,
            positions: pass.positions,
            ends,
        })
    }

    /// Answers "can this position still reach one of `ends`?" for the start and all below it.
    pub(crate) fn leading_to(
        &self,
        ends: &[Position],
    ) -> Result<impl Fn(Position) -> bool + Send + Sync + use<>, Stop> {
        let table =
            self.complete(Direction::Backward, ends, None, "sweeping back from the goal")?.table;
        Ok(move |position| table.contains(position))
    }

    /// The most memory that `tables` tables can take.
    pub(crate) fn most_bytes(&self, tables: u64) -> u64 {
        let indexes = 2 * self.layout.run_count() * (size_of::<usize>() + size_of::<bool>());
        tables * Layout::full_bytes(&self.layout.split).unwrap_or(0) + indexes as u64
    }

    fn pass(&self, direction: Direction, seeds: &[Position]) -> Result<Pass, Stop> {
        Pass::new(
            &self.problem.board,
            &self.layout,
            self.kernel,
            direction,
            seeds,
            self.meter.beside(),
            self.budget,
        )
    }

    /// A pass over every level that the start can lead to.
    fn complete(
        &self,
        direction: Direction,
        seeds: &[Position],
        within: Option<&Table>,
        phase: &str,
    ) -> Result<Pass, Stop> {
        let top = self.layout.weight(self.problem.start);
        let (mut pass, mut done) = (self.pass(direction, seeds)?, 0);
        while (0..=top as isize).contains(&pass.level) {
            self.budget.progress(phase, done, top as u64 + 1);
            pass.advance(within, self.budget)?;
            done += 1;
        }
        debug!(?direction, positions = pass.positions, "swept");
        Ok(pass)
    }
}

/// The table of all that the start leads to.
pub(crate) struct Reachable {
    table: Table,
    positions: u64,
}

impl Reachable {
    /// The number of positions with 0, 1, 2... pegs.
    pub(crate) fn by_pegs(&self, budget: &Budget) -> Result<Vec<u64>, Stop> {
        census::by_pegs(&self.table, budget)
    }

    pub(crate) fn contains(&self, position: Position) -> bool {
        self.table.contains(position)
    }
}
