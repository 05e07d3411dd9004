//! The exact methods, each alone, against the plain search.

#[allow(dead_code, reason = "the tests of the public interface use the rest")]
#[path = "../../../tests/support/plain.rs"]
pub(super) mod plain;
#[path = "../../../tests/support/random.rs"]
pub(super) mod random;

use std::collections::{HashMap, HashSet};

use self::plain::{Pegs, Plain};
use super::count::{Counts, Solutions};
use super::sweep::Sweep;
use super::{Adviser, pagoda, winning_jumps};
use crate::Limits;
use crate::solitaire::outcome::settle_at_once;
use crate::solitaire::shape::Shape;
use crate::solitaire::{Answer, Board, Engine, Jump, Outcome, Position, Problem, Status};

/// A problem with all that the plain search knows of it.
pub(super) struct Known {
    pub(super) problem: Problem,
    pub(super) plain: Plain,
    pub(super) reachable: HashSet<Pegs>,
    pub(super) winning: HashMap<Pegs, u128>,
    pub(super) pegs: usize,
}

impl Known {
    pub(super) fn new(problem: Problem) -> Self {
        let plain = Plain::new(&problem.board);
        let pegs = problem.goal.map_or_else(|| plain.fewest_pegs(problem.start), Position::len);
        let mut known = Self {
            reachable: plain.reachable(problem.start),
            winning: HashMap::new(),
            problem,
            plain,
            pegs,
        };
        known.winning = known.plain.winning(known.problem.start, |pegs| known.is_end(pegs));
        known
    }

    fn is_end(&self, pegs: Pegs) -> bool {
        self.problem
            .goal
            .map_or(pegs.count_ones() as usize == self.pegs, |goal| pegs == self.plain.pegs(goal))
    }

    pub(super) fn check_outcome(&self, outcome: Outcome) -> Answer {
        let answer =
            Answer::new(&self.problem, outcome, Engine::Exact, Default::default()).unwrap();
        assert_eq!(
            answer.status() == Status::Solved,
            !self.winning.is_empty(),
            "{}",
            answer.to_json()
        );
        assert!(
            self.winning.is_empty() || answer.final_position().len() == self.pegs,
            "{}",
            answer.to_json()
        );
        answer
    }

    pub(super) fn check_fewest_moves(&self, jumps: Vec<Jump>) {
        let answer = self.check_outcome(Outcome::reached(jumps));
        assert_eq!(
            Some(answer.moves()),
            self.plain.fewest_moves(self.problem.start, |pegs| self.is_end(pegs)),
            "{}",
            answer.to_json()
        );
    }

    pub(super) fn counts(&self) -> Counts {
        let mut by_pegs = vec![0; self.problem.start.len() + 1];
        self.reachable.iter().for_each(|pegs| by_pegs[pegs.count_ones() as usize] += 1);
        let holes = self.problem.board.holes().iter().enumerate();
        let lines = self.winning.get(&self.plain.pegs(self.problem.start)).copied().unwrap_or(0);
        Counts {
            by_pegs,
            finishes: holes
                .filter(|(rank, _)| self.reachable.contains(&(1 << rank)))
                .map(|(_, &hole)| hole)
                .collect(),
            solutions: Some(Solutions { winning: self.winning.len() as u64, lines }),
        }
    }

    pub(super) fn check_oracle(&self, wins: impl Fn(Position) -> bool) {
        for &pegs in &self.reachable {
            assert_eq!(
                wins(self.plain.position(pegs)),
                self.winning.contains_key(&pegs),
                "{:?}",
                self.problem
            );
        }
    }
}

/// A rectangle of up to 7 by 5 cells with some left out.
pub(super) fn random_board(seed: u64) -> Board {
    let mut random = fastrand::Rng::with_seed(seed);
    let (width, height) = (random.usize(3..=7), random.usize(2..=5));
    let holes: Vec<bool> =
        (0..width * height).map(|cell| cell == 0 || random.u8(0..6) > 0).collect();
    Board::from_shape(
        Shape::new(crate::solitaire::Lattice::Square, width, height, |row, column| {
            holes[row * width + column]
        })
        .unwrap(),
    )
}

/// Sparse starts on the built-in boards and on random shapes, and full ones, with their
/// symmetries, on small boards. None is settled without a search.
pub(super) fn known_problems() -> impl Iterator<Item = Known> {
    let shaped = (0..40).map(random_board);
    let named = random::BOARDS.iter().cycle().take(96).map(|name| Board::named(name).unwrap());
    let sparse =
        named.chain(shaped).zip(0..).map(|(board, seed)| random::problem(&board, 13, seed));
    let full = [
        ("triangle5", "1", Some("1")),
        ("triangle5", "5", None),
        ("triangle4", "2", None),
        ("rect4x4", "12", Some("13")),
        ("rect5x3", "32", None),
        ("rect5x3", "33", Some("33")),
    ];
    let full = full.into_iter().map(|(name, vacant, goal)| {
        let board = Board::named(name).unwrap();
        Problem::new(
            &board,
            board.complement(board.position(vacant).unwrap()),
            goal.map(|goal| board.position(goal).unwrap()),
        )
        .unwrap()
    });
    let symmetric = ["cross", "plus", "fireplace"].map(|name| Problem::named(name).unwrap());
    sparse
        .chain(full)
        .chain(symmetric)
        .filter(|problem| settle_at_once(problem).is_none())
        .map(Known::new)
}

#[test]
fn the_sweep_decides_counts_and_shortens_as_the_plain_search_does() {
    let budget = Limits::default().threads(2).start();
    for known in known_problems() {
        let Some(sweep) = Sweep::new(&known.problem, &budget) else { continue };
        known.check_outcome(sweep.decide(None).unwrap());
        known.check_outcome(sweep.decide(Some(Vec::new())).unwrap());
        assert_eq!(sweep.count(false).unwrap(), Counts { solutions: None, ..known.counts() });
        assert_eq!(sweep.count(true).unwrap(), known.counts(), "{:?}", known.problem);
        let shortest = sweep.winning().unwrap().fewest_moves(&budget).unwrap();
        assert_eq!(shortest.is_some(), !known.winning.is_empty());
        shortest.into_iter().for_each(|jumps| known.check_fewest_moves(jumps));
    }
}

#[test]
fn hints_are_true() {
    let budget = Limits::default().start();
    for known in known_problems() {
        let Problem { ref board, start, .. } = known.problem;
        let adviser = Adviser::new(&known.problem, &budget).unwrap();
        assert_eq!(adviser.pegs(), known.pegs);
        known.check_oracle(|position| adviser.can_win(position));
        adviser
            .finish(start)
            .into_iter()
            .for_each(|jumps| drop(known.check_outcome(Outcome::reached(jumps))));
        let mut winning = board.legal_jumps(start);
        winning.retain(|&jump| known.winning.contains_key(&known.plain.pegs(start.toggled(jump))));
        assert_eq!(winning_jumps(&known.problem, &budget).winning, winning, "{:?}", known.problem);
    }
}

#[test]
fn pagodas_refute_only_what_is_impossible() {
    let is_refuted = |known: &Known| {
        known.problem.goal.and_then(|goal| pagoda::refute(&known.problem, goal)).is_some()
    };
    let refuted: Vec<Known> = known_problems().filter(is_refuted).collect();
    assert!(refuted.len() > 10 && refuted.iter().all(|known| known.winning.is_empty()));
}
