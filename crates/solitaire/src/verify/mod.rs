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
use super::{Answer, Jump, Maximize, Options, Position, Problem, Status};

/// The answer of a new search, if that came to its end.
fn finished(answer: Result<Answer, Error>) -> Result<Answer, Rejection> {
    let answer = answer.map_err(|fault| Rejection::Failed(fault.to_string()))?;
    answer.stop().map_or(Ok(answer), |stop| Err(Rejection::Stopped(stop)))
}

impl Claim {
    /// Says how the claim was confirmed, or why it was not.
    pub(crate) fn check(&self, budget: &Budget) -> Result<String, Rejection> {
        let (jumps, end, moves, sweep) = self.replay()?;
        self.check_question()?;
        let (problem, keys) = (&self.problem, &self.keys);
        let mut confirmed = vec![match (keys.status, problem.goal) {
            (Status::Unknown, _) => {
                "the jumps are legal, and the answer claims no result".to_owned()
            }
            (Status::Impossible, Some(goal)) => {
                return self.check_impossible(goal, budget).map(str::to_owned);
            }
            (Status::Impossible, None) => {
                require(!problem.is_plain(), || "with no goal, nothing is impossible".into())?;
                let most = problem.rules.pegs.unwrap_or(problem.start.len());
                return self.check_no_fewer_than(most.saturating_add(1), budget);
            }
            (Status::Solved, Some(_)) => {
                require(problem.is_end(end), || {
                    format!("the jumps end on [{}], not on the goal", problem.board.list(end))
                })?;
                "the jumps are legal and reach the goal".to_owned()
            }
            (Status::Solved, None) => {
                require(problem.is_end(end), || "the jumps leave more than most_pegs".into())?;
                format!("the jumps are legal and leave {}", counted(end.len() as u64, "peg"))
            }
        }];
        if keys.status == Status::Solved && !problem.rules_in_words().is_empty() {
            problem
                .breach(&jumps)
                .map_or(Ok(()), |it| Err(format!("the jumps are legal, but {it}")))?;
            confirmed.push("they keep the extra rules".into());
        }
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
            // With a bound on the pegs, it may be the moves that are least.
            let is_bounded = problem.rules.pegs.is_some() && self.is_about_moves();
            let seeks_fewest =
                problem.goal.is_none() && keys.maximize != Some(Maximize::Pegs) && !is_bounded;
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

    /// Plays the jumps, and compares what the answer says of them. Returns them, their end, their
    /// moves and the jumps of the last move.
    fn replay(&self) -> Result<(Vec<Jump>, Position, usize, usize), Rejection> {
        let (Problem { board, start, .. }, keys) = (&self.problem, &self.keys);
        let jumps = keys.jumps.iter().flatten().map(|jump| ends(board, jump));
        let jumps: Vec<_> =
            jumps.try_collect().map_err(|error| format!("in the jumps, {error}"))?;
        let steps = board.trace(*start, &jumps).map_err(|illegal| illegal.to_string())?;
        let end = steps.last().map_or(*start, |step| step.1);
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
        Ok((steps.into_iter().map(|step| step.0).collect(), end, moves, sweep))
    }

    fn check_impossible(&self, goal: Position, budget: &Budget) -> Result<&'static str, Rejection> {
        let Problem { ref board, start, .. } = self.problem;
        let reason = self.keys.reason.as_ref();
        Ok(match reason.ok_or_else(|| "it says impossible and gives no reason".to_owned())? {
            ReasonRecord::Exhausted { .. } | ReasonRecord::Unsat { .. } => {
                let answer = self.search_again(&Options::default(), budget)?;
                require(answer.reason().is_some(), || {
                    format!("the goal can be reached, by [{}]", answer.jumps().iter().join(" "))
                })?;
                "a new search confirms that the goal is impossible"
            }
            _ if self.problem.exact_goal().is_none() => {
                return Err(
                    "its kind of reason rules out one position, and the free holes allow more"
                        .to_owned()
                        .into(),
                );
            }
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
        })
    }

    fn check_no_fewer_than(&self, pegs: usize, budget: &Budget) -> Result<String, Rejection> {
        let Problem { ref board, start, .. } = self.problem;
        let fewer = match pegs > start.len() {
            true => "no line keeps the rules".into(),
            false => format!("no line ends on fewer than {}", counted(pegs as u64, "peg")),
        };
        match self.keys.reason.as_ref().ok_or_else(|| format!("it gives no reason why {fewer}"))? {
            ReasonRecord::PegCount if pegs == 1 && !start.is_empty() => {
                Ok(format!("every jump leaves a peg, so {fewer}"))
            }
            ReasonRecord::Class { parities } if pegs <= start.len() => {
                proofs::class_bounds(board, &self.sets(parities.as_deref())?, start, pegs)?;
                Ok(format!("by the start's class, {fewer}"))
            }
            ReasonRecord::Exits(keys) => {
                keys.refute_fewer_than(board, start, pegs, budget)?;
                Ok(format!("by class, weights and exits, {fewer}"))
            }
            ReasonRecord::Exhausted { .. } | ReasonRecord::Unsat { .. } => {
                let bound =
                    self.problem.rules.pegs.filter(|_| self.keys.status == Status::Impossible);
                let answer = finished(
                    self.problem.leaving(bound).solve_within(&Options::default(), budget),
                )?;
                let fewest = answer.final_position().len();
                require(answer.status() == Status::Impossible || fewest >= pegs, || {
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
