//! Finds a certificate: the simplest kind that holds, and in the end a list of states.
//!
//! The engines prove things about a pruned task, in ways that a short checker could not follow. So
//! the proof is made again here, on the checker's own terms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use pegplan_base::{Error, Stop};
use pegplan_planning::{Number, Reason};
use rustc_hash::FxHashMap;

use super::check::{STRIDE, View, basic, beside, cases, check, pairs_after, ways};
use super::laws::{Cube, Laws, Test};
use super::{Certificate, MOST_BYTES, Proof, too_large};

/// The table of pairs has at most so many rows.
const MOST_LITERALS: usize = 10_000;
/// With so few, pairs are worth a try whatever the reason is.
const FEW_LITERALS: usize = 1000;
/// So many states are listed before it pays to look for dead ends.
const STATES_WITHOUT_TRAPS: usize = 2000;

pub(super) fn prove(
    laws: &Laws,
    reason: &Reason,
    max_cost: Option<&Number>,
    budget: &Budget,
) -> Result<Certificate, Error> {
    let meter = &mut Meter::new(budget, STRIDE);
    let reach = closure(laws, laws.start.clone(), meter)?;
    let certificate =
        |proof| Certificate { facts: laws.facts.clone(), never: reach.zeroes().collect(), proof };
    if !laws.goal.holds(&reach, false) {
        return Ok(certificate(Proof::Unreachable));
    }
    if let Reason::StateEquation { weights, .. } = reason
        && let Some(own) =
            of_weights(laws, weights, budget)?.filter(|it| check(laws, it, None, budget).is_ok())
    {
        return Ok(own);
    }
    if (matches!(reason, Reason::Mutex { .. }) || reach.len() <= FEW_LITERALS)
        && let Some(pairs) = pairs(laws, &reach, meter)?
    {
        return Ok(certificate(pairs));
    }
    // An abstraction says which facts are enough to look at.
    let named = if let Reason::Abstraction { facts, .. } = reason { &facts[..] } else { &[] };
    let unnamed = laws.facts.iter().positions(|fact| !named.contains(fact)).collect_vec();
    for ignored in
        [Some(unnamed).filter(|_| !named.is_empty()), Some(irrelevant(laws))].into_iter().flatten()
    {
        if let Some(states) = states(laws, &reach, ignored, max_cost, meter)? {
            return Ok(certificate(states));
        }
    }
    Err("no certificate was found: the proof rests on something that one cannot express".into())
}

pub(super) fn of_weights(
    laws: &Laws,
    weights: &[(String, i64)],
    budget: &Budget,
) -> Result<Option<Certificate>, Stop> {
    let never =
        closure(laws, laws.start.clone(), &mut Meter::new(budget, STRIDE))?.zeroes().collect();
    let numbers: FxHashMap<&str, usize> = laws.facts.iter().map(String::as_str).zip(0..).collect();
    let weights = weights.iter().map(|(name, weight)| {
        let literal = 2 * numbers.get(name.strip_prefix("not ").unwrap_or(name))?
            + usize::from(!name.starts_with("not "));
        Some((literal, u64::try_from(*weight).ok()?))
    });
    Ok(weights.collect::<Option<_>>().map(|weights| Certificate {
        facts: laws.facts.clone(),
        never,
        proof: Proof::Weights { weights },
    }))
}

/// The smallest cube around `cube` that no action leaves.
fn closure(laws: &Laws, mut cube: Cube, meter: &mut Meter) -> Result<Cube, Stop> {
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        meter.spend(laws.actions.len())?;
        for action in &laws.actions {
            let adds =
                action.effects.iter().any(|(when, it)| !cube[*it] && when.holds(&cube, false));
            if adds && action.needs.holds(&cube, false) {
                let next = laws.successor(action, &cube);
                has_grown |= !next.is_subset(&cube);
                cube.union_with(&next);
            }
        }
        let before = cube.clone();
        laws.derive(&mut cube);
        has_grown |= cube != before;
    }
    Ok(cube)
}

/// Reachability over pairs, if that rules the goal out.
fn pairs(laws: &Laws, reach: &Cube, meter: &mut Meter) -> Result<Option<Proof>, Stop> {
    let (size, start) = (reach.len(), basic(laws, &laws.start));
    if size > MOST_LITERALS {
        return Ok(None);
    }
    let mut together = (0..size)
        .map(|it| if start[it] { start.clone() } else { Cube::with_capacity(size) })
        .collect_vec();
    let (cases, mut has_grown) = (cases(laws, reach).collect_vec(), true);
    while std::mem::take(&mut has_grown) {
        for (action, way) in &cases {
            meter.spend(1 + size / 64)?;
            let Some((next, made)) = pairs_after(laws, action, way, &together, reach) else {
                continue;
            };
            for literal in made {
                for other in next.difference(&together[literal]).collect_vec() {
                    together[literal].insert(other);
                    together[other].insert(literal);
                    has_grown = true;
                }
            }
        }
    }
    let is_proof =
        ways(laws, &laws.goal, reach).iter().all(|way| beside(way, &together, reach).is_none());
    let basic = basic(laws, reach);
    let excluded = (0..size).map(|it| {
        basic.difference(&together[it]).filter(|&other| other >= it && basic[it]).collect()
    });
    Ok(is_proof.then(|| Proof::Pairs { excluded: excluded.collect() }))
}

/// The facts on which the goal does not depend, even through actions and rules.
fn irrelevant(laws: &Laws) -> Vec<usize> {
    fn mark(test: &Test, matters: &mut [bool]) -> bool {
        match test {
            Test::Literal(literal) => !std::mem::replace(&mut matters[literal / 2], true),
            Test::All(parts) | Test::Any(parts) => {
                parts.iter().filter(|it| mark(it, matters)).count() > 0
            }
        }
    }
    let mut matters = vec![false; laws.facts.len()];
    let mut has_grown = mark(&laws.goal, &mut matters);
    while std::mem::take(&mut has_grown) {
        let effects = laws
            .actions
            .iter()
            .flat_map(|it| it.effects.iter().map(|(when, own)| (own / 2, [&it.needs, when])));
        for (fact, tests) in
            effects.chain(laws.strata.iter().flatten().map(|(fact, body)| (*fact, [body; 2])))
        {
            has_grown |=
                matters[fact] && mark(tests[0], &mut matters) | mark(tests[1], &mut matters);
        }
    }
    matters.into_iter().positions(|matters| !matters).collect()
}

/// Lists the states that can be reached for at most `max_cost`, unless one may be a goal.
fn states(
    laws: &Laws,
    reach: &Cube,
    ignored: Vec<usize>,
    max_cost: Option<&Number>,
    meter: &mut Meter,
) -> Result<Option<Proof>, Error> {
    let view = View::new(laws, &ignored, reach);
    let mut is_listed = vec![true; laws.facts.len()];
    ignored
        .iter()
        .copied()
        .chain(laws.is_derived.iter().positions(|&it| it))
        .for_each(|it| is_listed[it] = false);
    let (mut states, mut spent, mut traps, mut seen) =
        (Vec::new(), Vec::new(), Vec::<Cube>::new(), FxHashMap::default());
    let mut open =
        BinaryHeap::from([(Reverse(laws.start_cost.clone()), view.of(laws.start.clone()))]);
    let (mut bytes, mut tried) = (0, 0);
    while let Some((Reverse(cost), state)) = open.pop() {
        if max_cost.is_some_and(|most| cost > *most)
            || seen.get(&state).is_some_and(|least| *least < cost)
        {
            continue;
        } else if traps.iter().rev().any(|trap| state.is_subset(trap)) {
            meter.add(traps.len());
            continue;
        } else if laws.goal.holds(&state, false)
            || is_listed.iter().positions(|&it| it).any(|it| state[2 * it] && state[2 * it + 1])
        {
            return Ok(None);
        }
        // Dead ends are looked for as long as one look in twenty finds a new set of them.
        if states.len() > STATES_WITHOUT_TRAPS && tried < 20 * traps.len() + states.len() / 100 {
            tried += 1;
            let trap = closure(laws, state.clone(), meter)?;
            if !laws.goal.holds(&trap, false) {
                bytes += 6 * trap.count_zeroes(..);
                traps.push(trap);
                continue;
            }
        }
        for (action, next) in view.successors(&state, meter)? {
            let cost = if max_cost.is_some() { &cost + &action.cost } else { cost.clone() };
            if next != state && seen.get(&next).is_none_or(|least| cost < *least) {
                seen.insert(next.clone(), cost.clone());
                open.push((Reverse(cost), next));
            }
        }
        let facts = state
            .ones()
            .filter(|it| it % 2 == 1 && is_listed[it / 2])
            .map(|it| it / 2)
            .collect_vec();
        bytes += 3 + facts.iter().map(|it| 2 + it.max(&1).ilog10() as usize).sum::<usize>();
        (bytes <= MOST_BYTES).then_some(()).ok_or_else(too_large)?;
        meter
            .budget()
            .fits((3 * bytes + (seen.len() + open.len()) * (100 + reach.len() / 8)) as u64)?;
        spent.extend(max_cost.map(|_| cost.to_string()));
        seen.insert(state, cost);
        states.push(facts);
    }
    Ok(Some(Proof::States {
        ignored,
        states,
        spent,
        traps: traps.iter().map(|trap| trap.zeroes().collect()).collect(),
    }))
}
