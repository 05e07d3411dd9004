//! Where a game was lost, and what would have kept it.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::portfolio::full_answer;
use crate::{Jump, Outcome, Position, Problem, outcome};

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

/// Judges `jumps`, which must be legal from the start. Also gives the pegs that a win leaves.
pub(crate) fn review(
    problem: &Problem,
    jumps: &[Jump],
    budget: &Budget,
) -> Result<(Review, usize), Stop> {
    let mut position = jumps.iter().copied().fold(problem.start, Position::toggled);
    let pegs = match problem.goal {
        Some(goal) => goal.len(),
        None if position.len() <= problem.class_bound() => position.len(),
        None => {
            outcome::pegs_left(&full_answer(problem, budget)?, problem).ok_or(Stop::Incomplete)?
        }
    };
    // The positions that can win come first, so the last of them tells all. Going back from the end
    // spends least, as each proof costs a fraction of the one that is a jump earlier.
    for index in (0..=jumps.len()).rev() {
        let rest = &problem.starting_at(position);
        if let Outcome::Solved(line) = full_answer(rest, budget)?
            && position.len() - line.jumps.len() == pegs
        {
            let review = match line.jumps.first().copied() {
                instead if index < jumps.len() => Review::Lost { index, instead },
                Some(next) => Review::Open { next },
                None => Review::Won,
            };
            return Ok((review, pegs));
        }
        position = jumps[..index].last().map_or(position, |&jump| position.toggled(jump));
    }
    Ok((Review::Hopeless, pegs))
}
