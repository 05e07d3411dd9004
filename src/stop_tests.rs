//! Stops every engine and every check at many points. What comes out must be true or unknown.

use std::fmt::Debug;

use crate::limits::{Budget, Stop};
use crate::planning::{self, CnfFile, Domain, Export, Instance, Recipe};
use crate::solitaire::task::Question;
use crate::solitaire::{Answers, Board, Engine, Generator, Options, Problem, search};
use crate::{Limits, Outcome, SatOptions, Status, hanoi, queens};

/// Asks `ask` under each of many limits. It gives `None` for unknown, and must otherwise give what
/// it gives with no limit, which is returned.
#[track_caller]
fn is_never_wrong<T: PartialEq + Debug>(ask: impl Fn(Limits) -> Option<T>) -> T {
    let truth = ask(Limits::default()).expect("with no limit there is an answer");
    let is_decided = |limits: Limits| {
        let answer = ask(limits.clone());
        assert!(answer.as_ref().is_none_or(|answer| *answer == truth), "{answer:?} {limits:?}");
        answer.is_some()
    };
    for stop in [Stop::Time, Stop::Cancelled] {
        let mut checks = std::iter::successors(Some(0), |checks| Some(checks + 1 + checks / 4));
        checks.find(|&checks| is_decided(Limits::default().stop_after_checks(checks, stop)));
    }
    (8..27).for_each(|bits| _ = is_decided(Limits::default().memory(1 << bits)));
    truth
}

fn problem(board: &str, start: &str, goal: Option<&str>) -> Problem {
    let board = Board::named(board).unwrap();
    let start = match start.strip_prefix("all but ") {
        Some(vacant) => board.complement(board.position(vacant).unwrap()),
        None => board.position(start).unwrap(),
    };
    Problem::new(&board, start, goal.map(|goal| board.position(goal).unwrap())).unwrap()
}

/// Solvable, impossible by search alone, and with more than the class's fewest pegs.
fn problems() -> [Problem; 6] {
    [
        problem("triangle5", "all but 1", Some("1")),
        problem("triangle5", "all but 5", Some("5")),
        problem("triangle4", "all but 1", None),
        problem("rect4x4", "all but 22", None),
        problem("french", "26 36 56 66", None),
        problem("wiegleb", "55 56 45 65 54 53", Some("55")),
    ]
}

#[test]
fn solitaire_engines() {
    for problem in problems() {
        let sat = [Options::default().engine(Engine::Sat)];
        let direct =
            itertools::iproduct!([Engine::Auto, Engine::Greedy, Engine::Exact], [false, true])
                .map(|(engine, moves)| Options::default().engine(engine).fewest_moves(moves));
        for options in direct.chain(sat) {
            is_never_wrong(|limits| {
                let answer = problem.solve(&options.clone().limits(limits)).unwrap();
                let least = answer.least_moves().map(|_| answer.moves());
                let found = (answer.status(), answer.final_position().len(), least);
                answer.stop().is_none().then_some(found)
            });
        }
    }
}

#[test]
fn interleaved_horizons_on_the_guided_solver() {
    let [_, _, _, _, fewest, solvable] = problems();
    let impossible = problem("triangle4", "all but 2", Some("2"));
    for problem in [fewest, solvable, impossible] {
        for encoding in ["exists", "exists+pagoda=false+incremental=false"] {
            let sat = SatOptions::new(Some(encoding), Some("guided")).unwrap();
            is_never_wrong(|limits| {
                let answer = problem.solve(&Options::default().sat(sat.clone()).limits(limits));
                let answer = answer.unwrap();
                answer.stop().is_none().then(|| (answer.status(), answer.final_position().len()))
            });
        }
    }
}

#[test]
fn solitaire_counts_and_winning_jumps() {
    for problem in problems() {
        is_never_wrong(|limits| problem.count(&limits).ok());
        is_never_wrong(|limits| {
            let hints = search::winning_jumps(&problem, &limits.start());
            hints.stop.is_none().then_some(hints.winning)
        });
    }
}

#[test]
fn solitaire_lists_and_chances() {
    let lines = |answers: Answers| -> Option<Vec<_>> {
        let answers = answers.map(Result::unwrap).take(40);
        answers.map(|answer| answer.stop().is_none().then(|| answer.jumps().to_vec())).collect()
    };
    for problem in problems() {
        is_never_wrong(|limits| lines(problem.solutions(&limits)).map(|lines| lines.len()));
        is_never_wrong(|limits| search::count_distinct(&problem, &limits.start()).ok());
        is_never_wrong(|limits| problem.chance(&limits).ok().map(|chance| chance as f32));
    }
}

#[test]
fn solitaire_puzzles() {
    let generator = Generator::new(&Board::named("triangle4").unwrap(), 6, None).unwrap();
    for generator in [generator.clone(), generator.unique(true)] {
        is_never_wrong(|limits| generator.puzzles(&limits).collect::<Result<Vec<_>, _>>().ok());
    }
}

#[test]
fn queens_engines() {
    use queens::Engine::{Auto, Permutations, Repair, Sat, Search, Shuffle};
    let cornered = queens::Problem::new(6).unwrap().place(1, 1).unwrap();
    for problem in [cornered, queens::Problem::new(7).unwrap()] {
        for engine in [Auto, Permutations, Shuffle, Repair, Search, Sat] {
            let options = |limits| queens::Options::default().engine(engine).limits(limits);
            is_never_wrong(|limits| match problem.solve(&options(limits)).unwrap().outcome() {
                queens::Outcome::Unknown(_) => None,
                decided => Some(matches!(decided, queens::Outcome::Solved(_))),
            });
            if ![Shuffle, Repair].contains(&engine) {
                is_never_wrong(|limits| problem.count(&options(limits)).unwrap().count());
            }
        }
    }
}

fn hanoi_problem() -> hanoi::solve::Problem {
    hanoi::solve::Problem::stated(None, Some("ABC"), Some("DDA"), hanoi::Rods::Four).unwrap()
}

#[test]
fn pddl_reading_grounding_and_planning() {
    use crate::pddl::{Engine, Options, PddlError, Problem};
    for name in ["river/problem", "river/no-seat", "lights-out/problem", "sokoban/walled-in"] {
        let path = format!("examples/pddl/{name}.pddl");
        for engine in [Engine::Auto, Engine::Exact] {
            is_never_wrong(|limits| {
                let answer =
                    Problem::load(None, path.as_ref(), &limits.start()).and_then(|problem| {
                        problem.solve(&Options::default().engine(engine).limits(limits))
                    });
                let answer = match answer {
                    Err(PddlError::Stopped(_)) => return None,
                    other => other.unwrap(),
                };
                let outcome = answer.outcome();
                let least = outcome.plan().filter(|_| engine == Engine::Exact).map(|it| it.cost());
                outcome.stop().is_none().then_some((outcome.status(), least))
            });
        }
    }
}

#[test]
fn hanoi_engines() {
    let (problem, sat) = (hanoi_problem(), SatOptions::new(Some("sequential"), None).unwrap());
    let length = |route: hanoi::Route| (route.length().to_u64(), route.is_optimal());
    let searched = is_never_wrong(|limits| problem.by_search(&limits.start()).ok().map(length));
    let planned = is_never_wrong(|limits| problem.by_sat(&sat, &limits.start()).ok().map(length));
    assert_eq!(searched, planned);
}

/// What decoding makes of an outside solver that says UNSAT whatever it is given.
fn decode_denial(instance: &dyn Instance) -> impl Fn(&Budget) -> Option<Result<Status, ()>> {
    let (unlimited, recipe, mut text) = (Limits::default().start(), Recipe::default(), Vec::new());
    let task = instance.task(&unlimited).unwrap();
    let horizon = recipe.steps.complete_horizon(&task).unwrap();
    Export::new(&task, &recipe, horizon, &unlimited).unwrap().write(instance, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    move |budget| {
        let file = CnfFile::read(&text).unwrap();
        match file.decode(instance, "s UNSATISFIABLE\n", drop, budget) {
            Ok(answer) => answer.outcome.stop().is_none().then_some(Ok(answer.outcome.status())),
            Err(planning::DecodeError::FalseRefutation(_)) => Some(Err(())),
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn the_check_of_an_outside_unsat() {
    let [solvable, impossible, ..] = problems().map(|problem| Question { problem, pegs: None });
    let bounded = |pegs| Question { problem: problem("triangle4", "all but 1", None), pegs };
    let cases: [(&dyn Instance, Result<Status, ()>); 7] = [
        (&solvable, Err(())),
        (&impossible, Ok(Status::Impossible)),
        (&bounded(Some(3)), Err(())),
        (&bounded(Some(1)), Ok(Status::Impossible)),
        (&queens::Problem::new(12).unwrap(), Err(())),
        (&queens::Problem::new(3).unwrap(), Ok(Status::Impossible)),
        (&hanoi_problem(), Err(())),
    ];
    for (instance, expected) in cases {
        let decode = decode_denial(instance);
        assert_eq!(is_never_wrong(|limits| decode(&limits.start())), expected, "{instance:?}");
    }
}

#[test]
fn the_core_of_a_horizon() {
    let task = queens::Problem::new(3).unwrap().task(&Limits::default().start()).unwrap();
    let recipe = Recipe::load("sequential").unwrap();
    let explain = |limits: Limits| {
        let found = planning::Explanation::find(&task, &recipe, 2, &limits.start());
        found.ok().map(|found| found.map(|explanation| explanation.to_string()))
    };
    assert!(is_never_wrong(explain).unwrap().starts_with("No plan fits"));
}

#[test]
fn a_no_that_our_own_search_cannot_confirm_says_so() {
    let budget = Limits::default().start();
    let unconfirmed = || {
        let denial =
            planning::Answer::from(Outcome::Impossible(planning::Reason::Unsat { horizon: 1 }));
        denial.cross_checked(|_, _| Err(Stop::Incomplete), &budget).unwrap()
    };
    let question = Question { problem: problems()[1].clone(), pegs: None };
    let file = include_str!("../tests/data/sat/square.cnf");
    let file = CnfFile::read(file).unwrap();
    let answer = question.decoded(unconfirmed(), &file, &budget).unwrap();
    assert!(answer.to_json().contains(r#""unconfirmed":true"#));
    assert!(answer.explanation().unwrap().contains("the outside solver's word alone"));
    let answer = queens::Problem::new(3).unwrap().decoded(unconfirmed(), &file, &budget).unwrap();
    assert_eq!(answer.outcome(), &queens::Outcome::Impossible(queens::Reason::UnconfirmedUnsat));
}

#[test]
fn task_engines() {
    use planning::Engine::{Auto, Exact, Greedy};
    let [solvable, impossible, ..] = problems().map(|problem| Question { problem, pegs: None });
    let cases: [(&dyn Instance, Option<u64>); 3] =
        [(&solvable, Some(13)), (&impossible, None), (&hanoi_problem(), Some(3))];
    for (instance, least) in cases {
        let task = instance.task(&Limits::default().start()).unwrap();
        for engine in [Auto, Greedy, Exact] {
            let status = is_never_wrong(|limits| {
                let options = planning::Options::default().engine(engine).limits(limits);
                let answer = task.solve(&options).unwrap();
                let proved = answer.outcome().plan().filter(|plan| plan.is_optimal());
                assert!(proved.is_none_or(|plan| Some(plan.cost()) == least), "{answer:?}");
                assert!(least.is_none() || answer.lower_bound() <= least, "{answer:?}");
                Some(answer.outcome().status()).filter(|&status| status != Status::Unknown)
            });
            assert_eq!(status == Status::Solved, least.is_some());
        }
    }
}
