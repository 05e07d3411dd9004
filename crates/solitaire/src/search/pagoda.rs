//! Pagoda weights (Conway and Boardman), found by linear programming and checked in integers.
//!
//! If `weight(from) + weight(over) >= weight(to)` for every jump, no jump raises the total weight
//! of the pegs, so a goal that outweighs the start cannot be reached.

use microlp::{ComparisonOp, OptimizationDirection};
use tracing::debug;

use crate::{Position, Problem};

/// Weights for the board's holes, in canonical order, that prove `goal` out of reach.
pub(crate) fn refute(problem: &Problem, goal: Position) -> Option<Vec<i64>> {
    let board = &problem.board;
    let gains: Vec<i64> = board
        .holes()
        .iter()
        .map(|&hole| i64::from(goal.contains(hole)) - i64::from(problem.start.contains(hole)))
        .collect();
    let lines: Vec<[usize; 3]> = board
        .jumps()
        .iter()
        .map(|jump| [jump.from, jump.over, jump.to].map(|hole| board.rank(hole)))
        .collect();
    let real = solve(&gains, &lines);
    debug!(found = real.is_some(), "pagoda programme solved");
    let real = real?;
    let scaled = |scale: f64, raise: i64| {
        real.iter().map(|weight| (weight * scale).round() as i64 + raise).collect::<Vec<_>>()
    };
    // Small multiples give weights that a person can check. Failing those, raising every weight by
    // two pays for any rounding in a jump, and a large scale pays for the raise.
    let small = (1..=120).map(|scale| scaled(f64::from(scale), 0));
    small.chain([1e3, 1e6].map(|scale| scaled(scale, 2))).find(|weights| {
        weights.iter().all(|weight| weight.abs() < 1 << 50)
            && lines.iter().all(|&[from, over, to]| weights[from] + weights[over] >= weights[to])
            && weights.iter().zip(&gains).map(|(weight, gain)| weight * gain).sum::<i64>() > 0
    })
}

/// The real weights of least absolute sum under which the goal gains at least 1 on the start.
fn solve(gains: &[i64], lines: &[[usize; 3]]) -> Option<Vec<f64>> {
    let mut programme = microlp::Problem::new(OptimizationDirection::Minimize);
    // Each weight is a positive part less a negative one.
    let parts: Vec<_> = gains
        .iter()
        .map(|_| [(); 2].map(|()| programme.add_var(1.0, (0.0, f64::INFINITY))))
        .collect();
    let term = |hole: usize, factor: f64| [(parts[hole][0], factor), (parts[hole][1], -factor)];
    for &[from, over, to] in lines {
        programme.add_constraint(
            [term(from, 1.0), term(over, 1.0), term(to, -1.0)].into_iter().flatten(),
            ComparisonOp::Ge,
            0.0,
        );
    }
    let gain = gains
        .iter()
        .enumerate()
        .filter(|&(_, &gain)| gain != 0)
        .flat_map(|(hole, &gain)| term(hole, gain as f64));
    programme.add_constraint(gain, ComparisonOp::Ge, 1.0);
    let solution = programme.solve().ok()?.into_solution().ok()?;
    Some(
        parts
            .iter()
            .map(|&[plus, minus]| solution.var_value(plus) - solution.var_value(minus))
            .collect(),
    )
}
