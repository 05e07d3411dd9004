//! Reads jumps back out of a finished search.

use crate::{Board, Jump, Position};

/// A line from `start` to `end`, given which positions are reachable from `start`.
pub(crate) fn line_to(
    board: &Board,
    start: Position,
    mut end: Position,
    is_reachable: impl Fn(Position) -> bool,
) -> Vec<Jump> {
    let mut jumps = Vec::new();
    while end != start {
        let leads_here = |jump: &&Jump| jump.can_lead_to(end) && is_reachable(end.toggled(**jump));
        let jump = *board
            .jumps()
            .iter()
            .find(leads_here)
            .expect("a reachable position has a reachable parent");
        end = end.toggled(jump);
        jumps.push(jump);
    }
    jumps.reverse();
    jumps
}

/// A line from a winning position down to `pegs` pegs, given which positions win.
pub(crate) fn line_from(
    board: &Board,
    mut position: Position,
    pegs: usize,
    wins: impl Fn(Position) -> bool,
) -> Vec<Jump> {
    let mut jumps = Vec::new();
    while position.len() > pegs {
        let keeps_winning =
            |jump: &&Jump| jump.is_legal_in(position) && wins(position.toggled(**jump));
        let jump = *board
            .jumps()
            .iter()
            .find(keeps_winning)
            .expect("a winning position has a winning child");
        position = position.toggled(jump);
        jumps.push(jump);
    }
    jumps
}
