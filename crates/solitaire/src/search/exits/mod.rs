//! Proofs by exits (after Beasley), which visit no positions.
//!
//! How often each jump is played must fit the start and the goal at every hole. That ignores the
//! jumps' order, and exits put some of it back: the first jump to touch a region finds it as it is
//! at the start, and the last leaves it as it is in the goal, which few jumps can do. A linear
//! programme looks for counts that fit both rules, taking in the regions that its counts fall short
//! on, and is split on a count that is not whole. Where no counts fit, its multipliers are weights
//! for the holes and prices for the regions. docs/how-it-works/proofs.md has the argument.

mod counts;
mod regions;
mod rounding;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use pegplan_base::{Limits, Stop};
use tracing::debug;

use super::greedy::{Greedy, NARROW_WIDTH};
use crate::certificate::{Ends, Finishes, MOST_FINISHES, ProofNode, Refuted, Region, weigh};
use crate::{Certificate, Outcome, Position, Problem, Reason};

/// The operations, of about two nanoseconds each, in one unit of effort.
const OPERATIONS_PER_EFFORT: u64 = 1000;
const OPERATIONS_PER_CHECK: u64 = 1 << 20;
/// Enough for nearly every French proof, and a few hundredths of a second on any board.
const REGIONS_EFFORT: u64 = 10_000;

/// Tries to prove the goal out of reach. `None` leaves it open, as does a problem with no goal.
///
/// A unit of `effort` is about two microseconds. Most proofs take under 1,000, the hardest on 45
/// holes 30,000, and an attempt that cannot succeed usually sees that within 5,000 and ends.
pub(crate) fn refute(
    problem: &Problem,
    effort: u64,
    budget: &Budget,
) -> Result<Option<Reason>, Stop> {
    let Some(goal) = problem.goal else { return Ok(None) };
    let ends = Ends { board: &problem.board, start: problem.start, goal };
    attempt(effort, budget, |meter| {
        let tree = counts::refute(ends, meter)?;
        Ok(match as_pagoda(&tree) {
            Some(weights) => Reason::Pagoda { weights },
            None => Reason::Exits { certificate: Certificate(Refuted::Goal(tree)) },
        })
    })
}

/// Tries to prove that no line ends on `pegs` pegs or fewer. `effort` is for all finishes together.
pub(crate) fn refute_pegs(
    problem: &Problem,
    pegs: usize,
    effort: u64,
    budget: &Budget,
) -> Result<Option<Reason>, Stop> {
    let (board, start) = (&problem.board, problem.start);
    let positions = board.holes().iter().combinations(pegs).size_hint().0;
    if pegs >= start.len() || positions as u64 > MOST_FINISHES {
        return Ok(None);
    }
    attempt(effort, budget, |meter| {
        let parities = board.classes().parities().to_vec();
        let mut finishes = Finishes { pegs, parities, pagodas: Vec::new(), goals: Vec::new() };
        for goal in board.holes().iter().copied().combinations(pegs).map(Position::from_iter) {
            meter.spend(20)?;
            if board.classes().separating(start, goal).is_some() {
                continue;
            }
            meter.spend(finishes.pagodas.len() * board.holes().len())?;
            let is_too_heavy =
                |weights: &Vec<_>| weigh(board, weights, goal) > weigh(board, weights, start);
            if !finishes.pagodas.iter().any(is_too_heavy) {
                let tree = counts::refute(Ends { board, start, goal }, meter)?;
                match as_pagoda(&tree) {
                    Some(weights) => finishes.pagodas.push(weights),
                    None => finishes.goals.push((goal, tree)),
                }
            }
        }
        Ok(Reason::Exits { certificate: Certificate(Refuted::Finishes(Box::new(finishes))) })
    })
}

/// The regions of a quick proof that need exits in every line, or none if there is no such proof.
///
/// `problem` must have passed the peg count and class checks.
pub(crate) fn telling_regions(problem: &Problem, ends: Ends) -> Vec<Region> {
    // The effort is too little to need a budget, and the result must not depend on one.
    let budget = Limits::default().memory(u64::MAX).start();
    // A line shows far sooner than a failed attempt does that there is no proof.
    if let Ok(Some(Outcome::Solved(_))) = Greedy::new(problem).widen_to(NARROW_WIDTH, &budget) {
        return Vec::new();
    }
    let tree = counts::refute(ends, &mut meter(REGIONS_EFFORT, &budget)).unwrap_or_default();
    let mut regions = Vec::new();
    for node in tree {
        let ProofNode::Leaf(leaf) = node else { continue };
        for (region, _) in leaf.regions {
            if region.holes.0 & (ends.start.0 ^ ends.goal.0) != 0 && !regions.contains(&region) {
                regions.push(region);
            }
        }
    }
    regions
}

fn meter(effort: u64, budget: &Budget) -> Meter<'_> {
    Meter::new(budget, OPERATIONS_PER_CHECK).up_to(effort.saturating_mul(OPERATIONS_PER_EFFORT))
}

fn attempt(
    effort: u64,
    budget: &Budget,
    prove: impl FnOnce(&mut Meter) -> Result<Reason, Stop>,
) -> Result<Option<Reason>, Stop> {
    let mut meter = meter(effort, budget);
    let proof = prove(&mut meter);
    debug!(proved = proof.is_ok(), operations = meter.done(), "tried exits");
    match proof {
        // What it would hold is small, so the other methods are left to tell of the memory.
        Err(Stop::Incomplete | Stop::Memory { .. }) => Ok(None),
        proof => proof.map(Some),
    }
}

/// The weights of a proof that needs nothing else.
fn as_pagoda(tree: &[ProofNode]) -> Option<Vec<i64>> {
    match tree {
        [ProofNode::Leaf(leaf)] if leaf.regions.is_empty() => Some(leaf.weights.clone()),
        _ => None,
    }
}
