//! A lower bound on the moves left, from a table for each quarter of the board.
//!
//! A quarter's table knows only its own holes, and which of them holds the peg that is moving.
//! Whatever a jump needs outside is taken to be there. It counts the fewest moves that must begin in
//! the quarter before it looks as it does at an end. A hole on the border shares the cost of a move
//! among the quarters that have it, so the tables can be added: they are pattern databases under a
//! cost partition.

use std::collections::BTreeSet;

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::Levels;
use super::mirrors::HoleMap;
use super::words::Words;
use crate::search::bitboard::{Word, set_bits};

/// The most holes in a quarter, and the bits that each has in an index.
const MOST_HOLES: usize = 16;
/// What a move costs, which up to four quarters share.
const MOVE: u8 = 4;
/// Costs are cut off here, which is also what a hopeless pattern gets.
const MOST_COST: u8 = 100;

pub(super) struct QuarterTables {
    /// From a position to its pattern in each quarter.
    patterns: HoleMap<u64>,
    /// For each hole and then for none, where each quarter's costs begin if the moving peg is there.
    offsets: Vec<[u32; 4]>,
    costs: Vec<u8>,
    _memory: Reservation,
}

/// The holes of each quarter, if the board is small enough and its mirrors only exchange them.
fn quarters(levels: &Levels) -> Option<[u128; 4]> {
    let board = &levels.problem.board;
    let points = board.holes().iter().map(|&hole| board.point(hole)).collect_vec();
    let middle =
        [0, 1].map(|axis| points.iter().map(|it| it[axis]).sum::<f64>() / points.len() as f64);
    let quarters = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs: [f64; 2]| {
        let is_in =
            |point: &[f64; 2]| (0..2).all(|it| (point[it] - middle[it]) * signs[it] > -0.25);
        points.iter().positions(is_in).map(|hole| 1 << hole).sum::<u128>()
    });
    let mut images = BTreeSet::from(quarters);
    quarters
        .iter()
        .for_each(|&it| levels.mirrors.for_each_image(it, |image| _ = images.insert(image)));
    let fits = quarters.iter().all(|quarter| quarter.count_ones() as usize <= MOST_HOLES);
    (fits && images.len() == 4 && quarters.iter().all_unique()).then_some(quarters)
}

/// The pegs on `holes`, as the bits of a small number.
fn pattern(pegs: u128, holes: u128) -> usize {
    set_bits(holes).enumerate().map(|(place, hole)| (pegs >> hole & 1) << place).sum::<u128>()
        as usize
}

/// The place of `hole` among `holes`, or their number if it is none of them.
fn place(hole: usize, holes: u128) -> usize {
    set_bits(holes).take_while(|&other| other != hole).count()
}

/// For each place of the moving peg and each pattern, the least cost of reaching one of `ends`.
fn table(levels: &Levels, quarters: [u128; 4], holes: u128, ends: &Words) -> Result<Vec<u8>, Stop> {
    let size = holes.count_ones() as usize;
    let mut landings = vec![BTreeSet::new(); size + 1];
    for jump in levels.board.jumps.iter().filter(|jump| jump.flipped() & holes != 0) {
        let sharers = quarters.iter().filter(|&&quarter| quarter >> jump.from & 1 == 1).count();
        let from = place(jump.from, holes);
        let cost = if from < size { MOVE / sharers as u8 } else { 0 };
        let [flipped, filled] = [jump.flipped(), 1 << jump.to].map(|it| pattern(it, holes));
        landings[place(jump.to, holes)].insert((from, flipped, filled, cost));
    }
    let landings = landings.into_iter().map(Vec::from_iter).collect_vec();
    let (mut costs, mut queues) =
        (vec![MOST_COST; (size + 1) << size], vec![Vec::new(); MOST_COST.into()]);
    let mut offer = |queues: &mut [Vec<_>], mover: usize, pegs: usize, cost: u8| {
        if cost < costs[mover << size | pegs] {
            costs[mover << size | pegs] = cost;
            queues[usize::from(cost)].push((mover as u8, pegs as u16));
        }
    };
    for end in ends.iter() {
        levels.mirrors.for_each_image(end, |end| offer(&mut queues, size, pattern(end, holes), 0));
    }
    for cost in 0..MOST_COST {
        levels.budget.check()?;
        while let Some((mover, pegs)) = queues[usize::from(cost)].pop() {
            let (mover, pegs) = (usize::from(mover), usize::from(pegs));
            if mover == size {
                // A move may end at any time.
                set_bits(pegs as u128).for_each(|mover| offer(&mut queues, mover, pegs, cost));
            }
            for &(from, flipped, filled, own) in &landings[mover] {
                if pegs & flipped == filled {
                    offer(&mut queues, from, pegs ^ flipped, cost);
                    offer(&mut queues, size, pegs ^ flipped, cost + own);
                }
            }
        }
    }
    Ok(costs)
}

impl QuarterTables {
    /// The tables for lines to `ends`, if the board has such quarters.
    pub(super) fn new(levels: &Levels, ends: &Words) -> Result<Option<Self>, Stop> {
        let Some(quarters) = quarters(levels) else { return Ok(None) };
        let (board, memory) = (&levels.board, levels.memory.beside());
        let sizes = quarters.map(|holes| holes.count_ones() as usize);
        let mut costs = memory.reserved(sizes.iter().map(|size| (size + 1) << size).sum())?;
        let mut offsets = vec![[0; 4]; board.holes + 1];
        for (quarter, holes) in quarters.into_iter().enumerate() {
            for (hole, offsets) in offsets.iter_mut().enumerate() {
                offsets[quarter] = (costs.len() + (place(hole, holes) << sizes[quarter])) as u32;
            }
            costs.extend(table(levels, quarters, holes, ends)?);
        }
        let patterns = HoleMap::new(board, &|position| {
            let each = quarters.iter().rev().map(|&holes| pattern(board.pack(position), holes));
            each.fold(0, |all, pattern| all << MOST_HOLES | pattern as u128)
        });
        Ok(Some(Self { patterns, offsets, costs, _memory: memory }))
    }

    /// The moves that must yet begin, if the peg on `mover` may go on.
    #[inline(always)]
    pub(super) fn moves_left(&self, pegs: impl Word, mover: Option<usize>) -> u8 {
        let mover = mover.unwrap_or(self.offsets.len() - 1);
        let (patterns, mut sum) = (self.patterns.apply(pegs), 0);
        for (quarter, offset) in self.offsets[mover].into_iter().enumerate() {
            let pattern = (patterns >> (MOST_HOLES * quarter)) as u16;
            sum += u32::from(self.costs[offset as usize + usize::from(pattern)]);
        }
        sum.div_ceil(MOVE.into()) as u8
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use pegplan_base::Limits;

    use super::super::packed::SearchDirection::FromEnds;
    use super::*;
    use crate::{Board, Problem};

    /// Plain search finds the fewest moves from every position that leads to one peg.
    #[test]
    fn the_tables_never_overestimate_and_no_move_lowers_them_by_more_than_one() {
        let (budget, mut exact) = (Limits::default().start(), 0);
        for (name, jumps) in [("rect5x4", 18), ("rect6x3", 16), ("triangle5", 13), ("french", 7)] {
            let board = Board::named(name).unwrap();
            for hole in [0, board.holes().len() / 2] {
                let goal = [board.holes()[hole]].into_iter().collect();
                let problem = Problem::new(&board, board.complement(goal), Some(goal)).unwrap();
                let levels = Levels::new(&problem, &budget);
                let ends = levels.level_of(&mut [goal].into_iter()).unwrap();
                let Some(tables) = QuarterTables::new(&levels, &ends.positions).unwrap() else {
                    continue;
                };
                // For each position and the hole of its next peg to jump, the moves that are left.
                let mut level = HashMap::from([((1_u128 << hole, None), 0)]);
                for _ in 0..jumps {
                    let mut before = HashMap::new();
                    for (&(pegs, next), &moves) in &level {
                        levels.board.for_each_child(FromEnds, pegs, |jump, parent| {
                            let jump = levels.board.jumps[jump];
                            let moves = moves + u8::from(next != Some(jump.to));
                            let least = before.entry((parent, Some(jump.from))).or_insert(moves);
                            *least = moves.min(*least);
                            let after = tables.moves_left(pegs, Some(jump.to));
                            assert!(tables.moves_left(parent, Some(jump.from)) <= after);
                            assert!(tables.moves_left(parent, None) <= after + 1);
                        });
                    }
                    for (&(pegs, next), &moves) in &before {
                        assert!(tables.moves_left(pegs, next) < moves, "{name} {pegs:b}");
                        exact += usize::from(tables.moves_left(pegs, None) == moves);
                    }
                    level = before;
                }
            }
        }
        assert!(exact > 1000, "{exact}");
    }
}
