//! Every engine against the plain search, and at its limits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pegplan::solitaire::{Board, Engine, Options, Problem, Status};
use pegplan::{Limits, Stop};
use proptest::prelude::*;

use crate::support::plain::Plain;
use crate::support::random;

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Greedy, Engine::Exact, Engine::Sat];

fn agrees_with_the_plain_search(problem: &Problem, engines: &[Engine]) {
    let plain = Plain::new(problem.board());
    let (status, end) = match problem.goal() {
        Some(goal) if plain.reaches(problem.start(), goal) => (Status::Solved, goal.len()),
        Some(_) => (Status::Impossible, problem.start().len()),
        None => (Status::Solved, plain.fewest_pegs(problem.start())),
    };
    for &engine in engines {
        let answer = problem.solve(&Options::default().engine(engine)).unwrap();
        assert_eq!(
            (answer.status(), answer.final_position().len()),
            (status, end),
            "{engine}: {}",
            answer.to_json()
        );
        let needs_proof = status == Status::Impossible || problem.goal().is_none() && end > 1;
        assert_eq!(answer.reason().is_some(), needs_proof, "{engine}: {}", answer.to_json());
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(240))]

    #[test]
    fn all_engines_agree_on_small_problems(seed: u64) {
        agrees_with_the_plain_search(&random::problem(&random::board(seed), 8, seed), &ENGINES);
    }

    #[test]
    fn the_searches_agree_on_larger_ones(seed: u64) {
        agrees_with_the_plain_search(&random::problem(&random::board(seed), 15, seed), &ENGINES[..3]);
    }
}

#[test]
fn the_random_problems_hold_every_kind_of_answer() {
    let answers: Vec<String> = (0..200)
        .map(|seed| {
            random::problem(&Board::french(), 10, seed)
                .solve(&Options::default().engine(Engine::Greedy))
                .unwrap()
                .to_json()
        })
        .collect();
    for kind in [r#""status":"solved""#, r#""goal":null"#, r#""kind":"exhausted""#] {
        assert!(answers.iter().filter(|answer| answer.contains(kind)).count() >= 30, "{kind}");
    }
}

/// A sample, as the `exact` benchmark checks them all.
#[test]
fn the_large_boards_are_decided() {
    for line in include_str!("../data/large-boards.jsonl").lines().step_by(5) {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        if case.get("minimize").is_some() {
            continue;
        }
        let board = Board::named(case["board"].as_str().unwrap()).unwrap();
        let holes = |key| case.get(key).map(|holes| board.position(&holes.to_string()).unwrap());
        let start = board.complement(holes("vacant").unwrap());
        let problem = Problem::new(&board, start, holes("goal")).unwrap();
        let answer = problem.solve(&Options::default()).unwrap().to_json();
        let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
        for (key, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(&answer[key], expected, "{line}");
        }
    }
}

#[test]
fn a_limit_is_unknown_and_never_impossible() {
    let board = Board::named("diamond41").unwrap();
    let stopped = |goal: Option<_>, engine, limits| {
        let vacant = if goal.is_some() { "48" } else { "47 63 15" };
        let start = board.complement(board.position(vacant).unwrap());
        let answer = Problem::new(&board, start, goal)
            .unwrap()
            .solve(&Options::default().engine(engine).limits(limits))
            .unwrap();
        assert_eq!((answer.status(), answer.reason()), (Status::Unknown, None), "{engine}");
        answer
    };
    for (engine, goal) in itertools::iproduct!(ENGINES, [None, board.position("62").ok()]) {
        let cancelled = Limits::default().cancel_on(Arc::new(AtomicBool::new(true)));
        assert_eq!(stopped(goal, engine, cancelled).stop(), Some(Stop::Cancelled));
        assert_eq!(
            stopped(goal, engine, Limits::default().timeout(Duration::from_millis(10))).stop(),
            Some(Stop::Time)
        );
        let cramped = stopped(goal, engine, Limits::default().memory(100 << 10));
        assert!(
            matches!(cramped.stop(), Some(Stop::Memory { needed }) if needed > 100 << 10),
            "{engine}"
        );
        if matches!(engine, Engine::Auto | Engine::Greedy) {
            assert!(cramped.jumps().len() > 20, "the best line so far is kept");
        }
    }
}

#[test]
fn a_library_user_can_watch_progress() {
    let phases = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let seen = phases.clone();
    let limits = pegplan::Limits::default().on_progress(move |now| {
        assert!(now.total.is_none_or(|total| now.done <= total));
        seen.lock().unwrap().push(now.phase.to_owned());
    });
    Problem::named("cross").unwrap().count(&limits).unwrap();
    assert!(phases.lock().unwrap().iter().any(|phase| phase.contains("filling the table")));
}
