//! Goes through every permutation of the columns, in lexicographic order.

use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Meter;

use super::bits::Diagonals;
use super::remainder::Remainder;
use super::{Placement, Square};
use crate::STEPS_PER_CHECK;

/// Calls `visit` with each legal permutation until it breaks, and counts all of them in `tries`.
pub(super) fn for_each(
    remainder: &Remainder,
    budget: &Budget,
    tries: &mut u64,
    mut visit: impl FnMut(Placement) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let (mut columns, mut closed) = (remainder.columns.clone(), remainder.closed.clone());
    let mut meter = Meter::new(budget, STEPS_PER_CHECK);
    // The queens of the first `standing` rows are on the board, and none of them is attacked.
    let mut standing = 0;
    loop {
        meter.spend(1)?;
        *tries += 1;
        standing = stand(remainder, &columns, standing, &mut closed);
        if standing == columns.len() && visit(remainder.complete(&columns)).is_break() {
            return Ok(());
        }
        let Some(pivot) = columns.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return Ok(());
        };
        for (&row, &column) in remainder.rows[..standing].iter().zip(&columns).skip(pivot) {
            closed.set(Square { row, column }, false);
        }
        standing = standing.min(pivot);
        advance(&mut columns[pivot..]);
    }
}

/// Puts queens on the board from row `from` until one is attacked; returns how many then stand.
fn stand(remainder: &Remainder, columns: &[u32], from: usize, closed: &mut Diagonals) -> usize {
    for (index, &column) in columns.iter().enumerate().skip(from) {
        let square = Square { row: remainder.rows[index], column };
        if !remainder.allows(square, closed) {
            return index;
        }
        closed.set(square, true);
    }
    columns.len()
}

/// The next permutation of a list that rises once, at its start, and then falls.
fn advance(tail: &mut [u32]) {
    let successor = tail.iter().rposition(|&column| column > tail[0]).expect("the list rises");
    tail.swap(0, successor);
    tail[1..].reverse();
}
