//! A plain depth-first search with a visited set: the tests' oracle and the benchmarks' baseline.
//!
//! It uses only the public interface, and none of the engines' code.

use std::collections::HashSet;

use pegplan::solitaire::{Board, Position};

/// A position as one bit a hole, in canonical order.
pub type Pegs = u128;

/// A board's jumps as masks.
pub struct Plain {
    board: Board,
    /// For each jump, the pegs that it needs and the hole that it needs empty.
    pub jumps: Vec<(Pegs, Pegs)>,
}

impl Plain {
    pub fn new(board: &Board) -> Self {
        let bit =
            |hole| -> Pegs { 1 << board.holes().iter().position(|&other| other == hole).unwrap() };
        let jumps = board
            .jumps()
            .iter()
            .map(|jump| (bit(jump.from) | bit(jump.over), bit(jump.to)))
            .collect();
        Self { board: board.clone(), jumps }
    }

    pub fn pegs(&self, position: Position) -> Pegs {
        self.board
            .holes()
            .iter()
            .rev()
            .fold(0, |pegs, &hole| pegs << 1 | Pegs::from(position.contains(hole)))
    }

    pub fn position(&self, pegs: Pegs) -> Position {
        self.board
            .holes()
            .iter()
            .enumerate()
            .filter(|(index, _)| pegs >> index & 1 == 1)
            .map(|(_, &hole)| hole)
            .collect()
    }

    pub fn children(&self, pegs: Pegs) -> impl Iterator<Item = Pegs> {
        self.jumps
            .iter()
            .filter(move |&&(full, empty)| pegs & (full | empty) == full)
            .map(move |(full, empty)| pegs ^ full ^ empty)
    }

    /// Visits what can be reached from `start`, until `is_done` says so.
    pub fn visit(
        &self,
        start: Position,
        mut is_done: impl FnMut(Pegs, usize) -> bool,
    ) -> HashSet<Pegs> {
        let mut seen = HashSet::new();
        let mut stack = vec![self.pegs(start)];
        while let Some(pegs) = stack.pop() {
            if seen.insert(pegs) {
                if is_done(pegs, seen.len()) {
                    break;
                }
                stack.extend(self.children(pegs));
            }
        }
        seen
    }

    pub fn reachable(&self, start: Position) -> HashSet<Pegs> {
        self.visit(start, |_, _| false)
    }

    pub fn reaches(&self, start: Position, goal: Position) -> bool {
        let goal = self.pegs(goal);
        self.visit(start, |pegs, _| pegs == goal).contains(&goal)
    }

    pub fn fewest_pegs(&self, start: Position) -> usize {
        self.reachable(start).iter().map(|pegs| pegs.count_ones() as usize).min().unwrap()
    }
}
