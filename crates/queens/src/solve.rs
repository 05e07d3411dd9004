//! From a problem to one checked placement.

use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Outcome, SolverError};
use tracing::info;

use super::answer::Attempt;
use super::remainder::Remainder;
use super::shuffle::QUICK_ROWS;
use super::{
    Answer, Engine, Options, Placement, Problem, Reason, permutations, repair, search, shuffle,
    task,
};

impl Problem {
    /// Finds one placement, proves that there is none, or says which limit stopped the search.
    ///
    /// ```
    /// # mod pegplan { pub mod queens { pub use pegplan_queens::*; pub use pegplan_base::Error; } }
    /// use pegplan::queens::{Options, Outcome, Problem};
    ///
    /// let options = Options::default();
    /// assert!(Problem::new(1000)?.solve(&options)?.placement().is_some());
    /// let cornered = Problem::new(6)?.place(1, 1)?.solve(&options)?;
    /// assert!(matches!(cornered.outcome(), Outcome::Impossible(_)));
    /// # Ok::<(), pegplan::queens::Error>(())
    /// ```
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let budget = options.limits.start();
        Answer::new(self, self.attempt(options, &budget)?, budget.elapsed())
    }

    pub(super) fn attempt(
        &self,
        options: &Options,
        budget: &Budget,
    ) -> Result<Attempt, SolverError> {
        info!(n = self.n, engine = %options.engine, "placing queens");
        let unstarted = |outcome| {
            let engine =
                if options.engine == Engine::Auto { Engine::Search } else { options.engine };
            Attempt { outcome, engine, tries: (engine != Engine::Sat).then_some(0), formula: None }
        };
        let attempt = match self.given_fault() {
            Some(fault) => unstarted(Outcome::Impossible(Reason::Given(fault))),
            None if options.engine == Engine::Sat => {
                task::solve(self, &options.sat_options(), budget)?
            }
            None => match Remainder::new(self, budget) {
                Ok(remainder) => {
                    DirectEngines { remainder, seed: options.seed, budget }.with(options.engine)
                }
                Err(stop) => unstarted(stop.into()),
            },
        };
        info!(engine = %attempt.engine, tries = attempt.tries, elapsed = ?budget.elapsed(), "finished");
        Ok(attempt)
    }
}

/// One use of the engines that work on the board itself.
struct DirectEngines<'a> {
    remainder: Remainder<'a>,
    seed: u64,
    budget: &'a Budget,
}

impl DirectEngines<'_> {
    fn with(&self, engine: Engine) -> Attempt {
        // Random draws would go on for ever where a glance shows that there is nothing to find.
        if matches!(engine, Engine::Shuffle | Engine::Repair) && self.remainder.len() <= QUICK_ROWS
        {
            let glance = self.search();
            if glance.outcome.plan().is_none() {
                return glance;
            }
        }
        match engine {
            Engine::Permutations => self.permutations(),
            Engine::Shuffle => attempt(engine, |tries| {
                shuffle::draw(&self.remainder, self.seed, self.budget, tries).map(Some)
            }),
            Engine::Repair => self.repair(self.long_effort()),
            Engine::Search => self.search(),
            Engine::Auto | Engine::Sat => self.fastest(),
        }
    }

    /// Local search is quickest where placements abound, and it gets the longer the less
    /// likely the exhaustive search is to finish. A board too large for that goes back to it.
    fn fastest(&self) -> Attempt {
        if !self.remainder.problem.is_plain() && self.remainder.shows_an_empty_line(self.budget) {
            let outcome = Outcome::Impossible(Reason::Exhausted { positions: 1 });
            return Attempt { outcome, engine: Engine::Search, tries: Some(1), formula: None };
        }
        let squares = (self.remainder.len() as u64).pow(2);
        let effort = squares.saturating_mul(squares / 8 + 64).min(self.long_effort());
        let first = self.repair(effort);
        if first.outcome.stop() != Some(Stop::Incomplete) {
            return first;
        }
        let second = self.search();
        match second.outcome.stop() {
            Some(Stop::Incomplete) => self.repair(u64::MAX),
            _ => second,
        }
    }

    /// About a second's worth of tries, beyond what an easy board of this size needs.
    fn long_effort(&self) -> u64 {
        200_000_000 + 64 * self.remainder.len() as u64
    }

    fn repair(&self, effort: u64) -> Attempt {
        attempt(Engine::Repair, |tries| {
            repair::find(&self.remainder, self.seed, effort, self.budget, tries).map(Some)
        })
    }

    fn search(&self) -> Attempt {
        attempt(Engine::Search, |tries| search::find(&self.remainder, self.budget, tries))
    }

    fn permutations(&self) -> Attempt {
        attempt(Engine::Permutations, |tries| {
            let mut first = None;
            permutations::for_each(&self.remainder, self.budget, tries, |placement| {
                first = Some(placement);
                ControlFlow::Break(())
            })?;
            Ok(first)
        })
    }
}

/// Runs an engine that counts its tries, and returns `None` only if it has left nothing out.
fn attempt(
    engine: Engine,
    run: impl FnOnce(&mut u64) -> Result<Option<Placement>, Stop>,
) -> Attempt {
    let mut tries = 0;
    let outcome = match run(&mut tries) {
        Ok(Some(placement)) => Outcome::Solved(placement),
        Ok(None) => Outcome::Impossible(Reason::Exhausted { positions: tries }),
        Err(stop) => stop.into(),
    };
    Attempt { outcome, engine, tries: Some(tries), formula: None }
}
