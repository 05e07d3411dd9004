//! The cheapest weights under which no action gains weight.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use pegplan_base::limits::{Budget, Stop};

/// The solver pauses this often for a look at the limits.
const SLICE: Duration = Duration::from_millis(50);

/// The indices of weights, each once, with their coefficients.
pub type Terms = Vec<(usize, i64)>;

/// What a sum of the weights must come to, which keeps them from all being zero.
pub enum Scale {
    Exactly(f64),
    AtLeast(f64),
}

pub struct PagodaProgramme<'a> {
    /// For each weight, what a unit of it costs and whether it may be negative.
    pub weights: Vec<(f64, bool)>,
    /// What each action loses.
    pub losses: Vec<&'a Terms>,
    pub scale: (Vec<(usize, f64)>, Scale),
}

impl PagodaProgramme<'_> {
    /// Fails with [`Stop::Incomplete`] if there are no such weights. A programme with no `budget`
    /// never pauses, so which of equally cheap weights it gives cannot depend on the clock.
    pub fn solve(self, budget: Option<&Budget>) -> Result<Vec<f64>, Stop> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        if budget.is_some() {
            problem.set_time_limit(SLICE);
        }
        let variable = |&(cost, is_signed): &(f64, bool)| {
            problem.add_var(cost, (if is_signed { f64::NEG_INFINITY } else { 0.0 }, f64::INFINITY))
        };
        let weights: Vec<_> = self.weights.iter().map(variable).collect();
        for loss in self.losses {
            let loss: Vec<_> =
                loss.iter().map(|&(at, times)| (weights[at], times as f64)).collect();
            problem.add_constraint(loss, ComparisonOp::Ge, 0.0);
        }
        let sum: Vec<_> = self.scale.0.iter().map(|&(at, times)| (weights[at], times)).collect();
        match self.scale.1 {
            Scale::Exactly(total) => problem.add_constraint(sum, ComparisonOp::Eq, total),
            Scale::AtLeast(least) => problem.add_constraint(sum, ComparisonOp::Ge, least),
        };
        let mut outcome = problem.solve();
        loop {
            budget.map_or(Ok(()), Budget::check)?;
            let paused = outcome.map_err(|_| Stop::Incomplete)?;
            if let Some(solution) = paused.solution().filter(|_| paused.is_optimal()) {
                return Ok(weights.iter().map(|&weight| solution[weight]).collect());
            }
            outcome = paused.resume();
        }
    }
}
