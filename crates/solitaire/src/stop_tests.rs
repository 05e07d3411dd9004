//! Stops every engine and every check at many points. What comes out must be true or unknown.

use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Outcome, Status, Stop};
use pegplan_planning::sat_options::SatOptions;
use pegplan_planning::testing::{decoded_denial, searches_agree_on};
use pegplan_planning::{self as planning, CnfFile, Domain};

use crate::task::Question;
use crate::{Answers, Board, Engine, ExtraRules, Generator, Options, Problem, search};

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
        problem("wiegleb", "55 56 45 65 54 53", Some("57")),
    ]
}

/// Solvable and impossible, with one size of end and with several.
fn ruled_problems() -> impl Iterator<Item = Problem> {
    let to_one = problem("triangle4", "all but 2", Some("3"));
    let fewest = problem("triangle4", "all but 2", None);
    let (none, board) = (ExtraRules::default(), to_one.board.clone());
    let (finalist, free) = (board.hole("8").ok(), board.position("1 7 10").unwrap());
    [
        (&to_one, ExtraRules { finalist, ..none }),
        (&to_one, ExtraRules { sweep: 3, ..none }),
        (&to_one, ExtraRules { sweep: 2, free, ..none }),
        (&fewest, ExtraRules { sweep: 3, ..none }),
        (&fewest, ExtraRules { pegs: Some(3), ..none }),
    ]
    .map(|(problem, rules)| problem.with_rules(rules).unwrap())
    .into_iter()
}

#[test]
fn engines() {
    for problem in problems().into_iter().chain(ruled_problems()) {
        let sat = [Options::default().engine(Engine::Sat)];
        let direct =
            itertools::iproduct!([Engine::Auto, Engine::Greedy, Engine::Exact], [false, true])
                .map(|(engine, moves)| Options::default().engine(engine).fewest_moves(moves));
        for options in direct.chain(sat) {
            is_never_wrong(|limits| {
                let answer = problem.solve(&options.clone().limits(limits)).unwrap();
                let least = answer.least_moves().map(|_| answer.moves());
                let left = problem.seeks_fewest().then(|| answer.final_position().len());
                let found = (answer.status(), left, least);
                answer.stop().is_none().then_some(found)
            });
        }
    }
}

#[test]
fn interleaved_horizons_on_the_guided_solver() {
    let [_, _, _, _, fewest, solvable] = problems();
    let impossible = problem("triangle4", "all but 2", Some("4"));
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
fn counts_and_winning_jumps() {
    for problem in problems() {
        is_never_wrong(|limits| problem.count(&limits).ok());
        is_never_wrong(|limits| {
            let hints = search::winning_jumps(&problem, &limits.start());
            hints.stop.is_none().then_some(hints.winning)
        });
    }
}

#[test]
fn lists_and_chances() {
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
fn puzzles() {
    let generator = Generator::new(&Board::named("triangle4").unwrap(), 6, None).unwrap();
    for generator in [generator.clone(), generator.unique(true)] {
        is_never_wrong(|limits| generator.puzzles(&limits).collect::<Result<Vec<_>, _>>().ok());
    }
}

#[test]
fn the_check_of_an_outside_unsat() {
    let [solvable, impossible, ..] = problems().map(|problem| Question { problem });
    let bounded =
        |pegs| Question { problem: problem("triangle4", "all but 1", None).leaving(pegs) };
    assert_eq!(decoded_denial(&solvable), None);
    assert_eq!(decoded_denial(&impossible), Some(Status::Impossible));
    assert_eq!(decoded_denial(&bounded(Some(3))), None);
    assert_eq!(decoded_denial(&bounded(Some(1))), Some(Status::Impossible));
}

#[test]
fn a_no_that_our_own_search_cannot_confirm_says_so() {
    let budget = Limits::default().start();
    let denial = planning::Answer::from(Outcome::Impossible(planning::Reason::unsat(1)));
    let unconfirmed = denial.cross_checked(|_, _| Err(Stop::Incomplete), &budget).unwrap();
    let file = CnfFile::read(include_str!("../../../tests/data/sat/square.cnf")).unwrap();
    let question = Question { problem: problems()[1].clone() };
    let answer = question.decoded(unconfirmed, &file, &budget).unwrap();
    assert!(answer.to_json().contains(r#""unconfirmed":true"#));
    assert!(answer.explanation().unwrap().contains("the outside solver's word alone"));
}

#[test]
fn task_engines() {
    let [solvable, impossible, ..] = problems().map(|problem| Question { problem });
    searches_agree_on(&solvable, Some(13));
    searches_agree_on(&impossible, None);
}
