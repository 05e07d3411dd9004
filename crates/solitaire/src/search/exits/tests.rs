//! Exits against the plain search and the dense search, and their certificates against the checker.

use std::collections::HashSet;

use fastrand::Rng;
use pegplan_base::limits::Budget;
use pegplan_base::verify::Rejection;
use pegplan_base::{Limits, Stop};
use serde_json::{Value, json};

use super::super::dense::DenseSearch;
use super::super::tests::plain::{Pegs, Plain};
use super::{refute, refute_pegs};
use crate::outcome::settle_at_once;
use crate::search::tests::random::LATTICES;
use crate::shape::Shape;
use crate::verify::Claim;
use crate::{Answer, Board, Engine, Outcome, Position, Problem, Reason, Status};

const EFFORT: u64 = 20_000;

fn budget() -> Budget {
    Limits::default().start()
}

/// A triangle, or a rectangle with some holes missing on any lattice. More directions make for more
/// positions, so the other lattices come less often.
fn random_board(side: usize, random: &mut Rng) -> Board {
    if random.u8(..4) == 0 {
        return Board::named(&format!("triangle{}", (side + 1).min(10))).unwrap();
    }
    let width = random.usize(side..=side + 1);
    let is_kept: Vec<bool> =
        (0..width * side).map(|cell| cell == 0 || random.u8(..12) > 0).collect();
    let lattice = LATTICES[random.usize(..8).saturating_sub(5)];
    let shape = Shape::new(lattice, width, side, |row, column| is_kept[row * width + column]);
    Board::from_shape(shape.unwrap())
}

/// Most holes are full.
fn random_start(board: &Board, random: &mut Rng) -> Position {
    let vacant = (0..random.usize(1..=5)).map(|_| *random.choice(board.holes()).unwrap());
    board.complement(vacant.collect())
}

/// The end of random jumps, of which about one in `honesty` is made whatever the holes hold.
fn random_problem(board: &Board, start: Position, honesty: u8, random: &mut Rng) -> Problem {
    let mut goal = start;
    for _ in 0..random.usize(start.len() / 3..=start.len()) {
        let cheats = honesty > 0 && random.u8(..honesty) == 0;
        let jumps = board.jumps().iter().filter(|jump| cheats || jump.is_legal_in(goal));
        goal = random.choice(jumps.collect::<Vec<_>>()).map_or(goal, |&jump| goal.toggled(jump));
    }
    Problem::new(board, start, Some(goal)).unwrap()
}

fn saved(problem: &Problem, reason: Reason) -> Value {
    let answer =
        Answer::new(problem, Outcome::Impossible(reason), Engine::Exact, Default::default());
    serde_json::from_str(&answer.unwrap().to_json()).unwrap()
}

fn check(answer: &Value) -> Result<String, String> {
    match Claim::read(&answer.to_string()).unwrap().check(&budget()) {
        Ok(how) => Ok(how),
        Err(Rejection::False(why)) => Err(why),
        Err(_) => panic!("not checked: {answer}"),
    }
}

/// Changes one thing in a proof, in the way that a forger might.
fn tamper(proof: &mut Vec<Value>, random: &mut Rng) {
    let place = random.usize(..proof.len());
    let regions = proof[place]["regions"].as_array_mut().filter(|regions| !regions.is_empty());
    match (random.u8(..5), regions.and_then(|regions| random.choice(regions))) {
        (0, Some(region)) => region["exits"] = json!(["first", "last", "both"][random.usize(..3)]),
        (1, Some(region)) => region["price"] = json!(random.i64(-2..4)),
        (2, Some(region)) => drop(region["holes"].as_array_mut().unwrap().pop()),
        (3, _) => drop(proof.remove(place)),
        _ => proof.truncate(place + 1),
    }
    proof
        .iter_mut()
        .for_each(|node| node.as_object_mut().unwrap().retain(|_, value| !value.is_null()));
}

#[test]
fn only_impossible_goals_are_refuted_and_no_proof_passes_for_a_possible_one() {
    let (mut impossible, mut refuted, mut by_exits, mut split) = (0, 0, 0, 0);
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(4, random);
        let (plain, start) = (Plain::new(&board), random_start(&board, random));
        let reachable: HashSet<Pegs> = plain.reachable(start);
        let problems = (0..8).map(|_| random_problem(&board, start, 5, random));
        let open = problems.filter(|problem| settle_at_once(problem).is_none());
        let (possible, others): (Vec<_>, Vec<_>) =
            open.partition(|problem| reachable.contains(&plain.pegs(problem.goal.unwrap())));
        for problem in &possible {
            assert_eq!(refute(problem, EFFORT, &budget()), Ok(None), "seed {seed}");
        }
        for problem in &others {
            impossible += 1;
            let Some(reason) = refute(problem, EFFORT, &budget()).unwrap() else { continue };
            let answer = saved(problem, reason);
            assert_eq!(check(&answer).err(), None, "{answer}");
            refuted += 1;
            let Some(proof) = answer["reason"]["proof"].as_array() else { continue };
            (by_exits, split) = (by_exits + 1, split + usize::from(proof.len() > 1));
            for solvable in &possible {
                let (mut forged, mut proof) = (saved(solvable, Reason::PegCount), proof.clone());
                if random.bool() {
                    tamper(&mut proof, random);
                }
                forged["reason"] = json!({"kind": "exits", "proof": proof});
                assert!(check(&forged).is_err(), "{forged}");
            }
        }
    }
    let counts = format!("{impossible} {refuted} {by_exits} {split}");
    assert!(refuted * 100 > impossible * 98 && by_exits > 300 && split > 20, "{counts}");
}

#[test]
fn the_dense_search_agrees_on_larger_boards() {
    let mut by_exits = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(5, random);
        let problem = random_problem(&board, random_start(&board, random), 10, random);
        if settle_at_once(&problem).is_none()
            && let Some(reason @ Reason::Exits { .. }) =
                refute(&problem, EFFORT, &budget()).unwrap()
        {
            assert_eq!(check(&saved(&problem, reason)).err(), None, "seed {seed}");
            let densely = DenseSearch::new(&problem, &budget())
                .map(|dense| dense.decide(None).unwrap().status());
            assert!(densely.is_none_or(|status| status == Status::Impossible), "seed {seed}");
            by_exits += usize::from(densely.is_some());
        }
    }
    assert!(by_exits > 20, "{by_exits}");
}

#[test]
fn no_game_that_was_played_on_a_large_board_is_refuted() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(random.usize(6..=10), random);
        let problem = random_problem(&board, random_start(&board, random), 0, random);
        assert_eq!(refute(&problem, 3000, &budget()), Ok(None), "seed {seed}");
    }
}

#[test]
fn the_fewest_pegs_are_proved_and_no_more() {
    let mut with_exits = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(4, random);
        let problem = Problem::new(&board, random_start(&board, random), None).unwrap();
        let fewest = Plain::new(&board).fewest_pegs(problem.start);
        if !(2..=4).contains(&fewest) {
            continue;
        }
        assert_eq!(refute_pegs(&problem, fewest, EFFORT, &budget()), Ok(None), "seed {seed}");
        if let Some(reason) = refute_pegs(&problem, fewest - 1, EFFORT, &budget()).unwrap() {
            let mut answer = saved(&problem, reason);
            answer["most_pegs"] = json!(fewest - 1);
            assert_eq!(check(&answer).err(), None, "{answer}");
            with_exits += usize::from(answer["reason"]["finishes"] != json!([]));
            answer["most_pegs"] = json!(fewest);
            assert!(check(&answer).is_err(), "{answer}");
            answer["reason"]["pegs"] = json!(fewest);
            assert!(check(&answer).is_err(), "{answer}");
        }
    }
    assert!(with_exits > 20, "{with_exits}");
}

#[test]
fn wieglebs_hardest_game_is_refuted_unless_a_limit_comes_first() {
    let board = Board::named("wiegleb").unwrap();
    let hole = board.position("59").unwrap();
    let problem = Problem::new(&board, board.complement(hole), Some(hole)).unwrap();
    let reason = refute(&problem, 100_000, &budget()).unwrap().unwrap();
    assert_eq!(check(&saved(&problem, reason)).err(), None);
    assert_eq!(refute(&problem, 100, &budget()), Ok(None));
    let stopped = Limits::default().stop_after_checks(1, Stop::Time).start();
    assert_eq!(refute(&problem, 100_000, &stopped), Err(Stop::Time));
}
