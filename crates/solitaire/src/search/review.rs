//! Where a game was lost, and what would have kept it.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::portfolio::full_answer;
use crate::{Jump, Outcome, Problem, outcome};

/// What is proved of a game. To win is to reach the goal or, if there is none, the fewest pegs that
/// the start allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Review {
    Won,
    /// It can still be won, by going on with `next`.
    Open {
        next: Jump,
    },
    /// The jump at `index` put a win out of reach. There is none to play `instead` if the game had
    /// been won before it.
    Lost {
        index: usize,
        instead: Option<Jump>,
    },
    /// No game from the start wins.
    Hopeless,
}

/// Judges `jumps`, which must be legal from the start. Also gives the fewest pegs, if those are the aim.
pub(crate) fn review(
    problem: &Problem,
    jumps: &[Jump],
    budget: &Budget,
) -> Result<(Review, Option<usize>), Stop> {
    let left = problem.start.len() - jumps.len();
    let fewest = match problem.seeks_fewest() {
        true if problem.is_plain() && left <= problem.class_bound() => Some(left),
        true => outcome::pegs_left(&full_answer(problem, budget)?, problem),
        false => None,
    };
    // The positions that can win come first, so the last of them tells all. Going back from the end
    // spends least, as each proof costs a fraction of the one that is a jump earlier.
    for index in (0..=jumps.len()).rev() {
        let rest = &problem.after(&jumps[..index]);
        if let Outcome::Solved(line) = full_answer(rest, budget)?
            && fewest.is_none_or(|pegs| rest.start.len() - line.jumps.len() == pegs)
        {
            let review = match line.jumps.first().copied() {
                instead if index < jumps.len() => Review::Lost { index, instead },
                Some(next) => Review::Open { next },
                None => Review::Won,
            };
            return Ok((review, fewest));
        }
    }
    Ok((Review::Hopeless, fewest))
}
