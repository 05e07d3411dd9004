//! The most pegs stranded, and the longest last move.

use std::collections::BTreeSet;

use itertools::Itertools;
use pegplan::solitaire::{Maximize, Options, Problem, Status};
use serde_json::{Value, json};

use super::asking::{assert_says, problems, winning};
use crate::support::plain::{Pegs, Plain};
use crate::support::{plan, plan_with_input};

#[test]
fn the_most_stranded_is_that_of_the_plain_search() {
    for problem in problems(200) {
        let (board, start) = (problem.board(), problem.start());
        let plain = Plain::new(board);
        let stuck = plain.reachable(start).into_iter();
        let stuck = stuck.filter(|&pegs| plain.children(pegs).next().is_none());
        let most = stuck.map(|pegs| pegs.count_ones() as usize).max();
        let problem = Problem::new(board, start, None).unwrap();
        let answer = problem.maximize(Maximize::Pegs, &Options::default()).unwrap();
        assert_eq!(answer.status(), Status::Solved);
        assert_eq!([Some(answer.final_position().len()), answer.upper_bound()], [most; 2]);
        assert_eq!(board.legal_jumps(answer.final_position()), [], "{problem:?}");
    }
}

#[test]
fn the_longest_sweep_is_that_of_the_plain_search() {
    let mut lengths = BTreeSet::new();
    for problem in problems(200) {
        let (board, plain) = (problem.board(), Plain::new(problem.board()));
        let winning = winning(&plain, &problem);
        let fewest = winning.keys().map(|pegs| pegs.count_ones()).min();
        // Each position with the peg that may go on, and the jumps of its move so far.
        let mut open: Vec<(Pegs, Pegs, usize)> = winning.keys().map(|&it| (it, it, 0)).collect();
        let mut longest = None;
        while let Some((pegs, movers, jumps)) = open.pop() {
            longest = longest.max((Some(pegs.count_ones()) == fewest).then_some(jumps));
            for jump in board.legal_jumps(plain.position(pegs)) {
                let [from, over, to] = [jump.from, jump.over, jump.to]
                    .map(|it| plain.pegs([it].into_iter().collect()));
                let next = pegs ^ from ^ over ^ to;
                if movers & from != 0 && winning.contains_key(&next) {
                    open.push((next, to, jumps + 1));
                }
            }
        }
        let answer = problem.maximize(Maximize::Sweep, &Options::default()).unwrap();
        let is_solved = answer.status() == Status::Solved;
        let found = is_solved.then(|| (answer.sweep(), answer.final_position().len() as u32));
        assert_eq!(found, longest.zip(fewest), "{problem:?}");
        lengths.insert(longest);
    }
    assert!(lengths.len() > 6, "{lengths:?}");
}

#[test]
fn saved_maxima_are_confirmed_and_false_ones_are_not() {
    let saved = include_str!("../../data/maxima.jsonl").lines();
    let saved: Vec<Value> = saved.map(|line| serde_json::from_str(line).unwrap()).collect();
    let [pegs, sweep, stopped] = &saved[..] else { panic!("{saved:?}") };
    let shorter = plan("--json --board triangle5 --vacant 5").json();
    let with = |answer: &Value, changes: Value| {
        let mut answer = answer.clone();
        changes.as_object().unwrap().iter().for_each(|(key, value)| answer[key] = value.clone());
        answer
    };
    let unplayed = json!({"jumps": [], "final": null, "pegs": null, "moves": null});
    let table = [
        (pegs.clone(), 0, "10 is the most pegs"),
        (sweep.clone(), 0, "4 is the most jumps"),
        (stopped.clone(), 0, "was not checked"),
        (with(pegs, json!({"optimal": false})), 0, "upper bound of 10 was not checked"),
        (with(pegs, unplayed), 1, "is still left"),
        (with(pegs, json!({"upper_bound": 9})), 1, "upper_bound is below"),
        (with(pegs, json!({"minimize": "moves"})), 1, "not both"),
        (with(sweep, json!({"sweep": 5})), 1, "sweep is 4"),
        (with(sweep, json!({"maximize": "pegs"})), 1, "a goal fixes"),
        (with(&shorter, json!({"maximize": "pegs"})), 1, "so 1 is not the most"),
        (with(pegs, json!({"maximize": "moves"})), 2, "use pegs or sweep"),
    ];
    for (answer, code, words) in table {
        let run = plan_with_input("verify -", answer.to_string());
        let said = run.out + &run.err;
        assert!(run.code == code && said.contains(words), "{answer}: {} {said}", run.code);
    }
}

#[test]
fn requests_take_the_key_maximize() {
    let lines = r#"{"board":"triangle5","vacant":5,"maximize":"pegs"}
        {"board":"triangle5","vacant":2,"goal":6,"maximize":"sweep"}
        {"goal":51,"maximize":"sweep"}
        {"goal":23,"maximize":"pegs"}
        {"maximize":"pegs","minimize":"pegs"}
        {"maximize":"moves"}"#;
    let replies = plan_with_input("batch --minimize moves", lines).json_lines();
    assert_eq!((&replies[0]["pegs"], &replies[1]["sweep"]), (&json!(10), &json!(4)));
    assert_eq!(replies[2].get("sweep"), Some(&Value::Null));
    let statuses = replies.iter().map(|reply| reply["status"].as_str().unwrap()).join(" ");
    assert_eq!(statuses, "solved solved impossible error error error");
}

#[test]
fn exit_codes_and_what_they_say() {
    assert_says(&[
        ("--board english --maximize pegs", 0, "26 pegs"),
        ("--board triangle5 --vacant 5 --maximize PEGS --show", 0, "with no jump left, proved"),
        ("--puzzle cross --maximize pegs --svg -", 0, "the most with no jump left"),
        ("--start '' --maximize pegs", 0, "0 jumps"),
        ("--board triangle5 --vacant 2 --goal 6 --maximize sweep", 0, "last move of 4 jumps"),
        ("--board triangle5 --vacant 2 --maximize sweep --html -", 0, "the longest to so few"),
        ("--goal 51 --maximize sweep", 1, "Impossible. "),
        ("--vacant 44 --maximize pegs --memory 1K", 3, "no line strands more than"),
        ("--goal 23 --maximize pegs", 2, "a goal fixes the pegs left"),
        ("--maximize sweep --minimize moves", 2, "not both"),
        ("--maximize pegs --minimize pegs", 2, "not both"),
        ("--maximize pegs --engine greedy", 2, "greedy engine cannot maximize"),
        ("--maximize pegs --encoding chained", 2, "sat engine cannot maximize"),
        ("--maximize pegs --dimacs -", 2, "no formula"),
        ("--maximize moves", 2, "pegs, sweep"),
        ("--maximize pegs --all", 2, "only the best"),
    ]);
}
