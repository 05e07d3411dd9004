//! The turns and reflections that map a board onto itself.

use itertools::Itertools;

use super::board::Grid;
use super::{Hole, Jump, Position, Problem};

/// A permutation of a board's holes that maps jumps to jumps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// Each hole with its image, in canonical order.
    images: Vec<(Hole, Hole)>,
}

impl Symmetry {
    pub(crate) fn hole(&self, hole: Hole) -> Hole {
        self.images[self.images.partition_point(|&(source, _)| source < hole)].1
    }

    pub(crate) fn jump(&self, jump: Jump) -> Jump {
        Jump { from: self.hole(jump.from), over: self.hole(jump.over), to: self.hole(jump.to) }
    }

    pub(crate) fn position(&self, position: Position) -> Position {
        self.images
            .iter()
            .filter(|&&(source, _)| position.contains(source))
            .map(|&(_, image)| image)
            .collect()
    }
}

impl Problem {
    /// The board's symmetries, other than the identity, that keep the start and the goal.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let (board, shape) = (&self.board, self.board.shape());
        let fixed = [self.start, self.goal.unwrap_or_default()];
        let (bottom, right) = (shape.height - 1, shape.width - 1);
        let images = |hole: Hole| -> Vec<(usize, usize)> {
            let (row, column) = (usize::from(hole.row), usize::from(hole.column));
            match shape.grid {
                Grid::Square => itertools::iproduct!([row, bottom - row], [column, right - column])
                    .flat_map(|(row, column)| [(row, column), (column, row)])
                    .collect(),
                // A triangle's symmetries permute a hole's distances from the three sides.
                Grid::Triangular => [bottom - row, column, row - column]
                    .into_iter()
                    .permutations(2)
                    .map(|distances| (bottom - distances[0], distances[1]))
                    .collect(),
            }
        };
        let table: Vec<_> = board.holes().iter().map(|&hole| (hole, images(hole))).collect();
        (1..table[0].1.len())
            .filter_map(|map| {
                let image = |(hole, cells): &(Hole, Vec<(usize, usize)>)| {
                    Some((*hole, board.hole_at(cells[map].0, cells[map].1)?))
                };
                table.iter().map(image).collect::<Option<Vec<_>>>()
            })
            .unique()
            .filter(|images| images.iter().any(|(hole, image)| hole != image))
            .map(|images| Symmetry { images })
            .filter(|symmetry| {
                fixed.iter().all(|&position| symmetry.position(position) == position)
            })
            .collect()
    }
}
