//! From a problem to a checked answer.

use tracing::info;

use super::outcome::settle_at_once;
use super::{Answer, Engine, Line, Options, Outcome, Problem, search, task};
use crate::limits::Budget;
use crate::{Limits, SatOptions, SolverError};

/// Solving failed for another cause than a limit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The options do not go together.
    #[error("{0}")]
    Options(String),
    /// A SAT solver could not be run, or its answer was unusable.
    #[error("{0}")]
    Solver(String),
    /// An engine's jumps did not survive the replay, and so are not shown.
    #[error("the {engine} engine's plan is wrong: {fault}")]
    #[non_exhaustive]
    FalsePlan {
        /// The engine at fault.
        engine: Engine,
        /// What the replay found.
        fault: String,
    },
}

impl Problem {
    /// Finds the jumps, proves that there are none, or says which limit stopped the search.
    ///
    /// ```
    /// use pegplan::solitaire::{Board, Options, Problem, Status};
    ///
    /// let board = Board::french();
    /// let problem = Problem::new(&board, board.position("35 45 34 44")?, Some(board.position("23")?))?;
    /// let answer = problem.solve(&Options::default())?;
    /// assert_eq!((answer.status(), answer.jumps().len()), (Status::Solved, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&self, options: &Options) -> Result<Answer, SolveError> {
        self.solve_within(options, &options.limits.start())
    }

    /// As [`Problem::solve`] with the SAT engine, but a solver's failure comes whole, with its
    /// [`source`](std::error::Error::source), and not as text.
    pub fn solve_by_sat(&self, sat: &SatOptions, limits: &Limits) -> Result<Answer, SolverError> {
        let budget = limits.start();
        let outcome = settle_at_once(self).map_or_else(|| task::solve(self, sat, &budget), Ok)?;
        Answer::new(self, outcome, Engine::Sat, budget.elapsed())
            .map_err(|false_plan| sat.solver.lied(format!("gave no plan: {false_plan}")))
    }

    /// As [`Problem::solve`], but on a clock that is already running.
    pub(crate) fn solve_within(
        &self,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, SolveError> {
        options.check()?;
        info!(board = self.board.name(), pegs = self.start.len(), engine = %options.engine, "solving");
        let (mut outcome, mut engine) = self.decide(options, budget)?;
        let mut least_moves = options.least_cost.then_some(0);
        if options.least_cost
            && let Outcome::Solved(Line { jumps, reason }) = outcome
        {
            let (shortest, stop);
            (shortest, stop, engine) = search::fewest_moves(self, jumps, options.engine, budget);
            least_moves = Some(shortest.lower_bound);
            outcome = match stop {
                None => Outcome::Solved(Line { jumps: shortest.jumps, reason }),
                Some(stop) => Outcome::stopped(stop, shortest.jumps),
            };
        }
        let answer =
            Answer::new(self, outcome, engine, budget.elapsed())?.with_least_moves(least_moves);
        info!(status = ?answer.status(), %engine, elapsed = ?answer.elapsed(), "finished");
        Ok(answer)
    }

    fn decide(&self, options: &Options, budget: &Budget) -> Result<(Outcome, Engine), SolveError> {
        match (settle_at_once(self), options.engine) {
            (Some(outcome), Engine::Auto) => Ok((outcome, Engine::Greedy)),
            (Some(outcome), engine) => Ok((outcome, engine)),
            (None, Engine::Sat) => task::solve(self, &options.sat_options(), budget)
                .map(|outcome| (outcome, Engine::Sat))
                .map_err(|error| SolveError::Solver(error.to_string())),
            (None, engine) => Ok(search::search(self, engine, budget)),
        }
    }
}
