//! Grounds a problem, hands it to the planner, and replays the plan that comes back.

use std::cell::RefCell;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::{Error, Limits, Outcome};
use pegplan_planning as planning;
use pegplan_planning::{Number, Relation, Task};

use super::ground::{Grounded, Halt, Kept, Made, MissingCost, Objective, ground};
use super::quality::{Checked, actions_for};
use super::validate::{Scope, State, Step, validate};
use super::{Answer, Engine, Options, Plan, Problem, Quality, Reason};

/// A ground task, with what is needed to put its plans in the problem's terms.
pub(super) struct Ground {
    pub(super) task: Task,
    pub(super) objective: Objective,
    pub(super) missing: Vec<MissingCost>,
}

const AT_ONCE: Duration = Duration::from_secs(1);

/// The best plan so far is still to be replayed and shown when a limit has ended the search.
pub(super) fn grace() -> Budget {
    Limits::default().timeout(Duration::from_millis(100)).start()
}

impl Problem {
    /// Finds a plan, proves that there is none, or says which limit stopped the search.
    ///
    /// No proof rests on a slip. It is an [`Error::Input`] at the slip if there is no plan and a
    /// type is broken or a cost is missing, and if the least cost is asked for and one is missing.
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        self.solve_for(&Quality::default(), options)
    }

    /// The same, for plans of some `quality`. It is an [`Error::Input`] if the plan to start from
    /// is not valid, or if the cost or the number of plans is out of range.
    pub fn solve_for(&self, quality: &Quality, options: &Options) -> Result<Answer, Error> {
        let budget = options.limits.start();
        match self.checked(quality, &budget) {
            Err(Error::Stopped(stop)) => Ok(Answer::unread(stop, options.engine, budget.elapsed())),
            checked => self.solve_within(&checked?, options, &budget),
        }
    }

    pub(crate) fn solve_within(
        &self,
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        quality.check_count()?;
        if quality.max_cost.is_some() && self.model.maximizes() {
            return Err("the metric is to be maximised, so a plan cannot be held to a most".into());
        }
        let before = budget.elapsed();
        let mut answer = if self.model.is_temporal() {
            Answer {
                epsilon: Some(self.model.epsilon.clone()),
                ..self.solve_in_time(quality, options, budget)?
            }
        } else {
            self.refined(self.attempt(None, quality, options, budget)?, quality, options, budget)?
        };
        // These proofs name no facts of their own.
        if let Outcome::Impossible(reason @ (Reason::Exhausted { .. } | Reason::Unsat { .. })) =
            &answer.outcome
        {
            let goal = State::without_facts(&self.model, budget)
                .explained(&self.model.goal, &Scope::new(&self.model.goal_variables, &[]));
            answer.detail.get_or_insert(format!("{reason} The goal is {goal}."));
        }
        let (paths, max_cost) = (self.paths.clone(), quality.max_cost.clone());
        Ok(Answer {
            paths,
            max_cost,
            after: self.after.clone(),
            elapsed: self.reading_time + (budget.elapsed() - before),
            ..answer
        })
    }

    /// Grounds and solves once. With a `bound`, the metric must be in that relation to that number.
    pub(super) fn attempt(
        &self,
        bound: Option<&(Relation, Number)>,
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let (before, least_cost) = (budget.elapsed(), options.proves_least_cost());
        let kept = match (quality.plans, &quality.first_plan) {
            (Some(_), _) if least_cost => Kept::All,
            (None, None) => Kept::Needed,
            _ => Kept::Relevant,
        };
        let grounded = ground(&self.model.compiled(false), kept, bound, budget);
        let grounding_time = self.reading_time + (budget.elapsed() - before);
        let unplanned = |outcome, detail| Answer {
            detail: Some(detail),
            ..Answer::new(outcome, options.engine, grounding_time)
        };
        let Grounded { made, objective, missing, undefined, .. } = match grounded {
            Ok(grounded) => grounded,
            Err(Halt { stop, during }) => return Ok(unplanned(stop.into(), during)),
        };
        let mut answer = match (made, &quality.max_cost) {
            (Made::Temporal(_), _) => unreachable!("the model is not temporal"),
            (Made::Unreachable(why), _) => {
                self.refuse_denial(&missing)?;
                unplanned(Outcome::Impossible(why.reason()), why.to_string())
            }
            (_, Some(most)) if bound.is_none() && !objective.is_exact => {
                // A plan to start from that is too dear would miss the new goal.
                let cost = quality.first_plan.as_ref().map(|it| validate(&self.model, it, budget));
                let is_within = cost.transpose()?.is_some_and(|it| it.cost.as_ref() <= Some(most));
                let first_plan = quality.first_plan.clone().filter(|_| is_within);
                let quality =
                    quality.in_other_terms(Some(most.clone()), first_plan, quality.on_plan);
                return self.attempt(
                    Some(&(Relation::AtMost, most.clone())),
                    &quality,
                    options,
                    budget,
                );
            }
            (Made::Task(task), _) => {
                if least_cost {
                    self.refuse_optimum(&missing)?;
                }
                let ground = Ground { task, objective, missing };
                let (found, last) = self.search(&ground, bound, quality, options, budget)?;
                self.replayed(&ground, found, last, budget)?
            }
        };
        if let Outcome::Impossible(reason) = &mut answer.outcome {
            if bound.is_some() {
                (*reason, answer.detail) = (Reason::max_cost(), None);
            } else {
                answer.warnings.extend(self.tell_of_undefined(&undefined));
            }
        }
        Ok(Answer { grounding_time, ..answer })
    }

    /// Puts `quality` in the terms of the ground task, and solves that. It also gives the best plan
    /// that was validated on the way, since a limit may leave no time to validate another.
    fn search(
        &self,
        ground @ Ground { task, objective, .. }: &Ground,
        bound: Option<&(Relation, Number)>,
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<(planning::Answer, Option<Plan>), Error> {
        let most = bound
            .map(|bound| &bound.1)
            .or(quality.max_cost.as_ref())
            .filter(|_| objective.is_sound);
        let max_cost = match most.map(|most| objective.units_within(&self.model.loss(most))) {
            Some(None) => {
                let denial = Outcome::Impossible(Reason::max_cost());
                return Ok((planning::Answer { engine: options.engine, ..denial.into() }, None));
            }
            units => units.flatten(),
        };
        options.check_heuristic(task)?;
        let first_plan = quality.first_plan.as_ref().map(|it| actions_for(task, it)).transpose()?;
        let goes_on = quality.improves || quality.plans.is_some() || options.proves_least_cost();
        let best = RefCell::new(None::<Plan>);
        let tell = |plan: &planning::Plan| {
            // A plan that came at once is about to be polished, and would be validated for nothing.
            let is_early = !goes_on && quality.on_plan.is_none() && budget.elapsed() < AT_ONCE;
            if is_early && objective.is_sound {
                return;
            }
            // A plan that fails here fails again at the end, unless it has been beaten.
            if let Ok(plan) = self.validated(ground, plan, None, &[budget, &grace()])
                && best.borrow().as_ref().is_none_or(|best| plan.loss < best.loss)
            {
                quality.on_plan.inspect(|tell| tell(&plan));
                best.replace(Some(plan));
            }
        };
        let show_cost = |units| self.model.loss(&objective.loss(units)).to_decimal();
        let mut quality = quality.in_other_terms(max_cost, first_plan.as_deref(), Some(&tell));
        quality.show_cost = Some(&show_cost);
        let mut options = options.clone();
        if !objective.is_sound {
            // The costs only guide. Better plans are found by bounding the metric.
            (quality.improves, options.least_cost) = (false, false);
            options.engine =
                if options.engine == Engine::Exact { Engine::Auto } else { options.engine };
        }
        Ok((task.solve_for_within(&quality, &options, budget)?, best.take()))
    }

    /// Fails if "no plan" could be due to a slip.
    pub(super) fn refuse_denial(&self, missing: &[MissingCost]) -> Result<(), Error> {
        let cause = || self.tell_of(missing, "and there is no plan without that action");
        self.slips.type_error.clone().or_else(cause).map_or(Ok(()), |slip| Err(slip.into()))
    }

    /// Fails if a cheaper plan could be barred by a slip.
    pub(super) fn refuse_optimum(&self, missing: &[MissingCost]) -> Result<(), Error> {
        let cause = self.tell_of(missing, "so no plan can be proved cheapest");
        cause.map_or(Ok(()), |slip| Err(slip.into()))
    }

    /// Names the functions that are read and have no value, if there are any.
    pub(super) fn tell_of_undefined(&self, undefined: &[String]) -> Option<String> {
        let doubt = format!(
            "the :init gives no value to {}, and nothing that reads a missing value can be used",
            undefined.join(", ")
        );
        undefined.first().map(|_| self.sources[1].point_at(self.model.init_span.clone(), doubt))
    }

    /// Names the missing costs, if there are any, at the `:init` that lacks them.
    pub(super) fn tell_of(&self, missing: &[MissingCost], consequence: &str) -> Option<String> {
        let (MissingCost { action, cost }, others) = missing.split_first()?;
        let also = if others.is_empty() { "" } else { ", and likewise for " };
        let message = format!(
            "{action} can be reached, but its cost {cost} has no value, {consequence}; \
             add (= {cost} NUMBER) to the :init{also}{}",
            others.iter().map(|other| &other.cost).format(", ")
        );
        Some(self.sources[1].point_at(self.model.init_span.clone(), message))
    }

    /// The answer for the ground task, in the problem's terms and with its plan validated.
    pub(super) fn replayed(
        &self,
        ground @ Ground { task, objective, missing }: &Ground,
        found: planning::Answer,
        known: Option<Plan>,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        if let Outcome::Impossible(_) = found.outcome {
            self.refuse_denial(missing)?;
        }
        let budgets = [budget, &grace()];
        let (mut plans, mut is_ranked) = (Vec::new(), objective.is_sound);
        let all = found.outcome.plan().into_iter().chain(found.plans.iter().skip(1));
        let ended = all.into_iter().try_for_each(|plan| {
            let own = self.validated(ground, plan, known.as_ref(), &budgets)?;
            is_ranked &= own.loss == objective.loss(plan.cost);
            plans.push(own);
            Ok(())
        });
        plans.sort_by_key(|plan| plan.loss.clone());
        // Where costs are rounded, the plan that the search likes best may not be.
        let is_better = |known: &Plan| {
            plans.first().is_none_or(|it| found.plans.is_empty() && known.loss < it.loss)
        };
        plans.splice(..0, known.filter(is_better));
        let (best, is_whole) = (plans.first().cloned(), ended.is_ok());
        plans.truncate(found.plans.len());
        let outcome = match ended {
            Ok(()) => found.outcome.map(|_| best.expect("there was a plan"), |reason| reason),
            Err(Error::Stopped(stop)) => match (best, &found.outcome) {
                (Some(plan), Outcome::Solved(_)) if found.engine != Engine::Exact => {
                    Outcome::Solved(plan)
                }
                (best, _) => Outcome::Unknown { stop, best },
            },
            Err(fault) => return Err(fault),
        };
        // An action whose cost is missing could be part of other plans, and of cheaper ones.
        let is_bound = missing.is_empty() && objective.is_sound && !self.model.maximizes();
        Ok(Answer {
            plans,
            is_ranked,
            has_every_plan: found.has_every_plan
                && is_whole
                && missing.is_empty()
                && objective.is_sound,
            lower_bound: found.lower_bound.filter(|_| is_bound).map(|units| objective.loss(units)),
            is_unconfirmed: found.is_unconfirmed,
            detail: found.obstacle,
            warnings: Vec::from_iter(self.tell_of(missing, "so the action is not used")),
            size: Some((task.fact_count(), task.action_count())),
            formula: found.statistics.formula_size(),
            paths: self.paths.clone(),
            ..Answer::new(outcome, found.engine, budget.elapsed())
        })
    }

    /// Replays a plan within the first budget, or else the second, unless it is the `known` one.
    fn validated(
        &self,
        Ground { task, objective, missing }: &Ground,
        plan: &planning::Plan,
        known: Option<&Plan>,
        [budget, grace]: &[&Budget; 2],
    ) -> Result<Plan, Error> {
        let names =
            plan.actions.iter().map(|&action| task.action_name(action).to_owned()).collect_vec();
        let expected = objective.loss(plan.cost);
        let cost = match known.filter(|known| known.steps == names) {
            Some(known) => known.cost.clone(),
            None => {
                let steps = names.iter().filter_map(|name| Step::listed(name)).collect_vec();
                let validation = validate(&self.model, &steps, budget)
                    .or_else(|stop| validate(&self.model, &steps, grace).or(Err(stop)))?;
                let is_right = |cost: &Number| match self.model.loss(cost).cmp(&expected) {
                    order if objective.is_exact => order.is_eq(),
                    order => order.is_ge() || !objective.is_sound,
                };
                validation.cost.clone().filter(is_right).ok_or_else(|| {
                    Error::solver(format!(
                        "the plan that was found is not valid, which is a fault in pegplan: it should cost {}. {}",
                        self.model.loss(&expected),
                        validation.message()
                    ))
                })?
            }
        };
        let is_optimal = plan.is_optimal
            && objective.is_sound
            && self.model.loss(&cost) == expected
            && (missing.is_empty() || plan.cost == 0);
        Ok(Plan { is_optimal, ..Plan::new(&self.model, names, cost) })
    }
}
