//! The puzzles that are made.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use pegplan::Limits;
use pegplan::solitaire::{Board, Generator, Grade, Position, Problem, Puzzle};

use super::plain_games::{Games, Mirrors};
use crate::support::plain::Plain;
use crate::support::random;

fn made(generator: &Generator, count: usize) -> Vec<Puzzle> {
    generator.puzzles(&Limits::default()).take(count).map(Result::unwrap).collect()
}

/// Checks the solution and the rating.
fn games_of(puzzle: &Puzzle) -> Games {
    let games = Games::of(puzzle.problem(), u128::MAX).unwrap();
    assert!(games.lines.iter().any(|line| line == puzzle.solution()), "{puzzle:?}");
    assert_eq!(games.lines.len() as u128, puzzle.solutions(), "{puzzle:?}");
    assert!(games.has_chance(puzzle.chance()), "{puzzle:?}");
    games
}

/// To take a jump back is to play it with pegs and empty holes exchanged.
fn every_problem(board: &Board, pegs: usize, goal: Position) -> Vec<Problem> {
    let plain = Plain::new(board);
    let mut level = HashSet::from([plain.pegs(board.complement(goal))]);
    for _ in goal.len()..pegs {
        level = level.into_iter().flat_map(|empty| plain.children(empty)).collect();
    }
    let start = |empty| board.complement(plain.position(empty));
    level.into_iter().map(|empty| Problem::new(board, start(empty), Some(goal)).unwrap()).collect()
}

#[test]
fn the_puzzles_end_only_when_all_have_been_made() {
    let named = ["triangle4", "rect4x3", "rhombus4"].map(|name| Board::named(name).unwrap());
    let small = (0..).map(random::small_board).filter(|it| (8..=13).contains(&it.holes().len()));
    let (mut total, mut ambiguous) = (0, 0);
    for (seed, board) in (0..).zip(named.into_iter().chain(small.take(12))) {
        let (mirrors, pegs) = (Mirrors::of(&board), 4 + (seed as usize + 1) % 3);
        let goal = (seed % 2 == 1)
            .then(|| board.holes()[1..2 + seed as usize / 8].iter().copied().collect());
        let singles = board.holes().iter().map(|&hole| Position::from_iter([hole]));
        let goals = goal.map_or(singles.collect(), |goal| vec![goal]);
        let is_unique: BTreeMap<_, _> = (goals.iter())
            .flat_map(|&goal| every_problem(&board, pegs, goal))
            .map(|it| (mirrors.key(&it), Games::of(&it, u128::MAX).unwrap().multisets().len() == 1))
            .collect();
        for unique in [false, true] {
            let generator = Generator::new(&board, pegs, goal).unwrap().unique(unique).seed(seed);
            let puzzles = made(&generator, usize::MAX);
            let keys = puzzles.iter().map(|puzzle| mirrors.key(puzzle.problem())).sorted();
            let expected = is_unique.iter().filter(|entry| *entry.1 || !unique);
            assert!(keys.eq(expected.map(|entry| entry.0.clone())), "{generator:?}");
            assert!(puzzles.iter().all(|it| goals.contains(&it.problem().goal().unwrap())));
        }
        total += is_unique.len();
        ambiguous += is_unique.values().filter(|&&is_unique| !is_unique).count();
    }
    assert!(total > 200 && ambiguous > 20, "{total} {ambiguous}");
}

#[test]
fn puzzles_on_any_board_are_as_they_are_rated() {
    let mut checked = 0;
    for seed in 0..40 {
        let (board, unique) = (random::board(seed), seed % 2 == 0);
        let pegs = (board.holes().len() / 2).clamp(2, 8);
        let Ok(generator) = Generator::new(&board, pegs, None) else { continue };
        for puzzle in made(&generator.unique(unique).seed(seed), 2) {
            assert_eq!(puzzle.problem().start().len(), pegs);
            assert!(games_of(&puzzle).multisets().len() == 1 || !unique, "{puzzle:?}");
            checked += 1;
        }
    }
    assert!(checked > 60, "{checked}");
}

#[test]
fn a_grade_is_a_range_of_chances() {
    let generator = Generator::new(&Board::named("english").unwrap(), 11, None).unwrap();
    let grades = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert];
    for (grade, bounds) in grades.into_iter().zip([1.1, 1e-2, 1e-3, 1e-4, 0.0].windows(2)) {
        let [puzzle] = &made(&generator.clone().grade(grade), 1)[..] else { panic!("{grade}") };
        assert!((bounds[1]..bounds[0]).contains(&games_of(puzzle).chance), "{puzzle:?}");
        assert_eq!(puzzle.grade(), grade);
    }
}

#[test]
fn the_seed_alone_decides() {
    let generator = Generator::new(&Board::french(), 9, None).unwrap().unique(true).seed(5);
    let with_threads =
        |threads| generator.puzzles(&Limits::default().threads(threads)).take(4).collect_vec();
    assert_eq!(with_threads(1), with_threads(3));
    assert_ne!(made(&generator, 1), made(&generator.clone().seed(6), 1));
}

#[test]
fn symmetric_puzzles_are_all_those_with_a_symmetric_start() {
    for (name, pegs) in
        [("triangle5", 6), ("rect4x4", 6), ("rect5x3", 5), ("triangle4", 8), ("triangle5", 14)]
    {
        let board = Board::named(name).unwrap();
        let mirrors = Mirrors::of(&board);
        let keys = |puzzles: &[Puzzle]| {
            puzzles.iter().map(|it| mirrors.key(it.problem())).sorted().collect_vec()
        };
        let generator = Generator::new(&board, pegs, None).unwrap().rated(false);
        let mut expected = made(&generator, usize::MAX);
        assert!(expected.iter().all(|puzzle| puzzle.rating().is_none()));
        expected.retain(|puzzle| mirrors.keep(puzzle.problem().start()));
        assert_eq!(keys(&made(&generator.symmetric(true), usize::MAX)), keys(&expected), "{name}");
        assert_eq!(expected.is_empty(), name == "triangle4");
    }
}

#[test]
fn a_puzzle_that_is_too_large_to_count_has_an_estimate() {
    let generator = Generator::new(&Board::named("hexagon6").unwrap(), 60, None).unwrap();
    let [puzzle] = &made(&generator, 1)[..] else { panic!() };
    assert!(puzzle.rating().unwrap().is_estimate() && puzzle.grade() == Grade::Expert);
    assert!(puzzle.chance() > 0.0 && puzzle.to_json().contains(r#""estimated":true"#));
}
