//! Says why the goal is out of reach even without deletions.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::heuristics::ff::FfHeuristic;
use super::heuristics::relaxation::Relaxation;
use super::space::atoms::Atom;
use super::space::classical::ClassicalSpace;
use crate::reason::Reason;

/// The reason, once `ff` has failed at the start.
pub(super) fn explain(space: &ClassicalSpace, relaxation: &Relaxation, ff: &FfHeuristic) -> Reason {
    let is_missing = |atom: &Atom| !ff.is_reached(*atom);
    let clause = space.goal.iter().find(|clause| clause.iter().all(is_missing)).unwrap_or_default();
    let goal = match clause {
        [] => "one of an empty list of facts".to_owned(),
        _ => clause.iter().map(|&atom| space.name(atom)).join(" or "),
    };
    // It follows the operators that lack least, back to something that none adds or to a cycle.
    let (mut seen, mut missing) = (FixedBitSet::with_capacity(relaxation.atom_count), None);
    let mut wanted = clause.first().copied();
    while let Some(atom) = wanted.filter(|&atom| !seen.put(atom as usize)) {
        let ways = relaxation.achievers[atom as usize].iter();
        let lacks = ways
            .map(|&way| relaxation.preconditions[way as usize].iter().copied().filter(is_missing));
        wanted = lacks
            .min_by_key(|lacking| lacking.clone().count())
            .and_then(|mut lacking| lacking.next());
        let is_news = |&atom: &Atom| missing.is_none() || !seen[atom as usize];
        missing = wanted.filter(|&atom| relaxation.is_of_states(atom)).filter(is_news).or(missing);
    }
    Reason::Unreachable { goal, missing: missing.map(|atom| space.name(atom)) }
}
