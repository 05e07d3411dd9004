//! The proof that a number falls short, as a member of a portfolio.

use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::analysis::Analysis;
use super::turns::{Finding, Resumable};
use crate::numeric::ranges::Ranges;
use crate::work::{self, Work};

/// The intervals seldom take more rounds to settle.
const USUAL_ROUNDS: usize = 8;

pub(super) struct OutOfRange<'a>(pub(super) &'a Analysis<'a>);

impl Resumable for OutOfRange<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let task = self.0.space.task;
        // It cannot be put aside, so it waits for as much work as it is likely to take.
        if until < (USUAL_ROUNDS * work::widen_range(task.numbers.updates.items().len())) as Work {
            return Ok(None);
        }
        let reason = Ranges::new(task, &mut self.0.shared.meter())?.refutation();
        Ok(Some(Finding::NoPlan(reason.ok_or(Stop::Incomplete)?)))
    }
}
