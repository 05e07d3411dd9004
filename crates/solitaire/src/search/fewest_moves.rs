//! From any solution to one with the fewest moves.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::levels::{Shortest, with_levels};
use crate::{Engine, Jump, Problem};

/// Shortens `solution`, keeping its final number of pegs, until it is proved shortest or a limit
/// stops the search. Also names the engine that ran last.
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
    let searched = with_levels!(problem, budget, |levels| levels.shorten(&mut best));
    let stop = searched.err().filter(|_| !best.is_proved());
    (best, stop, if engine == Engine::Greedy { engine } else { Engine::Exact })
}
