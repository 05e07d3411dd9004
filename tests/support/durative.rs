//! Seeded random temporal problems, with four facts and a number, and random plans for them.

use fastrand::Rng;
use itertools::Itertools;

pub const ACTIONS: usize = 4;

pub struct Durative {
    pub domain: String,
    pub problem: String,
    /// For each action, the durations that it may have. One that takes no time has none.
    pub durations: Vec<Vec<u32>>,
}

fn literal(random: &mut Rng) -> String {
    let fact = format!("(p{})", random.usize(..4));
    if random.u8(..3) == 0 { format!("(not {fact})") } else { fact }
}

fn condition(random: &mut Rng) -> String {
    match random.u8(..8) {
        0 => format!("(or {} {})", literal(random), literal(random)),
        // VAL lets equal values pass for "<" at the end of an action, so none are equal here.
        1 => format!("({} (x) {}.5)", ["<", ">="][random.usize(..2)], random.u8(..2)),
        _ => literal(random),
    }
}

/// None of them touches what another does.
fn effects(random: &mut Rng, most: usize) -> Vec<String> {
    let count = random.usize(most - 1..=most);
    let effect = |(target, kind)| match (target, kind) {
        (4, 0) => "(assign (x) 1)".into(),
        (4, _) => "(increase (x) 1)".into(),
        (fact, 0) => format!("(not (p{fact}))"),
        (fact, _) => format!("(p{fact})"),
    };
    let targets = random.choose_multiple(0..5, count);
    targets.into_iter().map(|target| effect((target, random.u8(..3)))).collect()
}

impl Durative {
    pub fn new(seed: u64) -> Self {
        let (random, mut durations) = (&mut Rng::with_seed(seed), Vec::new());
        let mut action = |number: usize| {
            if random.u8(..5) == 0 {
                durations.push(Vec::new());
                let (needs, effects) = (condition(random), effects(random, 2).join(" "));
                return format!(
                    "(:action a{number} :parameters () :precondition {needs} :effect (and {effects}))"
                );
            }
            let (least, is_fixed) = (random.u32(1..4), random.u8(..4) > 0);
            durations.push(if is_fixed { vec![least] } else { vec![least, least + 1] });
            let duration = match is_fixed {
                true => format!("(= ?duration {least})"),
                false => format!("(and (>= ?duration {least}) (<= ?duration {}))", least + 1),
            };
            let mut need =
                |moment| (random.u8(..5) < 2).then(|| format!("({moment} {})", condition(random)));
            let needs =
                ["at start", "over all", "at end"].into_iter().filter_map(&mut need).join(" ");
            let at = |moment, all: Vec<String>| {
                all.iter().map(|it| format!("(at {moment} {it})")).join(" ")
            };
            let (start, end) = (at("start", effects(random, 1)), at("end", effects(random, 2)));
            format!(
                "(:durative-action a{number} :parameters () :duration {duration} :condition (and {needs}) :effect (and {start} {end}))"
            )
        };
        let actions = (0..ACTIONS).map(&mut action).join("\n");
        let domain = format!(
            "(define (domain d) (:requirements :adl :fluents :durative-actions :duration-inequalities :timed-initial-literals)
             (:predicates (p0) (p1) (p2) (p3)) (:functions (x))\n{actions})"
        );
        let start =
            (0..4).filter(|_| random.u8(..3) == 0).map(|fact| format!("(p{fact})")).join(" ");
        let timed =
            (random.u8(..3) == 0).then(|| format!("(at {} {})", random.u8(1..5), literal(random)));
        let problem = format!(
            "(define (problem p) (:domain d) (:init (= (x) 0) {start} {}) (:goal (and {} {})) (:metric minimize (total-time)))",
            timed.unwrap_or_default(),
            condition(random),
            condition(random)
        );
        Self { domain, problem, durations }
    }

    /// Up to four steps, whose events often coincide.
    pub fn random_plan(&self, random: &mut Rng) -> String {
        let step = |_| {
            let (action, time) = (random.usize(..ACTIONS), f64::from(random.u8(1..12)) / 2.0);
            let length = random
                .choice(&self.durations[action])
                .map(|it| format!(" [{}]", it + u32::from(random.u8(..30) == 0)));
            format!("{time:.3}: (a{action}){}\n", length.unwrap_or_default())
        };
        let mut steps = (0..4).map(step).collect_vec();
        steps.truncate(random.usize(1..=4));
        steps.into_iter().sorted().collect()
    }
}
