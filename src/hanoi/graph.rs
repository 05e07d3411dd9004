//! All positions and the moves between them, in Graphviz's DOT language.

use std::collections::VecDeque;
use std::fmt;

use num_bigint::BigUint;

use super::error::check_text_size;
use super::{HanoiError, Position};

/// Prints as DOT, without a final line end. Edges come in alphabetical order of their first end.
pub(crate) struct Graph {
    start: Position,
    /// The distance of each position from the start, in alphabetical order, if names are to show it.
    weights: Option<Vec<u32>>,
}

impl Graph {
    /// The graph of the puzzle that `start` belongs to, unless it is too large.
    pub(crate) fn new(start: &Position, weights: bool) -> Result<Self, HanoiError> {
        let name = start.disks() + if weights { "(1000.0)".len() } else { 0 };
        let bytes_each = 2 * name + r#"""--""   [label="1.0"] "#.len();
        let whole = format!("graph of {}^{} positions", start.rods().count(), start.disks());
        check_text_size(&whole, &edges(start), "edges", bytes_each)?;
        let mut graph = Self { start: start.clone(), weights: None };
        graph.weights = weights.then(|| graph.distances());
        Ok(graph)
    }

    pub(crate) fn nodes(&self) -> usize {
        self.base().pow(self.start.disks() as u32)
    }

    pub(crate) fn edges(&self) -> usize {
        edges(&self.start).try_into().expect("larger graphs are refused")
    }

    fn base(&self) -> usize {
        self.start.rods().count().into()
    }

    /// The place of a position in alphabetical order.
    fn number(&self, position: &Position) -> usize {
        position.rod_of_each().fold(0, |number, rod| number * self.base() + usize::from(rod))
    }

    fn position(&self, mut number: usize) -> Position {
        let mut position = self.start.clone();
        for place in (0..position.disks()).rev() {
            position.put(place, (number % self.base()) as u8);
            number /= self.base();
        }
        position
    }

    fn distances(&self) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.nodes()];
        let mut queue = VecDeque::from([(self.start.clone(), 0)]);
        while let Some((position, distance)) = queue.pop_front() {
            let known = &mut distances[self.number(&position)];
            if *known == u32::MAX {
                *known = distance;
                queue.extend(neighbours(&position).map(|next| (next, distance + 1)));
            }
        }
        distances
    }

    fn write_name(&self, position: &Position, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.weights {
            Some(weights) => write!(f, "\"{position}({}.0)\"", weights[self.number(position)]),
            None => write!(f, "\"{position}\""),
        }
    }
}

/// Each pair of rods gives one move in every position but those where both rods are empty.
fn edges(position: &Position) -> BigUint {
    let rods = position.rods();
    let placements = |rods: u8| BigUint::from(rods).pow(position.disks() as u32);
    (placements(rods.count()) - placements(rods.count() - 2)) * rods.pairs().len() / 2u8
}

fn neighbours(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().map(|step| {
        let mut next = position.clone();
        next.play(step);
        next
    })
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("graph {\nnode [style=filled]\n")?;
        for position in (0..self.nodes()).map(|number| self.position(number)) {
            for next in neighbours(&position).filter(|next| next.as_str() > position.as_str()) {
                self.write_name(&position, f)?;
                f.write_str("--")?;
                self.write_name(&next, f)?;
                f.write_str("   [label=\"1.0\"]\n")?;
            }
        }
        f.write_str("}")
    }
}
