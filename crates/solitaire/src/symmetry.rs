//! The turns and reflections that map a board onto itself.

use super::{Hole, Jump, Position, Problem};

/// A permutation of a board's holes that maps jumps to jumps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// Each hole with its image, in canonical order.
    images: Vec<(Hole, Hole)>,
}

impl Symmetry {
    pub(crate) fn hole(&self, hole: Hole) -> Hole {
        self.images[usize::from(hole.rank)].1
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut images = self.images.clone();
        for &(hole, image) in &self.images {
            images[usize::from(image.rank)].1 = hole;
        }
        Self { images }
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
    /// The board's symmetries, other than the identity, that keep the start, the goal and the rules.
    /// With a finalist there are none: at most one would keep it, and nothing need then map its hole.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        if self.rules.finalist.is_some() {
            return Vec::new();
        }
        let holes = self.board.holes();
        let fixed = [self.start, self.goal.unwrap_or_default(), self.rules.fixed, self.rules.free];
        let of_ranks = |ranks: Vec<usize>| Symmetry {
            images: holes.iter().zip(ranks).map(|(&hole, image)| (hole, holes[image])).collect(),
        };
        let all = self.board.shape().symmetries().into_iter().skip(1).map(of_ranks);
        all.filter(|symmetry| fixed.iter().all(|&pegs| symmetry.position(pegs) == pegs)).collect()
    }
}
