//! Rechecks a saved answer: directly where it holds a proof, and by searching again where not.

mod claim;
mod exits;
mod maximum;
mod proofs;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::text::counted;
use pegplan_base::verify::{Rejection, require};
use serde_json::Value;

pub(crate) use self::claim::Claim;
use super::json::reason::{ReasonRecord, ends, holes};
use super::{Answer, Maximize, Options, Position, Problem, Status};

/// The answer of a new search, if that came to its end.
fn finished(answer: Result<Answer, Error>) -> Result<Answer, Rejection> {
    let answer = answer.map_err(|fault| Rejection::Failed(fault.to_string()))?;
    answer.stop().map_or(Ok(answer), |stop| Err(Rejection::Stopped(stop)))
}

impl Claim {
    /// Says how the claim was confirmed, or why it was not.
    pub(crate) fn check(&self, budget: &Budget) -> Result<String, Rejection> {
        let (end, moves, sweep) = self.replay()?;
        self.check_question()?;
        let keys = &self.keys;
        let mut confirmed = vec![match (keys.status, self.problem.goal) {
            (Status::Unknown, _) => {
                "the jumps are legal, and the answer claims no result".to_owned()
            }
            (Status::Impossible, Some(goal)) => {
                return self.check_impossible(goal, budget).map(str::to_owned);
            }
            (Status::Impossible, None) => {
                let most = keys
                    .most_pegs
                    .ok_or_else(|| "with no goal, nothing is impossible".to_owned())?;
                return self.check_no_fewer_than(most.saturating_add(1), budget);
            }
            (Status::Solved, Some(goal)) => {
                require(end == goal, || {
                    format!("the jumps end on [{}], not on the goal", self.problem.board.list(end))
                })?;
                "the jumps are legal and reach the goal".to_owned()
            }
            (Status::Solved, None) => {
                require(keys.most_pegs.is_none_or(|most| end.len() <= most), || {
                    "the jumps leave more than most_pegs".into()
                })?;
                format!("the jumps are legal and leave {}", counted(end.len() as u64, "peg"))
            }
        }];
        let claims_optimal = keys.status == Status::Solved && keys.optimal != Some(false);
        if let Some(bound @ 1..) = keys.lower_bound
            && !(claims_optimal && self.is_about_moves())
        {
            confirmed.push(format!(
                "its lower bound of {} was not checked",
                counted(bound as u64, "move")
            ));
        }
        if claims_optimal {
            let seeks_fewest = self.problem.goal.is_none() && keys.maximize != Some(Maximize::Pegs);
            if seeks_fewest && end.len() > 1 {
                confirmed.push(self.check_no_fewer_than(end.len(), budget)?);
            }
            if self.is_about_moves() {
                let fewest =
                    self.search_again(&Options::default().fewest_moves(true), budget)?.moves();
                require(fewest == moves, || {
                    format!(
                        "{} are enough, so {moves} are not the fewest",
                        counted(fewest as u64, "move")
                    )
                })?;
                confirmed.push(format!("a new search confirms that {moves} is the fewest moves"));
            }
        }
        confirmed.extend(self.check_maximum(end, sweep, claims_optimal, budget)?);
        Ok(confirmed.join("; "))
    }

    /// Plays the jumps, and compares what the answer says of them. Returns their end, their moves
    /// and the jumps of the last move.
    fn replay(&self) -> Result<(Position, usize, usize), Rejection> {
        let (Problem { board, start, .. }, keys) = (&self.problem, &self.keys);
        let jumps = keys.jumps.iter().flatten().map(|jump| ends(board, jump));
        let jumps: Vec<_> =
            jumps.try_collect().map_err(|error| format!("in the jumps, {error}"))?;
        let end = board.play(*start, &jumps).map_err(|illegal| illegal.to_string())?;
        let moves = jumps.len() - jumps.windows(2).filter(|pair| pair[0].1 == pair[1].0).count();
        let sweep = jumps.chunk_by(|one, next| one.1 == next.0).last().map_or(0, <[_]>::len);
        if let Some(claimed) = &keys.r#final {
            require(holes(board, claimed)? == end, || {
                format!("the jumps end on [{}], not on final", board.list(end))
            })?;
        }
        for (key, claimed, found) in [
            ("pegs", keys.pegs, end.len()),
            ("moves", keys.moves, moves),
            ("sweep", keys.sweep, sweep),
        ] {
            require(claimed.is_none_or(|claimed| claimed == found), || {
                format!("by the jumps, {key} is {found}")
            })?;
        }
        require(keys.lower_bound.is_none_or(|bound| bound <= moves), || {
            format!("lower_bound is above the jumps' own {moves} moves")
        })?;
        Ok((end, moves, sweep))
    }

    fn check_impossible(&self, goal: Position, budget: &Budget) -> Result<&'static str, Rejection> {
        let Problem { ref board, start, .. } = self.problem;
        let reason = self.keys.reason.as_ref();
        Ok(match reason.ok_or_else(|| "it says impossible and gives no reason".to_owned())? {
            ReasonRecord::PegCount => {
                proofs::peg_count(start, goal)?;
                "the peg counts rule the goal out"
            }
            ReasonRecord::Class { parities } => {
                proofs::class_separates(board, &self.sets(parities.as_deref())?, start, goal)?;
                "every jump keeps a parity in which the start and the goal differ"
            }
            ReasonRecord::Pagoda { weights } => {
                proofs::pagoda(board, weights, start, goal)?;
                "no jump raises the total weight, and the goal outweighs the start"
            }
            ReasonRecord::Exits(keys) => {
                keys.refute_goal(board, start, goal, budget)?;
                "in every case, the exits that must be played lose more weight than there is to lose"
            }
            ReasonRecord::Exhausted { .. } | ReasonRecord::Unsat { .. } => {
                let answer = self.search_again(&Options::default(), budget)?;
                require(answer.reason().is_some(), || {
                    format!("the goal can be reached, by [{}]", answer.jumps().iter().join(" "))
                })?;
                "a new search confirms that the goal is impossible"
            }
        })
    }

    fn check_no_fewer_than(&self, pegs: usize, budget: &Budget) -> Result<String, Rejection> {
        let Problem { ref board, start, .. } = self.problem;
        let fewer = format!("no line ends on fewer than {}", counted(pegs as u64, "peg"));
        match self.keys.reason.as_ref().ok_or_else(|| format!("it gives no reason why {fewer}"))? {
            ReasonRecord::Class { parities } if self.keys.status == Status::Solved => {
                proofs::class_bounds(board, &self.sets(parities.as_deref())?, start, pegs)?;
                Ok(format!("by the start's class, {fewer}"))
            }
            ReasonRecord::Exits(keys) => {
                keys.refute_fewer_than(board, start, pegs, budget)?;
                Ok(format!("by class, weights and exits, {fewer}"))
            }
            ReasonRecord::Exhausted { .. } | ReasonRecord::Unsat { .. } => {
                let answer = self.search_again(&Options::default(), budget)?;
                let fewest = answer.final_position().len();
                require(fewest >= pegs, || {
                    format!("the jumps [{}] leave only {fewest}", answer.jumps().iter().join(" "))
                })?;
                Ok(format!("a new search confirms that {fewer}"))
            }
            _ => Err(format!("its kind of reason cannot show that {fewer}").into()),
        }
    }

    fn search_again(&self, options: &Options, budget: &Budget) -> Result<Answer, Rejection> {
        finished(self.problem.solve_within(options, budget))
    }

    /// The sets of a class argument. If it lists none the board's are tried, and checked as any others.
    fn sets(&self, listed: Option<&[Value]>) -> Result<Vec<Position>, String> {
        match listed {
            Some(sets) => sets.iter().map(|set| holes(&self.problem.board, set)).collect(),
            None => Ok(self.problem.board.classes().bounding().to_vec()),
        }
    }
}
