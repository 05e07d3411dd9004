//! The positions that lie on a solution, and the number of solutions.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::flow::{count_lines, place};
use super::layout::BlockAddress;
use super::table::Table;
use crate::search::count::Solutions;
use crate::{Position, Problem};

pub(crate) struct Winning {
    pub(super) problem: Problem,
    pub(super) table: Table,
    pub(crate) positions: u64,
    /// The positions on which solutions end; none if there is no solution.
    pub(crate) ends: Vec<Position>,
}

impl Winning {
    pub(crate) fn contains(&self, position: Position) -> bool {
        self.table.contains(position)
    }

    pub(super) fn solutions(&self, budget: &Budget) -> Result<Solutions, Stop> {
        let ends = self.ends.iter().filter_map(|&end| self.locate(end));
        let ends = ends.map(|(address, place)| (address.run, place)).into_group_map();
        let lines = count_lines(&self.problem, &self.table, &ends, budget)?;
        Ok(Solutions { winning: self.positions, lines })
    }

    /// A position's address and its place among its run's values, if the table holds it.
    fn locate(&self, position: Position) -> Option<(BlockAddress, usize)> {
        let address = self.table.layout.address(position)?;
        let blocks = self
            .table
            .get(address.run)
            .filter(|blocks| blocks[address.block].contains(address.bit))?;
        Some((address, place(blocks, address)))
    }
}
