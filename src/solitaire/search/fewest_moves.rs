//! From any solution to one with the fewest moves.

use std::cell::RefCell;

use super::levels::{Shortest, with_levels};
use super::portfolio::{decided, levels_or_sweep, positions_worth_a_sweep};
use super::sweep::Sweep;
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::{Engine, Jump, Problem};

/// Shortens `solution`, keeping its final number of pegs, until it is proved shortest or a limit
/// stops the search. Also names the engine that ran last.
pub(crate) fn fewest_moves(
    problem: &Problem,
    solution: Vec<Jump>,
    engine: Engine,
    budget: &Budget,
) -> (Shortest, Option<Stop>, Engine) {
    let best = RefCell::new(Shortest { lower_bound: solution.len().min(1), jumps: solution });
    let is_proved = || best.borrow().is_proved();
    let by_levels = |most| {
        with_levels!(problem, budget, |levels| levels.shorten(&mut best.borrow_mut(), most))?;
        Ok(is_proved().then_some(()))
    };
    let by_sweep = |sweep: &Sweep| {
        let jumps = sweep.winning()?.fewest_moves(budget)?.expect("a solution is known");
        let mut best = best.borrow_mut();
        best.jumps = jumps;
        best.lower_bound = best.moves();
        Ok(())
    };
    let (searched, engine) = match engine {
        _ if is_proved() => (Ok(()), if engine == Engine::Exact { engine } else { Engine::Greedy }),
        Engine::Greedy => (by_levels(u64::MAX).and_then(decided), engine),
        _ => {
            // A round of this search holds several meetings and a beam.
            let positions = positions_worth_a_sweep(problem) / 4;
            (levels_or_sweep(problem, budget, 2, positions, by_levels, by_sweep), Engine::Exact)
        }
    };
    let stop = searched.err().filter(|_| !is_proved());
    (best.into_inner(), stop, engine)
}
