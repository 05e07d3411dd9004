//! Says why the goal is out of reach even without deletions.

use itertools::Itertools;

use super::atoms::Atom;
use super::bits;
use super::relaxation::Relaxation;
use super::relaxed_plan::RelaxedPlanner;
use super::space::StateSpace;
use crate::Reason;

/// The reason, once `planner` has failed at the start.
pub(super) fn explain(
    space: &StateSpace,
    relaxation: &Relaxation,
    planner: &RelaxedPlanner,
) -> Reason {
    let is_missing = |atom: &Atom| !planner.is_reached(*atom);
    let clause = space.goal.iter().find(|clause| clause.iter().all(is_missing)).unwrap_or_default();
    let goal = match clause {
        [] => "one of an empty list of facts".to_owned(),
        _ => clause.iter().map(|&atom| space.name(atom)).join(" or "),
    };
    // It follows the operators that lack least, back to something that none adds or to a cycle.
    let (mut seen, mut missing) = (bits::empty(relaxation.atom_count), None);
    let mut wanted = clause.first().copied();
    while let Some(atom) = wanted.filter(|&atom| !bits::has(&seen, atom)) {
        bits::insert(&mut seen, atom);
        let ways = relaxation.adders[atom as usize].iter();
        let lacks =
            ways.map(|&way| relaxation.needs[way as usize].iter().copied().filter(is_missing));
        wanted = lacks
            .min_by_key(|lacking| lacking.clone().count())
            .and_then(|mut lacking| lacking.next());
        let is_news = |&atom: &Atom| missing.is_none() || !bits::has(&seen, atom);
        missing = wanted.filter(|&atom| relaxation.is_of_states(atom)).filter(is_news).or(missing);
    }
    Reason::Unreachable { goal, missing: missing.map(|atom| space.name(atom)) }
}
