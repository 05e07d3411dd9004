//! All positions and the moves between them, in Graphviz's DOT language.

use std::collections::VecDeque;
use std::fmt;

use num_bigint::BigUint;
use pegplan_base::Error;
use pegplan_base::limits::{Budget, Stop};

use super::{Length, Position};

/// The limits are checked after so many positions.
const BATCH: usize = 1 << 12;

pub struct Graph {
    start: Position,
    /// The distance of each position from the start, in alphabetical order, if names are to show it.
    weights: Option<Vec<u32>>,
}

impl Graph {
    /// The graph of the puzzle that `start` belongs to, unless it is too large.
    pub fn new(start: &Position, weights: bool, budget: &Budget) -> Result<Self, Error> {
        let name = start.disks() + if weights { "(1000.0)".len() } else { 0 };
        let bytes_each = 2 * name + r#"""--""   [label="1.0"] "#.len();
        let whole = format!("graph of {}^{} positions", start.rods().count(), start.disks());
        Length(edges(start)).text_size(&whole, "edges", bytes_each)?;
        let mut graph = Self { start: start.clone(), weights: None };
        graph.weights = weights.then(|| graph.distances(budget)).transpose()?;
        Ok(graph)
    }

    pub(super) fn disks(&self) -> usize {
        self.start.disks()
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

    fn distances(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut distances = vec![u32::MAX; self.nodes()];
        let mut queue = VecDeque::from([(self.start.clone(), 0)]);
        for step in 0usize.. {
            let Some((position, distance)) = queue.pop_front() else { break };
            if step.is_multiple_of(BATCH) {
                budget.check()?;
            }
            let known = &mut distances[self.number(&position)];
            if *known == u32::MAX {
                *known = distance;
                queue.extend(neighbours(&position).map(|next| (next, distance + 1)));
            }
        }
        Ok(distances)
    }

    /// The DOT text, without a final line end. Edges come in alphabetical order of their first end.
    /// It breaks off unclosed at the first position whose number `allows` refuses.
    pub(crate) fn dot(&self, allows: impl Fn(usize) -> bool) -> impl fmt::Display {
        Dot { graph: self, allows }
    }

    fn write_edges(&self, position: &Position, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for next in neighbours(position).filter(|next| next.as_str() > position.as_str()) {
            self.write_name(position, f)?;
            f.write_str("--")?;
            self.write_name(&next, f)?;
            f.write_str("   [label=\"1.0\"]\n")?;
        }
        Ok(())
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

struct Dot<'a, F> {
    graph: &'a Graph,
    allows: F,
}

impl<F: Fn(usize) -> bool> fmt::Display for Dot<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("graph {\nnode [style=filled]\n")?;
        for number in 0..self.graph.nodes() {
            if !(self.allows)(number) {
                return Ok(());
            }
            self.graph.write_edges(&self.graph.position(number), f)?;
        }
        f.write_str("}")
    }
}
