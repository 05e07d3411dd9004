//! Completes a board of any size by exhaustive search, guided and pruned by weights on its lines.

mod tree;
mod weights;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Placement;
use super::remainder::Remainder;
use super::work::on_threads;
use crate::limits::{Budget, Stop};
use tree::{Lines, Step, Tree};

/// A search that is still going this many positions after one dive is shared among threads.
const POSITIONS_ALONE: u64 = 200;

/// It is split into about this many parts, whatever the number of threads, so that the answer does
/// not depend on them.
const PARTS: usize = 256;

/// Finds a placement, or `None` if there is none, and counts the positions visited in `positions`.
pub(super) fn find(
    remainder: &Remainder,
    budget: &Budget,
    positions: &mut u64,
) -> Result<Option<Placement>, Stop> {
    let (lines, squares) = Lines::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    let splits = tree.bytes().saturating_mul(4 * PARTS as u64) <= budget.memory().min(1 << 30);
    let root = splits.then(|| tree.clone());
    let alone = if splits { POSITIONS_ALONE + remainder.len() as u64 } else { u64::MAX };
    let found = tree.next_placement(|visited| visited < alone);
    *positions = tree.positions;
    match (found, root) {
        (Err(Stop::Incomplete), Some(root)) => find_in_parts(root, budget, positions),
        (found, _) => found,
    }
}

/// Searches the parts in order on all threads, for the placement of the first part that has one.
fn find_in_parts(
    root: Tree,
    budget: &Budget,
    positions: &mut u64,
) -> Result<Option<Placement>, Stop> {
    let mut parts = vec![root];
    while (1..PARTS).contains(&parts.len()) {
        for mut part in std::mem::take(&mut parts) {
            *positions += 1;
            match part.step()? {
                Step::Solved(placement) => return Ok(Some(placement)),
                Step::Branched => parts.extend(part.split()),
                Step::Failed => {}
            }
        }
    }
    let (first_solved, done, total) =
        (AtomicUsize::new(usize::MAX), AtomicU64::new(0), parts.len());
    let search = |(index, mut part): (usize, Tree)| {
        let found = part.next_placement(|_| index < first_solved.load(Relaxed));
        if matches!(found, Ok(Some(_))) {
            first_solved.fetch_min(index, Relaxed);
        }
        budget.progress("searching", done.fetch_add(1, Relaxed) + 1, total as u64);
        (index, part.positions, found)
    };
    let mut results: Vec<_> = on_threads(budget, || {
        Ok(parts.into_iter().enumerate().par_bridge().map(search).collect())
    })?;
    results.sort_by_key(|&(index, ..)| index);
    let mut verdict = Ok(None);
    for (_, visited, found) in results {
        *positions += visited;
        match found {
            Ok(None) => {}
            // A placement is an answer even where a limit stopped an earlier part.
            Ok(Some(_)) => return found,
            Err(_) => verdict = found,
        }
    }
    verdict
}

/// Calls `visit` with each placement until it breaks.
pub(super) fn for_each(
    remainder: &Remainder,
    budget: &Budget,
    mut visit: impl FnMut(Placement) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let (lines, squares) = Lines::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    while tree.next_placement(|_| true)?.is_some_and(|placement| visit(placement).is_continue()) {}
    Ok(())
}

/// Adds the number of placements to `found`, or as many as were found if it is stopped.
pub(super) fn count(remainder: &Remainder, budget: &Budget, found: &mut u64) -> Result<(), Stop> {
    let (lines, squares) = Lines::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    tree.swept = Some(0);
    let mut placements = std::iter::from_fn(|| tree.next_placement(|_| true).transpose());
    let ended = placements.try_for_each(|placement| placement.map(|_| *found += 1));
    *found += tree.swept.unwrap_or(0);
    ended
}

/// Whether a short search comes upon a placement every few positions.
pub(super) fn abounds(remainder: &Remainder, budget: &Budget) -> Result<bool, Stop> {
    let (lines, squares) = Lines::new(remainder, budget)?;
    let mut tree = Tree::new(&lines, squares, budget);
    for _ in 0..200 {
        if tree.next_placement(|visited| visited < 2000)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
