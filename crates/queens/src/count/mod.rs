//! Counts the placements on boards of up to 32 rows, with symmetry, threads and vector instructions.

mod board;
mod lanes;
mod row_scan;
mod symmetry;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use board::{MOST_ROWS, SmallBoard};
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::workers;
pub(super) use row_scan::{Quota, RowScan};
use symmetry::Opening;
pub(super) use symmetry::classes;

/// Queens are placed ahead, at some cost for each opening, until at most this many rows are left.
const MOST_SCANNED_ROWS: u32 = 14;

/// With at most this many rows to fill, threads take longer to start than the count takes.
const ROWS_FOR_ONE_THREAD: u32 = 11;

/// Adds the number of placements to `found`, or as many as were found if it is stopped.
/// `is_symmetric` says that the board is empty.
pub(super) fn count(
    board: &SmallBoard,
    is_symmetric: bool,
    budget: &Budget,
    found: &mut u64,
) -> Result<(), Stop> {
    let counter = SharedCount { board, budget, found: AtomicU64::new(0) };
    let root = Opening::new(board, is_symmetric);
    let ended = if board.rows_left(root.taken) <= ROWS_FOR_ONE_THREAD {
        counter.finish(&root, &mut RowScan::default())
    } else {
        counter.share(&root)
    };
    *found += counter.found.into_inner();
    ended
}

struct SharedCount<'a> {
    board: &'a SmallBoard,
    budget: &'a Budget,
    found: AtomicU64,
}

impl SharedCount<'_> {
    /// Hands the openings to the threads one by one. Where the first extension gives too few to
    /// share evenly, it is the second that is handed out.
    fn share(&self, root: &Opening) -> Result<(), Stop> {
        const TICKS: u64 = 1 << 20;
        let first = root.extensions(self.board);
        let deepens = first.len() < 200 && self.board.rows_left(root.taken) >= MOST_SCANNED_ROWS;
        let parts = first.iter().flat_map(|opening| {
            let parts = if deepens { opening.extensions(self.board) } else { vec![*opening] };
            let ticks = TICKS / parts.len().max(1) as u64;
            parts.into_iter().map(move |part| (part, ticks))
        });
        let done = AtomicU64::new(0);
        let mut scans: Vec<_> = (0..self.budget.threads()).map(|_| RowScan::default()).collect();
        let counted = workers::map(&mut scans, parts, |scan, (part, ticks)| {
            self.finish(&part, scan)?;
            let done = done.fetch_add(ticks, Relaxed);
            self.budget.progress("counting", done, TICKS * first.len() as u64);
            Ok(())
        });
        counted.map(drop)
    }

    /// Adds the placements that `opening` stands for.
    fn finish(&self, opening: &Opening, scan: &mut RowScan) -> Result<(), Stop> {
        self.budget.check()?;
        let left = self.board.rows_left(opening.taken);
        if left > MOST_SCANNED_ROWS || left > ROWS_FOR_ONE_THREAD && opening.is_very_symmetric() {
            let extensions = opening.extensions(self.board);
            return extensions.iter().try_for_each(|next| self.finish(next, scan));
        }
        self.found.fetch_add(opening.images * scan.count(self.board, opening.taken), Relaxed);
        Ok(())
    }
}
