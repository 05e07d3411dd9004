//! Reads jumps back out of a finished search.

use crate::{Board, Jump, Position};

type Test<'a> = &'a dyn Fn(Position) -> bool;

/// A line from `start` to `end`, given which positions are reachable from `start`.
pub(crate) fn line_to(board: &Board, start: Position, end: Position, reached: Test) -> Vec<Jump> {
    let mut jumps = walk(board, end, start.len() - end.len(), Jump::can_lead_to, reached);
    jumps.reverse();
    jumps
}

/// A line from a winning position down to `pegs` pegs, given which positions win.
pub(crate) fn line_from(board: &Board, position: Position, pegs: usize, wins: Test) -> Vec<Jump> {
    walk(board, position, position.len().saturating_sub(pegs), Jump::is_legal_in, wins)
}

/// Plays or takes back the first jump that `applies` and leads to a position that `is_kept`.
fn walk(
    board: &Board,
    mut position: Position,
    steps: usize,
    applies: fn(Jump, Position) -> bool,
    is_kept: Test,
) -> Vec<Jump> {
    let step = |_| {
        let stays = |jump: &Jump| applies(*jump, position) && is_kept(position.toggled(*jump));
        let jump = board.jumps().iter().copied().find(stays).expect("the search came this way");
        position = position.toggled(jump);
        jump
    };
    (0..steps).map(step).collect()
}
