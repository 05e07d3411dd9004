//! What the SAT tests share, with and without outside solvers.
#![allow(dead_code, reason = "each test target uses its own part")]

use std::path::Path;

use pegplan::solitaire::{Board, Options, Problem, Status};
use varisat::dimacs::DimacsParser;

use crate::support::plain::Plain;
use crate::support::{Run, plan, random};

pub const STEPS: [&str; 5] = ["chained", "parallel", "sequential", "classical", "exists"];

/// A folder that `@` stands for in arguments.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn plan(&self, arguments: &str) -> Run {
        plan(&arguments.replace('@', &format!("{}/", self.path().display()).replace('\\', "/")))
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), content).unwrap();
    }
}

pub fn solver_of(cnf: &str) -> varisat::Solver<'static> {
    let mut solver = varisat::Solver::new();
    solver.add_formula(&DimacsParser::parse(cnf.as_bytes()).unwrap());
    solver
}

/// What a solver that keeps to the competition's format would print.
pub fn solver_output(cnf: &str) -> String {
    let mut solver = solver_of(cnf);
    if !solver.solve().unwrap() {
        return "s UNSATISFIABLE\n".into();
    }
    let literals = solver.model().unwrap().into_iter().map(|lit| format!("{} ", lit.to_dimacs()));
    format!("s SATISFIABLE\nv {}0\n", literals.collect::<String>())
}

/// Requires an exit code and words on standard error.
#[track_caller]
pub fn fails(run: &Run, code: i32, words: &str) {
    assert!(
        run.code == code && run.err.contains(words),
        "exit {}: {}{}",
        run.code,
        run.out,
        run.err
    );
}

/// The one suite that every recipe and back end must pass: the plain search's answer to each of
/// `count` small random problems.
pub fn agrees_with_the_plain_search(
    encoding: &str,
    solver: &str,
    first_seed: u64,
    count: u64,
) -> Vec<Status> {
    let options =
        Options::default().sat(pegplan::SatOptions::new(Some(encoding), Some(solver)).unwrap());
    let check = |seed: u64| {
        let name = ["triangle5", "rect4x4", "french", "rect6x2"].get(seed as usize % 6);
        let board = name.map_or_else(|| random::small_board(seed), |it| Board::named(it).unwrap());
        let problem: Problem = random::problem(&board, 7, seed);
        let plain = Plain::new(problem.board());
        let expected = match problem.goal() {
            Some(goal) if plain.reaches(problem.start(), goal) => (Status::Solved, goal.len()),
            Some(_) => (Status::Impossible, problem.start().len()),
            None => (Status::Solved, plain.fewest_pegs(problem.start())),
        };
        let answer = problem.solve(&options).unwrap();
        let found = (answer.status(), answer.final_position().len());
        assert_eq!(found, expected, "{encoding} on {solver}: {}", answer.to_json());
        answer.status()
    };
    (first_seed..first_seed + count).map(check).collect()
}
