//! Searches the parts of a tree in turns, on all threads.
//!
//! One early mistake can keep a depth-first search in an empty subtree for hours while placements
//! abound beside it. Giving each part a turn, longer in each round, escapes that as restarts would,
//! but no work is repeated, so a proof that there is no placement costs nothing more.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::workers;

use super::tree::{Tree, TreeStep};
use crate::Placement;

/// At most `most` trees that together hold the placements of `root`, the most promising first.
pub(super) fn split(root: Tree, most: usize) -> Result<Vec<Tree>, Stop> {
    let mut parts = vec![root];
    while (1..=most / 2).contains(&parts.len()) {
        let mut has_solved = false;
        for part in std::mem::take(&mut parts) {
            let mut stepped = part.clone();
            match stepped.step()? {
                TreeStep::Branched => parts.extend(stepped.split()),
                TreeStep::Failed => {}
                // It is kept as it was, to give its placement when its turn comes.
                TreeStep::Solved(_) => {
                    has_solved = true;
                    parts.push(part);
                }
            }
        }
        if has_solved {
            break;
        }
    }
    Ok(parts)
}

/// The placement of the first part to find one, in the first round in which any does. The turns of
/// the first round are about `turn` positions long.
pub(super) fn find(
    mut parts: Vec<Tree>,
    mut turn: u64,
    budget: &Budget,
    positions: &mut u64,
) -> Result<Option<Placement>, Stop> {
    let total = parts.len() as u64;
    while !parts.is_empty() {
        budget.progress("searching", total - parts.len() as u64, total);
        let mut limit = Ok(());
        for (mut part, found) in round(std::mem::take(&mut parts), turn, budget)? {
            *positions += std::mem::take(&mut part.positions);
            match found {
                Ok(None) => {}
                // A placement is an answer even where a limit stopped an earlier part.
                Ok(Some(_)) => return found,
                Err(Stop::Incomplete) => parts.push(part),
                Err(stop) => limit = Err(stop),
            }
        }
        limit?;
        turn += turn / 2;
    }
    Ok(None)
}

type PartResult<'a> = (Tree<'a>, Result<Option<Placement>, Stop>);

/// Gives each part a turn, and returns them in order. Those after one that is solved may be cut short.
fn round<'a>(
    parts: Vec<Tree<'a>>,
    turn: u64,
    budget: &Budget,
) -> Result<Vec<PartResult<'a>>, Stop> {
    let first_solved = AtomicUsize::new(usize::MAX);
    let take_turn = |(): &mut (), (index, mut part): (usize, Tree<'a>)| {
        // The more promising parts get the longer turns.
        let turn = turn * 64 / (index as u64 + 8);
        let found =
            part.next_placement(|visited| visited < turn && index < first_solved.load(Relaxed));
        if matches!(found, Ok(Some(_))) {
            first_solved.fetch_min(index, Relaxed);
        }
        Ok((part, found))
    };
    workers::map(&mut vec![(); budget.threads()], parts.into_iter().enumerate(), take_turn)
}
