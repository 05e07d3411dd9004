//! The state equation, as a pagoda argument: weights on atoms whose total no action raises, and by
//! which the goal outweighs the start.
//!
//! No weight is negative. An action gains at most the weight of all that it may add, and loses at
//! least that of what it both needs and deletes. A linear programme suggests the weights, but the
//! proof rests only on checking them in whole numbers.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::analysis::Analysis;
use super::bits;
use super::space::atoms::Atom;
use super::space::classical::ClassicalSpace;
use super::turns::{Finding, Resumable};
use crate::lp::{PagodaProgramme, Scale, Terms, common_denominator, roundings};
use crate::work::Work;
use crate::{ActionId, Reason};

const MOST_ACTIONS: usize = 20_000;
const TOLERANCE: f64 = 1e-5;

pub(super) struct StateEquation<'a>(pub(super) &'a Analysis<'a>);

fn collected(terms: impl Iterator<Item = (Atom, i64)>) -> Terms {
    let sums = terms.sorted_unstable().coalesce(|first, second| {
        if first.0 == second.0 { Ok((first.0, first.1 + second.1)) } else { Err((first, second)) }
    });
    sums.filter(|term| term.1 != 0).map(|(atom, times)| (atom as usize, times)).collect()
}

/// The most that an action can gain.
fn gain(space: &ClassicalSpace, action: usize) -> Terms {
    let needs = &space.needs[action];
    let conditional = space.conditional_effects(ActionId::new(action));
    let conditional = conditional.filter_map(|(_, effect)| space.atoms.find(effect)).dedup();
    let added = space.adds[action].iter().copied().chain(conditional);
    let spent = space.deletes[action].iter().filter(|atom| needs.contains(atom));
    collected(added.map(|atom| (atom, 1)).chain(spent.map(|&atom| (atom, -1))))
}

/// The least that a plan has to gain. Derived atoms have no weight.
fn shortfall(space: &ClassicalSpace) -> Terms {
    let goals = space.goal_atoms().sorted().dedup().map(|atom| (atom, 1));
    let all = goals.chain(bits::members(&space.start).map(|atom| (atom, -1)));
    collected(all.filter(|term| bits::has(&space.derivation.basic, term.0)))
}

impl Resumable for StateEquation<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let Analysis { space, shared, .. } = self.0;
        let (atoms, actions) = (space.atoms.len(), space.needs.len());
        if actions.max(atoms) > MOST_ACTIONS {
            return Err(Stop::Incomplete.into());
        }
        // The programme's steps cannot be counted, so it waits for as much work as it may take.
        if until < 20 * atoms as Work * (atoms + space.adds.items().len()) as Work {
            return Ok(None);
        }
        let gains = (0..actions).map(|action| gain(space, action));
        let gains =
            gains.filter(|gain| gain.iter().any(|term| term.1 > 0)).sorted().dedup().collect_vec();
        let shortfall = shortfall(space);
        let negated = |gain: &Terms| gain.iter().map(|&(atom, times)| (atom, -times)).collect();
        let losses: Vec<Terms> = gains.iter().map(negated).collect();
        let wanted = shortfall.iter().map(|&(atom, times)| (atom, times as f64));
        let programme = PagodaProgramme {
            weights: vec![(1.0, false); atoms],
            losses: losses.iter().collect(),
            scale: (wanted.collect(), Scale::AtLeast(1.0)),
        };
        let reals = programme.solve(Some(shared.budget))?;
        let multiple = common_denominator(&reals, TOLERANCE);
        let weights = roundings(&reals, 1.0, multiple, 0.5).next().ok_or(Stop::Incomplete)?;
        let total = |terms: &Terms| -> i128 {
            terms.iter().map(|&(atom, times)| i128::from(weights[atom]) * i128::from(times)).sum()
        };
        let is_proof = weights.iter().all(|&weight| weight >= 0)
            && gains.iter().all(|gain| total(gain) <= 0)
            && total(&shortfall) > 0;
        let weighed = (0..).zip(weights.iter().copied());
        let weighed = weighed
            .filter(|&(atom, weight)| weight != 0 && bits::has(&space.derivation.basic, atom));
        let weights = weighed.map(|(atom, weight)| (space.name(atom), weight)).collect();
        let proof = is_proof.then_some(Reason::StateEquation { weights });
        Ok(Some(Finding::NoPlan(proof.ok_or(Stop::Incomplete)?)))
    }
}
