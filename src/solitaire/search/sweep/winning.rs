//! The positions that lie on a solution, and what can be read from them: how many solutions there
//! are, and which has the fewest moves.

use itertools::Itertools;

use super::flow::{Value, flow, place};
use super::layout::BlockAddress;
use super::links::Ranks;
use super::table::Table;
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::search::lines::cheapest_line;
use crate::solitaire::{Jump, Position, Problem};

pub(crate) struct Winning {
    pub(super) problem: Problem,
    pub(super) table: Table,
    pub(crate) positions: u64,
    /// The positions on which solutions end; none if there is no solution.
    pub(crate) ends: Vec<Position>,
}

/// The number of lines.
impl Value for u128 {
    const NO_LINE: Self = 0;
    const EMPTY_LINE: Self = 1;

    #[inline(always)]
    fn extend(&mut self, source: Self, _: Ranks) {
        *self = self.saturating_add(source);
    }
}

/// The fewest moves, in the top byte, and below it the holes on which such a line last landed.
/// Dearer lines need not be kept: at best they save the one move that they are behind.
/// A board that can be swept has at most 43 holes, so their ranks fit.
#[derive(Clone, Copy)]
struct FewestMovesFlow(u64);

impl FewestMovesFlow {
    const MOVES: u32 = 56;

    fn moves(self) -> u8 {
        (self.0 >> Self::MOVES) as u8
    }
}

impl Value for FewestMovesFlow {
    const NO_LINE: Self = Self(u64::MAX);
    const EMPTY_LINE: Self = Self(0);

    #[inline(always)]
    fn extend(&mut self, source: Self, jump: Ranks) {
        let moves = (source.0 >> Self::MOVES) + (!source.0 >> jump.from & 1);
        let offer = moves << Self::MOVES | 1 << jump.to;
        self.0 = std::hint::select_unpredictable(
            moves == self.0 >> Self::MOVES,
            self.0 | offer,
            self.0.min(offer),
        );
    }
}

impl Winning {
    pub(crate) fn contains(&self, position: Position) -> bool {
        self.table.contains(position)
    }

    /// The number of jump sequences from the start to an end, or `u128::MAX` if there are more.
    pub(crate) fn solutions(&self, budget: &Budget) -> Result<u128, Stop> {
        let ends = self.ends.iter().filter_map(|&end| self.locate(end));
        let ends = ends.map(|(address, place)| (address.run, place)).into_group_map();
        let totals = flow(
            &self.problem,
            &self.table,
            "counting solutions",
            budget,
            |run, lines: &[u128]| {
                Ok(ends
                    .get(&run)
                    .into_iter()
                    .flatten()
                    .map(|&place| lines[place])
                    .fold(0, u128::saturating_add))
            },
        )?;
        Ok(totals.into_values().fold(0, u128::saturating_add))
    }

    /// A solution with the fewest moves, if there is a solution.
    pub(crate) fn fewest_moves(&self, budget: &Budget) -> Result<Option<Vec<Jump>>, Stop> {
        let memory = self.table.memory.beside();
        let moves = flow(
            &self.problem,
            &self.table,
            "finding the fewest moves",
            budget,
            |_, lines: &[FewestMovesFlow]| {
                let mut moves = memory.reserved(lines.len())?;
                moves.extend(lines.iter().map(|line| line.moves()));
                Ok(moves)
            },
        )?;
        let moves_to =
            |position| self.locate(position).map(|(address, place)| moves[&address.run][place]);
        let end = self.ends.iter().copied().min_by_key(|&end| moves_to(end));
        Ok(end.map(|end| cheapest_line(&self.problem.board, end, moves_to)))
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
