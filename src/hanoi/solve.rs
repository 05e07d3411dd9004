//! Chooses the method for a pair of positions.

use itertools::Itertools;

use super::moves::Leg;
use super::{HanoiError, Length, Position, Rods, Route, frame_stewart, search, three_rods};
use crate::limits::Budget;

/// Two positions of the same puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) start: Position,
    pub(crate) target: Position,
}

impl Problem {
    pub(crate) fn new(start: Position, target: Position) -> Result<Self, HanoiError> {
        start.check_same_puzzle(&target)?;
        Ok(Self { start, target })
    }

    /// The rods of the largest disk that is out of place and of all smaller ones, at the start and
    /// at the target. Larger disks need never move: a route stays legal without their moves.
    fn unsettled(&self) -> (Vec<u8>, Vec<u8>) {
        let rods = self.start.rod_of_each().zip(self.target.rod_of_each());
        rods.skip_while(|(start, target)| start == target).unzip()
    }

    /// A shortest route, where one is known without a search.
    pub(crate) fn by_formula(&self) -> Option<Route> {
        let (start, target) = self.unsettled();
        let (legs, length) = match self.start.rods() {
            _ if start.is_empty() => Default::default(),
            Rods::Three => three_rods::shortest(&start, &target),
            Rods::Four if start.iter().all_equal() && target.iter().all_equal() => {
                let tower = Leg::FourRodTower { disks: start.len(), from: start[0], to: target[0] };
                (vec![tower], frame_stewart::length(start.len()))
            }
            Rods::Four => return None,
        };
        let Self { start, target } = self.clone();
        Some(Route { start, target, legs, length: Length(length), optimal: true })
    }

    /// A shortest route by breadth-first search.
    pub(crate) fn by_search(&self, budget: &Budget) -> Result<Route, HanoiError> {
        let (start, target) = self.unsettled();
        let moves = match start.len() {
            0 => Vec::new(),
            1..=search::MOST_DISKS => search::shortest(&start, &target, self.start.rods(), budget)?,
            disks => {
                return Err(HanoiError::Input(format!(
                    "this route needs a search over {disks} disks, and the limit is {}; more are \
                     solved by formula on three rods, and from tower to tower on four",
                    search::MOST_DISKS
                )));
            }
        };
        Ok(Route::replayed(&self.start, &self.target, moves, true).expect("the search is sound"))
    }
}
