//! Checks an answer that claims the most pegs stranded, or the longest last move.

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::verify::{Rejection, require};

use super::{Claim, finished};
use crate::{Maximize, Options, Position, Status};

impl Claim {
    /// Refuses keys that no question has together, as the check of one would vouch for the other.
    pub(super) fn check_question(&self) -> Result<(), Rejection> {
        let Some(what) = self.keys.maximize else { return Ok(()) };
        let options = Options::default().fewest_moves(self.keys.minimize.is_some());
        require(self.problem.rules.pegs.is_none(), || {
            "most_pegs does not go with maximize".into()
        })?;
        Ok(what.check(&self.problem, &options)?)
    }

    /// What was confirmed of a maximum, and what was not, given the replayed `end` and `sweep`.
    pub(super) fn check_maximum(
        &self,
        end: Position,
        sweep: usize,
        claims_optimal: bool,
        budget: &Budget,
    ) -> Result<Vec<String>, Rejection> {
        let (keys, mut confirmed) = (&self.keys, Vec::new());
        let Some(what) = keys.maximize else { return Ok(confirmed) };
        let measure = |end: Position, sweep| if what == Maximize::Pegs { end.len() } else { sweep };
        let (value, most) = match what {
            Maximize::Pegs => (end.len(), "the most pegs that can be stranded"),
            Maximize::Sweep => (sweep, "the most jumps in a last move"),
        };
        if what == Maximize::Pegs && (keys.status == Status::Solved || keys.upper_bound.is_some()) {
            let left = self.problem.board.legal_jumps(end);
            require(left.is_empty(), || format!("the jump {} is still left", left[0]))?;
            confirmed.push("no jump is left".into());
        }
        require(keys.upper_bound.is_none_or(|bound| bound >= value), || {
            format!("upper_bound is below the jumps' own {value}")
        })?;
        if claims_optimal {
            let best = finished(self.problem.maximize_within(what, &Options::default(), budget))?;
            let greatest = measure(best.final_position(), best.sweep());
            require(greatest == value, || {
                let jumps = best.jumps().iter().join(" ");
                format!("[{jumps}] make it {greatest}, so {value} is not {most}")
            })?;
            confirmed.push(format!("a new search confirms that {value} is {most}"));
        } else if let Some(bound) = keys.upper_bound {
            confirmed.push(format!("its upper bound of {bound} was not checked"));
        }
        Ok(confirmed)
    }
}
