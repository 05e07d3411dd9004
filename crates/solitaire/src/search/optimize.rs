//! From any line to the best: the fewest moves, the most pegs stranded, or the longest sweep.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::findings::{Greatest, Shortest};
use super::levels::Levels;
use crate::position::sweep;
use crate::{Engine, Jump, Problem};

/// Shortens `solution` until it is proved shortest or a limit stops the search. Where the fewest
/// pegs are sought, it keeps their number. Also names the engine that ran last.
pub(crate) fn fewest_moves(
    problem: &Problem,
    solution: Vec<Jump>,
    engine: Engine,
    budget: &Budget,
) -> (Shortest, Option<Stop>, Engine) {
    let mut best = Shortest { lower_bound: solution.len().min(1), jumps: solution };
    if best.is_proved() {
        return (best, None, if engine == Engine::Exact { engine } else { Engine::Greedy });
    }
    let left = problem.start.len() - best.jumps.len();
    let others = problem.end_sizes().filter(|&pegs| pegs != left && !problem.seeks_fewest());
    let mut sizes: Vec<usize> = others.chain([left]).collect();
    let searched = Levels::under_rules(problem, budget).and_then(|levels| {
        while let Some(pegs) = sizes.pop() {
            let shortened = levels.shorten(&mut best, pegs);
            // What is proved of the lines to so many pegs says nothing of the others.
            best.lower_bound = if sizes.is_empty() { best.lower_bound } else { 1 };
            shortened?;
        }
        Ok(())
    });
    let stop = searched.err().filter(|_| !best.is_proved());
    (best, stop, if engine == Engine::Greedy { engine } else { Engine::Exact })
}

/// The line that leaves the most pegs and no jump. Even if a limit stops the search, it leaves no jump.
pub(crate) fn most_stranded(problem: &Problem, budget: &Budget) -> (Greatest, Option<Stop>) {
    let (mut position, mut jumps) = (problem.start, Vec::new());
    while let Some(&jump) = problem.board.jumps().iter().find(|jump| jump.is_legal_in(position)) {
        position = position.toggled(jump);
        jumps.push(jump);
    }
    let upper_bound = problem.start.len() - usize::from(!jumps.is_empty());
    Greatest { jumps, value: position.len(), upper_bound }
        .after(|best| Levels::new(problem, budget).strand(best))
}

/// Of the solutions that leave as many pegs as `solution`, one whose last move has the most jumps.
pub(crate) fn longest_sweep(
    problem: &Problem,
    solution: Vec<Jump>,
    budget: &Budget,
) -> (Greatest, Option<Stop>) {
    Greatest { value: sweep(&solution), upper_bound: solution.len(), jumps: solution }
        .after(|best| Levels::new(problem, budget).lengthen_last_move(best))
}
