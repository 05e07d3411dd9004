//! The pruned levels against the plain search and the dense search.
//!
//! Under test, pagodas are learnt from the smallest levels, and threads, shards and passes begin early.

use pegplan_base::Limits;
use pegplan_base::limits::Budget;

use super::Levels;
use crate::outcome::settle_at_once;
use crate::search::dense::DenseSearch;
use crate::search::findings::{Counts, Shortest};
use crate::search::tests::{Known, known_problems, random, random_board};
use crate::{Board, Jump, Outcome, Position, Problem, outcome};

const ALL: u64 = u64::MAX;

fn decide(problem: &Problem, budget: &Budget) -> Outcome {
    Levels::new(problem, budget).decide(Vec::new(), ALL).unwrap().unwrap()
}

fn shorten(problem: &Problem, jumps: &[Jump], budget: &Budget) -> Shortest {
    let mut best = Shortest { jumps: jumps.to_vec(), lower_bound: 0 };
    let pegs = problem.start.len() - best.jumps.len();
    Levels::new(problem, budget).shorten(&mut best, pegs).unwrap();
    assert_eq!(best.lower_bound, best.moves(), "{problem:?}");
    best
}

/// Every winning position must survive the pruning, which is far more than a right verdict needs.
fn check(known: &Known, budget: &Budget) {
    let (problem, pegs) = (&known.problem, known.pegs);
    let answer = known.check_outcome(decide(problem, budget));
    let levels = Levels::new(problem, budget);
    let solutions = levels.solutions(pegs, ALL).unwrap();
    let counts = Counts { solutions, ..levels.census(ALL).unwrap().unwrap() };
    assert_eq!(counts, known.counts(), "{problem:?}");
    if !known.winning.is_empty() {
        known.check_fewest_moves(shorten(problem, answer.jumps(), budget).jumps);
    }
}

#[test]
fn they_agree_with_the_plain_search_on_the_known_problems() {
    let budget = &Limits::default().threads(3).start();
    for known in known_problems() {
        check(&known, budget);
        let wins = Levels::new(&known.problem, budget).into_oracle(known.pegs, ALL);
        known.check_oracle(wins.unwrap().unwrap());
    }
}

#[test]
fn they_agree_with_the_plain_search_on_random_boards() {
    let budget = Limits::default().threads(1).start();
    let problems = (1000..).map(|seed| random::problem(&random_board(seed), 11, seed));
    for problem in problems.filter(|problem| settle_at_once(problem).is_none()).take(2000) {
        check(&Known::new(problem), &budget);
    }
}

/// Full regions, symmetries and games that read the same from both ends all need crowded boards.
#[test]
fn they_agree_with_the_dense_search_on_crowded_boards_whatever_the_threads() {
    let [one, many] = [1, 3].map(|threads| Limits::default().threads(threads).start());
    let named =
        ["triangle5", "rect5x4", "rect4x4", "rect6x3"].map(|name| Board::named(name).unwrap());
    let boards = named.into_iter().cycle().take(240).chain((0..1200).map(random_board));
    let mut solved = 0;
    for (board, seed) in boards.filter(|board| (12..=20).contains(&board.holes().len())).zip(0..) {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..=2);
        let mut holes = || (0..count).map(|_| *random.choice(board.holes()).unwrap()).collect();
        let (vacant, other): (Position, Position) = (holes(), holes());
        let goal = [Some(vacant), Some(other), Some(other), Some(other), None][seed as usize % 5];
        let problem = &Problem::new(&board, board.complement(vacant), goal).unwrap();
        if settle_at_once(problem).is_some() || seed % 3 != 0 {
            continue;
        }
        let (dense, outcome) = (DenseSearch::new(problem, &one).unwrap(), decide(problem, &many));
        assert_eq!(outcome, decide(problem, &one));
        let pegs = outcome::pegs_left(&dense.decide(None).unwrap(), problem);
        assert_eq!(outcome::pegs_left(&outcome, problem), pegs, "{problem:?}");
        let (Some(pegs), Some(line)) = (pegs, outcome.plan()) else { continue };
        let solutions = Levels::new(problem, &many).solutions(pegs, ALL).unwrap();
        assert_eq!(solutions, dense.count(|_, _| Ok(None)).unwrap().solutions, "{problem:?}");
        let within = dense.count(|ends, mark_reachable| {
            Levels::new(problem, &many).solutions_within(ends, mark_reachable, ALL)
        });
        assert_eq!(solutions, within.unwrap().solutions, "{problem:?}");
        let best = shorten(problem, &line.jumps, &one);
        assert_eq!(best.jumps, shorten(problem, &line.jumps, &many).jumps, "{problem:?}");
        Known::new(problem.clone()).check_fewest_moves(best.jumps);
        solved += 1;
    }
    assert!(solved > 20, "{solved}");
}
