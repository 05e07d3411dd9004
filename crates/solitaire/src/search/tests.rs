//! The exact methods, each alone, against the plain search.

#[allow(dead_code, reason = "the tests of the public interface use the rest")]
#[path = "../../../../tests/support/plain.rs"]
pub(super) mod plain;
#[path = "../../../../tests/support/random.rs"]
pub(super) mod random;

use std::collections::{HashMap, HashSet};

use pegplan_base::Limits;

use self::plain::{Pegs, Plain};
pub(super) use self::random::small_board as random_board;
use super::bitboard::Bitboard;
use super::dense::DenseSearch;
use super::findings::{Counts, Solutions};
use super::{Adviser, pagoda, winning_jumps};
use crate::outcome::settle_at_once;
use crate::{Answer, Board, Engine, Jump, Outcome, Position, Problem, Status, outcome};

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
        let answer = self.check_outcome(outcome::reached(jumps));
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

/// Sparse starts on random boards of every lattice, and full ones, with their
/// symmetries, on small boards. None is settled without a search.
pub(super) fn known_problems() -> impl Iterator<Item = Known> {
    let shaped = (0..40).map(random_board);
    let any = (40..136).map(random::board);
    let sparse = any.chain(shaped).zip(0..).map(|(board, seed)| random::problem(&board, 13, seed));
    let full = [
        ("triangle5", "1", Some("1")),
        ("triangle5", "5", None),
        ("triangle4", "2", None),
        ("hexagon3", "1 3 8 12 17 19 10", None),
        ("rhombus4", "1", Some("1")),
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
fn the_dense_search_decides_and_counts_as_the_plain_search_does() {
    let budget = Limits::default().threads(2).start();
    for known in known_problems() {
        let Some(dense) = DenseSearch::new(&known.problem, &budget) else { continue };
        known.check_outcome(dense.decide(None).unwrap());
        known.check_outcome(dense.decide(Some(Vec::new())).unwrap());
        assert_eq!(dense.census().unwrap(), Counts { solutions: None, ..known.counts() });
        assert_eq!(dense.count(|_, _| Ok(None)).unwrap(), known.counts(), "{:?}", known.problem);
    }
}

#[test]
fn the_bitboard_finds_the_boards_jumps_and_neighbours() {
    let mut random = fastrand::Rng::with_seed(0);
    for board in (0..100).map(random::board) {
        let (bitboard, pegs) = (Bitboard::new(&board), random.u128(..) & board.full().0);
        let mut children = HashSet::new();
        bitboard.for_each_child(pegs, |child| assert!(children.insert(Position(child))));
        let jumps = board.legal_jumps(Position(pegs)).into_iter();
        assert_eq!(children, jumps.map(|jump| Position(pegs).toggled(jump)).collect(), "{board:?}");
        for jump in board.jumps() {
            let [one, two] = [jump.from.bit(), jump.from.bit() | jump.over.bit()];
            assert_eq!(bitboard.perimeter(two), 2 * bitboard.perimeter(one) - 2, "{board:?}");
        }
    }
}

#[test]
fn symmetries_keep_the_jumps_and_none_is_missed() {
    let symmetries =
        |board: &Board| Problem::new(board, Position::default(), None).unwrap().symmetries();
    for board in (0..60).map(random::board) {
        let jumps: HashSet<Jump> = board.jumps().iter().copied().collect();
        for symmetry in symmetries(&board) {
            assert!(jumps.iter().all(|&jump| jumps.contains(&symmetry.jump(jump))), "{board:?}");
        }
    }
    // On the square, diagonal and triangular lattices.
    for (name, orders) in [
        ("hexagon4", [4, 4, 12]),
        ("triangle6", [2, 2, 6]),
        ("rhombus5", [8, 8, 4]),
        ("rect5x3", [4, 4, 2]),
    ] {
        let on = |lattice| Board::named(name).unwrap().with_lattice(lattice);
        assert_eq!(random::LATTICES.map(|it| symmetries(&on(it)).len() + 1), orders, "{name}");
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
            .for_each(|jumps| drop(known.check_outcome(outcome::reached(jumps))));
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
