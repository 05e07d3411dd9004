//! Plans for a problem with durative actions or timed facts.
//!
//! Each search is of a sequential task that lacks some of the problem's plans, and its sequence is
//! then given times. So "impossible" comes only from the two proofs, which allow for any overlap.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Outcome};
use pegplan_planning::temporal::{Missed, Scheduled, Splitting, Timeline};
use pegplan_planning::{self as planning, ActionId, Number, Task};

use super::ground::{Clock, Grounded, Halt, Kept, Made, Objective, ground};
use super::quality::Checked;
use super::solve::grace;
use super::validate::{Spacing, Step, validate};
use super::{Answer, Engine, Options, Plan, Problem, Reason};

/// One search for a temporal plan.
struct Planner<'a> {
    problem: &'a Problem,
    quality: &'a Checked<'a>,
    options: &'a Options,
    budget: &'a Budget,
    clock: Clock,
    objective: Objective,
    /// The best valid plan so far, or the planner's own fault.
    best: RefCell<Result<Option<Plan>, Error>>,
}

impl Problem {
    pub(super) fn solve_in_time(
        &self,
        quality: &Checked,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let before = budget.elapsed();
        let grounded = ground(&self.model.compiled(false), Kept::Relevant, None, budget);
        let grounding_time = self.reading_time + (budget.elapsed() - before);
        let answer = |outcome, detail| Answer {
            detail,
            ..Answer::new(outcome, options.engine, grounding_time)
        };
        let Grounded { made, objective, clock, missing, undefined } = match grounded {
            Ok(grounded) => grounded,
            Err(Halt { stop, during }) => return Ok(answer(stop.into(), Some(during))),
        };
        let best =
            quality.first_plan.as_ref().map(|it| self.plan_of(it.clone(), budget)).transpose()?;
        let best = RefCell::new(Ok(
            best.filter(|it| quality.max_cost.as_ref().is_none_or(|most| it.cost <= *most))
        ));
        let planner = Planner { problem: self, quality, options, budget, clock, objective, best };
        let mut found = answer(Stop::Incomplete.into(), None);
        let stop = match planner.run(made, &mut found) {
            Err(Error::Stopped(stop)) => Some(stop),
            ended => ended.map(|()| None)?,
        };
        found.warnings.extend(self.tell_of(&missing, "so the action is not used"));
        let Some(mut best) = planner.best.into_inner()? else {
            if found.outcome.reason().is_some() {
                self.refuse_denial(&missing)?;
                found.warnings.extend(self.tell_of_undefined(&undefined));
            }
            let detail = found.detail.filter(|_| stop.is_none_or(|it| it == Stop::Incomplete));
            return Ok(Answer {
                outcome: stop.map_or(found.outcome, Outcome::from),
                detail,
                ..found
            });
        };
        best.is_optimal = found.lower_bound.as_ref().is_some_and(|bound| best.cost <= *bound)
            && missing.is_empty();
        found.plans.insert(0, best.clone());
        let multiset = |plan: &Plan| plan.steps.iter().cloned().sorted().collect_vec();
        let plans =
            found.plans.into_iter().sorted_by_key(|plan| plan.loss.clone()).unique_by(multiset);
        found.plans = plans.take(quality.plans.unwrap_or(0)).collect();
        let is_unproved =
            options.proves_least_cost() && (!best.is_optimal || quality.plans > Some(1));
        let stop = stop.filter(|&it| is_unproved || it == Stop::Cancelled && quality.improves);
        found
            .lower_bound
            .take_if(|_| !(quality.improves || options.proves_least_cost()) || !missing.is_empty());
        found.detail = (is_unproved && stop.is_none())
            .then(|| "no better plan was found, but with time that is no proof".into());
        Ok(match stop.or(is_unproved.then_some(Stop::Incomplete)) {
            Some(stop) => Answer { outcome: Outcome::Unknown { stop, best: Some(best) }, ..found },
            None => Answer { outcome: Outcome::Solved(best), ..found },
        })
    }

    /// The plan of a sequence of actions of `task`, if they can be given times.
    pub(super) fn scheduled(
        &self,
        task: &Task,
        clock: &Clock,
        actions: &[ActionId],
        budget: &Budget,
    ) -> Result<Option<Plan>, Error> {
        // Those that watch over constraints are no steps of the problem.
        let is_own = |it: &Scheduled| !task.action_name(it.action).contains('#');
        let steps_of = |all: &[Scheduled]| {
            let steps = all.iter().filter(|it| is_own(it)).filter_map(|it| {
                let (time, duration) =
                    (Some(clock.time(it.start)), it.duration.map(|it| clock.time(it)));
                Some(Step { time, duration, ..Step::listed(task.action_name(it.action))? })
            });
            steps.collect_vec()
        };
        let mut spacing = None;
        let too_close = |all: &[Scheduled]| {
            let places = all.iter().positions(is_own).collect_vec();
            let time = |step: usize, side| {
                let Scheduled { start, duration, .. } = all[places[step]];
                clock.time(start + duration.filter(|_| side == 1).unwrap_or(0))
            };
            let spacing =
                spacing.get_or_insert_with(|| Spacing::new(&self.model, &steps_of(all), budget));
            let delays = spacing.iter().flat_map(|spacing| spacing.delays(time));
            delays.map(|(step, side, until)| (places[step], side, clock.ticks(&until))).collect()
        };
        let all = task.schedule(actions, too_close, budget);
        spacing.transpose()?;
        let Some(all) = all else { return Ok(budget.check().map(|()| None)?) };
        let steps = steps_of(&all).into_iter().sorted_by(|one, other| one.time.cmp(&other.time));
        self.plan_of(steps.collect(), budget).map(Some)
    }

    /// Replays steps that should be a plan.
    fn plan_of(&self, steps: Vec<Step>, budget: &Budget) -> Result<Plan, Error> {
        let validation = validate(&self.model, &steps, budget)?;
        let (Some(cost), Some(makespan)) = (validation.cost.clone(), validation.makespan.clone())
        else {
            let why = validation.message();
            return Err(Error::solver(format!(
                "the plan that was found is not valid, which is a fault in pegplan. {why}"
            )));
        };
        let is_durative = |step: &Step| {
            self.model.schemas.iter().any(|it| it.name == step.name && it.durative.is_some())
        };
        let times = steps.iter().map(|it| {
            (it.time.clone().unwrap_or_default(), it.duration.clone().filter(|_| is_durative(it)))
        });
        let mut plan = Plan::new(&self.model, steps.iter().map(Step::to_string).collect(), cost);
        if self.model.metric.is_none() {
            plan.loss = makespan.clone();
        }
        Ok(Plan { schedule: Some((times.collect(), makespan)), ..plan })
    }
}

impl Planner<'_> {
    /// Tries each way to search in turn, and the proofs between them. It fills in all of `answer`
    /// but the best plan.
    fn run(&self, made: Made, answer: &mut Answer) -> Result<(), Error> {
        let for_proof = |made| match self.problem.model.constraints.is_empty() {
            true => Ok((made, self.clock.clone())),
            false => ground(&self.problem.model.compiled(true), Kept::Relevant, None, self.budget)
                .map(|it| (it.made, it.clock))
                .map_err(|halt| halt.stop),
        };
        let own = if let Made::Temporal(timeline) = &made { Some(timeline.clone()) } else { None };
        let (relaxed, clock) = for_proof(made)?;
        let refute = |answer: &mut Answer, reason: Reason, why: String| {
            match clock.is_faithful {
            true => (answer.outcome, answer.detail) = (Outcome::Impossible(reason), Some(why)),
            false => answer.detail = Some("no plan was found, but not every duration was tried for the actions that read their own".into()),
        }
        };
        let relaxed = match relaxed {
            Made::Temporal(timeline) => timeline,
            Made::Unreachable(why) => {
                refute(answer, why.reason(), why.to_string());
                return Ok(());
            }
            Made::Task(_) => unreachable!("the model is temporal"),
        };
        match relaxed.least_makespan(self.budget)? {
            Ok(ticks) => {
                answer.lower_bound = self
                    .objective
                    .least_loss(&clock.time(ticks))
                    .filter(|_| clock.is_faithful && !self.problem.model.maximizes())
            }
            Err(Missed { goal, deadline }) => {
                let reason = match deadline {
                    Some((action, needs, time)) => {
                        Reason::deadline(goal, action, needs, clock.time(time).to_decimal())
                    }
                    None => Reason::unreachable(goal, None),
                };
                let why = match &reason {
                    Reason::Unreachable { goal, .. } => format!(
                        "The goal needs {goal}, which cannot be reached even if nothing is ever deleted."
                    ),
                    _ => reason.to_string(),
                };
                refute(answer, reason, why);
                return Ok(());
            }
        }
        if answer
            .lower_bound
            .as_ref()
            .zip(self.quality.max_cost.as_ref())
            .is_some_and(|(least, most)| least > most)
        {
            answer.outcome = Outcome::Impossible(Reason::max_cost());
            return Ok(());
        }
        for splitting in [Splitting::Few, Splitting::FewWithTimes, Splitting::All] {
            own.as_ref().map(|own| self.search(own, splitting, answer)).transpose()?;
            let has_plan = !matches!(&*self.best.borrow(), Ok(None));
            if has_plan && !(self.quality.improves || self.options.proves_least_cost()) {
                break;
            }
            if !has_plan && splitting == Splitting::Few {
                let options = Options::default().engine(Engine::Greedy);
                if let Outcome::Impossible(reason) =
                    relaxed.untimed()?.solve_within(&options, self.budget)?.outcome
                {
                    refute(
                        answer,
                        reason.clone(),
                        format!("There is none even if times are ignored. {reason}"),
                    );
                    return Ok(());
                }
            }
        }
        answer.detail.get_or_insert(
            "no plan was found in which no action overlaps itself, and that is no proof".into(),
        );
        Ok(())
    }

    fn search(
        &self,
        timeline: &Arc<Timeline>,
        splitting: Splitting,
        answer: &mut Answer,
    ) -> Result<(), Error> {
        let Self { problem, quality, options, budget, .. } = *self;
        let Some(task) = timeline.sequential(splitting, quality.max_cost.is_none(), budget)? else {
            return Ok(());
        };
        let plan_of = |plan: &planning::Plan| {
            let within =
                |budget: &Budget| problem.scheduled(&task, &self.clock, &plan.actions, budget);
            let plan = within(budget).or_else(|fault| {
                if matches!(fault, Error::Stopped(_)) { within(&grace()) } else { Err(fault) }
            })?;
            Ok::<_, Error>(
                plan.filter(|plan| quality.max_cost.as_ref().is_none_or(|most| plan.cost <= *most)),
            )
        };
        let tell = |plan: &planning::Plan| match (plan_of(plan), &mut *self.best.borrow_mut()) {
            (Ok(Some(plan)), Ok(best))
                if best.as_ref().is_none_or(|best| plan.loss < best.loss) =>
            {
                quality.on_plan.inspect(|tell| tell(&plan));
                *best = Some(plan);
            }
            (Err(fault @ Error::Solver(_)), best) => *best = Err(fault),
            _ => {}
        };
        let most = quality.max_cost.as_ref().filter(|_| problem.model.metric.is_some());
        let most = most.and_then(|most| self.objective.units_within(most));
        let objective = &self.objective;
        let show_cost = |units| problem.model.loss(&objective.loss(units)).to_decimal();
        let wishes = quality.in_other_terms(most, None, Some(&tell as &dyn Fn(&_)));
        let mut wishes = wishes.improve(quality.improves || options.proves_least_cost());
        wishes.show_cost = Some(&show_cost);
        let engine = if options.engine == Engine::Exact { Engine::Auto } else { options.engine };
        options.check_heuristic(&task)?;
        let found = task.solve_for_within(
            &wishes,
            &options.clone().engine(engine).least_cost(false),
            budget,
        )?;
        answer.plans.extend(found.plans.iter().filter_map(|plan| plan_of(plan).ok().flatten()));
        (answer.engine, answer.detail) = (found.engine, found.obstacle);
        answer.size.get_or_insert((task.fact_count(), task.action_count()));
        let stop = found.outcome.stop().filter(|&stop| stop != Stop::Incomplete);
        Ok(stop.map_or_else(|| if wishes.improves { budget.check() } else { Ok(()) }, Err)?)
    }
}

impl Plan {
    /// When each step starts and how long it lasts, if the problem has durative actions or timed
    /// facts. A step that takes no time lasts 0.
    pub fn times(&self) -> Option<Vec<(f64, f64)>> {
        let time = |(start, duration): &(Number, Option<Number>)| {
            (start.to_f64(), duration.as_ref().map_or(0.0, Number::to_f64))
        };
        self.schedule.as_ref().map(|it| it.0.iter().map(time).collect())
    }

    /// When the last step of such a plan ends.
    pub fn makespan(&self) -> Option<f64> {
        self.schedule.as_ref().map(|it| it.1.to_f64())
    }
}
