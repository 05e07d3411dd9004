//! The questions that ask for the most of something.

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_planning::EngineChoice;

use super::search::{longest_sweep, most_stranded};
use super::setup::{Setup, Stated};
use super::{Answer, Engine, Line, Options, Outcome, Problem};
use crate::outcome;

/// What [`Problem::maximize`] is to make greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Maximize {
    /// Fool's solitaire: the pegs that are left when no jump is. The problem must have no goal.
    Pegs,
    /// The jumps of a solution's last move. With no goal, that is among the lines to the fewest pegs.
    Sweep,
}

impl Maximize {
    pub const ALL: [Self; 2] = [Self::Pegs, Self::Sweep];

    /// Why it does not go with any `minimize`.
    pub const ONE_MEASURE: &str = "a line is chosen by one measure: maximize or minimize, not both";

    /// Its name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pegs => "pegs",
            Self::Sweep => "sweep",
        }
    }

    /// The one of this name, or the mend.
    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| "use pegs or sweep".into())
    }

    /// The problem to ask it of. To strand pegs, a named puzzle's own goal is set aside.
    pub fn stated(self, setup: Setup) -> Result<Stated, Error> {
        let heeds_goal = self != Self::Pegs || setup.goal.is_some();
        let mut stated = setup.resolve()?;
        stated.problem.goal = stated.problem.goal.filter(|_| heeds_goal);
        Ok(stated)
    }

    pub(super) fn check(self, problem: &Problem, options: &Options) -> Result<(), String> {
        if options.least_cost {
            return Err(Self::ONE_MEASURE.into());
        }
        if !matches!(options.engine, Engine::Auto | Engine::Exact) {
            let engine = options.engine.name();
            return Err(format!("the {engine} engine cannot maximize; use auto or exact"));
        }
        if self == Self::Pegs && problem.goal.is_some() {
            return Err("a goal fixes the pegs left, so leave it out to maximize them".into());
        }
        Ok(())
    }
}

impl Problem {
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
        what.check(self, options).map_err(Error::Input)?;
        let ((best, stop), reason) = match what {
            Maximize::Pegs => (most_stranded(self, budget), None),
            Maximize::Sweep => {
                let answer = self.solve_within(options, budget)?;
                let Outcome::Solved(Line { jumps, reason }) = answer.outcome else {
                    return Ok(answer.maximizing(what, None));
                };
                (longest_sweep(self, jumps, budget), reason)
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
