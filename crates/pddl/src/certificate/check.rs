//! Checks that a certificate's set holds the start, no goal, and every successor of its members.

use itertools::{Itertools, iproduct};
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use pegplan_base::verify::{Rejection, require};
use pegplan_planning::Number;
use rustc_hash::FxHashMap;

use super::laws::{Action, Cube, Laws, Test};
use super::{Certificate, Proof};

/// A condition is split into at most so many cases. Leaving a part out only lets in more states.
const MOST_WAYS: usize = 64;
pub(super) const STRIDE: u64 = 1 << 14;

pub(super) fn check(
    laws: &Laws,
    Certificate { never, proof, .. }: &Certificate,
    max_cost: Option<&Number>,
    budget: &Budget,
) -> Result<&'static str, Rejection> {
    let (meter, size) = (&mut Meter::new(budget, STRIDE), laws.start.len());
    let reach = cube_without(never, laws)?;
    require(laws.start.is_subset(&reach), || {
        "the start has a literal that is said never to hold".into()
    })?;
    check_closed(laws, &reach, meter)?;
    match proof {
        Proof::Unreachable => {
            require(!laws.goal.holds(&reach, false), || "the goal is not ruled out".into())?;
            Ok("the goal needs a fact that no action can bring about")
        }
        Proof::Pairs { excluded } => {
            let mut together = vec![reach.clone(); size];
            for (one, &other) in excluded
                .iter()
                .enumerate()
                .flat_map(|(one, all)| all.iter().map(move |it| (one, it)))
            {
                require(one.max(other) < size, || OUT_OF_RANGE.into())?;
                together[one].remove(other);
                together[other].remove(one);
            }
            let basic = basic(laws, &laws.start);
            require(basic.ones().all(|it| basic.is_subset(&together[it])), || {
                "the start has a pair that is ruled out".into()
            })?;
            let mut goals = ways(laws, &laws.goal, &reach).into_iter();
            require(goals.all(|way| beside(&way, &together, &reach).is_none()), || {
                "the goal has no pair that is ruled out".into()
            })?;
            for (action, way) in cases(laws, &reach) {
                meter.spend(1 + size / 64)?;
                let Some((next, made)) = pairs_after(laws, action, &way, &together, &reach) else {
                    continue;
                };
                require(made.iter().all(|&it| next.is_subset(&together[it])), || {
                    format!("{} can bring about a pair that is ruled out", action.name)
                })?;
            }
            Ok(
                "no action brings together two facts that are said to exclude each other, and the goal needs two such",
            )
        }
        Proof::Weights { weights } => {
            let mut weight = vec![0; size];
            let basic = basic(laws, &reach);
            for &(literal, own) in weights {
                *weight
                    .get_mut(literal)
                    .filter(|_| basic[literal] || basic[literal ^ 1])
                    .ok_or(OUT_OF_RANGE.to_owned())? = i128::from(own);
            }
            let total = |literals: &mut dyn Iterator<Item = usize>| {
                literals.map(|it| weight[it]).sum::<i128>()
            };
            let at_start = total(&mut laws.start.ones());
            let mut goals = ways(laws, &laws.goal, &reach).into_iter();
            require(goals.all(|way| total(&mut way.into_iter()) > at_start), || {
                "the goal does not outweigh the start".into()
            })?;
            for (action, way) in cases(laws, &reach) {
                meter.spend(1 + size / 64)?;
                let before = within(&way, &reach);
                let next = laws.successor(action, &before);
                let made =
                    action.effects.iter().filter(|it| it.0.holds(&before, false)).map(|it| it.1);
                let gained = total(&mut made.filter(|&it| next[it] && before[it ^ 1]).unique());
                require(gained <= total(&mut way.into_iter().filter(|&it| !next[it])), || {
                    format!("{} can raise the total weight", action.name)
                })?;
            }
            Ok("no action raises the total weight, and the goal outweighs the start")
        }
        Proof::States { ignored, states, spent, traps } => {
            let traps: Vec<Cube> =
                traps.iter().map(|never| cube_without(never, laws)).try_collect()?;
            for trap in &traps {
                check_closed(laws, trap, meter)?;
                require(!laws.goal.holds(trap, false), || {
                    "the goal may hold in a set of dead ends".into()
                })?;
            }
            require(
                ignored.iter().chain(states.iter().flatten()).all(|&it| it < size / 2),
                || OUT_OF_RANGE.into(),
            )?;
            let (view, mut listed) = (View::new(laws, ignored, &reach), FxHashMap::default());
            for (place, facts) in states.iter().enumerate() {
                let spent = spent.get(place).map_or(Ok(Number::ZERO), |it| it.parse())?;
                listed.insert(view.of_facts(facts), spent);
                budget.fits((listed.len() * (100 + size / 8)) as u64)?;
            }
            let has = |cube: &Cube, spent: Number| {
                max_cost.is_some_and(|most| spent > *most)
                    || listed.get(cube).is_some_and(|least| max_cost.is_none() || *least <= spent)
                    || traps.iter().any(|trap| cube.is_subset(trap))
            };
            require(has(&view.of(laws.start.clone()), laws.start_cost.clone()), || {
                "the start is not among its states".into()
            })?;
            for (state, spent) in &listed {
                require(!laws.goal.holds(state, false), || {
                    "the goal may hold in one of its states".into()
                })?;
                for (action, next) in view.successors(state, meter)? {
                    require(has(&next, spent + &action.cost), || {
                        format!("{} leads from one of its states to none", action.name)
                    })?;
                }
            }
            Ok("its states hold the start and no goal, and every action leads from them to them")
        }
    }
}

const OUT_OF_RANGE: &str = "it has a number that stands for no fact that it can speak of";

fn cube_without(never: &[usize], laws: &Laws) -> Result<Cube, Rejection> {
    require(never.iter().all(|&it| it < laws.start.len()), || OUT_OF_RANGE.into())?;
    let mut cube = Cube::with_capacity(laws.start.len());
    cube.insert_range(..);
    never.iter().for_each(|&literal| cube.remove(literal));
    // A fact with neither value would make a condition on it sure and impossible at once.
    laws.derive(&mut cube);
    require((0..laws.facts.len()).all(|it| cube[2 * it] || cube[2 * it + 1]), || {
        "it gives a fact neither value".into()
    })?;
    Ok(cube)
}

fn check_closed(laws: &Laws, cube: &Cube, meter: &mut Meter) -> Result<(), Rejection> {
    for action in laws.actions.iter().filter(|action| action.needs.holds(cube, false)) {
        meter.spend(1)?;
        let stays = action.effects.iter().all(|(when, it)| cube[*it] || !when.holds(cube, false));
        require(stays || laws.successor(action, cube).is_subset(cube), || {
            format!("{} can bring about what is said never to hold", action.name)
        })?;
    }
    Ok(())
}

/// The literals of `cube` that are not derived.
pub(super) fn basic(laws: &Laws, cube: &Cube) -> Cube {
    let mut basic = cube.clone();
    laws.is_derived
        .iter()
        .positions(|&it| it)
        .for_each(|fact| basic.remove_range(2 * fact..2 * fact + 2));
    basic
}

/// Sets of literals that are not derived, of which one holds wherever `test` does within `reach`.
pub(super) fn ways(laws: &Laws, test: &Test, reach: &Cube) -> Vec<Vec<usize>> {
    let all = match test {
        _ if !test.holds(reach, false) => Vec::new(),
        &Test::Literal(it) => vec![Vec::from_iter((!laws.is_derived[it / 2]).then_some(it))],
        Test::Any(parts) => parts.iter().flat_map(|part| ways(laws, part, reach)).collect(),
        Test::All(parts) => {
            parts.iter().fold(vec![Vec::new()], |so_far, part| match ways(laws, part, reach) {
                own if own.len() * so_far.len() > MOST_WAYS => so_far,
                own => iproduct!(&so_far, &own)
                    .map(|(a, b)| a.iter().merge(b).dedup().copied().collect())
                    .collect(),
            })
        }
    };
    all.into_iter()
        .filter(|way: &Vec<usize>| way.iter().tuple_windows().all(|(a, b)| a ^ b != 1))
        .collect()
}

/// Each action, with each way in which its precondition can hold.
pub(super) fn cases<'a>(
    laws: &'a Laws,
    reach: &'a Cube,
) -> impl Iterator<Item = (&'a Action, Vec<usize>)> {
    laws.actions.iter().flat_map(|action| {
        ways(laws, &action.needs, reach).into_iter().map(move |way| (action, way))
    })
}

/// The states of `cube` in which all of `way` hold.
fn within(way: &[usize], cube: &Cube) -> Cube {
    let mut cube = cube.clone();
    way.iter().for_each(|literal| cube.remove(literal ^ 1));
    cube
}

/// The literals that may hold beside all of `way`, unless those cannot hold together.
pub(super) fn beside(way: &[usize], together: &[Cube], reach: &Cube) -> Option<Cube> {
    let mut cube = within(way, reach);
    way.iter().for_each(|&literal| cube.intersect_with(&together[literal]));
    way.iter().all(|&literal| cube[literal]).then_some(cube)
}

/// The literals that may hold after `action`, and those of them that it may have brought about.
pub(super) fn pairs_after(
    laws: &Laws,
    action: &Action,
    way: &[usize],
    together: &[Cube],
    reach: &Cube,
) -> Option<(Cube, Vec<usize>)> {
    let (mut kept, before) = (beside(way, together, reach)?, within(way, reach));
    let next = laws.successor(action, &before);
    let made = action
        .effects
        .iter()
        .filter(|it| it.0.holds(&before, false) && next[it.1])
        .map(|it| it.1)
        .collect_vec();
    kept.extend(made.iter().copied());
    kept.intersect_with(&next);
    Some((basic(laws, &kept), made))
}

/// States in which some facts are left open.
pub(super) struct View<'a> {
    laws: &'a Laws,
    /// The literals that those may have.
    open: Cube,
    all_false: Cube,
    /// Each action that changes another fact, under a true fact that it needs or else last.
    actions: Vec<Vec<&'a Action>>,
}

impl<'a> View<'a> {
    pub(super) fn new(laws: &'a Laws, ignored: &[usize], reach: &Cube) -> Self {
        let mut open = Cube::with_capacity(reach.len());
        open.extend(ignored.iter().flat_map(|fact| [2 * fact, 2 * fact + 1]));
        let mut actions = vec![Vec::new(); reach.len() + 1];
        for action in laws.actions.iter().filter(|it| it.effects.iter().any(|it| !open[it.1])) {
            let needs = if let Test::All(parts) = &action.needs { &parts[..] } else { &[] };
            let needs = needs
                .iter()
                .filter_map(|it| if let &Test::Literal(it) = it { Some(it) } else { None });
            let key = needs.filter(|it| it % 2 == 1).min_by_key(|&it| actions[it].len());
            actions[key.unwrap_or(reach.len())].push(action);
        }
        let mut all_false = Cube::with_capacity(reach.len());
        all_false.extend((0..reach.len()).step_by(2));
        Self { laws, open, all_false, actions }
    }

    pub(super) fn of(&self, mut cube: Cube) -> Cube {
        cube.union_with(&self.open);
        self.laws.derive(&mut cube);
        cube
    }

    fn of_facts(&self, facts: &[usize]) -> Cube {
        let mut cube = self.all_false.clone();
        for fact in facts {
            cube.remove(2 * fact);
            cube.insert(2 * fact + 1);
        }
        self.of(cube)
    }

    /// Each action that may be taken in `state`, with where it leads.
    pub(super) fn successors(
        &self,
        state: &Cube,
        meter: &mut Meter,
    ) -> Result<Vec<(&'a Action, Cube)>, pegplan_base::Stop> {
        let candidates =
            state.ones().chain([state.len()]).flat_map(|literal| &self.actions[literal]);
        let taken =
            candidates.inspect(|_| meter.add(1)).filter(|action| action.needs.holds(state, false));
        let all = taken
            .map(|&action| (action, self.of(self.laws.successor(action, state))))
            .collect_vec();
        meter.spend(10 * all.len()).map(|()| all)
    }
}
