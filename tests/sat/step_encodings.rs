//! `StepEncoding`, implemented outside the crate.

#[path = "../../examples/step_encoding.rs"]
mod example;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use example::Binary;
use pegplan::planning::{Action, Encoder, FactId, Lit, Options, Reason, StepEncoding, Task};
use pegplan::{Limits, Outcome, SatOptions, Status, Stop, hanoi, queens, solitaire};

use crate::sat_support::STEPS;

/// An encoding that is a function.
struct By<F>(F);

impl<F: Fn(&mut Encoder) -> Result<(), Stop> + Send + Sync> StepEncoding for By<F> {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        self.0(encoder)
    }
}

fn sat(steps: impl StepEncoding + 'static) -> SatOptions {
    SatOptions::default().step_encoding(steps)
}

/// With conditional effects and a derived fact.
fn random_task(random: &mut fastrand::Rng) -> Task {
    let mut task = Task::builder("random");
    let mut facts: Vec<FactId> = (0..5).map(|at| task.fact(at, random.bool())).collect();
    facts.push(task.derived_fact("derived"));
    let mut any = |among| facts[random.usize(..among)].is(random.bool());
    task.rule(facts[5], [any(5), any(5)]);
    for name in 0..7 {
        let always: [FactId; 0] = [];
        task.action(name).needs([any(6), any(6)]).when(always, [any(5)]).when([any(6)], [any(5)]);
    }
    task.goal([any(6), any(6)]);
    task.build().unwrap()
}

#[test]
fn the_example_is_short_and_solves_every_puzzle() {
    assert!(include_str!("../../examples/step_encoding.rs").lines().count() < 80);
    example::main().unwrap();
    let solitaire = solitaire::Options::default().sat(sat(Binary));
    let answer = solitaire::Problem::named("cross").unwrap().solve(&solitaire).unwrap();
    assert_eq!((answer.status(), answer.jumps().len()), (Status::Solved, 5));
    // The recipe's own step would hold all the queens at once.
    let queens = queens::Options::default().sat(sat(Binary));
    assert_eq!(queens::Problem::new(5).unwrap().count(&queens).unwrap().count(), Some(10));
    let route = hanoi::Hanoi::new(2).unwrap().route_by_sat("CC", &sat(Binary)).unwrap();
    assert_eq!(route.moves().count(), 3);
}

#[test]
fn the_example_finds_a_shortest_plan_under_every_recipe() {
    let (random, mut solved) = (&mut fastrand::Rng::with_seed(27), 0);
    for round in 0..900 {
        let task = random_task(random);
        let exact = task.solve(&Options::default().least_cost(true)).unwrap();
        let Some(best) = exact.outcome().plan() else { continue };
        let recipe = format!("{}+schedule=linear", STEPS[round % 5]);
        let sat = SatOptions::new(Some(&recipe), Some(["varisat", "guided"][round % 2])).unwrap();
        let answer = task.solve(&Options::default().sat(sat.step_encoding(Binary))).unwrap();
        assert_eq!(answer.outcome().plan().unwrap().cost(), best.cost(), "{task:?}");
        solved += usize::from(best.cost() > 1);
    }
    assert!(solved > 20, "{solved}");
}

#[test]
fn each_step_is_encoded_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let counting = By(move |encoder: &mut Encoder| {
        counter.fetch_add(1, Ordering::Relaxed);
        Binary.add_step(encoder)
    });
    let options = solitaire::Options::default().sat(sat(counting));
    solitaire::Problem::named("cross").unwrap().solve(&options).unwrap();
    assert_eq!(calls.load(Ordering::Relaxed), 5);
}

#[test]
fn ranks_order_the_actions() {
    struct Backwards;
    impl StepEncoding for Backwards {
        fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
            assert!(encoder.actions().is_sorted_by(|one, next| one.id() > next.id()));
            Binary.add_step(encoder)
        }

        fn rank(&self, action: Action) -> usize {
            usize::MAX - action.id().index()
        }
    }
    let options = solitaire::Options::default().sat(sat(Backwards));
    let answer = solitaire::Problem::named("cross").unwrap().solve(&options).unwrap();
    assert_eq!(answer.status(), Status::Solved);
}

#[test]
fn a_faulty_encoding_is_an_error_or_a_limit_and_never_a_verdict() {
    let idle = By(|_: &mut Encoder| Ok(()));
    let wishful = By(|encoder: &mut Encoder| {
        for fact in encoder.task().facts() {
            let free = encoder.new_lit();
            encoder.set(fact, free);
        }
        Ok(())
    });
    let cross = solitaire::Problem::named("cross").unwrap();
    let plain = || SatOptions::new(Some("sequential"), None).unwrap().trust_solver(true);
    for (sat, words) in [
        (plain().step_encoding(idle), "own search finds a plan"),
        (plain().step_encoding(wishful), "no plan: the plan misses the goal"),
    ] {
        let fault = cross.solve(&solitaire::Options::default().sat(sat)).unwrap_err().to_string();
        assert!(
            fault.starts_with("the step encoding is wrong") && fault.contains(words),
            "{fault}"
        );
    }
    let huge = By(|encoder: &mut Encoder| {
        (0..100_000).for_each(|_| assert_ne!(encoder.new_lit(), Lit::TRUE));
        Ok(())
    });
    let options =
        solitaire::Options::default().sat(sat(huge)).limits(Limits::default().memory(8 << 20));
    assert!(matches!(cross.solve(&options).unwrap().stop(), Some(Stop::Memory { .. })));
}

#[test]
fn trust_in_the_solver_is_none_in_the_encoding() {
    let unconfirmed = |sat: SatOptions| {
        let (denial, budget) = (Outcome::Impossible(Reason::unsat(1)), Limits::default().start());
        let checked = sat.confirmed(denial.into(), |_, _| Err(Stop::Incomplete), &budget);
        checked.unwrap().outcome().stop()
    };
    let outside = || SatOptions::new(None, Some("cadical")).unwrap().trust_solver(true);
    assert_eq!(unconfirmed(outside()), None);
    assert_eq!(unconfirmed(outside().step_encoding(Binary)), Some(Stop::Unconfirmed));
    assert_eq!(unconfirmed(sat(Binary)), Some(Stop::Unconfirmed));
}
