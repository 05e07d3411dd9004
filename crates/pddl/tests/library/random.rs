//! The grounder, the engines and the validator against the plain reading of random problems.

use itertools::Itertools;
use pegplan_base::{Limits, Status, Stop};
use pegplan_pddl::{Engine, Options, Quality};
use pegplan_planning::{CnfFile, Domain, EngineChoice, Export, Instance};

use crate::parse;
use crate::plain::World;

#[test]
fn every_engine_agrees_with_plain_search() {
    let (mut long_plans, mut long_by_sat, mut denials) = (0, 0, 0);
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
                assert!(answer.message().unwrap().contains("recursive"), "{context}");
                continue;
            }
            let truth = if least.is_some() { Status::Solved } else { Status::Impossible };
            assert_eq!(outcome.status(), truth, "{engine:?}, {context}");
            let is_long = outcome.plan().is_some_and(|plan| plan.steps().len() > 1);
            long_by_sat += usize::from(engine == Engine::Sat && is_long);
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
    assert!(long_by_sat > 50, "{long_by_sat} long plans by SAT");
}

#[test]
fn any_valid_plan_can_be_improved_whatever_the_grounder_drops_or_splits() {
    let mut improved = 0;
    for seed in 0..150 {
        let (world, mut rng) = (World::new(seed), fastrand::Rng::with_seed(seed));
        let Some(Some(least)) = world.least_cost() else { continue };
        let (mut state, mut cost, mut plan) = (world.start(), 0, String::new());
        let mut last_at_goal = None;
        for _ in 0..200 {
            let step = rng.choice(world.steps()).unwrap();
            let Some((next, paid)) = world.take(&state, &step) else { continue };
            plan +=
                &format!("(a{}{})\n", step.0, step.1.iter().map(|it| format!(" o{it}")).join(""));
            (state, cost) = (next, cost + paid);
            last_at_goal = world.is_goal(&state).then(|| (plan.clone(), cost)).or(last_at_goal);
        }
        let Some((plan, cost)) = last_at_goal else { continue };
        let [domain, text] = world.texts();
        let quality = Quality::default().improve(true).start_from(&plan);
        let answer = parse(&domain, &text).unwrap().solve_for(&quality, &Options::default());
        let answer = answer.unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        assert_eq!(answer.outcome().plan().map(|it| it.cost() as u64), Some(least), "seed {seed}");
        improved += usize::from(cost > least);
    }
    assert!(improved > 30, "{improved}");
}

#[test]
fn the_cheapest_plans_are_those_of_plain_enumeration() {
    let mut long_lists = 0;
    for seed in 0..120 {
        let (world, mut found) = (World::new(seed), std::collections::BTreeSet::new());
        let Some(Some(least)) = world.least_cost() else { continue };
        let (most, steps) = (least + 1, world.steps());
        let mut paths = vec![(vec![world.start()], Vec::new(), 0)];
        for _ in 0..300 {
            let Some((states, taken, cost)) = paths.pop() else { break };
            let last = &states[states.len() - 1];
            if world.is_goal(last) {
                found.insert((cost, taken.iter().copied().sorted().collect_vec()));
            }
            for (number, step) in steps.iter().enumerate() {
                let next = world
                    .take(last, step)
                    .filter(|it| cost + it.1 <= most && !states.contains(&it.0));
                paths.extend(next.map(|(next, paid)| {
                    ([&states[..], &[next]].concat(), [&taken[..], &[number]].concat(), cost + paid)
                }));
            }
        }
        if !paths.is_empty() {
            continue;
        }
        let [domain, text] = world.texts();
        let (quality, options) = (
            Quality::default().plans(20).max_cost(most as f64),
            Options::default().least_cost(true),
        );
        let answer = parse(&domain, &text).unwrap().solve_for(&quality, &options).unwrap();
        let costs = answer.plans().iter().map(|plan| plan.cost() as u64).collect_vec();
        assert_eq!(costs, found.iter().map(|it| it.0).take(20).collect_vec(), "seed {seed}");
        long_lists += usize::from(costs.len() > 2);
    }
    assert!(long_lists > 15, "{long_lists}");
}

/// What a solver prints for `cnf`, if it has a model.
fn model_of(cnf: &[u8]) -> Option<String> {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(cnf).unwrap();
    solver.solve().unwrap();
    let literals = solver.model()?.into_iter().map(|lit| lit.to_dimacs());
    Some(format!("s SATISFIABLE\nv {} 0\n", literals.format(" ")))
}

#[test]
fn an_exported_formula_has_a_model_that_decodes_to_a_plan() {
    let (budget, mut split) = (Limits::default().start(), 0);
    let encodings = ["sequential", "classical", "parallel", "chained", "exists"];
    for (seed, encoding) in (0..200).zip(encodings.iter().cycle()) {
        let [domain, text] = World::new(seed).texts();
        let context = format!("seed {seed}, {encoding}\n{domain}\n{text}");
        let problem = parse(&domain, &text).unwrap();
        let found = problem.solve(&Options::default().engine(Engine::Greedy)).unwrap();
        let Some(horizon) = found.outcome().plan().map(|plan| plan.steps().len()) else { continue };
        let (task, mut cnf) = (problem.task(&budget).unwrap(), Vec::new());
        let recipe = Engine::sat_options(Some(encoding), None).unwrap().recipe;
        match Export::new(&task, &recipe, horizon, &budget) {
            Err(Stop::Incomplete) => continue,
            export => export.unwrap().write(&problem, &mut cnf).unwrap(),
        }
        let output = model_of(&cnf).unwrap_or_else(|| panic!("no model: {context}"));
        let cnf = str::from_utf8(&cnf).unwrap();
        let file = CnfFile::read(cnf).unwrap();
        let found = file.decode(&problem, &output, drop, &budget);
        let found = found.unwrap_or_else(|fault| panic!("{fault}\n{context}"));
        let answer = problem.decoded(found, &file, &budget).unwrap();
        let plan = answer.outcome().plan().unwrap_or_else(|| panic!("no plan: {context}"));
        assert!(problem.check(&plan.to_string(), &Limits::default()).unwrap().is_valid());
        let actions =
            cnf.lines().filter_map(|line| line.strip_prefix("c action ")?.split_once(' '));
        let mut copies = actions.map(|(_, step_and_name)| step_and_name).duplicates();
        split += usize::from(copies.any(|copy| plan.steps().iter().any(|it| copy.ends_with(it))));
    }
    assert!(split > 10, "{split} plans with a split action");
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
                let answer = problem.solve(&options.engine(Engine::Greedy));
                assert!(answer.is_ok() || !problem.warnings().is_empty(), "{answer:?}\n{texts:?}");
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
