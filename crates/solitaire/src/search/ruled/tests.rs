//! Every engine under random rules, against a plain search.
//!
//! Under test, the passes for the fewest moves begin so narrow that even small problems need several.

use std::collections::HashMap;

use fastrand::Rng;
use pegplan_base::Stop;
use pegplan_planning::SatOptions;

use crate::search::tests::random;
use crate::{Board, Engine, ExtraRules, Hole, Jump, Maximize, Options, Position, Problem, Status};

/// The pegs, where the finalist is unless it was taken, and the peg that jumped last with the
/// jumps of its move.
type State = (Position, Option<Hole>, Option<(Hole, usize)>);

fn after(board: &Board, (pegs, finalist, last): State, jump: Jump) -> State {
    let finalist = finalist.filter(|&hole| hole != jump.over);
    let finalist = finalist.map(|hole| if hole == jump.from { jump.to } else { hole });
    let so_far = last.filter(|last| last.0 == jump.from).map_or(0, |last| last.1);
    (board.play(pegs, &[jump]).unwrap(), finalist, Some((jump.to, so_far + 1)))
}

/// For each number of pegs that a solution can leave which begins with the jumps `played`, its fewest
/// further moves. `board` has all its jumps.
fn plain_solutions(board: &Board, problem: &Problem, played: &[Jump]) -> HashMap<usize, usize> {
    let rules = problem.rules();
    let start = (problem.start(), rules.finalist, None);
    let mut level =
        HashMap::from([(played.iter().fold(start, |it, &jump| after(board, it, jump)), 0)]);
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
                let moves = moves + usize::from(last.is_none_or(|last| last.0 != jump.from));
                let fewest =
                    next.entry(after(board, (pegs, finalist, last), jump)).or_insert(moves);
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
        let solutions = plain_solutions(&board, &problem, &[]);
        let answer = problem.solve(&options[seed as usize % options.len()]).unwrap();
        let json = answer.to_json();
        // On the largest boards, only a formula has room for the finalist, and it counts no moves.
        if by_moves && board.holes().len() > 100 && answer.stop() == Some(Stop::Incomplete) {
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
    let sat = |name| Options::default().sat(SatOptions::new(Some(name), None).unwrap());
    let options = ["chained", "sequential", "parallel", "exists", "classical"].map(sat);
    assert!((20..80).contains(&agree(1000..1100, 7, &options, false)));
}

#[test]
fn the_rest_of_a_game_is_judged_as_a_plain_search_judges_it() {
    let mut winnable = 0;
    for seed in 2000..2300 {
        let (board, mut random) = (random::board(seed), Rng::with_seed(seed));
        let problem = ruled_problem(&board, 10, seed);
        // A part of a solution, and perhaps a jump that strays from it.
        let mut played = problem.solve(&Options::default()).unwrap().jumps().to_vec();
        played.truncate(played.len().saturating_sub(random.usize(..4)));
        let legal = problem.board.legal_jumps(problem.after(&played).start);
        played.extend(random.choice(legal).filter(|_| random.bool()));
        let (rest, solutions) =
            (problem.after(&played), plain_solutions(&board, &problem, &played));
        let answer = rest.solve(&Options::default()).unwrap();
        if answer.stop().is_some() {
            assert!(!crate::search::has_room_for_finalist(&rest), "seed {seed}");
            continue;
        }
        assert_eq!(answer.status() == Status::Solved, !solutions.is_empty(), "seed {seed}");
        if let Some(&fewest) = solutions.keys().min() {
            assert!(
                !problem.seeks_fewest() || answer.final_position().len() == fewest,
                "seed {seed}"
            );
            assert_eq!(problem.breach(&[&played, answer.jumps()].concat()), None, "seed {seed}");
            winnable += 1;
        }
    }
    assert!(winnable > 50, "{winnable}");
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
    let rules = ExtraRules { sweep: 2, ..ExtraRules::default() };
    let (problem, limits) =
        (Problem::named("plus").unwrap().with_rules(rules).unwrap(), Default::default());
    assert!(problem.count(&limits).is_err() && problem.chance(&limits).is_err());
    assert!(problem.solutions(&limits).next().unwrap().is_err());
    assert!(problem.maximize(Maximize::Sweep, &Options::default()).is_err());
}
