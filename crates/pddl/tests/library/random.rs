//! The grounder, the engines and the validator against the plain reading of random problems.

use itertools::Itertools;
use pegplan_base::{Limits, Status, Stop};
use pegplan_pddl::{Engine, Options};

use crate::parse;
use crate::plain::World;

#[test]
fn every_engine_agrees_with_plain_search() {
    let (mut long_plans, mut denials) = (0, 0);
    for seed in 0..200 {
        let world = World::new(seed);
        let Some(least) = world.least_cost() else { continue };
        let [domain, text] = world.texts();
        let context = format!("seed {seed}\n{domain}\n{text}");
        let problem = parse(&domain, &text).unwrap_or_else(|fault| panic!("{fault}\n{context}"));
        // SAT alone cannot prove that there is no plan, and may be unable to state the task.
        let sat = least.map(|_| Engine::Sat);
        for engine in [Engine::Auto, Engine::Greedy, Engine::Exact].into_iter().chain(sat) {
            let answer = problem.solve(&Options::default().engine(engine));
            let answer = answer.unwrap_or_else(|fault| panic!("{engine:?}: {fault}\n{context}"));
            let outcome = answer.outcome();
            if engine == Engine::Sat && outcome.stop() == Some(Stop::Incomplete) {
                continue;
            }
            let truth = if least.is_some() { Status::Solved } else { Status::Impossible };
            assert_eq!(outcome.status(), truth, "{engine:?}, {context}");
            if let Some(plan) =
                outcome.plan().filter(|it| it.is_optimal() || engine == Engine::Exact)
            {
                assert_eq!(Some(plan.cost() as u64), least, "{engine:?}, {context}");
                long_plans += usize::from(engine == Engine::Exact && plan.steps().len() > 1);
            }
        }
        denials += usize::from(least.is_none());
    }
    assert!(long_plans > 50 && denials > 15, "{long_plans} long plans, {denials} denials");
}

#[test]
fn the_validator_agrees_with_a_plain_replay() {
    let mut valid = 0;
    for seed in 0..150 {
        let (world, mut rng) = (World::new(seed), fastrand::Rng::with_seed(seed));
        let [domain, text] = world.texts();
        let problem = parse(&domain, &text).unwrap();
        let (mut state, mut cost, mut plan) = (world.start(), 0, String::new());
        for _ in 0..12 {
            let step = rng.choice(world.steps()).unwrap();
            let objects = step.1.iter().map(|object| format!(" o{object}")).join("");
            let longer = format!("{plan}(a{}{objects})\n", step.0);
            let found = problem.check(&longer, &Limits::default()).unwrap();
            let context = format!("seed {seed}: {}\n{domain}\n{text}\n{longer}", found.message());
            let next = world.take(&state, &step);
            assert_eq!(found.message().starts_with("Step"), next.is_none(), "{context}");
            let Some((next, paid)) = next else { continue };
            (state, cost, plan) = (next, cost + paid, longer);
            assert_eq!(found.cost(), world.is_goal(&state).then_some(cost as f64), "{context}");
            valid += usize::from(found.is_valid());
        }
    }
    assert!(valid > 50, "{valid}");
}

#[test]
fn mangled_files_are_read_or_refused_with_a_place() {
    let extras =
        ["(", ")", "-", "?", "?v0", "é", ";", "\n", "either", "0.5", ":action", "=", "()", "\0"];
    let (mut read, mut refused) = (0, 0);
    let originals = (0..30).map(|seed| World::new(seed).texts()).collect_vec();
    for seed in 0..2000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut texts = originals[seed as usize % originals.len()].clone();
        let victim = &mut texts[rng.usize(..2)];
        let spaced = victim.replace('(', " ( ").replace(')', " ) ");
        let mut words = spaced.split(' ').filter(|word| !word.is_empty()).collect_vec();
        for _ in 0..rng.u8(1..3) {
            let [here, there] = [(); 2].map(|()| rng.usize(..words.len()));
            match rng.u8(..9) {
                0 => words.truncate(here + 1),
                1 | 2 if words.len() > 1 => _ = words.remove(here),
                3 | 4 => words.insert(here, rng.choice(extras).unwrap()),
                5 | 6 => words[here] = words[there],
                _ => words.swap(here, there),
            }
        }
        *victim = words.join(" ");
        match parse(&texts[0], &texts[1]) {
            Ok(problem) => {
                read += 1;
                let options = Options::default().limits(Limits::default().memory(1 << 22));
                problem
                    .solve(&options.engine(Engine::Greedy))
                    .unwrap_or_else(|it| panic!("{it}\n{texts:?}"));
            }
            Err(fault) => {
                refused += 1;
                let fault = fault.to_string();
                let has_place = fault.starts_with("domain:") || fault.starts_with("problem:");
                assert!(has_place && fault.ends_with('^'), "{fault}");
            }
        }
    }
    assert!(read > 50 && refused > 1000, "{read} read, {refused} refused");
}
