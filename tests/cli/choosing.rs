//! Reviews, maxima and tables: as users ask for them, and against the plain search.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use itertools::Itertools;
use pegplan::solitaire::{Board, Jump, Options, Position, Problem};
use pegplan::{Limits, reply_to};
use serde_json::{Value, json};

use crate::support::plain::{Pegs, Plain};
use crate::support::{plan, random};

/// The keys that state `problem` in a request.
fn request(problem: &Problem, more: Value) -> Value {
    let mut keys = board_keys(problem.board());
    let names = |position| names(problem.board(), position);
    keys["start"] = json!(names(problem.start()));
    keys["goal"] = json!(problem.goal().map(names));
    more.as_object().unwrap().iter().for_each(|(key, value)| keys[key] = value.clone());
    keys
}

fn names(board: &Board, position: Position) -> Vec<String> {
    board.pegs(position).iter().map(|hole| hole.algebraic()).collect()
}

fn board_keys(board: &Board) -> Value {
    let empty = Problem::new(board, Position::default(), None).unwrap();
    let answer = empty.solve(&Options::default()).unwrap().to_json();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    json!({ "board": answer["board"], "lattice": answer["lattice"], "shape": answer["shape"] })
}

fn ask(request: &Value, threads: usize) -> Value {
    let reply = reply_to(&request.to_string(), &Limits::default().threads(threads)).unwrap();
    serde_json::from_str(&reply).unwrap()
}

/// Sparse problems on boards of every kind, and crowded ones, which have symmetries, on small boards.
fn problems(count: u64) -> impl Iterator<Item = Problem> {
    let crowded = (0..).map(random::small_board).filter(|it| (8..=14).contains(&it.holes().len()));
    let crowded = crowded.zip(0..count / 2).map(|(board, seed)| {
        let mut random = Rng::with_seed(seed);
        let mut hole = || random.choice(board.holes()).into_iter().copied().collect();
        let (start, goal) = (board.complement(hole()), hole());
        Problem::new(&board, start, (seed % 3 == 0).then_some(goal)).unwrap()
    });
    (0..count).map(|seed| random::problem(&random::board(seed), 10, seed)).chain(crowded)
}

/// The positions on a line to the goal, or to the fewest pegs.
fn winning(plain: &Plain, problem: &Problem) -> HashMap<Pegs, u128> {
    let fewest = plain.fewest_pegs(problem.start()) as u32;
    let goal = problem.goal().map(|goal| plain.pegs(goal));
    plain.winning(problem.start(), |pegs| goal.map_or(pegs.count_ones() == fewest, |it| it == pegs))
}

#[test]
fn a_review_names_the_jump_that_the_plain_search_does() {
    let mut verdicts = BTreeSet::new();
    for (problem, seed) in problems(150).zip(0..) {
        let (board, plain) = (problem.board(), Plain::new(problem.board()));
        let winning = winning(&plain, &problem);
        let wins = |position| winning.contains_key(&plain.pegs(position));
        let (mut random, mut jumps) = (Rng::with_seed(seed), Vec::<Jump>::new());
        let after = |jumps: &[Jump]| board.play(problem.start(), jumps).unwrap();
        for _ in 0..random.usize(..12) {
            jumps.extend(random.choice(board.legal_jumps(after(&jumps))));
        }
        let text = jumps.iter().join(" ");
        let reply =
            ask(&request(&problem, json!({"ask": "apply", "jumps": text, "review": true})), 1);
        let lost_at = (1..=jumps.len()).find(|&played| !wins(after(&jumps[..played])));
        assert_eq!(reply["lost_at"], json!(lost_at), "{problem:?} {text}");
        if let Some(before) = lost_at.map(|lost_at| after(&jumps[..lost_at - 1])) {
            let keeps = |jump: &Jump| wins(board.play(before, &[*jump][..]).unwrap());
            let better = board.legal_jumps(before).into_iter().filter(keeps).collect_vec();
            let instead = Some(&reply["instead"]).filter(|instead| !instead.is_null());
            let instead = instead.map(|it| board.parse_jumps(&format!("[{it}]")).unwrap()[0]);
            let is_better = |ends| better.iter().any(|jump| (jump.from, jump.to) == ends);
            assert!(instead.map_or(better.is_empty(), is_better), "{problem:?} {text}");
        }
        verdicts.insert(reply["verdict"].as_str().unwrap().to_owned());
    }
    assert_eq!(verdicts.iter().join(" "), "hopeless lost open won");
}

#[test]
fn exit_codes_and_what_they_say() {
    let table = [
        ("apply --puzzle cross --jumps 45-25 --review", 1, "still in reach, by 43-45"),
        ("apply --puzzle cross --jumps 44-42 --review", 1, "Jump 1 (44-42) put the goal out"),
        ("apply --jumps '35-55 34-54' --review", 0, "a finish on 1 peg"),
        ("apply --jumps 35-33 --goal 51 --review", 1, "out of reach from the start"),
        ("apply --jumps 35-36 --review", 1, "illegal"),
        ("apply --vacant 41,43,52,65 --jumps 45-43 --review --memory 1K", 3, "is unknown"),
        ("apply --jumps 35-33 --review --reverse", 2, "taking them back"),
    ];
    for (arguments, code, words) in table {
        let run = plan(arguments);
        let said = run.out + &run.err;
        assert!(run.code == code && said.contains(words), "{arguments}: {} {said}", run.code);
    }
}

#[test]
fn a_review_that_is_stopped_names_no_jump() {
    let run = plan("apply --json --vacant 41,43,52,65 --jumps 45-43 --review --memory 1K");
    let reply = run.json();
    assert_eq!(
        (&reply["status"], &reply["stopped"]["kind"]),
        (&json!("unknown"), &json!("memory"))
    );
    assert_eq!((reply.get("lost_at"), reply.get("verdict")), (None, None));
}
