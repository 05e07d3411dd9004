//! What an engine finds: jumps, a proof that there are none, or the limit that stopped it.

use pegplan_base::Stop;

use super::{Certificate, Jump, Position, Problem};

/// An engine's result, before its jumps are replayed. The best line of an unknown one is that
/// which came nearest to the aim.
pub type Outcome = pegplan_base::Outcome<Line, Reason>;

/// Jumps from the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub(crate) jumps: Vec<Jump>,
    /// Why no game ends on fewer pegs, where the fewest were asked for and are above one.
    pub(crate) reason: Option<Reason>,
}

/// A line to an exact goal.
pub(crate) fn reached(jumps: Vec<Jump>) -> Outcome {
    Outcome::Solved(Line { jumps, reason: None })
}

/// A search that a limit stopped, with its best line.
pub(crate) fn stopped(stop: Stop, jumps: Vec<Jump>) -> Outcome {
    Outcome::Unknown { stop, best: Some(Line { jumps, reason: None }) }
}

/// A line to the fewest pegs. `proof` shows that no line is longer; it is dropped where the
/// class shows the same, as that is easier to check.
pub(crate) fn fewest(problem: &Problem, jumps: Vec<Jump>, proof: Reason) -> Outcome {
    if problem.start.len() - jumps.len() <= problem.class_bound() {
        at_class_bound(problem, jumps)
    } else {
        Outcome::Solved(Line { jumps, reason: Some(proof) })
    }
}

/// A line that ends on [`Problem::class_bound`] pegs.
pub(crate) fn at_class_bound(problem: &Problem, jumps: Vec<Jump>) -> Outcome {
    let above_one = problem.start.len() - jumps.len() > 1;
    let reason =
        above_one.then(|| Reason::Class { parities: problem.board.classes().bounding().to_vec() });
    Outcome::Solved(Line { jumps, reason })
}

/// The pegs that the solution leaves, if `outcome` is one.
pub(crate) fn pegs_left(outcome: &Outcome, problem: &Problem) -> Option<usize> {
    outcome.plan().map(|line| problem.start.len() - line.jumps.len())
}

/// The proof that a goal cannot be reached, or that no game ends on fewer pegs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Each jump removes one peg and leaves one, which the two peg counts do not allow.
    PegCount,
    /// No jump changes whether the number of pegs on certain holes is odd or even.
    #[non_exhaustive]
    Class {
        /// The sets of holes whose parity tells the start from every position aimed at.
        parities: Vec<Position>,
    },
    /// No jump raises the total weight of the pegs, and the goal outweighs the start.
    #[non_exhaustive]
    Pagoda {
        /// A weight for each hole, in canonical order.
        weights: Vec<i64>,
    },
    /// The jumps that must be the first or the last to touch certain regions lose more weight than
    /// there is to lose.
    #[non_exhaustive]
    Exits {
        /// The weights and the regions, case by case.
        certificate: Certificate,
    },
    /// A search that left nothing out found no way.
    #[non_exhaustive]
    Exhausted {
        /// The number of positions that it went through.
        positions: u64,
    },
    /// A SAT solver refuted a formula that has a model for every plan.
    #[non_exhaustive]
    Unsat {
        /// The number of steps in the formula.
        horizon: usize,
        /// It was an outside solver, and the planner's own search could not confirm its word.
        unconfirmed: bool,
    },
}

/// The outcomes that take no search: nothing to do, a rule that plainly cannot be kept, or a no by
/// peg count or class.
pub(crate) fn settle_at_once(problem: &Problem) -> Option<Outcome> {
    let start = problem.start;
    if (start.len() <= 1 || !problem.seeks_fewest())
        && problem.is_end(start)
        && problem.breach(&[]).is_none()
    {
        return Some(reached(Vec::new()));
    }
    if problem.obstacle().is_some() {
        return Some(Outcome::Impossible(Reason::Exhausted { positions: 1 }));
    }
    if let Some(most) = problem.rules.pegs.filter(|&most| most < problem.class_bound()) {
        let parities = problem.board.classes().bounding().to_vec();
        let reason = if most == 0 { Reason::PegCount } else { Reason::Class { parities } };
        return Some(Outcome::Impossible(reason));
    }
    let goal = problem.exact_goal()?;
    if goal == start {
        return Some(Outcome::Impossible(Reason::Exhausted { positions: 1 }));
    }
    if goal.len() >= start.len() || goal.is_empty() {
        return Some(Outcome::Impossible(Reason::PegCount));
    }
    let holes = problem.board.classes().separating(start, goal)?;
    Some(Outcome::Impossible(Reason::Class { parities: vec![holes] }))
}
