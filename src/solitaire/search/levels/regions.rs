//! A lower bound on the moves still to be made, by Merson's regions.
//!
//! A region is a set of holes that no jump passes over without starting or landing in it: a
//! corner, two neighbours on an edge, a square of four, a hexagon. While it is full nothing can
//! land in it, so the first jump to change it starts a move there. Disjoint full regions that
//! must change each take a move of their own.

use itertools::Itertools;

use crate::solitaire::search::bitboard::Word;
use crate::solitaire::{Position, Problem};

/// The shapes tried, as (rows down, columns right), smallest first so that more of them fit.
const SHAPES: [&[(usize, usize)]; 6] = [
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 1)],
    &[(0, 0), (0, 1), (1, 0), (1, 1)],
    &[(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2)],
];

pub(super) struct Regions<W> {
    regions: Vec<W>,
    /// How many may stay full to the end. With an exact goal, those are left out instead.
    may_stay: u32,
}

impl<W: Word> Regions<W> {
    /// For games that end on the problem's goal or, if it has none, on any `pegs` pegs.
    pub(super) fn new(problem: &Problem, pegs: usize) -> Self {
        let board = &problem.board;
        let placed = SHAPES.iter().cartesian_product(board.holes()).filter_map(|(shape, hole)| {
            let holes = shape.iter().map(|(down, right)| {
                board.hole_at(hole.row as usize + down, hole.column as usize + right)
            });
            holes.collect::<Option<Position>>()
        });
        let mut regions: Vec<Position> = Vec::new();
        for region in placed {
            let is_closed = board.jumps().iter().all(|jump| {
                !region.contains(jump.over)
                    || region.contains(jump.from)
                    || region.contains(jump.to)
            });
            let must_change = problem.goal.is_none_or(|goal| region.0 & !goal.0 != 0);
            if is_closed && must_change && regions.iter().all(|smaller| smaller.0 & !region.0 != 0)
            {
                regions.push(region);
            }
        }
        Self {
            regions: regions.into_iter().map(W::of).collect(),
            may_stay: if problem.goal.is_some() { 0 } else { pegs as u32 },
        }
    }

    /// The moves still to be started from `pegs`, if the last move may go on from one of `landed`.
    #[inline(always)]
    pub(super) fn moves_left(&self, pegs: W, landed: W) -> u32 {
        let (mut unused, mut moves) = (pegs, 0u32);
        for &region in &self.regions {
            if unused & region == region {
                (unused, moves) = (unused ^ region, moves + 1);
            }
        }
        moves.saturating_sub(self.may_stay + u32::from((pegs ^ unused) & landed != W::ZERO))
    }
}
