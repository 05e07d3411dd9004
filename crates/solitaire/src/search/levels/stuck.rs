//! The positions that allow no jump, listed by their number of pegs.
//!
//! The holes are decided one by one. Two beginnings that agree on the holes which share a jump with
//! an undecided one can be finished in the same ways, so they are one node of a layered graph. Each
//! node knows how many pegs its finishes can add, and a listing never runs into a blind alley.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::FxHashMap;

use super::packed::PackedBoard;
use crate::Board;
use crate::sorting::sorted_by_key;

/// Nodes or positions handled between two looks at the clock.
const CHUNK: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Node {
    /// In the next layer, without a peg on this layer's hole and with one.
    next: [Option<u32>; 2],
    /// Bit `n` says that it can be finished with `n` more pegs.
    pegs: u128,
}

pub(super) struct StuckPositions {
    /// The rank of each hole, with the nodes that decide it.
    layers: Vec<(usize, Vec<Node>)>,
    _memory: Reservation,
}

impl StuckPositions {
    /// `None` if a layer takes over `most` nodes.
    pub(super) fn new(
        board: &Board,
        packed: &PackedBoard,
        most: usize,
        memory: Reservation,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (mut layers, mut states, mut decided) = (Vec::new(), vec![0u128], 0);
        for hole in narrowest_order(board, packed) {
            decided |= 1 << hole;
            let remembered = bordering(packed, decided);
            let closed = packed.jumps.iter().filter(|jump| jump.flipped() & !decided == 0);
            let closed = closed.filter(|jump| jump.flipped() >> hole & 1 == 1).collect_vec();
            let scratch = memory.beside();
            scratch.charge(states.len() * 8 * size_of::<u128>())?;
            let mut nodes = memory.reserved(states.len())?;
            let (mut places, mut next_states) = (FxHashMap::default(), Vec::new());
            for part in states.chunks(CHUNK) {
                budget.check()?;
                nodes.extend(part.iter().map(|&state| {
                    let next = [state, state | 1 << hole].map(|pegs| {
                        let is_stuck = closed.iter().all(|it| pegs & it.flipped() != it.emptied());
                        is_stuck.then(|| {
                            *places.entry(pegs & remembered).or_insert_with(|| {
                                next_states.push(pegs & remembered);
                                next_states.len() as u32 - 1
                            })
                        })
                    });
                    Node { next, pegs: 0 }
                }));
            }
            if next_states.len() > most {
                return Ok(None);
            }
            layers.push((hole, nodes));
            states = next_states;
        }
        let mut below = vec![1u128];
        for (_, nodes) in layers.iter_mut().rev() {
            budget.check()?;
            for node in nodes.iter_mut() {
                let [empty, full] = node.next.map(|next| next.map_or(0, |at| below[at as usize]));
                node.pegs = empty | full << 1;
            }
            below = nodes.iter().map(|node| node.pegs).collect();
        }
        Ok(Some(Self { layers, _memory: memory }))
    }

    /// Calls `visit` with each of them that has `pegs` pegs, which must be fewer than 128, for as long
    /// as it returns true. Says whether it always did.
    pub(super) fn visit(
        &self,
        pegs: usize,
        budget: &Budget,
        mut visit: impl FnMut(u128) -> bool,
    ) -> Result<bool, Stop> {
        let (mut stack, mut meter) = (vec![(0, 0, 0u128, pegs)], Meter::new(budget, CHUNK as u64));
        while let Some((depth, place, position, left)) = stack.pop() {
            meter.spend(1)?;
            let Some((hole, nodes)) = self.layers.get(depth) else {
                if left == 0 && !visit(position) {
                    return Ok(false);
                }
                continue;
            };
            let Node { next: [empty, full], pegs } = nodes[place as usize];
            if pegs >> left & 1 == 1 {
                stack.extend(empty.map(|next| (depth + 1, next, position, left)));
                let full = full.filter(|_| left > 0);
                stack.extend(full.map(|next| (depth + 1, next, position | 1 << hole, left - 1)));
            }
        }
        Ok(true)
    }
}

/// The holes by rows or by columns, whichever has fewer to remember at a time.
fn narrowest_order(board: &Board, packed: &PackedBoard) -> Vec<usize> {
    let by_rows = (0..packed.holes).collect_vec();
    let by_columns = sorted_by_key(&by_rows, |&hole| board.holes()[hole].column.into());
    let width = |order: &Vec<usize>| {
        let steps = order.iter().scan(0u128, |decided, hole| {
            *decided |= 1 << hole;
            Some(bordering(packed, *decided).count_ones())
        });
        steps.max()
    };
    std::cmp::min_by_key(by_rows, by_columns, width)
}

/// Those of the `decided` holes that share a jump with another hole.
fn bordering(packed: &PackedBoard, decided: u128) -> u128 {
    let open = packed.jumps.iter().map(|jump| jump.flipped()).filter(|holes| holes & !decided != 0);
    open.fold(0, |all, holes| all | holes) & decided
}
