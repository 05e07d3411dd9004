//! Finds a line by passes over the table, or proves that there is none.
//!
//! A proof needs only the last few tiers, and a line needs them all. So where another method has
//! already failed to find a line, or memory is short, tiers are forgotten, and a line that turns
//! up after all is found again in parts.

use pegplan_base::Stop;
use tracing::debug;

use super::DenseSearch;
use super::links::PassDirection;
use crate::search::lines::{line_from, line_to};
use crate::{Jump, Outcome, Position, Problem, Reason, outcome};

/// Two passes that meet among the fullest tiers hold those tiers twice and fill them twice. So
/// the pass from the goal goes on only while it is this many times cheaper.
const UPWARD_HANDICAP: usize = 3;
/// How often a line may be halved to save memory.
const SPLITS: usize = 3;

enum Meeting {
    Line(Vec<Jump>),
    /// The number of positions that show there is no line.
    Missed(u64),
}

impl DenseSearch<'_> {
    /// Reaches the goal or the fewest pegs, or proves that it cannot be done. `best` is the best
    /// line of another method, if one was tried.
    pub(crate) fn decide(&self, best: Option<Vec<Jump>>) -> Result<Outcome, Stop> {
        let Problem { ref board, start, goal, .. } = *self.problem;
        let forgets = best.is_some() || self.budget.fits(self.most_bytes(1)).is_err();
        if let Some(goal) = goal {
            return Ok(match self.meet(start, goal, if forgets { SPLITS } else { 0 })? {
                Meeting::Line(jumps) => outcome::reached(jumps),
                Meeting::Missed(positions) => Outcome::Impossible(Reason::Exhausted { positions }),
            });
        }
        let best = best.unwrap_or_default();
        let mut pass = self.pass(PassDirection::Forward, &[start], forgets)?;
        let sparser = self.descend(&mut pass, (start.len() - best.len()).saturating_sub(1))?;
        let proof = Reason::Exhausted { positions: pass.positions };
        let jumps = match sparser.iter().copied().min_by_key(|end| end.0) {
            None => best,
            Some(end) if !forgets => {
                line_to(board, start, end, &|position| pass.table.contains(position))
            }
            Some(end) => {
                drop(pass);
                self.line(start, end, SPLITS)?
            }
        };
        Ok(outcome::fewest(self.problem, jumps, proof))
    }

    /// Passes down from the start and up from the goal, always on the cheaper side, until the two
    /// have every tier between them. A line would then step from the one table into the other.
    /// With `splits` above zero, tiers are forgotten.
    fn meet(&self, start: Position, goal: Position, splits: usize) -> Result<Meeting, Stop> {
        let board = &self.problem.board;
        let mut down = self.pass(PassDirection::Forward, &[start], splits > 0)?;
        let mut up = self.pass(PassDirection::Backward, &[goal], splits > 0)?;
        let (top, bottom) = (down.tier, up.tier);
        up.advance(None, self.budget)?;
        while down.tier >= up.tier {
            self.budget.progress(
                "filling the table from both ends",
                (top - down.tier + up.tier - bottom) as u64,
                (top - bottom) as u64,
            );
            if down.next_cost() <= UPWARD_HANDICAP * up.next_cost() { &mut down } else { &mut up }
                .advance(None, self.budget)?;
        }
        debug!(
            from_start = down.positions,
            from_goal = up.positions,
            tier = down.tier,
            "the passes met"
        );
        while down.tier >= bottom {
            let tier = down.tier as usize;
            down.advance(Some(&up.table), self.budget)?;
            let Some(middle) =
                down.table.tier(tier).find_map(|(run, _)| down.table.positions(run).next())
            else {
                continue;
            };
            let parts = if splits > 0 {
                drop((down, up));
                [self.line(start, middle, splits - 1)?, self.line(middle, goal, splits - 1)?]
            } else {
                let wins = &|position| up.table.contains(position);
                [
                    line_to(board, start, middle, &|position| down.table.contains(position)),
                    line_from(board, middle, goal.len(), wins),
                ]
            };
            return Ok(Meeting::Line(parts.concat()));
        }
        Ok(Meeting::Missed(down.positions + up.positions))
    }

    /// A line between two positions that are known to have one.
    fn line(&self, start: Position, end: Position, splits: usize) -> Result<Vec<Jump>, Stop> {
        let meeting = match self.meet(start, end, 0) {
            Err(Stop::Memory { .. }) if splits > 0 => self.meet(start, end, splits),
            meeting => meeting,
        };
        match meeting? {
            Meeting::Line(jumps) => Ok(jumps),
            Meeting::Missed(_) => unreachable!("a pass has been from the one to the other"),
        }
    }
}
