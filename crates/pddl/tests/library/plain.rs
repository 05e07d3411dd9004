//! Random ADL problems, and what they mean by the plainest reading: every tuple is tried.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;

/// Each type's name and size; its members are the first objects.
const TYPES: [(&str, usize); 4] = [("none", 0), ("pair", 2), ("trio", 3), ("object", 9)];
const PAIR: usize = 1;
const TRIO: usize = 2;
/// Each predicate's name and arity. One is static, three are changed by actions, two are derived.
const PREDICATES: [(&str, usize); 7] =
    [("=", 2), ("s", 2), ("p", 1), ("q", 0), ("r", 2), ("d", 1), ("e", 0)];
const FIRST_DERIVED: usize = 5;
/// A problem with more is passed over.
const MOST_STATES: usize = 150;

/// A predicate and its objects.
type Fact = (usize, Vec<usize>);
pub type State = BTreeSet<Fact>;
/// An action's number and its objects.
pub type Step = (usize, Vec<usize>);

#[derive(Clone, Copy)]
enum Term {
    Object(usize),
    /// Counted from the outermost in scope.
    Variable(usize),
}

struct Atom(usize, Vec<Term>);

enum Formula {
    Atom(Atom),
    Not(Box<Formula>),
    /// True for `and`.
    Junction(bool, Vec<Formula>),
    /// True for `forall`, and the type.
    Quantified(bool, usize, Box<Formula>),
}

/// For all of a type, where a condition holds, an atom gets a value.
struct Effect(Option<usize>, Formula, Atom, bool);

struct Action {
    types: Vec<usize>,
    precondition: Formula,
    effects: Vec<Effect>,
    cost: u64,
}

pub struct World {
    actions: Vec<Action>,
    /// The bodies of `d` and `e`.
    rules: [Formula; 2],
    start: State,
    goal: Formula,
}

fn atom(rng: &mut Rng, predicate: usize, scope: usize) -> Atom {
    let term = |_| match scope > 0 && rng.u8(..5) > 0 {
        true => Term::Variable(rng.usize(..scope)),
        false => Term::Object(rng.usize(..3)),
    };
    Atom(predicate, (0..PREDICATES[predicate].1).map(term).collect())
}

/// It reads the first `free` predicates in any way, and the first `positive` without negation.
fn formula(rng: &mut Rng, depth: u8, scope: usize, [free, positive]: [usize; 2]) -> Formula {
    let inner = |rng: &mut Rng, scope| formula(rng, depth - 1, scope, [free, positive]);
    match if depth == 0 { 0 } else { rng.u8(..8) } {
        0 | 1 => {
            let predicate = rng.usize(..positive);
            Formula::Atom(atom(rng, predicate, scope))
        }
        2 => Formula::Not(formula(rng, depth - 1, scope, [free, free]).into()),
        3..6 => {
            Formula::Junction(rng.bool(), (0..rng.u8(2..4)).map(|_| inner(rng, scope)).collect())
        }
        _ => Formula::Quantified(rng.u8(..3) == 0, rng.usize(..4), inner(rng, scope + 1).into()),
    }
}

fn action(rng: &mut Rng, depth: u8) -> Action {
    let types = (0..rng.u8(..4)).map(|_| rng.usize(PAIR..=TRIO)).collect_vec();
    let scope = types.len();
    let mut needs = vec![formula(rng, depth, scope, [7, 7])];
    let mut effects = Vec::new();
    let always = || Formula::Junction(true, Vec::new());
    for _ in 0..rng.u8(1..4) {
        let predicate = rng.usize(2..FIRST_DERIVED);
        if depth > 0 && rng.bool() {
            let bound = rng.bool().then(|| rng.usize(..=TRIO));
            let scope = scope + usize::from(bound.is_some());
            let when = formula(rng, depth - 1, scope, [7, 7]);
            effects.push(Effect(bound, when, atom(rng, predicate, scope), rng.bool()));
        } else if rng.bool() {
            // Trading one fact for another is what gives rise to invariants.
            let taken = atom(rng, predicate, scope);
            needs.push(Formula::Atom(Atom(predicate, taken.1.clone())));
            effects.push(Effect(None, always(), taken, false));
            effects.push(Effect(None, always(), atom(rng, predicate, scope), true));
        } else {
            effects.push(Effect(None, always(), atom(rng, predicate, scope), rng.u8(..3) > 0));
        }
    }
    Action { types, precondition: Formula::Junction(true, needs), effects, cost: rng.u64(..4) }
}

fn stated((predicate, objects): &Fact) -> Atom {
    Atom(*predicate, objects.iter().map(|&object| Term::Object(object)).collect())
}

fn tuples(sizes: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    sizes.map(|size| 0..size).multi_cartesian_product().collect()
}

impl Atom {
    fn fact(&self, values: &[usize]) -> Fact {
        let object = |&term| match term {
            Term::Object(object) => object,
            Term::Variable(variable) => values[variable],
        };
        (self.0, self.1.iter().map(object).collect())
    }

    fn text(&self) -> String {
        let term = |term: &Term| match term {
            Term::Object(object) => format!(" o{object}"),
            Term::Variable(variable) => format!(" ?v{variable}"),
        };
        format!("({}{})", PREDICATES[self.0].0, self.1.iter().map(term).join(""))
    }
}

impl Formula {
    fn holds(&self, state: &State, values: &[usize]) -> bool {
        match self {
            Self::Atom(atom) if atom.0 == 0 => atom.fact(values).1.iter().all_equal(),
            Self::Atom(atom) => state.contains(&atom.fact(values)),
            Self::Not(inner) => !inner.holds(state, values),
            Self::Junction(all, parts) => {
                parts.iter().any(|it| it.holds(state, values) != *all) != *all
            }
            Self::Quantified(all, of, body) => {
                let holds = |object| body.holds(state, &[values, &[object]].concat());
                (0..TYPES[*of].1).any(|object| holds(object) != *all) != *all
            }
        }
    }

    fn text(&self, scope: usize) -> String {
        match self {
            Self::Atom(atom) => atom.text(),
            Self::Not(inner) => format!("(not {})", inner.text(scope)),
            Self::Junction(all, parts) => {
                let parts = parts.iter().map(|part| part.text(scope)).join(" ");
                format!("({} {parts})", if *all { "and" } else { "or" })
            }
            Self::Quantified(all, of, body) => {
                let word = if *all { "forall" } else { "exists" };
                format!("({word} (?v{scope} - {}) {})", TYPES[*of].0, body.text(scope + 1))
            }
        }
    }
}

impl Action {
    fn text(&self, number: usize) -> String {
        let scope = self.types.len();
        let parameters =
            self.types.iter().enumerate().map(|(at, &of)| format!("?v{at} - {}", TYPES[of].0));
        let effects = self.effects.iter().map(|Effect(bound, when, atom, value)| {
            let change = if *value { atom.text() } else { format!("(not {})", atom.text()) };
            match (bound, when.text(scope + usize::from(bound.is_some()))) {
                (Some(of), when) => {
                    format!("(forall (?v{scope} - {}) (when {when} {change}))", TYPES[*of].0)
                }
                (None, when) if when == "(and )" => change,
                (None, when) => format!("(when {when} {change})"),
            }
        });
        format!(
            "(:action a{number} :parameters ({})\n :precondition {}\n \
             :effect (and {} (increase (total-cost) {})))",
            parameters.format(" "),
            self.precondition.text(scope),
            effects.format(" "),
            self.cost
        )
    }
}

impl World {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let depth = rng.u8(..4);
        let actions = (0..rng.u8(3..7)).map(|_| action(rng, depth)).collect();
        let rules = [formula(rng, 3, 1, [5, 6]), formula(rng, 2, 0, [6, 7])];
        let mut start = State::new();
        for (predicate, size, odds) in [(1, 9, 2), (2, 3, 3), (3, 3, 2), (4, 3, 4)] {
            let all = tuples(std::iter::repeat_n(size, PREDICATES[predicate].1)).into_iter();
            start.extend(all.filter(|_| rng.u8(..odds) == 0).map(|objects| (predicate, objects)));
        }
        let mut world = Self { actions, rules, start, goal: Formula::Junction(true, Vec::new()) };
        world.goal = world.far_goal(rng, depth.max(1));
        world
    }

    /// What sets the last state of a breadth-first search apart from the start, and one more
    /// condition, which mostly holds there. A goal drawn blindly is seldom two steps away.
    fn far_goal(&self, rng: &mut Rng, depth: u8) -> Formula {
        let (steps, mut states) = (self.steps(), vec![self.start()]);
        for next in 0..6 {
            let Some(state) = states.get(next).cloned() else { break };
            states.extend(steps.iter().filter_map(|step| Some(self.take(&state, step)?.0)));
            states = states.into_iter().unique().collect();
        }
        let (start, end) = (&states[0], &states[states.len() - 1]);
        let signed = |formula: Formula, is_true: bool| match formula.holds(end, &[]) == is_true {
            true => formula,
            false => Formula::Not(formula.into()),
        };
        let changed =
            start.symmetric_difference(end).map(|fact| signed(Formula::Atom(stated(fact)), true));
        let more = signed(formula(rng, depth, 0, [7, 7]), rng.u8(..4) > 0);
        Formula::Junction(true, changed.chain([more]).collect())
    }

    pub fn texts(&self) -> [String; 2] {
        let domain = format!(
            "(define (domain random) (:types pair - trio none)\n\
             (:predicates (s ?x ?y) (p ?x) (q) (r ?x ?y) (d ?x) (e))\n\
             (:derived (d ?v0 - trio) {})\n(:derived (e) {})\n{})",
            self.rules[0].text(1),
            self.rules[1].text(0),
            self.actions.iter().enumerate().map(|(number, it)| it.text(number)).join("\n")
        );
        let problem = format!(
            "(define (problem random) (:domain random)\n\
             (:objects o0 o1 - pair o2 - trio o3 o4 o5 o6 o7 o8)\n\
             (:init {})\n(:goal {}) (:metric minimize (total-cost)))",
            self.start.iter().map(|it| stated(it).text()).join(" "),
            self.goal.text(0)
        );
        [domain, problem]
    }

    fn derived(&self, mut state: State) -> State {
        state.retain(|fact| fact.0 < FIRST_DERIVED);
        for (predicate, rule) in (FIRST_DERIVED..).zip(&self.rules) {
            let all = tuples(std::iter::repeat_n(TYPES[TRIO].1, PREDICATES[predicate].1));
            for objects in all.iter().cycle().take(all.len() * all.len()) {
                if rule.holds(&state, objects) {
                    state.insert((predicate, objects.clone()));
                }
            }
        }
        state
    }

    pub fn start(&self) -> State {
        self.derived(self.start.clone())
    }

    pub fn is_goal(&self, state: &State) -> bool {
        self.goal.holds(state, &[])
    }

    pub fn steps(&self) -> Vec<Step> {
        let of_action = |(number, action): (usize, &Action)| {
            let all = tuples(action.types.iter().map(|&of| TYPES[of].1));
            all.into_iter().map(move |objects| (number, objects))
        };
        self.actions.iter().enumerate().flat_map(of_action).collect()
    }

    /// The state after a legal step, and its cost.
    pub fn take(&self, state: &State, (number, objects): &Step) -> Option<(State, u64)> {
        let action = &self.actions[*number];
        action.precondition.holds(state, objects).then_some(())?;
        let mut next = state.clone();
        for Effect(bound, when, atom, value) in action.effects.iter().sorted_by_key(|it| it.3) {
            for more in tuples(bound.iter().map(|&of| TYPES[of].1)) {
                let values = [&objects[..], &more].concat();
                match when.holds(state, &values) {
                    true if *value => next.insert(atom.fact(&values)),
                    true => next.remove(&atom.fact(&values)),
                    false => continue,
                };
            }
        }
        Some((if next == *state { next } else { self.derived(next) }, action.cost))
    }

    /// The least cost of a plan, if there is one. The outer `None` is for too many states.
    pub fn least_cost(&self) -> Option<Option<u64>> {
        let (steps, mut settled) = (self.steps(), BTreeMap::new());
        let mut open = BTreeSet::from([(0, self.start())]);
        while let Some((cost, state)) = open.pop_first() {
            if self.is_goal(&state) {
                return Some(Some(cost));
            }
            if settled.insert(state.clone(), cost).is_none() {
                (settled.len() <= MOST_STATES).then_some(())?;
                let next = steps.iter().filter_map(|step| self.take(&state, step));
                open.extend(
                    next.filter(|it| !settled.contains_key(&it.0)).map(|it| (cost + it.1, it.0)),
                );
            }
        }
        Some(None)
    }
}
