//! The lists of solutions, and the chance of finding one.

use itertools::Itertools;
use pegplan::Limits;
use pegplan::solitaire::{Answers, Board, Jump, Options, Problem, Status};

use super::plain_games::{Games, multiset};
use crate::support::random;

fn lines(answers: Answers) -> Vec<Vec<Jump>> {
    let solved = answers.map(Result::unwrap).filter(|it| it.status() != Status::Impossible);
    solved
        .inspect(|it| assert_eq!(it.status(), Status::Solved))
        .map(|it| it.jumps().into())
        .collect()
}

/// Returns how many multisets there are.
fn agrees(problem: &Problem, games: &Games) -> usize {
    let limits = &Limits::default();
    let all = lines(problem.solutions(limits));
    assert!(all.iter().sorted().eq(games.lines.iter().sorted()), "{problem:?}");
    // Each multiset is listed where it first comes among all the solutions.
    let firsts = all.into_iter().unique_by(|line| multiset(line)).collect_vec();
    assert_eq!(lines(problem.distinct_solutions(limits)), firsts, "{problem:?}");
    assert!(games.has_chance(problem.chance(limits).unwrap()), "{problem:?}");
    firsts.len()
}

#[test]
fn random_problems_agree_with_playing_every_game() {
    let (mut impossible, mut several) = (0, 0);
    for seed in 0..150 {
        let board = if seed % 3 == 0 { random::board(seed) } else { random::small_board(seed) };
        let problem = random::problem(&board, 11, seed);
        let multisets = Games::of(&problem, 2000).map(|games| agrees(&problem, &games));
        impossible += usize::from(multisets == Some(0));
        several += usize::from(multisets > Some(1));
    }
    assert!(impossible >= 5 && several >= 20, "{impossible} {several}");
}

/// In whole games, pegs often pass through one hole in either order, which no swap of neighbouring
/// jumps can change.
#[test]
fn whole_games_agree_with_playing_every_game() {
    let games =
        [("triangle5", "1", Some("1")), ("triangle5", "5", None), ("rect4x4", "12", Some("13"))];
    for (name, vacant, goal) in games {
        let board = Board::named(name).unwrap();
        let start = board.complement(board.position(vacant).unwrap());
        let problem =
            Problem::new(&board, start, goal.map(|it| board.position(it).unwrap())).unwrap();
        let games = Games::of(&problem, 200_000).unwrap();
        assert!(agrees(&problem, &games) > 1, "{name}");
    }
}

#[test]
fn the_first_games_of_a_large_board_need_no_table_of_it() {
    let board = Board::named("triangle8").unwrap();
    let problem =
        Problem::new(&board, board.complement(board.position("2").unwrap()), None).unwrap();
    let limits = Limits::default().memory(16 << 20);
    let first = problem.solutions(&limits).take(20).map(Result::unwrap).collect_vec();
    assert_eq!(first[0].jumps(), problem.solve(&Options::default()).unwrap().jumps());
    assert!(first.iter().all(|answer| answer.final_position().len() == 1));
    assert_eq!(first.iter().map(|answer| answer.jumps()).unique().count(), 20);
}
