//! Random numeric problems, and a plain interpreter of them that shares nothing with the planner.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use num_rational::Ratio;

pub type Value = Ratio<i128>;
const FACTS: usize = 3;
/// The last fluent is a counter, which only the metric reads.
const FLUENTS: usize = 4;
const MOST_STATES: usize = 600;

pub enum Sum {
    Number(Value),
    Fluent(usize),
    Of(char, Box<Sum>, Box<Sum>),
}

enum Test {
    Fact(usize),
    Compare(&'static str, Sum, Sum),
    Not(Box<Test>),
    Or(Box<Test>, Box<Test>),
    /// The derived predicate.
    Ready,
}

enum Effect {
    Set(usize, bool),
    Change(&'static str, usize, Sum),
}

struct Action {
    needs: Vec<Test>,
    effects: Vec<(Option<Test>, Effect)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    facts: [bool; FACTS],
    values: [Option<Value>; FLUENTS],
}

impl State {
    /// Whether the next step is sure not to overflow this interpreter.
    pub fn is_short(&self) -> bool {
        self.values.iter().flatten().all(|it| it.numer().abs().max(*it.denom()) < 1 << 14)
    }
}

pub struct World {
    pub start: State,
    actions: Vec<Action>,
    ready: Test,
    goal: Vec<Test>,
    /// With whether it is to be maximised.
    pub metric: Option<(Sum, bool)>,
}

fn number(rng: &mut Rng) -> Value {
    let (above, below) =
        [(0, 1), (1, 1), (1, 1), (2, 1), (3, 1), (-1, 1), (1, 2), (1, 3)][rng.usize(..8)];
    Value::new(above, below)
}

fn sum(rng: &mut Rng, depth: u32) -> Sum {
    match rng.u32(..if depth == 0 { 2 } else { 3 }) {
        0 => Sum::Number(number(rng)),
        1 => Sum::Fluent(rng.usize(..FLUENTS - 1)),
        _ => Sum::Of(
            rng.choice("++--*/".chars().collect_vec()).unwrap(),
            sum(rng, depth - 1).into(),
            sum(rng, depth - 1).into(),
        ),
    }
}

fn test(rng: &mut Rng, depth: u32, may_derive: bool) -> Test {
    match rng.u32(..if depth == 0 { 3 } else { 6 }) {
        0 => Test::Fact(rng.usize(..FACTS)),
        3 => Test::Not(test(rng, depth - 1, may_derive).into()),
        4 => Test::Or(
            test(rng, depth - 1, may_derive).into(),
            test(rng, depth - 1, may_derive).into(),
        ),
        5 if may_derive => Test::Ready,
        _ => {
            let left = if rng.bool() { Sum::Fluent(rng.usize(..FLUENTS - 1)) } else { sum(rng, 2) };
            Test::Compare(rng.choice(["<", "<=", "=", ">=", ">"]).unwrap(), left, sum(rng, 0))
        }
    }
}

fn action(rng: &mut Rng, counts: bool) -> Action {
    let mut needs = (0..rng.usize(..2)).map(|_| test(rng, 2, true)).collect_vec();
    let mut effects = Vec::new();
    for _ in 0..rng.usize(1..4) {
        let (fluent, when) =
            (rng.usize(..FLUENTS - 1), (rng.u32(..5) == 0).then(|| test(rng, 1, true)));
        let kinds =
            ["increase", "increase", "decrease", "decrease", "assign", "scale-up", "scale-down"];
        let amount = if rng.u32(..3) == 0 { sum(rng, 1) } else { Sum::Number(number(rng)) };
        if rng.u32(..3) == 0 {
            effects.push((when, Effect::Set(rng.usize(..FACTS), rng.bool())));
            continue;
        }
        effects.push((when, Effect::Change(rng.choice(kinds).unwrap(), fluent, amount)));
        for (sign, bound) in [("<", 3), (">", -1)].into_iter().filter(|_| rng.u32(..10) > 0) {
            needs.push(Test::Compare(sign, Sum::Fluent(fluent), Sum::Number(bound.into())));
        }
    }
    if counts {
        let (when, fluent) = ((rng.u32(..4) == 0).then(|| test(rng, 1, true)), Sum::Fluent(0));
        let amount = if rng.u32(..6) == 0 {
            fluent
        } else {
            Sum::Number(Value::new(rng.i128(0..4), rng.i128(1..4)))
        };
        effects.push((when, Effect::Change("increase", FLUENTS - 1, amount)));
    }
    Action { needs, effects }
}

impl World {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let counter = || Box::new(Sum::Fluent(FLUENTS - 1));
        let metric = match rng.u32(..7) {
            0 | 1 => None,
            2..=4 => Some((*counter(), false)),
            5 => Some((Sum::Of('+', counter(), sum(rng, 1).into()), false)),
            _ => Some((Sum::Of('-', sum(rng, 2).into(), counter()), true)),
        };
        let mut values = [(); FLUENTS].map(|()| Some(number(rng)));
        values[2].take_if(|_| rng.u32(..6) == 0);
        let start = State { facts: [(); FACTS].map(|()| rng.bool()), values };
        let actions = (0..rng.usize(3..7)).map(|_| action(rng, metric.is_some())).collect();
        let mut world =
            Self { start, actions, ready: test(rng, 1, false), goal: Vec::new(), metric };
        // A goal drawn blindly is seldom both far and in reach. This is near a random walk's end.
        let mut state = world.start.clone();
        for _ in 0..25 {
            state = world
                .take(&state, rng.usize(..world.actions.len()))
                .filter(State::is_short)
                .unwrap_or(state);
        }
        for fluent in 0..FLUENTS - 1 {
            let Some(value) = state.values[fluent].filter(|_| rng.u32(..4) > 0) else { continue };
            let value = Sum::Number(value + i128::from(rng.u32(..6) == 0));
            world.goal.push(Test::Compare(
                rng.choice(["=", "=", ">=", "<="]).unwrap(),
                Sum::Fluent(fluent),
                value,
            ));
        }
        world.goal.extend((rng.u32(..3) == 0).then(|| test(rng, 2, true)));
        world
    }

    /// Whether `test` has the truth `wanted`. With a missing value, a comparison has neither.
    fn is(&self, test: &Test, wanted: bool, state: &State) -> bool {
        match test {
            Test::Fact(fact) => state.facts[*fact] == wanted,
            Test::Ready => self.is(&self.ready, true, state) == wanted,
            Test::Not(inner) => self.is(inner, !wanted, state),
            Test::Or(a, b) if wanted => self.is(a, true, state) || self.is(b, true, state),
            Test::Or(a, b) => self.is(a, false, state) && self.is(b, false, state),
            Test::Compare(sign, a, b) => {
                value(a, state).zip(value(b, state)).is_some_and(|(a, b)| {
                    wanted
                        == (sign.contains('<') && a < b
                            || sign.contains('=') && a == b
                            || sign.contains('>') && a > b)
                })
            }
        }
    }

    pub fn take(&self, state: &State, action: usize) -> Option<State> {
        let Action { needs, effects } = &self.actions[action];
        needs.iter().all(|need| self.is(need, true, state)).then_some(())?;
        let firing =
            effects.iter().filter(|it| it.0.as_ref().is_none_or(|when| self.is(when, true, state)));
        let (mut next, mut was_assigned) = (state.clone(), [None; FLUENTS]);
        for (_, effect) in firing.sorted_by_key(|it| matches!(it.1, Effect::Set(_, true))) {
            let &Effect::Change(kind, fluent, ref amount) = effect else {
                let &Effect::Set(fact, truth) = effect else { unreachable!() };
                next.facts[fact] = truth;
                continue;
            };
            let (amount, old, assigns) =
                (value(amount, state)?, state.values[fluent], !kind.ends_with("crease"));
            let new = Some(match kind {
                "increase" => next.values[fluent]? + amount,
                "decrease" => next.values[fluent]? - amount,
                "scale-up" => old? * amount,
                "scale-down" => old? / Some(amount).filter(|it| *it != 0.into())?,
                _ => amount,
            });
            let before = was_assigned[fluent].replace(assigns);
            before
                .is_none_or(|it| it == assigns && (!assigns || next.values[fluent] == new))
                .then_some(())?;
            next.values[fluent] = new;
        }
        Some(next)
    }

    /// What a plan of this length that ends here costs, if it reaches the goal.
    pub fn cost(&self, state: &State, length: usize) -> Option<Value> {
        self.goal.iter().all(|goal| self.is(goal, true, state)).then_some(())?;
        self.metric.as_ref().map_or(Some((length as i128).into()), |metric| value(&metric.0, state))
    }

    /// The best cost of any plan, if the states are few and no cycle lowers the counter.
    pub fn best_cost(&self) -> Option<Option<Value>> {
        let apart = |mut state: State| (state.values[FLUENTS - 1].take().unwrap(), state);
        let (counter, start) = apart(self.start.clone());
        let (mut least, mut open) = (HashMap::from([(start.clone(), (counter, 0))]), vec![start]);
        for place in 0.. {
            let Some(key) = open.get(place).cloned() else { break };
            (least.len() < MOST_STATES && place < 10 * MOST_STATES).then_some(())?;
            let (mut state, (counter, length)) = (key.clone(), least[&key]);
            state.values[FLUENTS - 1] = Some(counter);
            state.is_short().then_some(())?;
            for (counter, next) in
                (0..self.actions.len()).filter_map(|it| self.take(&state, it)).map(apart)
            {
                if least.get(&next).is_none_or(|known| counter < known.0) {
                    least.insert(next.clone(), (counter, length + 1));
                    open.push(next);
                }
            }
        }
        let costs = least.into_iter().filter_map(|(mut state, (counter, length))| {
            state.values[FLUENTS - 1] = Some(counter);
            self.cost(&state, length)
        });
        Some(if matches!(self.metric, Some((_, true))) { costs.max() } else { costs.min() })
    }

    pub fn action_count(&self) -> usize {
        self.actions.len()
    }

    pub fn texts(&self) -> [String; 2] {
        let all = |tests: &[Test]| format!("(and {})", tests.iter().map(written).join(" "));
        let actions = self.actions.iter().enumerate().map(|(number, Action { needs, effects })| {
            let mut effects = effects.iter().map(|(when, effect)| {
                let effect = match effect {
                    Effect::Set(fact, true) => format!("(p{fact})"),
                    Effect::Set(fact, false) => format!("(not (p{fact}))"),
                    Effect::Change(kind, it, amount) => {
                        format!("({kind} (x{it}) {})", written_sum(amount))
                    }
                };
                when.as_ref()
                    .map_or(effect.clone(), |when| format!("(when {} {effect})", written(when)))
            });
            format!(
                "\n(:action a{number} :precondition {} :effect (and {}))",
                all(needs),
                effects.join(" ")
            )
        });
        let domain = format!(
            "(define (domain d) (:predicates (p0) (p1) (p2) (ready)) (:functions (x0) (x1) (x2) (x3))\n(:derived (ready) {}){})",
            written(&self.ready),
            actions.format("")
        );
        let facts = (0..FACTS).filter(|&it| self.start.facts[it]).map(|it| format!("(p{it})"));
        let values = (0..)
            .zip(self.start.values)
            .filter_map(|(it, value)| Some(format!("(= (x{it}) {})", value?)));
        let metric = self.metric.as_ref().map_or(String::new(), |(sum, maximizes)| {
            format!(
                "(:metric {} {})",
                if *maximizes { "maximize" } else { "minimize" },
                written_sum(sum)
            )
        });
        let start = facts.chain(values).join(" ");
        [
            domain,
            format!(
                "(define (problem p) (:domain d) (:init {start}) (:goal {}) {metric})",
                all(&self.goal)
            ),
        ]
    }
}

fn value(sum: &Sum, state: &State) -> Option<Value> {
    match sum {
        Sum::Number(number) => Some(*number),
        Sum::Fluent(fluent) => state.values[*fluent],
        Sum::Of(sign, a, b) => match (sign, value(a, state)?, value(b, state)?) {
            ('/', a, b) => (b != 0.into()).then(|| a / b),
            ('+', a, b) => Some(a + b),
            ('-', a, b) => Some(a - b),
            (_, a, b) => Some(a * b),
        },
    }
}

fn written_sum(sum: &Sum) -> String {
    match sum {
        Sum::Number(number) => number.to_string(),
        Sum::Fluent(fluent) => format!("(x{fluent})"),
        Sum::Of(sign, a, b) => format!("({sign} {} {})", written_sum(a), written_sum(b)),
    }
}

fn written(test: &Test) -> String {
    match test {
        Test::Fact(fact) => format!("(p{fact})"),
        Test::Ready => "(ready)".into(),
        Test::Not(inner) => format!("(not {})", written(inner)),
        Test::Or(a, b) => format!("(or {} {})", written(a), written(b)),
        Test::Compare(sign, a, b) => format!("({sign} {} {})", written_sum(a), written_sum(b)),
    }
}
