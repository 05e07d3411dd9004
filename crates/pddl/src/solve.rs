//! Grounds a problem, hands it to the planner, and replays the plan that comes back.

use std::cell::Cell;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::{Error, Limits, Outcome};
use pegplan_planning as planning;
use pegplan_planning::{CnfFile, Domain, Export, Instance, Task};
use serde::Serialize;
use serde_json::{Map, Value};

use super::answer::DOMAIN;
use super::cost::Cost;
use super::ground::{Grounded, Halt, Kept, MissingCost, ground};
use super::keys::ProblemKeys;
use super::problem::Paths;
use super::quality::{Checked, actions_for};
use super::validate::{Step, validate};
use super::{Answer, Engine, Options, Plan, Problem, Quality, Reason};

const AT_ONCE: Duration = Duration::from_secs(1);

/// The best plan so far is still to be replayed and shown when a limit has ended the search.
fn grace() -> Budget {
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
        let before = budget.elapsed();
        let clock = || self.reading_time + (budget.elapsed() - before);
        let least_cost = options.least_cost || options.engine == Engine::Exact;
        let kept = match (quality.plans, &quality.first_plan) {
            (Some(_), _) if least_cost => Kept::All,
            (None, None) => Kept::Needed,
            _ => Kept::Relevant,
        };
        let grounded = ground(&self.model, kept, budget);
        let grounding_time = clock();
        let unplanned = |outcome, detail| Answer {
            detail: Some(detail),
            ..Answer::new(outcome, options.engine, clock())
        };
        let answer = match grounded {
            Err(Halt { stop, during }) => unplanned(stop.into(), during),
            Ok((Grounded::Unreachable(why), missing)) => {
                self.refuse_denial(&missing)?;
                unplanned(Outcome::Impossible(why.reason()), why.to_string())
            }
            Ok((Grounded::Task(task), missing)) => {
                if least_cost {
                    self.refuse_optimum(&missing)?;
                }
                let (found, last) = self.search(&task, &missing, quality, options, budget)?;
                let is_inexpressible = options.engine == Engine::Sat
                    && found.outcome.stop() == Some(Stop::Incomplete)
                    && Export::new(&task, &options.sat_options().recipe, 0, budget)
                        .is_err_and(|stop| stop == Stop::Incomplete);
                let during = "encoding recursive derived predicates, which SAT cannot express";
                let detail = is_inexpressible.then(|| during.into());
                Answer { detail, ..self.replayed(&task, &missing, found, last, budget)? }
            }
        };
        let (paths, max_cost) = (self.paths.clone(), quality.max_cost);
        Ok(Answer { paths, max_cost, grounding_time, elapsed: clock(), ..answer })
    }

    /// Puts `quality` in the terms of the ground task, and solves that. It also gives the last plan
    /// that was validated on the way, since a limit may leave no time to validate another.
    fn search(
        &self,
        task: &Task,
        missing: &[MissingCost],
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<(planning::Answer, Option<Plan>), Error> {
        let max_cost = match quality.max_cost.map(|most| self.units_within(most)) {
            Some(None) => {
                let denial = Outcome::Impossible(Reason::max_cost());
                return Ok((planning::Answer { engine: options.engine, ..denial.into() }, None));
            }
            units => units.flatten(),
        };
        let first_plan = quality.first_plan.as_ref().map(|it| actions_for(task, it)).transpose()?;
        let goes_on = quality.improves
            || quality.plans.is_some()
            || options.least_cost
            || options.engine == Engine::Exact;
        let last = Cell::new(None);
        let tell = |plan: &planning::Plan| {
            // A plan that came at once is about to be polished, and would be validated for nothing.
            if !goes_on && quality.on_plan.is_none() && budget.elapsed() < AT_ONCE {
                return;
            }
            // A plan that fails here fails again at the end, unless it has been beaten.
            if let Ok(plan) = self.validated(task, missing, plan, None, &[budget, &grace()]) {
                quality.on_plan.inspect(|tell| tell(&plan));
                last.set(Some(plan));
            }
        };
        let show_cost = |units| self.cost_of(units).to_string();
        let quality = quality.in_other_terms(max_cost, first_plan.as_deref(), Some(&tell));
        let quality = planning::Quality { show_cost: Some(&show_cost), ..quality };
        Ok((task.solve_for_within(&quality, options, budget)?, last.take()))
    }

    /// An unreachable goal gives a task with no actions.
    fn ground_task(&self, budget: &Budget) -> Result<(Task, Vec<MissingCost>), Stop> {
        match ground(&self.model, Kept::Needed, budget).map_err(|halt| halt.stop)? {
            (Grounded::Task(task), missing) => Ok((*task, missing)),
            (Grounded::Unreachable(why), missing) => {
                let mut task = Task::builder(&self.model.name);
                let goal = task.fact(why.goal(), false);
                task.goal([goal]);
                let mut task = task.build().expect("it has nothing that could be wrong");
                planning::Trusted::knowledge_mut(&mut task).most_actions = Some(0);
                Ok((task, missing))
            }
        }
    }

    /// Fails if "no plan" could be due to a slip.
    fn refuse_denial(&self, missing: &[MissingCost]) -> Result<(), Error> {
        let cause = || self.tell_of(missing, "and there is no plan without that action");
        self.slips.type_error.clone().or_else(cause).map_or(Ok(()), |slip| Err(slip.into()))
    }

    /// Fails if a cheaper plan could be barred by a slip.
    fn refuse_optimum(&self, missing: &[MissingCost]) -> Result<(), Error> {
        let cause = self.tell_of(missing, "so no plan can be proved cheapest");
        cause.map_or(Ok(()), |slip| Err(slip.into()))
    }

    /// Names the missing costs, if there are any, at the `:init` that lacks them.
    fn tell_of(&self, missing: &[MissingCost], consequence: &str) -> Option<String> {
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
    fn replayed(
        &self,
        task: &Task,
        missing: &[MissingCost],
        found: planning::Answer,
        last: Option<Plan>,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        if let Outcome::Impossible(_) = found.outcome {
            self.refuse_denial(missing)?;
        }
        let budgets = [budget, &grace()];
        let mut plans = Vec::new();
        let all = found.outcome.plan().into_iter().chain(found.plans.iter().skip(1));
        let ended = all.into_iter().try_for_each(|plan| {
            self.validated(task, missing, plan, last.as_ref(), &budgets)
                .map(|plan| plans.push(plan))
        });
        if plans.is_empty() {
            plans.extend(last);
        }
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
        let lower_bound = found.lower_bound.filter(|_| missing.is_empty());
        Ok(Answer {
            plans,
            has_every_plan: found.has_every_plan && is_whole && missing.is_empty(),
            lower_bound: lower_bound.map(|units| self.cost_of(units)),
            is_unconfirmed: found.is_unconfirmed,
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
        task: &Task,
        missing: &[MissingCost],
        plan: &planning::Plan,
        known: Option<&Plan>,
        [budget, grace]: &[&Budget; 2],
    ) -> Result<Plan, Error> {
        let names =
            plan.actions.iter().map(|&action| task.action_name(action).to_owned()).collect_vec();
        let is_optimal = plan.is_optimal && (missing.is_empty() || plan.cost == 0);
        if let Some(known) = known.filter(|known| known.steps == names) {
            return Ok(Plan { is_optimal, ..known.clone() });
        }
        let steps = names.iter().filter_map(|name| Step::listed(name)).collect_vec();
        let validation = validate(&self.model, &steps, budget)
            .or_else(|stop| validate(&self.model, &steps, grace).or(Err(stop)))?;
        let (cost, has_metric) = (self.cost_of(plan.cost), self.model.initial_cost.is_some());
        if validation.cost != Some(cost) {
            return Err(Error::solver(format!(
                "the plan that was found is not valid, which is a fault in pegplan: it should cost {cost}. {}",
                validation.message()
            )));
        }
        Ok(Plan { steps: names, cost, has_metric, is_optimal })
    }

    /// What a cost of the ground task stands for.
    fn cost_of(&self, units: u64) -> Cost {
        self.model.initial_cost.unwrap_or_default().plus(self.model.cost_unit.times(units))
    }
}

impl Instance for Problem {
    fn to_json(&self) -> String {
        planning::tagged(Self::NAME, &self.paths)
    }

    fn to_standalone_json(&self) -> String {
        #[derive(Serialize)]
        struct ProblemRecord<'a> {
            #[serde(flatten)]
            paths: &'a Paths,
            domain_text: &'a str,
            problem_text: &'a str,
        }
        let [domain_text, problem_text] = self.sources.each_ref().map(|source| &*source.text);
        planning::tagged(
            Self::NAME,
            ProblemRecord { paths: &self.paths, domain_text, problem_text },
        )
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        self.ground_task(budget).map(|(task, _)| task)
    }

    fn exported_task(&self, budget: &Budget, warn: &dyn Fn(String)) -> Result<Task, Stop> {
        let (task, missing) = self.ground_task(budget)?;
        let doubt = self.tell_of(&missing, "so the export lacks that action and proves nothing");
        doubt.into_iter().for_each(|doubt| warn(format!("warning: {doubt}")));
        Ok(task)
    }

    fn check_denial(&self, budget: &Budget) -> Result<(), Error> {
        self.refuse_denial(&self.ground_task(budget)?.1)
    }

    fn stated_cost(&self, plan: &planning::Plan) -> f64 {
        self.cost_of(plan.cost).to_f64()
    }

    fn can_beat(&self, plan: Option<&planning::Plan>, budget: &Budget) -> Result<bool, Stop> {
        // No answer says that a solver's plan is shortest, but a MaxSAT solver's may be cheapest.
        if plan.is_some_and(|plan| !plan.is_optimal) {
            return Ok(false);
        }
        let options = Options::default().least_cost(plan.is_some());
        let own =
            self.task(budget)?.solve_within(&options, budget).or(Err(Stop::Incomplete))?.outcome;
        let is_better = own.plan().is_some_and(|own| plan.is_none_or(|plan| own.cost < plan.cost));
        own.stop().filter(|_| !is_better).map_or(Ok(is_better), Err)
    }
}

impl Domain for Problem {
    const NAME: &str = DOMAIN;
    type Engine = Engine;
    type Answer = Answer;

    fn from_json(keys: Map<String, Value>) -> Result<Self, String> {
        let keys: ProblemKeys = serde_json::from_value(keys.into()).map_err(|it| it.to_string())?;
        keys.resolve(&Limits::default().start()).map_err(|fault| fault.to_string())
    }

    fn answer(&self, options: &Options) -> Result<Answer, Error> {
        self.solve(options)
    }

    fn decoded(
        &self,
        found: planning::Answer,
        _: &CnfFile,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let (task, missing) = self.ground_task(budget)?;
        if found.outcome.plan().is_some_and(|plan| plan.is_optimal && plan.cost > 0) {
            self.refuse_optimum(&missing)?;
        }
        self.replayed(&task, &missing, found, None, budget)
    }

    fn warnings_of(answer: &Answer) -> Vec<String> {
        answer.warnings().iter().map(|doubt| format!("warning: {doubt}")).collect()
    }

    fn ending(answer: &Answer) -> Ending {
        answer.outcome.ending()
    }
}
