//! The order in which a chained step plays the jumps.
//!
//! A game drains the board towards its goal. With the jumps farthest from the goal first, one pass
//! can follow that flow from the rim inward, and a whole game fits in four to six passes.

use crate::{Hole, Problem};

/// Indices into the board's jumps, the farthest from the goal first.
pub(super) fn jump_order(problem: &Problem) -> Vec<usize> {
    let board = &problem.board;
    let place = |hole: Hole| board.point(hole);
    let target = board.pegs(problem.goal.unwrap_or(problem.start));
    let centre = [0, 1].map(|axis| {
        target.iter().map(|&hole| place(hole)[axis]).sum::<f64>() / target.len().max(1) as f64
    });
    let distance = |hole: Hole| {
        let [right, down] = [0, 1].map(|axis| place(hole)[axis] - centre[axis]);
        (down * down + right * right).sqrt()
    };
    // The landing counts against a jump, so that of two with the same pegs the inward one leads.
    let remoteness = |index: usize| {
        let jump = board.jumps()[index];
        distance(jump.from) + distance(jump.over) - 0.6 * distance(jump.to)
    };
    let mut order: Vec<usize> = (0..board.jumps().len()).collect();
    order.sort_by(|&one, &other| remoteness(other).total_cmp(&remoteness(one)));
    order
}
