//! The order in which a chained step plays the jumps.
//!
//! A game drains the board towards its goal. With the jumps farthest from the goal first, one pass
//! can follow that flow from the rim inward, and a whole game fits in four or five passes.

use crate::solitaire::board::Grid;
use crate::solitaire::{Hole, Problem};

/// Indices into the board's jumps, the farthest from the goal first.
pub(super) fn jump_order(problem: &Problem) -> Vec<usize> {
    let board = &problem.board;
    let place = |hole: Hole| {
        let (row, column) = (f64::from(hole.row), f64::from(hole.column));
        match board.shape().grid {
            Grid::Square => (row, column),
            Grid::Triangular => (row * 0.75_f64.sqrt(), column - row / 2.0),
        }
    };
    let target = board.pegs(problem.goal.unwrap_or(problem.start));
    let mean = |part: fn((f64, f64)) -> f64| {
        target.iter().map(|&hole| part(place(hole))).sum::<f64>() / target.len().max(1) as f64
    };
    let centre = (mean(|place| place.0), mean(|place| place.1));
    let distance = |hole: Hole| (place(hole).0 - centre.0).hypot(place(hole).1 - centre.1);
    let remoteness = |index: usize| distance(board.jumps()[index].over);
    let mut order: Vec<usize> = (0..board.jumps().len()).collect();
    order.sort_by(|&one, &other| remoteness(other).total_cmp(&remoteness(one)));
    order
}
