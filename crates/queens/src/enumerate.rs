//! Lists and counts all the placements of a problem.

use std::collections::HashSet;
use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Outcome};
use pegplan_planning::confirm_denial;

use super::answer::vouch;
use super::count::{self, SmallBoard};
use super::remainder::Remainder;
use super::{Engine, Options, Placement, Problem, Tally, permutations, search, task};

/// An outside solver's count below this is tested by random placements before any listing.
const DRAWN_PLACEMENTS: u64 = 16;

/// Up to this many free rows, going row by row is quick whatever is blocked.
const FEW_ROWS: usize = 14;

/// Past this size, going row by row takes long to reach even the first placement.
const LARGEST_IN_ORDER: usize = 28;

impl Problem {
    /// Counts the placements. [`Engine::Shuffle`] and [`Engine::Repair`] cannot, and are an error.
    ///
    /// ```
    /// # mod pegplan { pub mod queens { pub use pegplan_queens::*; pub use pegplan_base::Error; } }
    /// use pegplan::queens::{Options, Problem};
    ///
    /// let tally = Problem::new(12)?.count(&Options::default())?;
    /// assert_eq!((tally.count(), tally.distinct()), (Some(14200), Some(1787)));
    /// # Ok::<(), pegplan::queens::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<Tally, Error> {
        if !matches!(options.engine, Engine::Auto | Engine::Search) || self.given_fault().is_some()
        {
            return self.for_each(options, |_| ControlFlow::Continue(()));
        }
        let budget = options.limits.start();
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
    /// # mod pegplan { pub mod queens { pub use pegplan_queens::*; pub use pegplan_base::Error; } }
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
        mut visit: impl FnMut(&Placement) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let budget = &options.limits.start();
        let engine = match options.engine {
            Engine::Auto => Engine::Search,
            Engine::Sat if options.sat_options().printer().is_some() => {
                return Err("an encoder finds one placement, and cannot list or count them".into());
            }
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
            Engine::Sat => task::for_each(self, &options.sat_options(), budget, checked)?,
            Engine::Permutations => Remainder::new(self, budget)
                .and_then(|remainder| permutations::for_each(&remainder, budget, &mut 0, checked)),
            _ => self.search_all(budget, checked),
        };
        let ended = if last?.is_break() { Err(Stop::Cancelled) } else { ended };
        let outside = options.sat.as_ref().filter(|sat| !sat.is_built_in());
        let confirmed = match outside.filter(|_| engine == Engine::Sat && ended.is_ok()) {
            Some(sat) => confirm_denial(|budget| self.has_more_than(found, budget), budget)
                .map_err(|contradiction| sat.lied(contradiction))?
                .and_then(|is_so| {
                    (is_so || sat.accepts_unconfirmed()).then_some(is_so).ok_or(Stop::Unconfirmed)
                }),
            None => ended.map(|()| true),
        };
        let tally = self.tally(found, confirmed.map(drop), engine, budget);
        Ok(Tally { is_unconfirmed: confirmed == Ok(false), ..tally })
    }

    /// Whether the direct engines find more than `count` placements.
    fn has_more_than(&self, count: u64, budget: &Budget) -> Result<bool, Stop> {
        if self.given_fault().is_some() {
            return Ok(false);
        }
        // Local search reaches boards that are far too large to list.
        let is_drawn = count < DRAWN_PLACEMENTS && self.free_rows() > FEW_ROWS;
        let mut drawn = HashSet::new();
        for seed in (0..4 * DRAWN_PLACEMENTS).take_while(|_| is_drawn) {
            let own = self.attempt(&Options::default().seed(seed), budget);
            match own.or(Err(Stop::Incomplete))?.outcome {
                Outcome::Solved(placement) => drawn.insert(placement.columns),
                Outcome::Impossible(_) => return Ok(false),
                Outcome::Unknown { stop, .. } => return Err(stop),
            };
            if drawn.len() as u64 > count {
                return Ok(true);
            }
        }
        let mut seen = 0;
        self.search_all(budget, |_| {
            seen += 1;
            if seen > count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(seen > count)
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
        let (stop, elapsed) = (ended.err(), budget.elapsed());
        Tally { found, distinct, stop, is_unconfirmed: false, engine, elapsed }
    }
}
