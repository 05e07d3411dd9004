//! The task as each variable sees it, which is what projections are put together from.
//!
//! Mutexes carry over what a projection would forget: an action is barred from a value that never
//! holds together with its preconditions, whichever variables those are on (Haslum, Bonet and
//! Geffner 2005).

use std::cell::OnceCell;

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::bits;
use crate::search::space::atoms::Atom;
use crate::search::space::classical::ClassicalSpace;
use crate::search::space::dead_ends::DeadEnds;
use crate::task::{ActionId, Condition, FactId};
use crate::variables::{Assignment, Test};
use crate::work;

/// The number of a finite-domain variable.
pub(super) type Variable = usize;

/// A value that a variable takes, after the conditions under which it does.
pub(super) type Effect = (Vec<Test>, u32);

/// What an action is to one variable.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Role {
    /// The set of the values at which the action may be taken.
    pub(super) allowed: Vec<u64>,
    /// Of two that take place, the later wins.
    pub(super) effects: Vec<Effect>,
}

pub(super) struct Factor {
    pub(super) roles: Vec<Role>,
    /// For each action, its place in `roles`.
    pub(super) role_of: Vec<u32>,
    /// The set of the values that a goal state may have.
    pub(super) at_goal: Vec<u64>,
}

pub(super) struct Factors<'a> {
    pub(super) space: &'a ClassicalSpace<'a>,
    mutexes: Option<&'a DeadEnds>,
    pub(super) domains: Vec<&'a [FactId]>,
    /// For each variable, the effects of the useful actions on it, in the order of the actions.
    effects: Vec<Vec<(ActionId, Effect)>>,
    /// For each variable, those that its rules read.
    inputs: Lists<Variable>,
    /// The basic variables on which the goal depends.
    pub(super) goals: Vec<Variable>,
    factors: Vec<OnceCell<Factor>>,
    neighbours: Vec<OnceCell<Vec<Variable>>>,
    memory: Reservation,
}

impl<'a> Factors<'a> {
    pub(super) fn new(
        space: &'a ClassicalSpace<'a>,
        mutexes: Option<&'a DeadEnds>,
        memory: Reservation,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (task, variables) = (space.task, space.task.variables());
        memory.charge(64 * task.effect_count() + 160 * task.fact_count())?;
        let domains = variables.domains().collect_vec();
        let mut effects = vec![Vec::new(); domains.len()];
        for action in task.actions() {
            if mutexes.is_none_or(|known| known.is_useful[action.id.index()]) {
                meter.spend(work::factor_action(action.all_effects().count()))?;
                for (when, Assignment { variable, value }) in variables.effects(action) {
                    effects[variable as usize].push((action.id, (when, value)));
                }
            }
        }
        let of = |condition: Condition| variables.test(condition).variable();
        let rules = task.rules().collect_vec();
        let inputs = rules
            .iter()
            .flat_map(|&(head, body)| body.iter().map(move |&it| (of(head.into()), of(it))));
        let mut factors = Self {
            space,
            mutexes,
            effects,
            inputs: Lists::grouped(domains.len(), inputs),
            goals: Vec::new(),
            factors: domains.iter().map(|_| OnceCell::new()).collect(),
            neighbours: vec![OnceCell::new(); domains.len()],
            domains,
            memory,
        };
        factors.goals = factors.support(space.goal_atoms().map(|goal| factors.of_atom(goal)));
        Ok(factors)
    }

    pub(super) fn test(&self, condition: Condition) -> Test {
        self.space.task.variables().test(condition)
    }

    pub(super) fn of_atom(&self, atom: Atom) -> Variable {
        self.test(self.space.atoms.condition(atom)).variable()
    }

    /// The number of the values of `variable`.
    pub(super) fn size(&self, variable: Variable) -> usize {
        self.domains[variable].len() + 1
    }

    /// The value of each variable in `state`.
    pub(super) fn values(&self, state: &[u64]) -> Vec<u32> {
        let holds = |fact: &FactId| bits::has(state, fact.index() as Atom);
        let value = |facts: &&[FactId]| facts.iter().position(holds).map_or(0, |at| at as u32 + 1);
        self.domains.iter().map(value).collect()
    }

    pub(super) fn changers(&self, variable: Variable) -> impl Iterator<Item = ActionId> {
        self.effects[variable].iter().map(|effect| effect.0).dedup()
    }

    /// The basic variables that decide `variables`, in order.
    pub(super) fn support(&self, variables: impl Iterator<Item = Variable>) -> Vec<Variable> {
        let mut seen: FxHashSet<Variable> = variables.collect();
        let mut open = seen.iter().copied().collect_vec();
        while let Some(variable) = open.pop() {
            open.extend(self.inputs[variable].iter().filter(|&&input| seen.insert(input)));
        }
        let is_basic = |&it: &Variable| !self.space.task.is_derived(self.domains[it][0]);
        seen.into_iter().filter(is_basic).sorted_unstable().collect()
    }

    /// What may be worth adding to a pattern that has `variable`: whatever its changes depend on,
    /// and the goals whose changes depend on it or come with its own.
    pub(super) fn neighbours(&self, variable: Variable, meter: &mut Meter) -> &[Variable] {
        self.neighbours[variable].get_or_init(|| {
            let task = self.space.task;
            let needs = self.changers(variable).flat_map(|it| task.action(it).preconditions());
            let conditions = self.effects[variable].iter().flat_map(|(_, (when, _))| when);
            let read = needs.map(|&need| self.test(need)).chain(conditions.copied());
            let readers = self.domains[variable].iter().flat_map(|&it| task.index().readers(it));
            let actions = readers.copied().chain(self.changers(variable)).collect_vec();
            meter.add(work::find_neighbours(actions.len()));
            let effects = actions.iter().flat_map(|&action| task.action(action).all_effects());
            let changed = effects.map(|(_, effect)| self.test(effect).variable());
            let goals = changed.filter(|changed| self.goals.binary_search(changed).is_ok());
            self.support(read.map(Test::variable).chain(goals))
        })
    }

    /// The atom that says that `variable` has `value`, if the mutexes speak of one.
    fn atom(&self, variable: Variable, value: u32, known: &DeadEnds) -> Option<Atom> {
        let condition = match (self.domains[variable], value) {
            (&[fact], 0) => !fact,
            (facts, _) => facts[(value as usize).checked_sub(1)?].into(),
        };
        self.space.atoms.find(condition).filter(|&atom| bits::has(&known.basic, atom))
    }

    /// Whether no plan passes a state in which the variables of `pattern` have `values`.
    pub(super) fn are_mutex(&self, pattern: &[Variable], values: &[u32]) -> bool {
        let Some(known) = self.mutexes else { return false };
        let atoms = pattern.iter().filter_map(|&it| self.atom(it, values[it], known)).collect_vec();
        atoms.iter().any(|&atom| !bits::has_all(known.pairs.row(atom), &atoms))
    }

    /// For each atom, the set of the values of `variable` with which it may hold.
    fn compatible(&self, variable: Variable) -> Lists<u64> {
        let (atoms, size) = (&self.space.atoms, self.size(variable));
        let rows = (0..size as u32).map(|value| {
            let known = self.mutexes?;
            Some((known.pairs.row(self.atom(variable, value, known)?), &known.basic))
        });
        let rows = rows.collect_vec();
        let sets = (0..atoms.len() as Atom).map(|atom| {
            let test = self.test(atoms.condition(atom));
            let fits = |&value: &u32| {
                (test.variable() != variable || test.passes(value))
                    && rows[value as usize]
                        .is_none_or(|(row, basic)| bits::has(row, atom) || !bits::has(basic, atom))
            };
            bits::of(size, (0..size as u32).filter(fits))
        });
        sets.collect()
    }

    /// It is worked out when it is first asked for.
    pub(super) fn factor(&self, variable: Variable, meter: &mut Meter) -> Result<&Factor, Stop> {
        if let Some(factor) = self.factors[variable].get() {
            return Ok(factor);
        }
        let (space, size) = (self.space, self.size(variable));
        meter.spend(work::make_factor(space.needs.len(), space.atoms.len(), size))?;
        let (compatible, all) = (self.compatible(variable), bits::of(size, 0..size as u32));
        let narrow = |set: &mut [u64], atom: Atom| {
            bits::combine(set, &compatible[atom as usize], |set, fitting| set & fitting);
        };
        let mut effects = self.effects[variable].iter().peekable();
        let mut role = Role { allowed: all.clone(), effects: Vec::new() };
        let (mut roles, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut role_of = self.memory.reserved(space.needs.len())?;
        for action in 0..space.needs.len() {
            role.allowed.copy_from_slice(&all);
            role.effects.clear();
            let own = effects.peeking_take_while(|effect| effect.0.index() == action);
            role.effects.extend(own.map(|effect| effect.1.clone()));
            space.needs[action].iter().for_each(|&need| narrow(&mut role.allowed, need));
            if role.effects.is_empty() && !space.task.is_derived(self.domains[variable][0]) {
                space.adds[action].iter().for_each(|&added| narrow(&mut role.allowed, added));
            }
            role_of.push(numbers.get(&role).copied().unwrap_or_else(|| {
                numbers.insert(role.clone(), roles.len() as u32);
                roles.push(role.clone());
                roles.len() as u32 - 1
            }));
        }
        self.memory.charge(roles.len() * (160 + size / 8))?;
        let mut at_goal = all;
        space.goal_atoms().for_each(|goal| narrow(&mut at_goal, goal));
        Ok(self.factors[variable].get_or_init(|| Factor { roles, role_of, at_goal }))
    }
}
