//! The fewest pegs, asked both as a bound on the count and one final position at a time.
//!
//! "At most k pegs" is a vague goal: it gives no hole to order the jumps by and no weight for a
//! pagoda to guard. But the class allows only a few positions of one, two or three pegs, and each
//! of those is an exact goal, often solved or refuted in milliseconds. Any one question can also
//! be very hard, so all take turns, with an effort that grows each round. Effort is counted in the
//! solver's own work, not in time, so the answer is the same on every machine.

use pegplan_base::limits::Budget;
use pegplan_base::{Outcome, SolverError, Stop};
use pegplan_planning as planning;
use pegplan_planning::{Answer, Plan, SatOptions, Statistics};

use super::{descend, pegs_left, task};
use crate::{Position, Problem};

/// About this many conflicts for each question in the first round.
const FIRST_EFFORT: u64 = 2000;
const MOST_PEGS: usize = 3;
const MOST_FINISHES: usize = 600;

pub(super) fn fewest_pegs(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let left = |plan: &Plan| pegs_left(problem, plan);
    let (mut open, unlisted) = finishes(problem);
    // Every position of fewer pegs has been refuted.
    let floor = |open: &[Position]| open.first().map_or(unlisted, |finish| finish.len());
    let (mut best, mut statistics) = (Plan::default(), Statistics::default());
    let most_effort = options.effort.unwrap_or(u64::MAX);
    let is_spent = |statistics: &Statistics| statistics.counts.conflicts >= Some(most_effort);
    let mut options = SatOptions { effort: Some(FIRST_EFFORT), ..options.clone() };
    let stop = 'rounds: loop {
        let answer = descend(problem, floor(&open), best.actions, &options, budget)?;
        statistics.absorb(answer.statistics);
        best = match answer.outcome {
            Outcome::Unknown { stop: Stop::Incomplete, best } => best.unwrap_or_default(),
            outcome => return Ok(Answer { statistics, ..outcome.into() }),
        };
        let mut next = 0;
        while let Some(&finish) = open.get(next).filter(|finish| finish.len() < left(&best)) {
            if is_spent(&statistics) {
                break 'rounds Stop::Incomplete;
            }
            let exact = Problem { goal: Some(finish), ..problem.clone() };
            let answer = planning::find_plan(&task(&exact, 0), &options, budget)?;
            statistics.absorb(answer.statistics);
            match answer.outcome {
                Outcome::Solved(plan) => best = plan,
                Outcome::Impossible(_) => drop(open.remove(next)),
                Outcome::Unknown { stop: Stop::Incomplete, .. } => next += 1,
                Outcome::Unknown { stop, .. } => break 'rounds stop,
            }
        }
        if left(&best) <= floor(&open) {
            let outcome = Outcome::Solved(Plan { is_best: true, ..best });
            return Ok(Answer { statistics, ..outcome.into() });
        }
        if is_spent(&statistics) {
            break Stop::Incomplete;
        }
        options.effort = options.effort.map(|effort| effort.saturating_mul(4));
    };
    let best = Some(Plan { is_best: false, ..best });
    Ok(Answer { statistics, ..Outcome::Unknown { stop, best }.into() })
}

/// The fewest pegs under a rule on the last move, where even the first plan may not exist. Each
/// formula asks for fewer pegs than the plan before it left.
pub(super) fn fewest_under_rules(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let (mut best, mut statistics) = (None, Statistics::default());
    loop {
        let left = best.as_ref().map_or(problem.start.len(), |plan| pegs_left(problem, plan));
        let answer = planning::find_plan(&task(problem, left.saturating_sub(1)), options, budget)?;
        statistics.absorb(answer.statistics);
        let outcome = match (answer.outcome, best) {
            (Outcome::Solved(plan), _) if pegs_left(problem, &plan) > problem.class_bound() => {
                best = Some(Plan { is_best: false, ..plan });
                continue;
            }
            (Outcome::Solved(plan), _) | (Outcome::Impossible(_), Some(plan)) => {
                Outcome::Solved(Plan { is_best: true, ..plan })
            }
            (Outcome::Unknown { stop, .. }, best) => Outcome::Unknown { stop, best },
            (impossible, None) => impossible,
        };
        return Ok(Answer { statistics, outcome, ..answer });
    }
}

/// The smallest positions of the start's class, fewest pegs first and up to symmetry, and the
/// first number of pegs that is not listed.
fn finishes(problem: &Problem) -> (Vec<Position>, usize) {
    let symmetries = problem.symmetries();
    let (mut listed, mut pegs) = (Vec::new(), problem.class_bound());
    while pegs <= MOST_PEGS && pegs < problem.start.len() {
        let level: Vec<Position> = problem
            .ends(pegs)
            .0
            .filter(|&finish| symmetries.iter().all(|turn| finish.0 <= turn.position(finish).0))
            .take(MOST_FINISHES + 1)
            .collect();
        if level.len() > MOST_FINISHES {
            break;
        }
        listed.extend(level);
        pegs += 1;
    }
    (listed, pegs)
}
