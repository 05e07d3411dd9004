//! Beams of growing width, from the start and from the goal.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use tracing::debug;

use super::beam::{self, Run};
use super::bitboard::jumps_along;
use crate::{Jump, Outcome, Position, Problem, Reason, outcome};

const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;
/// Beams up to this width solve most problems, and together cost less than one linear programme.
pub(super) const NARROW_WIDTH: usize = 64;

/// A greedy search that can be paused between widths for other methods to have their turn.
pub(crate) struct Greedy<'a> {
    problem: &'a Problem,
    width: usize,
    /// The jumps that a line needs to reach the goal, or few enough pegs.
    depth: usize,
    /// The line from the start that has come nearest to the aim.
    best: Vec<Position>,
}

impl<'a> Greedy<'a> {
    /// `problem` must have passed the peg count and class checks.
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let depth =
            problem.start.len() - problem.goal.map_or_else(|| problem.enough_pegs(), Position::len);
        Self { problem, width: FIRST_WIDTH, depth, best: vec![problem.start] }
    }

    /// Runs the widths not yet tried, up to `widest`. `None` leaves the problem open.
    pub(crate) fn widen_to(
        &mut self,
        widest: usize,
        budget: &Budget,
    ) -> Result<Option<Outcome>, Stop> {
        // Its buffers go with it, which leaves the memory to the next method.
        let beam = &mut beam::for_board(&self.problem.board, self.depth, budget);
        while self.width <= widest {
            budget.progress(&format!("greedy search, {} positions wide", self.width), 0, 0);
            let outcome = match self.forward(beam)? {
                None => self.backward(beam)?,
                decided => decided,
            };
            debug!(width = self.width, decided = outcome.is_some(), "beam finished");
            if outcome.is_some() {
                return Ok(outcome);
            }
            self.width = self.width.checked_mul(WIDENING).ok_or(Stop::Incomplete)?;
        }
        Ok(None)
    }

    /// The jumps that have come nearest to the aim so far.
    pub(crate) fn best(&self) -> Vec<Jump> {
        jumps_along(&self.problem.board, &self.best)
    }

    fn forward(&mut self, beam: &mut Run) -> Result<Option<Outcome>, Stop> {
        let Problem { start, goal, .. } = *self.problem;
        let run = beam(start, goal.unwrap_or_default(), self.width);
        // Nearest is fewest holes from the goal, which for the fewest pegs is the empty board.
        let distance = |position: &Position| (position.0 ^ goal.unwrap_or_default().0).count_ones();
        let nearest =
            (0..run.line.len()).min_by_key(|&index| distance(&run.line[index])).unwrap_or(0);
        if distance(&run.line[nearest]) < distance(&self.best[self.best.len() - 1]) {
            self.best = run.line[..=nearest].to_vec();
        }
        let exhausted = run.exhausted.map(|positions| Reason::Exhausted { positions });
        let outcome = match goal {
            Some(goal) if self.best.last() == Some(&goal) => Some(outcome::reached(self.best())),
            Some(_) => exhausted.map(Outcome::Impossible),
            None if self.best.len() > self.depth => {
                Some(outcome::at_class_bound(self.problem, self.best()))
            }
            None => exhausted.map(|proof| outcome::fewest(self.problem, self.best(), proof)),
        };
        run.stop.map_or(Ok(outcome), Err)
    }

    /// Undoing a jump on a position is playing it on the complement, so the game from the goal's
    /// complement to the start's is the same game backwards.
    fn backward(&mut self, beam: &mut Run) -> Result<Option<Outcome>, Stop> {
        let Problem { ref board, start, goal: Some(goal), .. } = *self.problem else {
            return Ok(None);
        };
        let run = beam(board.complement(goal), board.complement(start), self.width);
        let line: Vec<Position> =
            run.line.iter().rev().map(|&position| board.complement(position)).collect();
        let outcome = if line[0] == start {
            Some(outcome::reached(jumps_along(board, &line)))
        } else {
            run.exhausted.map(|positions| Outcome::Impossible(Reason::Exhausted { positions }))
        };
        run.stop.map_or(Ok(outcome), Err)
    }
}
