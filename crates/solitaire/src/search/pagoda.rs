//! Pagoda weights (Conway and Boardman), found by linear programming and checked in integers.
//!
//! If `weight(from) + weight(over) >= weight(to)` for every jump, no jump raises the total weight
//! of the pegs, so a goal that outweighs the start cannot be reached.

use pegplan_planning::lp::{PagodaProgramme, Scale, Terms, roundings};
use tracing::debug;

use crate::{Jump, Position, Problem};

/// Weights for the board's holes, in canonical order, that prove `goal` out of reach.
pub(crate) fn refute(problem: &Problem, goal: Position) -> Option<Vec<i64>> {
    let board = &problem.board;
    let gain = |&hole| i64::from(goal.contains(hole)) - i64::from(problem.start.contains(hole));
    let gains: Vec<i64> = board.holes().iter().map(gain).collect();
    let ranks = |jump: &Jump| [jump.from, jump.over, jump.to].map(|hole| board.rank(hole));
    let triples: Vec<[usize; 3]> = board.jumps().iter().map(ranks).collect();
    let reals = solve(&gains, &triples);
    debug!(found = reals.is_some(), "pagoda programme solved");
    let reals = reals?;
    let is_proof = |weights: &Vec<i64>| {
        triples.iter().all(|&[from, over, to]| weights[from] + weights[over] >= weights[to])
            && weights.iter().zip(&gains).map(|(weight, gain)| weight * gain).sum::<i64>() > 0
    };
    // Small multiples give weights that a person can check. Failing those, raising every weight by
    // two pays for any rounding in a jump, and a large multiple pays for the raise.
    let raised = |weights: Vec<i64>| weights.iter().map(|weight| weight + 2).collect();
    let large = roundings(&reals, 1.0, [1e3, 1e6], 0.5).map(raised);
    roundings(&reals, 1.0, (1..=120).map(f64::from), 0.5).chain(large).find(is_proof)
}

/// The real weights of least absolute sum under which the goal gains at least 1 on the start.
fn solve(gains: &[i64], triples: &[[usize; 3]]) -> Option<Vec<f64>> {
    // Each weight is a positive part less a negative one.
    let parts = |hole: usize, times: i64| [(2 * hole, times), (2 * hole + 1, -times)];
    let loss =
        |&[from, over, to]: &[usize; 3]| [parts(from, 1), parts(over, 1), parts(to, -1)].concat();
    let losses: Vec<Terms> = triples.iter().map(loss).collect();
    let mut gain = Vec::new();
    for hole in (0..gains.len()).filter(|&hole| gains[hole] != 0) {
        gain.extend(parts(hole, gains[hole]).map(|(part, times)| (part, times as f64)));
    }
    let programme = PagodaProgramme {
        weights: vec![(1.0, false); 2 * gains.len()],
        losses: losses.iter().collect(),
        scale: (gain, Scale::AtLeast(1.0)),
    };
    Some(programme.solve(None).ok()?.chunks(2).map(|parts| parts[0] - parts[1]).collect())
}
