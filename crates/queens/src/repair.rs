//! One placement by local search, in linear time on an empty board.
//!
//! As Sosic and Gu found, filling the rows in order with random free columns takes about three
//! tries a row, and leaves a few dozen rows without a queen however large the board is. Each of
//! those then takes the column of a standing queen, which moves along its row to a column left
//! over. No two standing queens ever attack each other, so a bit for each diagonal is enough.

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Meter;

use super::bits::{Bits, Diagonals};
use super::remainder::Remainder;
use super::{Placement, Square};
use crate::STEPS_PER_CHECK;

/// Searches until a placement is found or about `effort` squares are tried, counted in `tries`.
pub(super) fn find(
    remainder: &Remainder,
    seed: u64,
    effort: u64,
    budget: &Budget,
    tries: &mut u64,
) -> Result<Placement, Stop> {
    let mut board = PartialPlacement {
        remainder,
        columns: remainder.columns.clone(),
        closed: remainder.closed.clone(),
        waiting: Vec::new(),
        is_waiting: Bits::new(remainder.len()),
        random: fastrand::Rng::with_seed(seed),
        meter: Meter::new(budget, STEPS_PER_CHECK).up_to(effort),
        tries,
    };
    // A small board can be stuck for good, so each round starts afresh.
    loop {
        board.clear()?;
        board.fill()?;
        if board.mend()? {
            return Ok(remainder.complete(&board.columns));
        }
    }
}

/// Rows are known here by their index among the free rows.
struct PartialPlacement<'a> {
    remainder: &'a Remainder<'a>,
    /// Always a permutation: a waiting row holds a column, but has no queen on it.
    columns: Vec<u32>,
    closed: Diagonals,
    waiting: Vec<usize>,
    is_waiting: Bits,
    random: fastrand::Rng,
    meter: Meter<'a>,
    tries: &'a mut u64,
}

impl PartialPlacement<'_> {
    /// Takes all queens off and shuffles the columns, so that reading them in order is a random
    /// draw that does not miss the cache.
    fn clear(&mut self) -> Result<(), Stop> {
        self.closed.clone_from(&self.remainder.closed);
        self.waiting.drain(..).for_each(|row| self.is_waiting.set(row, false));
        for last in 1..self.columns.len() {
            self.columns.swap(last, self.random.u32(..=last as u32) as usize);
            self.meter.spend(1)?;
        }
        Ok(())
    }

    fn fill(&mut self) -> Result<(), Stop> {
        let size = self.columns.len();
        let mut next = 0;
        for row in 0..size {
            // The unused columns are those from `row` on. Going round them from where the last
            // row stopped keeps the awkward ones from piling up in front.
            next = next.max(row);
            match self.first_fit(row, (next..size).chain(row..next))? {
                Some(holder) => {
                    self.columns.swap(row, holder);
                    self.closed.set(self.square(row, row), true);
                    next = holder + 1;
                }
                None => self.wait(row),
            }
        }
        Ok(())
    }

    /// Whether every waiting row got its queen.
    fn mend(&mut self) -> Result<bool, Stop> {
        let size = self.columns.len();
        let mut misses = 0;
        for _ in 0..32 * size {
            if self.waiting.is_empty() {
                break;
            }
            let row = self.waiting.swap_remove(self.random.usize(..self.waiting.len()));
            // The row may take any column. If a queen stands in it, that queen's row waits in turn.
            let start = self.random.usize(..size);
            let holders = (start..size).chain(0..start);
            let mut fit = self.first_fit(row, holders.clone())?;
            // When every waiting row is shut out, nothing changes until a diagonal is cleared.
            if fit.is_none() && misses > 4 * self.waiting.len() {
                fit = self.make_room(row, holders)?;
            }
            let Some(holder) = fit else {
                self.waiting.push(row);
                misses += 1;
                continue;
            };
            misses = 0;
            let evicts = !self.is_waiting.contains(holder);
            if evicts {
                self.closed.set(self.square(holder, holder), false);
            }
            self.settle(row, holder);
            if evicts {
                self.rehouse(holder)?;
            }
        }
        Ok(self.waiting.is_empty())
    }

    /// The first of `holders` whose column the problem allows in `row`, with the queens taken off
    /// that square's diagonals.
    fn make_room(
        &mut self,
        row: usize,
        mut holders: impl Iterator<Item = usize>,
    ) -> Result<Option<usize>, Stop> {
        self.meter.spend(2 * self.columns.len())?;
        let Remainder { closed, .. } = self.remainder;
        let Some(holder) =
            holders.find(|&holder| self.remainder.allows(self.square(row, holder), closed))
        else {
            return Ok(None);
        };
        let wanted = self.square(row, holder);
        for other in 0..self.columns.len() {
            let queen = self.square(other, other);
            if other != holder && !self.is_waiting.contains(other) && queen.attacks(wanted) {
                self.closed.set(queen, false);
                self.wait(other);
            }
        }
        Ok(Some(holder))
    }

    /// Gives an evicted row one of the columns left over, or else makes it wait.
    fn rehouse(&mut self, row: usize) -> Result<(), Stop> {
        let waiting = std::mem::take(&mut self.waiting);
        let holder = self.first_fit(row, waiting.iter().copied().chain([row]))?;
        self.waiting = waiting;
        match holder {
            Some(holder) => self.settle(row, holder),
            None => self.wait(row),
        }
        Ok(())
    }

    /// The first of `holders` whose column has a square in `row` that no diagonal crosses.
    #[inline(always)]
    fn first_fit(
        &mut self,
        row: usize,
        holders: impl Iterator<Item = usize>,
    ) -> Result<Option<usize>, Stop> {
        let mut tried = 0;
        let mut fit = None;
        for holder in holders {
            tried += 1;
            if self.remainder.allows(self.square(row, holder), &self.closed) {
                fit = Some(holder);
                break;
            }
        }
        *self.tries += tried as u64;
        self.meter.spend(tried).map(|()| fit)
    }

    /// Stands a queen in `row`, on the column of `holder`, which gets the row's column in return.
    fn settle(&mut self, row: usize, holder: usize) {
        self.columns.swap(row, holder);
        self.closed.set(self.square(row, row), true);
        self.is_waiting.set(row, false);
    }

    fn wait(&mut self, row: usize) {
        self.waiting.push(row);
        self.is_waiting.set(row, true);
    }

    #[inline]
    fn square(&self, row: usize, holder: usize) -> Square {
        Square { row: self.remainder.rows[row], column: self.columns[holder] }
    }
}
