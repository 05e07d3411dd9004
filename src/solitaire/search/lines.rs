//! Reads jumps back out of a finished search.

use crate::solitaire::{Board, Hole, Jump, Position};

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

/// A line to `end` of `moves_to(end)` moves or fewer, given the moves to each position searched.
pub(crate) fn cheapest_line(
    board: &Board,
    mut end: Position,
    moves_to: impl Fn(Position) -> Option<u8>,
) -> Vec<Jump> {
    let mut undone = Vec::new();
    while let Some(moves @ 1..) = moves_to(end) {
        end = undo_move(board, end, None, moves, &moves_to, &mut undone)
            .expect("some move leads here from a cheaper position");
    }
    undone.reverse();
    undone
}

/// Undoes jumps of one peg, which stands on `peg` if that is known, until the position takes fewer
/// than `moves` moves.
fn undo_move(
    board: &Board,
    position: Position,
    peg: Option<Hole>,
    moves: u8,
    moves_to: &impl Fn(Position) -> Option<u8>,
    undone: &mut Vec<Jump>,
) -> Option<Position> {
    for &jump in board
        .jumps()
        .iter()
        .filter(|jump| jump.can_lead_to(position) && peg.is_none_or(|peg| peg == jump.to))
    {
        let before = position.toggled(jump);
        undone.push(jump);
        let found = match moves_to(before) {
            Some(fewer) if fewer < moves => Some(before),
            Some(same) if same == moves => {
                undo_move(board, before, Some(jump.from), moves, moves_to, undone)
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
        undone.pop();
    }
    None
}
