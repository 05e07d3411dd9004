//! The order in which a chained step plays the jumps.
//!
//! A game drains the board towards its goal. With the jumps farthest from the goal first, one pass
//! can follow that flow from the rim inward, and a whole game fits in four to six passes.

use super::actions::{Role, actions};
use crate::{Hole, Problem};

/// Indices into the actions, the farthest from the goal first, and those of the last move last.
pub(super) fn action_order(problem: &Problem) -> Vec<usize> {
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
    let actions = actions(problem);
    let remoteness = |index: usize| {
        let jump = board.jumps()[actions[index].1];
        distance(jump.from) + distance(jump.over) - 0.6 * distance(jump.to)
    };
    let mut order: Vec<usize> = (0..actions.len()).collect();
    order.sort_by(|&one, &other| remoteness(other).total_cmp(&remoteness(one)));
    order.sort_by_key(|&index| actions[index].0.max(Role::ByFinalist));
    order
}
