//! A plain depth-first search with a visited set: the tests' oracle and the benchmarks' baseline.
//!
//! It uses only the public interface, and none of the engines' code.

use std::collections::{HashMap, HashSet};

use pegplan_solitaire::{Board, Position};

/// A position as one bit a hole, in canonical order.
pub type Pegs = u128;

/// A board's jumps as masks.
pub struct Plain {
    board: Board,
    /// For each jump, the pegs that it needs and the hole that it needs empty.
    jumps: Vec<(Pegs, Pegs)>,
    /// For each jump, the peg that jumps.
    movers: Vec<Pegs>,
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
        Self {
            board: board.clone(),
            jumps,
            movers: board.jumps().iter().map(|jump| bit(jump.from)).collect(),
        }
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

    /// For each position on a line from `start` to one that `is_end` accepts, its number of such lines.
    pub fn winning(&self, start: Position, is_end: impl Fn(Pegs) -> bool) -> HashMap<Pegs, u128> {
        let mut positions: Vec<Pegs> = self.reachable(start).into_iter().collect();
        positions.sort_by_key(|pegs| pegs.count_ones());
        let mut lines = HashMap::new();
        for pegs in positions {
            let count = if is_end(pegs) {
                1
            } else {
                self.children(pegs).filter_map(|child| lines.get(&child)).sum()
            };
            lines.extend((count > 0).then_some((pegs, count)));
        }
        lines
    }

    /// Breadth first over whole moves.
    pub fn fewest_moves(&self, start: Position, is_end: impl Fn(Pegs) -> bool) -> Option<usize> {
        let mut frontier = HashSet::from([self.pegs(start)]);
        for moves in 0..=start.len() {
            if frontier.iter().any(|&pegs| is_end(pegs)) {
                return Some(moves);
            }
            // Each position with the pegs that may jump next.
            let mut open: Vec<(Pegs, Pegs)> = frontier.drain().map(|pegs| (pegs, pegs)).collect();
            while let Some((pegs, movers)) = open.pop() {
                for (&(full, empty), &from) in self.jumps.iter().zip(&self.movers) {
                    if movers & from != 0 && pegs & (full | empty) == full {
                        frontier.insert(pegs ^ full ^ empty);
                        open.push((pegs ^ full ^ empty, empty));
                    }
                }
            }
        }
        None
    }
}
