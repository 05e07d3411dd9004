//! From a problem to a checked answer.

use tracing::info;

use super::outcome::refute_at_once;
use super::{Answer, Engine, Options, Outcome, Problem, search, task};
use crate::limits::Budget;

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
        let budget = options.limits.start();
        info!(board = self.board.name(), pegs = self.start.len(), engine = %options.engine, "solving");
        let (outcome, engine) = self.decide(options, &budget)?;
        let answer = Answer::new(self, outcome, engine, budget.elapsed())?;
        info!(status = ?answer.status(), %engine, elapsed = ?answer.elapsed(), "finished");
        Ok(answer)
    }

    fn decide(&self, options: &Options, budget: &Budget) -> Result<(Outcome, Engine), SolveError> {
        let first_engine =
            if options.engine == Engine::Auto { Engine::Greedy } else { options.engine };
        if let Some(reason) = refute_at_once(self) {
            return Ok((Outcome::Impossible(reason), first_engine));
        }
        if self.goal.map_or(self.start.len() <= 1, |goal| goal == self.start) {
            return Ok((Outcome::reached(Vec::new()), first_engine));
        }
        match options.engine {
            Engine::Sat => task::solve(self, &options.sat.clone().unwrap_or_default(), budget)
                .map(|outcome| (outcome, Engine::Sat))
                .map_err(|error| SolveError::Solver(error.to_string())),
            engine => Ok(search::search(self, engine, budget)),
        }
    }
}
