//! From any solution to one with the fewest moves.

use std::cell::RefCell;

use super::levels::{Shortest, with_levels};
use super::portfolio::{sweep_or, unless_out_of_memory};
use super::sweep::Sweep;
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::{Engine, Jump, Problem};

/// A first beam settles small problems, and gives the others a good line to show if they are stopped.
const FIRST_WIDTH: usize = 1 << 10;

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
    let beam = |width| {
        with_levels!(problem, budget, |levels| levels.shorten(&mut best.borrow_mut(), width))
    };
    let widen = || {
        let widths = std::iter::successors(Some(FIRST_WIDTH), |width| width.checked_mul(4));
        widths.take_while(|_| !is_proved()).try_for_each(beam)
    };
    let by_sweep = |sweep: &Sweep| {
        let jumps = sweep.winning()?.fewest_moves(budget)?.expect("a solution is known");
        let mut best = best.borrow_mut();
        best.jumps = jumps;
        best.lower_bound = best.moves();
        Ok(())
    };
    let mut last_engine = if engine == Engine::Exact { engine } else { Engine::Greedy };
    let mut escalate = || {
        if engine == Engine::Greedy {
            return widen();
        }
        if engine == Engine::Auto && !is_proved() {
            unless_out_of_memory(beam(FIRST_WIDTH).map(Some))?;
        }
        if is_proved() {
            return Ok(());
        }
        last_engine = Engine::Exact;
        sweep_or(problem, budget, 2, by_sweep, widen)
    };
    let stop = escalate().err().filter(|_| !is_proved());
    (best.into_inner(), stop, last_engine)
}
