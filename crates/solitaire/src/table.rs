//! Every game of a board from one vacancy to one peg.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use itertools::{Itertools, iproduct};
use pegplan_base::limits::Budget;
use pegplan_base::{Error, Stop};

use super::position::moves;
use super::search::{brief_answer, fewest_moves, full_answer, parallel};
use super::symmetry::Symmetry;
use super::{Answer, Board, Engine, Hole, Jump, Outcome, Position, Problem};
use crate::outcome;

/// What is known of one game. The best line of an unknown one is a solution, not proved shortest.
#[derive(Clone)]
pub struct Game {
    pub vacant: Hole,
    pub goal: Hole,
    pub outcome: pegplan_base::Outcome<Vec<Jump>, ()>,
    /// If the fewest moves were asked for and there is a solution, the moves that all of them need.
    pub lower_bound: Option<usize>,
}

/// The games that the class allows, one for each set of mirror images, in canonical order.
pub struct Table {
    pub board: Board,
    pub games: Vec<Game>,
    pub has_fewest_moves: bool,
    pub(crate) elapsed: Duration,
}

impl Table {
    pub fn new(board: &Board, has_fewest_moves: bool, budget: &Budget) -> Result<Self, Error> {
        let bare = Problem::on(board, Position::default(), None);
        let symmetries = bare.symmetries();
        let games = iproduct!(board.holes(), board.holes())
            .map(|(&vacant, &goal)| Game::open(vacant, goal))
            .filter(|game| {
                let Problem { start, goal, .. } = game.problem(board);
                board.classes().separating(start, goal.unwrap_or_default()).is_none()
                    && least_image(game.holes(), &symmetries).0 == game.holes()
            });
        let (board, games) = (board.clone(), games.collect());
        let mut table = Self { board, games, has_fewest_moves, elapsed: Duration::ZERO };
        table.decide(&symmetries, budget);
        if has_fewest_moves {
            table.shorten(budget);
        }
        table.replay()?;
        Ok(Self { elapsed: budget.elapsed(), ..table })
    }

    /// The number of games for which a solution was found.
    pub fn solvable(&self) -> usize {
        self.games.iter().filter(|game| game.outcome.plan().is_some()).count()
    }

    /// The limit that left a game unknown. An interruption counts before any other.
    pub fn stop(&self) -> Option<Stop> {
        let stops = self.games.iter().filter_map(|game| game.outcome.stop());
        stops.min_by_key(|&stop| stop != Stop::Cancelled)
    }

    /// A solution's jumps in the opposite order solve the game with the vacancy and the goal swapped,
    /// so only one of each such two is searched.
    fn decide(&mut self, symmetries: &[Symmetry], budget: &Budget) {
        let board = &self.board;
        let reverse = |game: &Game| least_image((game.goal, game.vacant), symmetries);
        let (mut searched, mirrored): (Vec<&mut Game>, Vec<&mut Game>) =
            self.games.iter_mut().partition(|game| game.holes() <= reverse(game).0);
        // All get a brief search first, so that no hard game takes the time of many easy ones.
        share_out(&mut searched, "trying each game", budget, |game, budget| {
            brief_answer(&game.problem(board), budget)?
                .map(|it| game.note(it))
                .ok_or(Stop::Incomplete)
        });
        // The method for the rest depends on the memory, so each has all of that in turn.
        let hard = searched.iter_mut().filter(|game| game.outcome.stop().is_some()).collect_vec();
        let total = hard.len() as u64;
        for (done, game) in (0..).zip(hard) {
            budget.progress("deciding the hard games", done, total);
            game.attempt(&budget.share(1), |game, budget| {
                full_answer(&game.problem(board), budget).map(|outcome| game.note(outcome))
            });
        }
        let known: HashMap<_, _> = searched.iter().map(|it| (it.holes(), &it.outcome)).collect();
        for game in mirrored {
            let (holes, symmetry) = reverse(game);
            let inverse = symmetry.map(Symmetry::inverse);
            let back = |jump: Jump| inverse.as_ref().map_or(jump, |it| it.jump(jump));
            let reversed = |jumps: Vec<Jump>| jumps.into_iter().rev().map(back).collect();
            game.outcome = known[&holes].clone().map(reversed, |()| ());
        }
    }

    /// A game and its reverse need not have the same fewest moves, so each has its own search.
    fn shorten(&mut self, budget: &Budget) {
        let board = &self.board;
        let mut solvable =
            self.games.iter_mut().filter(|it| it.outcome.plan().is_some()).collect_vec();
        share_out(&mut solvable, "finding the fewest moves", budget, |game, budget| {
            let solution = game.jumps().to_vec();
            let (best, stop, _) =
                fewest_moves(&game.problem(board), solution, Engine::Auto, budget);
            game.lower_bound = game.lower_bound.max(Some(best.lower_bound));
            game.outcome = pegplan_base::Outcome::Solved(best.jumps);
            stop.map_or(Ok(()), Err)
        });
    }

    fn replay(&self) -> Result<(), Error> {
        self.games.iter().try_for_each(|game| {
            let Some(jumps) = game.outcome.plan() else { return Ok(()) };
            let (problem, outcome) = (game.problem(&self.board), outcome::reached(jumps.clone()));
            Answer::new(&problem, outcome, Engine::Exact, Duration::ZERO).map(drop)
        })
    }
}

impl Game {
    fn open(vacant: Hole, goal: Hole) -> Self {
        Self { vacant, goal, outcome: Stop::Incomplete.into(), lower_bound: None }
    }

    /// Its solution, or no jumps if none was found.
    pub fn jumps(&self) -> &[Jump] {
        self.outcome.plan().map_or(&[], Vec::as_slice)
    }

    /// The moves of its solution.
    pub fn moves(&self) -> Option<usize> {
        self.outcome.plan().map(|jumps| moves(jumps).count())
    }

    fn holes(&self) -> (Hole, Hole) {
        (self.vacant, self.goal)
    }

    fn problem(&self, board: &Board) -> Problem {
        let [vacant, goal] = [self.vacant, self.goal].map(|hole| Position(hole.bit()));
        Problem::on(board, board.complement(vacant), Some(goal))
    }

    /// Does `work`, and is unknown if that is stopped.
    fn attempt(&mut self, budget: &Budget, work: impl Fn(&mut Self, &Budget) -> Result<(), Stop>) {
        if let Err(stop) = budget.check().and_then(|()| work(self, budget)) {
            self.outcome =
                pegplan_base::Outcome::Unknown { stop, best: self.outcome.plan().cloned() };
        }
    }

    fn note(&mut self, outcome: Outcome) {
        self.outcome = outcome.map(|line| line.jumps, drop);
    }
}

/// The image of a vacancy and a goal that stands for them all, and the symmetry that gives it.
fn least_image(holes: (Hole, Hole), symmetries: &[Symmetry]) -> ((Hole, Hole), Option<&Symmetry>) {
    let images = symmetries.iter().map(|it| ((it.hole(holes.0), it.hole(holes.1)), Some(it)));
    images.fold((holes, None), |least, image| if image.0 < least.0 { image } else { least })
}

/// Attempts `work` on the games side by side, as small searches make poor use of threads. A game
/// that finds its share of the memory too small starts again with all of it, so that the result does
/// not depend on the number of threads.
fn share_out(
    games: &mut [&mut Game],
    phase: &str,
    budget: &Budget,
    work: impl Fn(&mut Game, &Budget) -> Result<(), Stop> + Sync,
) {
    let (total, done) = (games.len() as u64, AtomicU64::new(0));
    let threads = budget.threads().min(games.len()).max(1);
    let shares = &mut vec![budget.share(threads); threads];
    budget.progress(phase, 0, total);
    let cramped = parallel::map(shares, games.iter_mut(), &|share, game| {
        let before = Game::clone(game);
        game.attempt(share, &work);
        if threads > 1 && matches!(game.outcome.stop(), Some(Stop::Memory { .. })) {
            return Ok(Some((game, before)));
        }
        budget.progress(phase, done.fetch_add(1, Ordering::Relaxed) + 1, total);
        Ok(None)
    });
    for (game, before) in cramped.expect("a stop is noted in its game").into_iter().flatten() {
        **game = before;
        game.attempt(&budget.share(1), &work);
        budget.progress(phase, done.fetch_add(1, Ordering::Relaxed) + 1, total);
    }
}
