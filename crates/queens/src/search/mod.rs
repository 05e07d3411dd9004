//! Completes a board of any size by exhaustive search, guided and pruned by weights on its lines.

mod lines;
mod parts;
mod tree;
mod weights;

use std::ops::ControlFlow;

use lines::LineLists;
use pegplan_base::limits::{Budget, Stop};
use tree::Tree;

use super::Placement;
use super::remainder::Remainder;

/// A search gets one dive and this many more positions before it is split into parts.
const POSITIONS_ALONE: u64 = 200;

/// The most parts, and the most memory for them. Neither depends on the number of threads, so the
/// answer does not.
const MOST_PARTS: u64 = 256;
const MOST_BYTES: u64 = 1 << 29;

/// Finds a placement, or `None` if there is none, and counts the positions visited in `positions`.
pub(super) fn find(
    remainder: &Remainder,
    budget: &Budget,
    positions: &mut u64,
) -> Result<Option<Placement>, Stop> {
    let (lines, squares) = LineLists::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    let room = MOST_BYTES.min(budget.memory() / 2) / tree.bytes(remainder.len()).max(1);
    let root = (room >= 2).then(|| tree.clone());
    let dive = POSITIONS_ALONE + remainder.len() as u64;
    let found = tree.next_placement(|visited| visited < dive || root.is_none());
    *positions = tree.positions;
    match (found, root) {
        (Err(Stop::Incomplete), Some(root)) => {
            let parts = parts::split(root, room.min(MOST_PARTS) as usize)?;
            parts::find(parts, dive, budget, positions)
        }
        (found, _) => found,
    }
}

/// Calls `visit` with each placement until it breaks.
pub(super) fn for_each(
    remainder: &Remainder,
    budget: &Budget,
    mut visit: impl FnMut(Placement) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let (lines, squares) = LineLists::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    while tree.next_placement(|_| true)?.is_some_and(|placement| visit(placement).is_continue()) {}
    Ok(())
}

/// Adds the number of placements to `found`, or as many as were found if it is stopped.
pub(super) fn count(remainder: &Remainder, budget: &Budget, found: &mut u64) -> Result<(), Stop> {
    let (lines, squares) = LineLists::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    tree.scanned = Some(0);
    let mut placements = std::iter::from_fn(|| tree.next_placement(|_| true).transpose());
    let ended = placements.try_for_each(|placement| placement.map(|_| *found += 1));
    *found += tree.scanned.unwrap_or(0);
    ended
}

/// Whether a short search comes upon a placement every few positions.
pub(super) fn abounds(remainder: &Remainder, budget: &Budget) -> Result<bool, Stop> {
    let (lines, squares) = LineLists::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    for _ in 0..200 {
        if tree.next_placement(|visited| visited < 2000)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
