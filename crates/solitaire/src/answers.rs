//! Every solution of a problem, as an answer each.

use std::fmt;
use std::iter::FusedIterator;

use pegplan_base::limits::Budget;
use pegplan_base::{Error, Limits};

use super::search::Listing;
use super::{Answer, Engine, Line, Options, Outcome, Problem, Reason, Status};

impl Problem {
    /// Every sequence of jumps that reaches the goal, or the fewest pegs, found as it is asked for.
    ///
    /// The first item is what [`solve`](Self::solve) gives. If that is not solved it is the only
    /// one, and if a limit is reached later, the last is unknown. The clock starts now.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } pub use pegplan_base::*; }
    /// use pegplan::solitaire::{Problem, Status};
    ///
    /// let (problem, limits) = (Problem::named("plus")?, pegplan::Limits::default());
    /// let answers = problem.solutions(&limits).collect::<Result<Vec<_>, _>>()?;
    /// assert!(answers.iter().all(|answer| answer.status() == Status::Solved));
    /// assert_eq!(answers.len(), 16);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solutions(&self, limits: &Limits) -> Answers {
        self.answers(false, limits.start())
    }

    /// As [`solutions`](Self::solutions), but only one for each multiset of jumps, so that the same
    /// jumps in another order do not count again. Mirror images still do.
    pub fn distinct_solutions(&self, limits: &Limits) -> Answers {
        self.answers(true, limits.start())
    }

    pub(crate) fn answers(&self, distinct: bool, budget: Budget) -> Answers {
        Answers { problem: self.clone(), distinct, budget, stage: Stage::Unsolved }
    }
}

/// The iterator of [`Problem::solutions`]. Its memory does not grow with the number of solutions.
#[must_use]
pub struct Answers {
    problem: Problem,
    distinct: bool,
    budget: Budget,
    stage: Stage,
}

enum Stage {
    Unsolved,
    /// With why no game leaves fewer pegs, which is the same for every solution.
    Listing(Box<Listing>, Option<Reason>),
    Ended,
}

impl Answers {
    fn first(&mut self) -> Result<Answer, Error> {
        self.problem.check_plain("--all")?;
        let answer = self.problem.solve_within(&Options::default(), &self.budget)?;
        if answer.status() == Status::Solved {
            let listing = Listing::new(&self.problem, answer.jumps(), self.distinct);
            self.stage = Stage::Listing(Box::new(listing), answer.reason().cloned());
        }
        Ok(answer)
    }
}

impl Iterator for Answers {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let outcome = match std::mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Unsolved => return Some(self.first()),
            Stage::Listing(mut listing, reason) => match listing.next(&self.budget).transpose()? {
                Ok(jumps) => {
                    let line = Line { jumps: jumps.to_vec(), reason: reason.clone() };
                    self.stage = Stage::Listing(listing, reason);
                    Outcome::Solved(line)
                }
                Err(stop) => stop.into(),
            },
            Stage::Ended => return None,
        };
        Some(Answer::new(&self.problem, outcome, Engine::Exact, self.budget.elapsed()))
    }
}

impl FusedIterator for Answers {}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").field("problem", &self.problem).finish_non_exhaustive()
    }
}
