//! Better plans for a metric that whole-number costs do not capture: one that an action may improve,
//! one that is not a sum, or one whose amounts have to be rounded.
//!
//! The metric becomes part of the state, and the goal asks that it beat the best plan's. That is
//! solved again and again. When it is proved to have no plan, the best plan is optimal.

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Outcome};
use pegplan_planning::Relation;

use super::quality::Checked;
use super::{Answer, Engine, Options, Plan, Problem};

impl Problem {
    /// Goes on from `answer`, if more was asked for than the ground task's costs could give.
    pub(super) fn refined(
        &self,
        mut answer: Answer,
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let least_cost = options.proves_least_cost();
        let is_open = !answer.is_ranked && (least_cost || quality.improves);
        let (Outcome::Solved(best), true) = (&answer.outcome, is_open) else { return Ok(answer) };
        let mut best = best.clone();
        let relation = if best.maximizes { Relation::Above } else { Relation::Below };
        let wishes =
            Checked { improves: quality.improves, on_plan: quality.on_plan, ..Checked::default() };
        let options = Options::default().least_cost(least_cost).seed(options.seed);
        let mut stop = None;
        while !best.is_optimal && stop.is_none() {
            let bound = (relation, best.cost.clone());
            match self.attempt(Some(&bound), &wishes, &options, budget)?.outcome {
                Outcome::Solved(plan) => best = plan,
                Outcome::Impossible(_) => best.is_optimal = true,
                Outcome::Unknown { stop: why, best: plan } => {
                    (stop, best) = (Some(why), plan.unwrap_or(best))
                }
            }
        }
        if best.is_optimal && !best.maximizes {
            answer.lower_bound = Some(best.cost.clone());
        }
        if let Some(count) = quality.plans {
            let multiset = |plan: &Plan| plan.steps.iter().cloned().sorted().collect_vec();
            answer.plans.insert(0, best.clone());
            answer.plans = answer.plans.into_iter().unique_by(multiset).take(count).collect();
            answer.has_every_plan = false;
            if least_cost && count > 1 && stop.is_none() {
                let why =
                    "the first plan is the best, but with this metric no proof ranks the others";
                (stop, answer.detail) = (Some(Stop::Incomplete), Some(why.into()));
            }
        }
        answer.engine = if least_cost { Engine::Exact } else { answer.engine };
        answer.outcome = match stop.filter(|&stop| least_cost || stop == Stop::Cancelled) {
            Some(stop) => Outcome::Unknown { stop, best: Some(best) },
            None => Outcome::Solved(best),
        };
        Ok(answer)
    }
}
