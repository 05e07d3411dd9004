//! Finds the abstract states of a pattern that can be reached, and the transitions between them.
//!
//! Whatever lies outside the pattern is unknown, and conditions are judged in three values. So a
//! derived fact is known where the pattern alone decides it, an action is barred only by a
//! precondition that surely fails, and an effect whose condition is unknown both takes place and
//! does not. Every real transition therefore has its abstract one.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;
use rustc_hash::FxHashMap;

use super::factors::{Effect, Factor, Factors, Variable};
use crate::search::bits;
use crate::search::space::atoms::NONE;
use crate::task::ActionId;
use crate::variables::Test;
use crate::work;

const UNKNOWN: u32 = u32::MAX;
/// The mark of a combination of values that the mutexes rule out.
const MUTEX: u32 = NONE - 1;
/// A variable is left out if there are more pairs of one of its values and an atom or an action.
const MOST_PAIRS: usize = 1 << 26;
/// A state counts for so many transitions in the size of a projection.
pub(super) const SIZE_PER_STATE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

fn truth(tests: &[Test], values: &[u32]) -> Truth {
    let each = tests.iter().map(|test| match values[test.variable()] {
        UNKNOWN => Truth::Maybe,
        value if test.passes(value) => Truth::Yes,
        _ => Truth::No,
    });
    each.min().unwrap_or(Truth::Yes)
}

/// The numbers of abstract states, by rank: their values read as the digits of one number.
pub(super) enum Numbering {
    Dense(Vec<u32>),
    Sparse(FxHashMap<u64, u32>),
}

impl Numbering {
    /// Numbers the states of these `ranks` in their order, out of so many `combinations`.
    pub(super) fn of(ranks: &[u64], combinations: u64) -> Self {
        let mut numbering = Self::new(combinations, 16 * ranks.len());
        ranks.iter().zip(0..).for_each(|(&rank, state)| *numbering.slot(rank) = state);
        numbering
    }

    fn new(combinations: u64, most_dense: usize) -> Self {
        if combinations <= most_dense as u64 {
            Self::Dense(vec![NONE; combinations as usize])
        } else {
            Self::Sparse(FxHashMap::default())
        }
    }

    #[inline]
    fn slot(&mut self, rank: u64) -> &mut u32 {
        match self {
            Self::Dense(states) => &mut states[rank as usize],
            Self::Sparse(states) => states.entry(rank).or_insert(NONE),
        }
    }

    #[inline]
    pub(super) fn get(&self, rank: u64) -> u32 {
        match self {
            Self::Dense(states) => states[rank as usize],
            Self::Sparse(states) => states.get(&rank).copied().unwrap_or(NONE),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Transition {
    pub(super) source: u32,
    pub(super) label: u32,
    pub(super) target: u32,
}

/// The start is the first state.
#[derive(Default)]
pub(super) struct Explored {
    /// What a unit of each variable of the pattern adds to a rank, and last the number of ranks.
    pub(super) strides: Vec<u64>,
    pub(super) ranks: Vec<u64>,
    pub(super) goals: Vec<u32>,
    /// The actions that change the pattern, in sets that it cannot tell apart.
    pub(super) labels: Lists<ActionId>,
    /// For each label, whether it leaves some state as it is. No such transition is listed.
    pub(super) loops: Vec<bool>,
    pub(super) transitions: Vec<Transition>,
}

/// The rules that depend on a pattern, by stratum.
struct Rules(Vec<Vec<(Variable, Vec<Test>)>>);

impl Rules {
    fn new(factors: &Factors, pattern: &[Variable], meter: &mut Meter) -> Self {
        let mut is_reached = bits::of(factors.domains.len(), pattern.iter().map(|&it| it as u32));
        let mut strata = Vec::new();
        for rules in factors.space.task.rules.strata() {
            let mut needs = rules.clone().flat_map(|(_, body)| body);
            meter.add(work::select_rules(needs.clone().count()));
            if needs.any(|&need| bits::has(&is_reached, factors.test(need).variable() as u32)) {
                let rules = rules.map(|(head, body)| {
                    let head = factors.test(head.into()).variable();
                    bits::insert(&mut is_reached, head as u32);
                    (head, body.iter().map(|&need| factors.test(need)).collect())
                });
                strata.push(rules.collect());
            }
        }
        Self(strata)
    }

    fn derive(&self, values: &mut [u32], meter: &mut Meter) {
        for rules in &self.0 {
            rules.iter().for_each(|(head, _)| values[*head] = 0);
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                meter.add(work::judge_rules(rules.len()));
                for (head, body) in rules {
                    values[*head] = match (values[*head], truth(body, values)) {
                        (0, Truth::Maybe) => UNKNOWN,
                        (0 | UNKNOWN, Truth::Yes) => 1,
                        _ => continue,
                    };
                    has_grown = true;
                }
            }
        }
    }
}

/// What a label does to the variable at a place of the pattern.
enum Change<'a> {
    Always(usize, u32),
    Depends(usize, &'a [Effect]),
}

/// The actions that change `pattern`, by their roles in `seen`.
fn labels(
    factors: &Factors,
    pattern: &[Variable],
    seen: &[(Variable, &Factor)],
) -> Lists<ActionId> {
    let actions = pattern.iter().map(|&it| factors.changers(it)).kmerge().dedup().collect_vec();
    let (mut label_of, mut numbers) = (vec![0; actions.len()], FxHashMap::default());
    for (_, factor) in seen {
        numbers.clear();
        for (label, action) in label_of.iter_mut().zip(&actions) {
            let next = numbers.len();
            *label = *numbers.entry((*label, factor.role_of[action.index()])).or_insert(next);
        }
    }
    Lists::grouped(numbers.len(), label_of.iter().copied().zip(actions.iter().copied()))
}

/// The values that a variable may have after `effects`.
fn outcomes(effects: &[Effect], before: u32, values: &[u32], after: &mut Vec<u32>) {
    after.clear();
    for (when, value) in effects.iter().rev() {
        let truth = truth(when, values);
        after.extend((truth != Truth::No && !after.contains(value)).then_some(*value));
        if truth == Truth::Yes {
            return;
        }
    }
    after.extend((!after.contains(&before)).then_some(before));
}

/// Explores the projection onto `pattern`, unless its size is above `most`.
pub(super) fn explore(
    factors: &Factors,
    pattern: &[Variable],
    most: usize,
    meter: &mut Meter,
) -> Result<Option<Explored>, Stop> {
    let parts = factors.space.atoms.len() + factors.space.needs.len();
    let mut strides = vec![1_u64];
    for (place, &variable) in pattern.iter().enumerate() {
        let Some(next) = strides[place].checked_mul(factors.size(variable) as u64) else {
            return Ok(None);
        };
        if factors.size(variable).saturating_mul(parts) > MOST_PAIRS {
            return Ok(None);
        }
        strides.push(next);
    }
    let (space, rules) = (factors.space, Rules::new(factors, pattern, meter));
    let is_needed = |&derived: &Variable| {
        !space.task.index().readers(factors.domains[derived][0]).is_empty()
            || space.goal_atoms().any(|goal| factors.of_atom(goal) == derived)
    };
    let derived = rules.0.iter().flatten().map(|rule| rule.0).dedup().filter(is_needed);
    let seen = pattern.iter().copied().chain(derived);
    let seen: Vec<_> = seen.map(|it| Ok((it, factors.factor(it, meter)?))).try_collect()?;
    let labels = labels(factors, pattern, &seen);
    let sizes: usize = seen.iter().map(|&(variable, _)| factors.size(variable)).sum();
    let roles = labels.items().len() * seen.len();
    meter.spend(work::project_actions(roles, labels.len(), sizes, factors.space.atoms.len()))?;

    // For each variable and each of its values, the set of the labels that it allows.
    let mut allowed = Vec::new();
    let mut changes: Vec<Vec<Change>> = labels.iter().map(|_| Vec::new()).collect();
    for (place, &(variable, factor)) in seen.iter().enumerate() {
        let mut sets = vec![bits::empty(labels.len()); factors.size(variable)];
        for (label, actions) in labels.iter().enumerate() {
            let role = &factor.roles[factor.role_of[actions[0].index()] as usize];
            bits::members(&role.allowed)
                .for_each(|it| bits::insert(&mut sets[it as usize], label as u32));
            match &role.effects[..] {
                [] => {}
                [.., (when, value)] if when.is_empty() => {
                    changes[label].push(Change::Always(place, *value));
                }
                effects => changes[label].push(Change::Depends(place, effects)),
            }
        }
        allowed.push(sets);
    }

    let unrank = |mut rank: u64, values: &mut [u32]| {
        for &variable in pattern {
            let size = factors.size(variable) as u64;
            (rank, values[variable]) = (rank / size, (rank % size) as u32);
        }
    };
    let start = factors.values(&space.start);
    let start = pattern.iter().zip(&strides).map(|(&it, by)| u64::from(start[it]) * by).sum();
    let mut numbering = Numbering::new(strides[pattern.len()], most);
    *numbering.slot(start) = 0;
    let (mut ranks, mut goals, mut transitions) = (vec![start], Vec::new(), Vec::new());
    let mut loops = vec![false; labels.len()];
    let [mut values, mut next] = [(); 2].map(|()| vec![UNKNOWN; factors.domains.len()]);
    let (mut applicable, mut targets, mut after) =
        (bits::empty(labels.len()), Vec::new(), Vec::new());
    let mut source = 0;
    while let Some(&rank) = ranks.get(source as usize) {
        unrank(rank, &mut values);
        rules.derive(&mut values, meter);
        applicable.fill(u64::MAX);
        let mut is_goal = true;
        for (&(variable, factor), sets) in seen.iter().zip(&allowed) {
            if values[variable] != UNKNOWN {
                bits::combine(&mut applicable, &sets[values[variable] as usize], |all, set| {
                    all & set
                });
                is_goal &= bits::has(&factor.at_goal, values[variable]);
            }
        }
        goals.extend(is_goal.then_some(source));
        meter.spend(work::explore_state(seen.len(), applicable.len()))?;
        for label in bits::members(&applicable) {
            let shift = |place: usize, value: u32| {
                let by = u64::from(value).wrapping_sub(values[pattern[place]].into());
                by.wrapping_mul(strides[place])
            };
            targets.clear();
            targets.push(rank);
            for change in &changes[label as usize] {
                let (place, value, others) = match *change {
                    Change::Always(place, value) => (place, value, &[][..]),
                    Change::Depends(place, effects) => {
                        meter.add(work::judge_rules(effects.len()));
                        outcomes(effects, values[pattern[place]], &values, &mut after);
                        (place, after[0], &after[1..])
                    }
                };
                let count = targets.len();
                if count * others.len() > most {
                    return Ok(None);
                }
                for &other in others {
                    (0..count)
                        .for_each(|it| targets.push(targets[it].wrapping_add(shift(place, other))));
                }
                targets[..count]
                    .iter_mut()
                    .for_each(|it| *it = it.wrapping_add(shift(place, value)));
            }
            meter.add(work::explore_transitions(targets.len()));
            for &target in &targets {
                let slot = numbering.slot(target);
                if *slot == NONE {
                    unrank(target, &mut next);
                    meter.add(work::test_abstract_state(pattern.len()));
                    *slot =
                        if factors.are_mutex(pattern, &next) { MUTEX } else { ranks.len() as u32 };
                    ranks.extend((*slot != MUTEX).then_some(target));
                }
                match *slot {
                    MUTEX => {}
                    target if target == source => loops[label as usize] = true,
                    target => transitions.push(Transition { source, label, target }),
                }
            }
            let met = if let Numbering::Sparse(met) = &numbering { met.len() } else { 0 };
            if transitions.len() + SIZE_PER_STATE * ranks.len() + met > most {
                return Ok(None);
            }
        }
        source += 1;
    }
    Ok(Some(Explored { strides, ranks, goals, labels, loops, transitions }))
}
