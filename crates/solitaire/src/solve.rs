//! From a problem to a checked answer.

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use tracing::info;

use super::outcome::settle_at_once;
use super::{Answer, Engine, Line, Maximize, Options, Outcome, Problem, search, task};
use crate::outcome;

impl Problem {
    /// Finds the jumps, proves that there are none, or says which limit stopped the search.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
    /// use pegplan::solitaire::{Board, Options, Problem, Status};
    ///
    /// let board = Board::french();
    /// let problem = Problem::new(&board, board.position("35 45 34 44")?, Some(board.position("23")?))?;
    /// let answer = problem.solve(&Options::default())?;
    /// assert_eq!((answer.status(), answer.jumps().len()), (Status::Solved, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        self.solve_within(options, &options.limits.start())
    }

    /// As [`Problem::solve`], but on a clock that is already running.
    pub(crate) fn solve_within(&self, options: &Options, budget: &Budget) -> Result<Answer, Error> {
        super::options::check(options)?;
        info!(board = self.board.name(), pegs = self.start.len(), engine = %options.engine, "solving");
        let mut formula = None;
        // A formula has room for the finalist on any board.
        let is_too_large = !search::has_room_for_finalist(self) && self.rules.under_way.is_none();
        let engine = if is_too_large { Engine::Sat } else { options.engine };
        let (mut outcome, mut engine) = match (settle_at_once(self), engine) {
            (Some(outcome), Engine::Auto) => (outcome, Engine::Greedy),
            (Some(outcome), engine) => (outcome, engine),
            (None, Engine::Sat) => {
                let outcome;
                (outcome, formula) = task::solve(self, &options.sat_options(), budget)?;
                (outcome, Engine::Sat)
            }
            (None, engine) => search::search(self, engine, budget),
        };
        let mut least_moves = options.least_cost.then_some(0);
        if options.least_cost
            && let Outcome::Solved(Line { jumps, reason }) = outcome
        {
            let (shortest, stop);
            (shortest, stop, engine) = search::fewest_moves(self, jumps, options.engine, budget);
            least_moves = Some(shortest.lower_bound);
            outcome = match stop {
                None => Outcome::Solved(Line { jumps: shortest.jumps, reason }),
                Some(stop) => outcome::stopped(stop, shortest.jumps),
            };
        }
        let mut answer = Answer::new(self, outcome, engine, budget.elapsed())?;
        (answer.least_moves, answer.formula) = (least_moves, formula);
        info!(status = ?answer.status(), %engine, elapsed = ?answer.elapsed(), "finished");
        Ok(answer)
    }

    /// Finds the line with the most of `what`, and proves it so. If a limit stops that, the status
    /// is unknown and the jumps are the best line so far.
    ///
    /// The options may not ask for the fewest moves, nor for the greedy or the SAT engine.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
    /// use pegplan::solitaire::{Board, Maximize, Options, Problem};
    ///
    /// let board = Board::named("triangle5")?;
    /// let problem = Problem::new(&board, board.complement(board.position("5")?), None)?;
    /// let answer = problem.maximize(Maximize::Pegs, &Options::default())?;
    /// assert_eq!(answer.final_position().len(), 10);
    /// assert!(board.legal_jumps(answer.final_position()).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn maximize(&self, what: Maximize, options: &Options) -> Result<Answer, Error> {
        self.maximize_within(what, options, &options.limits.start())
    }

    /// As [`Problem::maximize`], but on a clock that is already running.
    pub(crate) fn maximize_within(
        &self,
        what: Maximize,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        what.check(self, options)?;
        let ((best, stop), reason) = match what {
            Maximize::Pegs => (search::most_stranded(self, budget), None),
            Maximize::Sweep => {
                let answer = self.solve_within(options, budget)?;
                let Outcome::Solved(Line { jumps, reason }) = answer.outcome else {
                    return Ok(answer.maximizing(what, None));
                };
                (search::longest_sweep(self, jumps, budget), reason)
            }
        };
        let outcome = match stop {
            None => Outcome::Solved(Line { jumps: best.jumps, reason }),
            Some(stop) => outcome::stopped(stop, best.jumps),
        };
        let answer = Answer::new(self, outcome, Engine::Exact, budget.elapsed())?;
        let left = self.board.legal_jumps(answer.final_position());
        if let (Maximize::Pegs, Some(jump)) = (what, left.first()) {
            let fault = format!("it leaves the jump {jump}");
            return Err(Error::solver(format!("the exact engine's plan is wrong: {fault}")));
        }
        Ok(answer.maximizing(what, Some(best.upper_bound)))
    }
}
