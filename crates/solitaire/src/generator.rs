//! Makes puzzles: solvable problems, each with a solution and a rating.

use std::fmt;
use std::iter::FusedIterator;

use pegplan_base::limits::Budget;
use pegplan_base::text::counted;
use pegplan_base::{Error, Limits, Stop};

use super::search::{Growth, Miss};
use super::{Board, Grade, Jump, Position, Problem, Rating};

const UNRATED: &str = "the generator was asked for no rating";

/// The kind of puzzle to make.
///
/// ```
/// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } pub use pegplan_base::*; }
/// use pegplan::solitaire::{Board, Generator};
///
/// let board = Board::named("english")?;
/// let generator = Generator::new(&board, 8, None)?.unique(true).seed(7);
/// for puzzle in generator.puzzles(&pegplan::Limits::default()).take(3) {
///     let puzzle = puzzle?;
///     let end = board.play(puzzle.problem().start(), puzzle.solution())?;
///     assert_eq!(Some(end), puzzle.problem().goal());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    board: Board,
    pegs: usize,
    goal: Option<Position>,
    unique: bool,
    symmetric: bool,
    rated: bool,
    grade: Option<Grade>,
    seed: u64,
}

impl Generator {
    /// Puzzles that start with so many `pegs`. With no `goal`, each ends on one peg, on a hole of
    /// its own. Fails unless that leaves a jump to play, and a hole for it to land on.
    pub fn new(board: &Board, pegs: usize, goal: Option<Position>) -> Result<Self, Error> {
        Problem::new(board, Position::default(), goal)?;
        let (left, holes) = (goal.map_or(1, Position::len), board.holes().len());
        let fault = match (left, holes.saturating_sub(left + 1)) {
            (0, _) => "no game ends on no peg; give a goal of one hole or more".into(),
            _ if (left + 1..holes).contains(&pegs) => {
                return Ok(Self {
                    board: board.clone(),
                    pegs,
                    goal,
                    unique: false,
                    symmetric: false,
                    rated: true,
                    grade: None,
                    seed: 0,
                });
            }
            (_, 0) => format!(
                "{} has no room for a game that leaves {}",
                board.described(),
                counted(left as u64, "peg")
            ),
            _ => format!(
                "a puzzle cannot have {}: it needs more than its goal, and an empty hole; give {} to {}",
                counted(pegs as u64, "peg"),
                left + 1,
                holes - 1
            ),
        };
        Err(Error::input(fault))
    }

    /// Asks that all the solutions of a puzzle be the same jumps, in one order or another.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Asks that some turn or reflection of the board map each start onto itself.
    pub fn symmetric(self, symmetric: bool) -> Self {
        Self { symmetric, ..self }
    }

    /// Whether the puzzles get a [`Rating`], which takes most of the time. By default they do, and
    /// with a [`grade`](Self::grade) they always do.
    pub fn rated(self, rated: bool) -> Self {
        Self { rated, ..self }
    }

    /// Asks for puzzles of this grade alone.
    pub fn grade(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// Each seed gives its own puzzles, whatever the threads. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The puzzles, made as they are asked for, no two of them mirror images. If they end, there
    /// are no others, unless the last item is the limit that was reached. The clock starts now.
    pub fn puzzles(&self, limits: &Limits) -> Puzzles {
        let budget = limits.start();
        let growth = Growth::new(&self.board, self.pegs, self.goal, self.unique, self.seed);
        let growth = Some(if self.symmetric { growth.symmetric() } else { growth });
        Puzzles { growth, rated: self.rated, grade: self.grade, has_guessed: false, budget }
    }

    /// The sentence for puzzles that ended after only `found`.
    #[doc(hidden)]
    pub fn shortfall(&self, found: usize) -> String {
        let kind = [
            self.grade.map(Grade::name),
            self.symmetric.then_some("symmetric"),
            self.unique.then_some("uniquely solved"),
        ];
        let kind: String = kind.into_iter().flatten().map(|word| format!("{word} ")).collect();
        let (noun, pegs) = (kind + "puzzle", counted(self.pegs as u64, "peg"));
        let aim = self.goal.map(|goal| format!(" for the goal {}", self.board.list(goal)));
        let place = format!("of {pegs}{} on {}", aim.unwrap_or_default(), self.board.described());
        match found {
            0 => format!("There is no {noun} {place}."),
            1 => format!("Mirror images aside, there is only 1 {noun} {place}."),
            _ => format!(
                "Mirror images aside, there are only {} {place}.",
                counted(found as u64, &noun)
            ),
        }
    }
}

/// The iterator of [`Generator::puzzles`].
#[must_use]
pub struct Puzzles {
    /// `None` once they have ended.
    growth: Option<Growth>,
    rated: bool,
    grade: Option<Grade>,
    /// A puzzle was turned down on an estimate, so it cannot be proved that there are no more.
    has_guessed: bool,
    budget: Budget,
}

impl Iterator for Puzzles {
    type Item = Result<Puzzle, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut growth = self.growth.take()?;
        let Self { rated, grade, has_guessed, budget, .. } = self;
        let mut next = growth.next(budget, |problem, solution| {
            let end = problem.board.play(problem.start, &solution[..]).ok();
            assert_eq!(end, problem.goal, "a puzzle is grown along its solution");
            let miss = |other| if Some(other) < *grade { Miss::TooEasy } else { Miss::TooHard };
            if let Some(wanted) = *grade
                && let Some(other) = Rating::other_than(wanted, &problem, &solution, budget)?
            {
                *has_guessed = true;
                return Ok(Err(miss(other)));
            }
            let rate = || Rating::of(&problem, &solution, budget);
            Ok(match (*rated || grade.is_some()).then(rate).transpose()? {
                Some(rating) if grade.is_some_and(|wanted| rating.grade() != wanted) => {
                    *has_guessed |= rating.is_estimate();
                    Err(miss(rating.grade()))
                }
                rating => Ok(Puzzle { problem, solution, rating }),
            })
        });
        if matches!(next, Ok(None)) && self.has_guessed {
            next = Err(Stop::Incomplete);
        }
        self.growth = matches!(next, Ok(Some(_))).then_some(growth);
        next.transpose()
    }
}

impl FusedIterator for Puzzles {}

impl fmt::Debug for Puzzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzles").finish_non_exhaustive()
    }
}

/// A problem with a goal, a solution that has been replayed, and how hard it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Puzzle {
    problem: Problem,
    solution: Vec<Jump>,
    rating: Option<Rating>,
}

impl Puzzle {
    /// The board, the start and the goal.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Jumps from the start to the goal.
    pub fn solution(&self) -> &[Jump] {
        &self.solution
    }

    /// How hard it is, unless the generator was asked not to [rate](Generator::rated) it.
    pub fn rating(&self) -> Option<Rating> {
        self.rating
    }

    /// The rating's [`solutions`](Rating::solutions). Panics if there is no rating.
    pub fn solutions(&self) -> u128 {
        self.rating.expect(UNRATED).solutions()
    }

    /// The rating's [`chance`](Rating::chance). Panics if there is no rating.
    pub fn chance(&self) -> f64 {
        self.rating.expect(UNRATED).chance()
    }

    /// The rating's [`grade`](Rating::grade). Panics if there is no rating.
    pub fn grade(&self) -> Grade {
        self.rating.expect(UNRATED).grade()
    }

    /// ` (hard)`, to follow its number.
    pub(crate) fn difficulty(&self) -> String {
        self.rating.map_or_else(String::new, |rating| format!(" ({rating})"))
    }
}
