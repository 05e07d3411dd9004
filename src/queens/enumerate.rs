//! Lists and counts all the placements of a problem.

use std::ops::ControlFlow;

use super::answer::vouch;
use super::count::{self, SmallBoard};
use super::remainder::Remainder;
use super::{Engine, Error, Options, Placement, Problem, Tally, permutations, search, task};
use crate::limits::{Budget, Stop};

/// Up to this many free rows, going row by row is quick whatever is blocked.
const FEW_ROWS: usize = 14;

/// Past this size, going row by row takes long to reach even the first placement.
const LARGEST_IN_ORDER: usize = 28;

impl Problem {
    /// Counts the placements. [`Engine::Shuffle`] and [`Engine::Repair`] cannot, and are an error.
    ///
    /// ```
    /// use pegplan::queens::{Options, Problem};
    ///
    /// let tally = Problem::new(12)?.count(&Options::default())?;
    /// assert_eq!((tally.count(), tally.distinct()), (Some(14200), Some(1787)));
    /// # Ok::<(), pegplan::queens::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<Tally, Error> {
        let budget = options.limits.start();
        if !matches!(options.engine, Engine::Auto | Engine::Search) || self.given_fault().is_some()
        {
            return self.list(options, &budget, |_| ControlFlow::Continue(()));
        }
        let mut found = 0;
        let ended = match SmallBoard::new(self) {
            Some(board) if self.is_roomy(&budget) => {
                count::count(&board, self.is_plain(), &budget, &mut found)
            }
            _ => Remainder::new(self, &budget)
                .and_then(|remainder| search::count(&remainder, &budget, &mut found)),
        };
        Ok(self.tally(found, ended, Engine::Search, &budget))
    }

    /// Calls `visit` with each placement. If it breaks, the tally ends with [`Stop::Cancelled`].
    ///
    /// The order is the same on every run. It is lexicographic with [`Engine::Permutations`], and
    /// with the default engine on an empty board of up to 28 rows.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use pegplan::queens::{Options, Problem};
    ///
    /// let mut all = Vec::new();
    /// Problem::new(4)?.for_each(&Options::default(), |placement| {
    ///     all.push(placement.to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(all, ["2 4 1 3", "3 1 4 2"]);
    /// # Ok::<(), pegplan::queens::Error>(())
    /// ```
    pub fn for_each(
        &self,
        options: &Options,
        visit: impl FnMut(&Placement) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        self.list(options, &options.limits.start(), visit)
    }

    fn list(
        &self,
        options: &Options,
        budget: &Budget,
        mut visit: impl FnMut(&Placement) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let engine = match options.engine {
            Engine::Auto => Engine::Search,
            engine @ (Engine::Shuffle | Engine::Repair) => {
                return Err(Error::Input(format!(
                    "the {engine} engine finds one placement and cannot list or count them; use auto, permutations or sat"
                )));
            }
            engine => engine,
        };
        let (mut found, mut last) = (0, Ok(ControlFlow::Continue(())));
        let checked = |placement: Placement| {
            found += 1;
            last = vouch(self, &placement, engine).map(|()| visit(&placement));
            *last.as_ref().unwrap_or(&ControlFlow::Break(()))
        };
        let ended = match engine {
            _ if self.given_fault().is_some() => Ok(()),
            Engine::Sat => {
                task::for_each(self, &options.sat.clone().unwrap_or_default(), budget, checked)?
            }
            Engine::Permutations => Remainder::new(self, budget)
                .and_then(|remainder| permutations::for_each(&remainder, budget, &mut 0, checked)),
            _ => self.search_all(budget, checked),
        };
        let ended = if last?.is_break() { Err(Stop::Cancelled) } else { ended };
        Ok(self.tally(found, ended, engine, budget))
    }

    fn search_all(
        &self,
        budget: &Budget,
        visit: impl FnMut(Placement) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        match SmallBoard::new(self) {
            Some(board) if self.free_rows() <= LARGEST_IN_ORDER && self.is_roomy(budget) => {
                board.for_each(budget, visit)
            }
            _ => search::for_each(&Remainder::new(self, budget)?, budget, visit),
        }
    }

    /// Whether bitmasks beat the weighted search, which visits far fewer positions at a far higher
    /// price. They do where the tree is small, or where so much of it holds placements that there
    /// is little to prune.
    fn is_roomy(&self, budget: &Budget) -> bool {
        let abounds = |remainder| search::abounds(&remainder, budget);
        self.is_plain()
            || self.free_rows() <= FEW_ROWS
            || Remainder::new(self, budget).and_then(abounds) == Ok(true)
    }

    fn free_rows(&self) -> usize {
        self.size() - self.given.len()
    }

    fn tally(&self, found: u64, ended: Result<(), Stop>, engine: Engine, budget: &Budget) -> Tally {
        let distinct = (self.is_plain() && ended.is_ok()).then(|| count::classes(self.n, found));
        Tally { found, distinct, stop: ended.err(), engine, elapsed: budget.elapsed() }
    }
}
