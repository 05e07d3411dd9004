//! Counts a table's positions by their number of pegs.
//!
//! Masking each block for each peg count would cost more than the sweep. Blocks with the same code
//! and inner pegs take the same masks, so they are first added up bit by bit, in binary counters
//! laid across several blocks, and only the sums are masked.

use super::block::{Block, CODES};
use super::layout::{Layout, Run};
use super::table::Table;
use crate::cpu::accelerated;
use crate::limits::Budget;
use crate::{Stop, workers};

const DIGITS: usize = 7;
const RUNS_A_TASK: usize = 64;

/// 256 binary counters: bit `i` of digit `d` is digit `d` of counter `i`.
#[derive(Clone, Copy, Default)]
struct Counters {
    digits: [Block; DIGITS],
    added: usize,
}

#[derive(Clone)]
struct Census<'a> {
    by_block_pegs: &'a [Vec<Block>; CODES],
    /// By inner pegs, then by code.
    counters: Vec<Counters>,
    by_pegs: Vec<u64>,
}

impl Census<'_> {
    #[inline(always)]
    fn add(&mut self, layout: &Layout, run: Run, blocks: &[Block]) {
        for (place, &block) in blocks.iter().enumerate() {
            let group = layout.inner_pegs(run, place) * CODES + layout.code(run, place);
            let counters = &mut self.counters[group];
            let mut carry = block;
            for digit in &mut counters.digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
            counters.added += 1;
            if counters.added == (1 << DIGITS) - 1 {
                self.empty(group);
            }
        }
    }

    #[inline(always)]
    fn empty(&mut self, group: usize) {
        let digits = std::mem::take(&mut self.counters[group]).digits;
        for (total, &layer) in
            self.by_pegs[group / CODES..].iter_mut().zip(&self.by_block_pegs[group % CODES])
        {
            for (place, &digit) in digits.iter().enumerate() {
                *total += u64::from((digit & layer).count()) << place;
            }
        }
    }
}

/// The number of positions with 0, 1, 2... pegs, up to the number of holes.
pub(super) fn by_pegs(table: &Table, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let layout = &table.layout;
    let (inner, by_block_pegs) = (layout.split.inner.len(), layout.by_block_pegs());
    let runs: Vec<(Run, &[Block])> = table.runs().collect();
    let tasks: Vec<_> = runs.chunks(RUNS_A_TASK).collect();
    let mut totals = vec![0; inner + layout.pegged.len() + 1];
    let blank = Census {
        by_block_pegs: &by_block_pegs,
        counters: vec![Counters::default(); (inner + 1) * CODES],
        by_pegs: totals.clone(),
    };
    let mut censuses = vec![blank; budget.threads().min(tasks.len()).max(1)];
    workers::map(&mut censuses, &tasks, |census, runs| {
        accelerated(
            #[inline(always)]
            || {
                for &(run, blocks) in *runs {
                    census.add(layout, run, blocks);
                }
            },
        );
        budget.check()
    })?;
    for mut census in censuses {
        (0..census.counters.len()).for_each(|group| census.empty(group));
        totals.iter_mut().zip(census.by_pegs).for_each(|(total, share)| *total += share);
    }
    Ok(totals)
}
