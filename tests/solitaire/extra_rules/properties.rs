//! Every engine under random rules, against a plain search.

use std::collections::HashMap;

use fastrand::Rng;
use pegplan::solitaire::{Board, Engine, ExtraRules, Hole, Options, Position, Problem, Status};

use crate::support::random;

/// The pegs, where the finalist is unless it was taken, and the peg that jumped last with the
/// jumps of its move.
type State = (Position, Option<Hole>, Option<(Hole, usize)>);

/// For each number of pegs that a solution can leave, its fewest moves. `board` has all its jumps.
fn plain_solutions(board: &Board, problem: &Problem) -> HashMap<usize, usize> {
    let rules = problem.rules();
    let mut level = HashMap::<State, usize>::from([((problem.start(), rules.finalist, None), 0)]);
    let mut solutions = HashMap::new();
    while !level.is_empty() {
        let mut next = HashMap::new();
        for ((pegs, finalist, last), moves) in level {
            let matches = |goal: Position| {
                let mut holes = board.holes().iter().filter(|&&hole| !rules.free.contains(hole));
                holes.all(|&hole| goal.contains(hole) == pegs.contains(hole))
            };
            if problem.goal().is_none_or(matches)
                && rules.pegs.is_none_or(|most| pegs.len() <= most)
                && last.map_or(0, |last| last.1) >= rules.sweep
                && (rules.finalist.is_none() || last.is_some_and(|last| Some(last.0) == finalist))
            {
                let fewest = solutions.entry(pegs.len()).or_insert(moves);
                *fewest = moves.min(*fewest);
            }
            for jump in board.legal_jumps(pegs) {
                if rules.fixed.contains(jump.from) || rules.fixed.contains(jump.over) {
                    continue;
                }
                let finalist = finalist.filter(|&hole| hole != jump.over);
                let finalist = finalist.map(|hole| if hole == jump.from { jump.to } else { hole });
                let so_far = last.filter(|last| last.0 == jump.from).map_or(0, |last| last.1);
                let after = board.play(pegs, &[jump]).unwrap();
                let moves = moves + usize::from(so_far == 0);
                let fewest =
                    next.entry((after, finalist, Some((jump.to, so_far + 1)))).or_insert(moves);
                *fewest = moves.min(*fewest);
            }
        }
        level = next;
    }
    solutions
}

/// One rule or several. The marked pegs mostly suit the goal, so that many problems need a search.
fn ruled_problem(board: &Board, most_pegs: usize, seed: u64) -> Problem {
    let (problem, random) = (random::problem(board, most_pegs, seed), &mut Rng::with_seed(!seed));
    let (pegs, mut rules) = (board.pegs(problem.start()), ExtraRules::default());
    while rules == ExtraRules::default() {
        rules.finalist = random.choice(pegs.iter().copied()).filter(|_| random.u8(..3) == 0);
        rules.sweep = random.usize(..9).saturating_sub(4);
        let stays = |hole: &Hole| problem.goal().is_none_or(|goal| goal.contains(*hole));
        if random.u8(..4) == 0 {
            rules.fixed =
                pegs.iter().copied().filter(stays).filter(|_| random.u8(..3) == 0).collect();
        }
        match (random.u8(..3), problem.goal()) {
            (0, Some(_)) => {
                let count = random.usize(1..=12);
                rules.free =
                    random.choose_multiple(board.holes(), count).into_iter().copied().collect();
            }
            (0 | 1, None) => rules.pegs = Some(random.usize(..=pegs.len())),
            _ => {}
        }
    }
    problem.with_rules(rules).unwrap()
}

/// Solves the problems of these seeds, and says how many had a solution.
fn agree(
    seeds: std::ops::Range<u64>,
    most_pegs: usize,
    options: &[Options],
    by_moves: bool,
) -> usize {
    let is_solvable = |&seed: &u64| {
        let board = random::board(seed);
        let problem = ruled_problem(&board, most_pegs, seed);
        let solutions = plain_solutions(&board, &problem);
        let answer = problem.solve(&options[seed as usize % options.len()]).unwrap();
        let json = answer.to_json();
        // On the largest boards, only a formula has room for the finalist, and it counts no moves.
        if by_moves && board.holes().len() > 100 && answer.stop() == Some(pegplan::Stop::Incomplete)
        {
            assert!(problem.rules().finalist.is_some() && !solutions.is_empty(), "seed {seed}");
            return true;
        }
        let Some(&fewest_pegs) = solutions.keys().min() else {
            assert_eq!(answer.status(), Status::Impossible, "seed {seed}: {json}");
            assert!(answer.explanation().is_some(), "seed {seed}: {json}");
            return false;
        };
        assert_eq!(answer.status(), Status::Solved, "seed {seed}: {json}");
        let mut fewest_moves = *solutions.values().min().unwrap();
        if problem.goal().is_none() && problem.rules().pegs.is_none() {
            assert_eq!(answer.final_position().len(), fewest_pegs, "seed {seed}: {json}");
            fewest_moves = solutions[&fewest_pegs];
        }
        assert!(
            !by_moves || answer.moves() == fewest_moves,
            "seed {seed}: not {fewest_moves}: {json}"
        );
        true
    };
    seeds.filter(is_solvable).count()
}

#[test]
fn the_searches_agree_with_a_plain_one() {
    let engines = [Engine::Auto, Engine::Exact].map(|engine| Options::default().engine(engine));
    assert!((50..250).contains(&agree(0..300, 10, &engines, false)));
}

#[test]
fn the_fewest_moves_agree_with_a_plain_search() {
    let options = [Options::default().fewest_moves(true)];
    assert!((50..250).contains(&agree(500..800, 10, &options, true)));
}

#[test]
fn every_encoding_agrees_with_a_plain_search() {
    let sat = |name| Options::default().sat(pegplan::SatOptions::new(Some(name), None).unwrap());
    let options = ["chained", "sequential", "parallel", "exists", "classical"].map(sat);
    assert!((20..80).contains(&agree(1000..1100, 7, &options, false)));
}

#[test]
fn a_finalist_on_the_largest_board_is_followed_by_a_formula() {
    let board = Board::named("rect16x8").unwrap();
    let [start, goal] = ["a1 b1 d1", "e1"].map(|pegs| board.position(pegs).unwrap());
    let (problem, mut rules) =
        (Problem::new(&board, start, Some(goal)).unwrap(), ExtraRules::default());
    rules.finalist = board.hole("a1").ok();
    let answer = problem.with_rules(rules).unwrap().solve(&Options::default()).unwrap();
    assert_eq!((answer.status(), answer.engine()), (Status::Solved, Engine::Sat));
}

#[test]
fn questions_that_cannot_keep_a_rule_do_not_ignore_it() {
    let mut rules = ExtraRules::default();
    rules.sweep = 2;
    let (problem, limits) =
        (Problem::named("plus").unwrap().with_rules(rules).unwrap(), Default::default());
    assert!(problem.count(&limits).is_err() && problem.chance(&limits).is_err());
    assert!(problem.solutions(&limits).next().unwrap().is_err());
    assert!(problem.maximize(pegplan::solitaire::Maximize::Sweep, &Options::default()).is_err());
}
