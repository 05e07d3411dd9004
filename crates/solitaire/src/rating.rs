//! How hard a puzzle is: counted where that is quick, and otherwise estimated.

use std::fmt;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::search::estimate;
use super::{Grade, Jump, Problem};

/// A count is given up after a few tenths of a second: at this many positions, divided by the square
/// of the board's jumps, as both the children and the pagodas cost more on a larger board.
const COUNTING_WORK: u64 = 2_000_000_000;
/// The jumps that an estimate plays, which take about as long.
const JUMPS_SAMPLED: usize = 1_500_000;
/// The same for a first look at a puzzle that is wanted only in one grade.
const JUMPS_GLANCED_AT: usize = 100_000;

/// How many solutions a puzzle has, and how likely random play is to find one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// `None` in an estimate.
    counted: Option<u128>,
    solutions: f64,
    chance: f64,
}

impl Rating {
    /// The rating of a problem with a goal, to which `solution` leads.
    pub(crate) fn of(problem: &Problem, solution: &[Jump], budget: &Budget) -> Result<Self, Stop> {
        let pegs = problem.start.len() - solution.len();
        let most = COUNTING_WORK / (problem.board.jumps().len() as u64).pow(2);
        match problem.odds_briefly(pegs, most, budget)? {
            Some(odds) if odds.lines < u128::MAX => Ok(Self {
                counted: Some(odds.lines),
                solutions: odds.lines as f64,
                chance: odds.chance,
            }),
            _ => {
                let (sums, _) = estimate(problem, solution, JUMPS_SAMPLED, budget)?;
                // More than two digits would be noise.
                let rounded = |figure: f64| format!("{figure:.1e}").parse().unwrap_or(figure);
                let [solutions, chance] = [sums.lines.round(), sums.chance.min(1.0)].map(rounded);
                Ok(Self { counted: None, solutions, chance })
            }
        }
    }

    /// The likely grade, if a count would take long and a small sample says that it is not `wanted`.
    pub(crate) fn other_than(
        wanted: Grade,
        problem: &Problem,
        solution: &[Jump],
        budget: &Budget,
    ) -> Result<Option<Grade>, Stop> {
        let (sums, is_whole) = estimate(problem, solution, JUMPS_GLANCED_AT, budget)?;
        Ok(Some(Grade::of(sums.chance)).filter(|&grade| grade != wanted && !is_whole))
    }

    /// Whether its figures come from a sample, because counting would have taken too long.
    pub fn is_estimate(&self) -> bool {
        self.counted.is_none()
    }

    /// How many sequences of jumps solve the puzzle, or `u128::MAX` if an estimate is above that.
    /// Reorderings count separately.
    pub fn solutions(&self) -> u128 {
        self.counted.unwrap_or(self.solutions as u128)
    }

    /// The same in decimal, however large.
    pub(crate) fn solutions_in_decimal(&self) -> String {
        self.counted.map_or_else(|| self.solutions.to_string(), |lines| lines.to_string())
    }

    /// The [chance](Problem::chance) that random play solves the puzzle.
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// The grade of that chance.
    pub fn grade(&self) -> Grade {
        Grade::of(self.chance)
    }
}

/// `hard`, or `hard, estimated`.
impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.grade(), if self.is_estimate() { ", estimated" } else { "" })
    }
}
