//! Draws uniformly random permutations until one is legal.

use pegplan_base::limits::{Budget, Limits, Stop};
use pegplan_base::meter::Meter;

use super::remainder::Remainder;
use super::{Options, Placement, Problem, Square};
use crate::STEPS_PER_CHECK;

/// With at most this many rows to fill, the placements are counted in no time.
pub(super) const QUICK_ROWS: usize = 12;

/// OEIS A000170 from n = 13. These serve only the expected number of tries; a count never reads them.
const PUBLISHED_COUNTS: [u64; 8] =
    [73712, 365596, 2279184, 14772512, 95815104, 666090624, 4968057848, 39029188884];

/// A Fisher-Yates shuffle fixes one row after another, so a try is dropped at its first attack.
/// That saves the rest of the shuffle and leaves the odds of each try as they were.
pub(super) fn draw(
    remainder: &Remainder,
    seed: u64,
    budget: &Budget,
    tries: &mut u64,
) -> Result<Placement, Stop> {
    let (mut columns, mut closed) = (remainder.columns.clone(), remainder.closed.clone());
    let (mut random, mut meter) =
        (fastrand::Rng::with_seed(seed), Meter::new(budget, STEPS_PER_CHECK));
    let (rows, size) = (&remainder.rows, remainder.len());
    loop {
        *tries += 1;
        let attacked = (0..size).find(|&index| {
            columns.swap(index, random.u32(index as u32..size as u32) as usize);
            let square = Square { row: rows[index], column: columns[index] };
            let allowed = remainder.allows(square, &closed);
            if allowed {
                closed.set(square, true);
            }
            !allowed
        });
        let Some(standing) = attacked else { return Ok(remainder.complete(&columns)) };
        for (&row, &column) in rows.iter().zip(&columns[..standing]) {
            closed.set(Square { row, column }, false);
        }
        meter.spend(standing + 1)?;
    }
}

/// The mean number of tries, which is permutations over placements, where both are known.
pub(crate) fn expected_tries(problem: &Problem) -> Option<f64> {
    let free = problem.size().checked_sub(problem.given.len())?;
    let placements = if free <= QUICK_ROWS {
        problem.count(&Options::default().limits(Limits::default().threads(1))).ok()?.count()?
    } else {
        *PUBLISHED_COUNTS.get(free - QUICK_ROWS - 1).filter(|_| problem.is_plain())?
    };
    let permutations: f64 = (1..=free).map(|factor| factor as f64).product();
    (placements > 0).then(|| permutations / placements as f64)
}
