//! Row-by-row backtracking on many positions at once, without branches.
//!
//! Plain backtracking spends its time on mispredicted branches. Here each row keeps a stack of
//! positions, and a batch of them takes one step together: each places a queen on its first open
//! square. Those with more squares to try are packed back, and the new positions that are still
//! alive are packed onto the next row's stack. Deeper rows go first, so all stacks stay in cache.

use super::board::{SmallBoard, Taken};
use super::lanes::{Lanes, WIDEST};

/// The positions that take a step together.
const BATCH: usize = 128;

/// A stack is below a batch when it receives up to one more, and a store writes a whole vector.
const CAPACITY: usize = 2 * BATCH + WIDEST;

/// A position is dropped if one of this many next rows has no open square.
const LOOKAHEAD: usize = 3;

/// The positions that are about to get a queen in one row, with a list for each of their masks.
#[derive(Clone)]
#[repr(align(64))]
struct Stack {
    /// The columns taken, the squares of this row that each kind of diagonal attacks, and the
    /// squares of this row still to try, of which there is at least one.
    masks: [[u32; CAPACITY]; 4],
    len: usize,
}

/// A free row, and the squares that the queens placed before the scan leave open in it.
#[derive(Clone, Copy)]
struct RowMasks {
    number: u32,
    open: u32,
}

/// Working space for counts, which one thread uses again and again.
#[derive(Clone, Default)]
pub(crate) struct RowScan {
    stacks: Vec<Stack>,
    rows: Vec<RowMasks>,
}

/// When a scan ends early.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    /// It gives up after so many batches.
    pub(crate) batches: u64,
    /// It is content with so many placements.
    pub(crate) placements: u64,
}

impl Quota {
    const NONE: Self = Self { batches: u64::MAX, placements: u64::MAX };
}

impl RowScan {
    /// The number of ways to complete `taken`.
    pub(super) fn count(&mut self, board: &SmallBoard, taken: Taken) -> u64 {
        self.count_within(board.open_rows(taken), Quota::NONE)
            .expect("it has no quota to run out of")
    }

    /// The number of ways to fill `rows`, or `None` if that takes more batches than the quota.
    /// Each is a row's number and its open squares, in order, and they span as many columns as rows.
    pub(crate) fn count_within(
        &mut self,
        rows: impl Iterator<Item = (u32, u32)>,
        quota: Quota,
    ) -> Option<u64> {
        if let Some(count) = self.start(rows) {
            return Some(count);
        }
        #[cfg(target_arch = "x86_64")]
        if pegplan_base::cpu::has_avx2() {
            let has_avx512 = std::arch::is_x86_feature_detected!("avx512f");
            let kernel = if has_avx512 { Self::run_avx512 } else { Self::run_avx2 };
            // SAFETY: the processor has every feature that the function enables.
            return unsafe { kernel(self, quota) };
        }
        self.run_portable(quota)
    }

    /// Sets up the first position, or returns the count where that takes no search.
    fn start(&mut self, rows: impl Iterator<Item = (u32, u32)>) -> Option<u64> {
        self.rows.clear();
        self.rows.extend(rows.map(|(number, open)| RowMasks { number, open }));
        let is_alive = self.rows.iter().all(|row| row.open != 0);
        if !is_alive || self.rows.len() < 2 {
            return Some(u64::from(is_alive));
        }
        if self.stacks.len() < self.rows.len() {
            self.stacks.resize(self.rows.len(), Stack { masks: [[0; CAPACITY]; 4], len: 0 });
        }
        self.stacks.iter_mut().for_each(|stack| stack.len = 0);
        let first = &mut self.stacks[0];
        for (list, mask) in first.masks.iter_mut().zip([0, 0, 0, self.rows[0].open]) {
            list[0] = mask;
        }
        first.len = 1;
        None
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,popcnt,bmi1,bmi2")]
    fn run_avx512(&mut self, quota: Quota) -> Option<u64> {
        // SAFETY: this function enables the instructions.
        unsafe { self.run::<std::arch::x86_64::__m512i>(quota) }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
    fn run_avx2(&mut self, quota: Quota) -> Option<u64> {
        // SAFETY: this function enables the instructions.
        unsafe { self.run::<std::arch::x86_64::__m256i>(quota) }
    }

    fn run_portable(&mut self, quota: Quota) -> Option<u64> {
        // SAFETY: `u32` needs no special instructions.
        unsafe { self.run::<u32>(quota) }
    }

    /// Steps the deepest stack that holds a full batch, or else the first that is not empty.
    ///
    /// # Safety
    ///
    /// The processor must have the instructions of `L`.
    #[inline(always)]
    unsafe fn run<L: Lanes>(&mut self, quota: Quota) -> Option<u64> {
        // The last row has one square left at most, so it is counted and never stepped.
        let last = self.rows.len() - 1;
        let (mut first, mut depth, mut found) = (0, 0, 0);
        let mut batches_left = quota.batches;
        while first < last && found < quota.placements {
            batches_left = batches_left.checked_sub(1)?;
            let (above, below) = self.stacks.split_at_mut(depth + 1);
            let (stack, next, rows) = (&mut above[depth], &mut below[0], &self.rows[depth..]);
            // SAFETY: the caller vouches for the instructions.
            unsafe {
                match last - depth {
                    1 => found += step::<L, 1>(stack, next, rows),
                    2 => _ = step::<L, 2>(stack, next, rows),
                    _ => _ = step::<L, LOOKAHEAD>(stack, next, rows),
                }
            }
            depth += 1;
            while depth > first && self.stacks[depth].len < BATCH {
                depth -= 1;
            }
            while depth == first && first < last && self.stacks[first].len == 0 {
                (first, depth) = (first + 1, depth + 1);
            }
        }
        Some(found)
    }
}

/// Places one queen in `rows[0]` for each of the top batch of `stack`, and returns how many of the
/// new positions have an open square in each of the `AHEAD` rows after it. They go onto `next`,
/// unless `AHEAD` is 1, which says that only one row is left.
///
/// # Safety
///
/// The processor must have the instructions of `L`.
#[inline(always)]
unsafe fn step<L: Lanes, const AHEAD: usize>(
    stack: &mut Stack,
    next: &mut Stack,
    rows: &[RowMasks],
) -> u64 {
    assert!(stack.len < 2 * BATCH && next.len < BATCH);
    let (end, rows) = (stack.len, &rows[..=AHEAD]);
    let mut read = end.saturating_sub(BATCH);
    let (mut kept, mut pushed) = (read, next.len);
    let (here, there) = (stack.masks.as_flattened_mut(), next.masks.as_flattened_mut());
    let (here, there) = (here.as_mut_ptr(), there.as_mut_ptr());
    // SAFETY: the caller vouches for the instructions. `kept <= read < end`, and `pushed` grows by
    // at most a batch, so by the assertion each vector lies within its list.
    unsafe {
        let zero = L::splat(0);
        let (mut distances, mut open) = ([zero; AHEAD], [zero; AHEAD]);
        for ahead in 0..AHEAD {
            distances[ahead] = L::splat(rows[ahead + 1].number - rows[0].number);
            open[ahead] = L::splat(rows[ahead + 1].open);
        }
        while read < end {
            let present = ((1u32 << (end - read).min(L::WIDTH)) - 1) as u16;
            let mut masks = [zero; 4];
            for (list, mask) in masks.iter_mut().enumerate() {
                *mask = L::load(here.add(list * CAPACITY + read));
            }
            read += L::WIDTH;
            let [columns, falling, rising, untried] = masks;
            let others = untried.without(zero.minus(untried));
            let queen = untried.without(others);
            push(here, &mut kept, others.nonzero(present), [columns, falling, rising, others]);

            let (columns, falling, rising) =
                (columns.or(queen), falling.or(queen), rising.or(queen));
            let (mut alive, mut child) = (present, masks);
            for ahead in (0..AHEAD).rev() {
                let (falling, rising) =
                    (falling.left(distances[ahead]), rising.right(distances[ahead]));
                let untried = open[ahead].without(columns.or(falling).or(rising));
                (alive, child) = (untried.nonzero(alive), [columns, falling, rising, untried]);
            }
            if AHEAD == 1 {
                pushed += alive.count_ones() as usize;
            } else {
                push(there, &mut pushed, alive, child);
            }
        }
    }
    let alive = pushed - next.len;
    stack.len = kept;
    if AHEAD > 1 {
        next.len = pushed;
    }
    alive as u64
}

/// Appends the selected positions to the four lists at `lists`.
///
/// # Safety
///
/// As for [`Lanes`]: each list must have room for a vector at `len`.
#[inline(always)]
unsafe fn push<L: Lanes>(lists: *mut u32, len: &mut usize, selection: u16, masks: [L; 4]) {
    for (list, mask) in masks.into_iter().enumerate() {
        // SAFETY: the caller vouches for the instructions and the room.
        unsafe { mask.store_selected(selection, lists.add(list * CAPACITY + *len)) };
    }
    *len += selection.count_ones() as usize;
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use pegplan_base::Limits;

    use super::*;
    use crate::{Options, Problem};

    type Kernel = unsafe fn(&mut RowScan, Quota) -> Option<u64>;

    /// Every kernel that this processor can run.
    fn kernels() -> Vec<Kernel> {
        let mut kernels: Vec<Kernel> = vec![RowScan::run_portable];
        #[cfg(target_arch = "x86_64")]
        if pegplan_base::cpu::has_avx2() {
            kernels.push(RowScan::run_avx2);
            if std::arch::is_x86_feature_detected!("avx512f") {
                kernels.push(RowScan::run_avx512);
            }
        }
        kernels
    }

    #[test]
    fn every_kernel_counts_what_plain_backtracking_lists() {
        let (mut random, mut scan) = (fastrand::Rng::with_seed(5), RowScan::default());
        for (n, seed) in itertools::iproduct!(4..=32, 0..3) {
            // All but eleven or so queens of some placement are given, to keep the count small.
            let mut problem = Problem::new(n as usize).unwrap();
            let answer = problem.solve(&Options::default().seed(seed)).unwrap();
            let mut queens: Vec<_> = answer.placement().unwrap().queens().collect();
            random.shuffle(&mut queens);
            for queen in queens.iter().skip(11) {
                problem = problem.place(queen.row, queen.column).unwrap();
            }
            for _ in 0..seed {
                problem = problem.block(random.u32(1..=n), random.u32(1..=n)).unwrap();
            }
            let Some(board) = SmallBoard::new(&problem) else { continue };
            let mut listed = 0;
            let visit = |_| {
                listed += 1;
                ControlFlow::Continue(())
            };
            board.for_each(&Limits::default().start(), visit).unwrap();
            for kernel in kernels() {
                let trivial = scan.start(board.open_rows(board.given));
                // SAFETY: `kernels` lists only those that the processor has the instructions for.
                let count = trivial.or_else(|| unsafe { kernel(&mut scan, Quota::NONE) });
                assert_eq!(count, Some(listed));
            }
        }
    }
}
