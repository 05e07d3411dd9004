//! Random problems as requests, and commands with what they should say.

use std::collections::HashMap;

use fastrand::Rng;
use pegplan::solitaire::{Board, Options, Position, Problem};
use pegplan::{Limits, reply_to};
use serde_json::{Value, json};

use crate::support::plain::{Pegs, Plain};
use crate::support::{plan, random};

/// The keys that state `problem` in a request.
pub fn request(problem: &Problem, more: Value) -> Value {
    let mut keys = board_keys(problem.board());
    let names = |position| names(problem.board(), position);
    keys["start"] = json!(names(problem.start()));
    keys["goal"] = json!(problem.goal().map(names));
    more.as_object().unwrap().iter().for_each(|(key, value)| keys[key] = value.clone());
    keys
}

pub fn names(board: &Board, position: Position) -> Vec<String> {
    board.pegs(position).iter().map(|hole| hole.algebraic()).collect()
}

pub fn board_keys(board: &Board) -> Value {
    let empty = Problem::new(board, Position::default(), None).unwrap();
    let answer = empty.solve(&Options::default()).unwrap().to_json();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    json!({ "board": answer["board"], "lattice": answer["lattice"], "shape": answer["shape"] })
}

pub fn ask(request: &Value, threads: usize) -> Value {
    let reply = reply_to(&request.to_string(), &Limits::default().threads(threads)).unwrap();
    serde_json::from_str(&reply).unwrap()
}

/// Sparse problems on boards of every kind, and crowded ones, which have symmetries, on small boards.
pub fn problems(count: u64) -> impl Iterator<Item = Problem> {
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
pub fn winning(plain: &Plain, problem: &Problem) -> HashMap<Pegs, u128> {
    let fewest = plain.fewest_pegs(problem.start()) as u32;
    let goal = problem.goal().map(|goal| plain.pegs(goal));
    plain.winning(problem.start(), |pegs| goal.map_or(pegs.count_ones() == fewest, |it| it == pegs))
}

/// Each row is arguments, their exit code, and words of their output.
pub fn assert_says(table: &[(&str, i32, &str)]) {
    for &(arguments, code, words) in table {
        let run = plan(arguments);
        let said = run.out + &run.err;
        assert!(run.code == code && said.contains(words), "{arguments}: {} {said}", run.code);
    }
}
