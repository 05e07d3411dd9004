//! Solving a task that was posed from outside the crate.

use std::sync::LazyLock;

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Outcome, SolverError, Status};

use super::horizons::SatRun;
use super::search::turns::{Finder, Member, Placed};
use super::search::{self, Aim};
use super::work::{MILLISECOND, Work};
use super::{Answer, Engine, Heuristic, Plan, Quality, SatOptions, Task};

/// SAT's part in `auto`, on the scale of the searches' shares. Its units are slower than theirs on
/// large formulas, so this comes to about a third of the time. It joins after the first few
/// milliseconds, in which a search solves most small tasks.
const SAT_SHARE: Work = 90;
const SAT_JOINS_AT: Work = 5 * MILLISECOND;

/// The engine and limits for [`Task::solve`].
pub type Options = crate::options::Options<Engine>;

impl Options {
    /// Asks for the cheapest plan, as [`Engine::Exact`] does. Another engine only finds the first
    /// plan, which is then beaten or proved cheapest.
    pub fn least_cost(self, least_cost: bool) -> Self {
        Self { least_cost, ..self }
    }

    /// Asks for the cheapest plan, to be proved by A* with this heuristic and no other.
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self { least_cost: true, heuristic: Some(heuristic), ..self }
    }

    /// Fails if the heuristic that is named cannot serve `task`.
    #[doc(hidden)]
    pub fn check_heuristic(&self, task: &Task) -> Result<(), String> {
        let is_classical = task.numbers.is_empty() && task.timing.is_none();
        if self.heuristic == Some(Heuristic::Abstractions) && !is_classical {
            return Err(
                "the heuristic abstractions cannot take time or numeric fluents; use lm-cut".into(),
            );
        }
        Ok(())
    }

    /// Whether the cheapest plan is asked for, in either way.
    #[doc(hidden)]
    pub fn proves_least_cost(&self) -> bool {
        self.least_cost || self.engine == Engine::Exact
    }
}

impl Task {
    /// Finds a plan, proves that there is none, or says which limit stopped the search.
    pub fn solve(&self, options: &Options) -> Result<Answer, SolverError> {
        self.solve_within(options, &options.limits.start())
    }

    /// The same, for plans of some `quality`.
    ///
    /// It is an [`Error::Input`] if the plan to start from is not valid, or if the number of plans
    /// is out of range.
    pub fn solve_for(&self, quality: &Quality, options: &Options) -> Result<Answer, Error> {
        quality.check_count()?;
        options.check_heuristic(self)?;
        let checked = quality.first_plan.map(|plan| self.validate(plan)).transpose();
        checked.map_err(|fault| format!("the plan to start from is not valid: {fault}"))?;
        Ok(self.solve_for_within(quality, options, &options.limits.start())?)
    }

    /// As [`Self::solve`], on a clock that is already running.
    #[doc(hidden)]
    pub fn solve_within(&self, options: &Options, budget: &Budget) -> Result<Answer, SolverError> {
        self.solve_for_within(&Quality::default(), options, budget)
    }

    /// As [`Self::solve_for`], with a `quality` that has been checked.
    #[doc(hidden)]
    pub fn solve_for_within(
        &self,
        quality: &Quality,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, SolverError> {
        let least_cost = options.proves_least_cost();
        let heuristic = options.heuristic.filter(|_| least_cost);
        let mut aim = Aim { quality, first_plan: None, least_cost, heuristic, seed: options.seed };
        // The searches report their progress, and would only take turns with SAT's reports.
        let silent = budget.share(1);
        let suits_sat =
            self.numbers.is_empty() && self.timing.as_ref().is_none_or(|it| !it.can_fail);
        let untimed = (suits_sat && self.timing.is_some()).then(|| self.untimed());
        let (mut others, mut statistics) = (Vec::new(), None);
        match (quality.first_plan, options.engine) {
            (Some(plan), _) => aim.first_plan = Some((plan.to_vec(), Engine::Greedy)),
            (None, Engine::Sat) => {
                let answer = self.unless_timed(self.solve_by_sat(&options.sat_options(), budget)?);
                match &answer.outcome {
                    Outcome::Solved(plan) if aim.goes_on_from(plan) => {
                        aim.first_plan = Some((plan.actions.clone(), Engine::Sat));
                        statistics = Some(answer.statistics);
                    }
                    outcome => {
                        quality.on_plan.zip(outcome.plan()).inspect(|(tell, plan)| tell(plan));
                        return Ok(answer);
                    }
                }
            }
            (None, Engine::Greedy) => {}
            (None, _) if !suits_sat => {}
            (None, Engine::Auto | Engine::Exact) => {
                others.push(untimed.as_ref().unwrap_or(self).sat_member(&silent))
            }
        }
        let mut answer = self.unless_timed(search::solve(self, aim, others, budget)?);
        answer.statistics = statistics.unwrap_or(answer.statistics);
        if least_cost && answer.outcome.status() != Status::Impossible {
            answer.engine = Engine::Exact;
        } else if answer.outcome.stop().is_some() {
            answer.engine = options.engine;
        }
        Ok(answer)
    }

    fn untimed(&self) -> Self {
        let mut copy = self.clone();
        copy.timing = None;
        copy
    }

    /// That a task which stands for a temporal one has no plan proves nothing about that one.
    fn unless_timed(&self, answer: Answer) -> Answer {
        let is_void = self.timing.is_some() && answer.outcome.status() == Status::Impossible;
        if is_void { Answer { outcome: Stop::Incomplete.into(), ..answer } } else { answer }
    }

    /// The method that takes turns with the heuristic searches in `auto`.
    fn sat_member<'a>(&'a self, budget: &'a Budget) -> Member<'a> {
        static USUAL: LazyLock<SatOptions> =
            LazyLock::new(|| Options::default().sat_options().into_owned());
        let method = Placed::Here(Box::new(SatRun::new(self, &USUAL, budget)));
        Member::new(
            Finder { engine: Engine::Sat, is_hasty: true, is_endless: false },
            SAT_SHARE,
            SAT_JOINS_AT,
            method,
        )
    }

    fn solve_by_sat(&self, sat: &SatOptions, budget: &Budget) -> Result<Answer, SolverError> {
        let is_classical = self.numbers.is_empty() && self.timing.is_none();
        let finite = (!is_classical).then(|| self.untimed().into_finite(budget));
        let finite = match finite.transpose() {
            Ok(finite) => finite,
            Err(stop) => return Ok(stop.into()),
        };
        let encoded = finite.as_ref().unwrap_or(self);
        let mut answer = sat.find_plan_or_loss(encoded, budget)?;
        answer.obstacle = encoded.obstacle_to_sat();
        if let Outcome::Solved(plan) = &mut answer.outcome {
            *plan = Plan::new(self, std::mem::take(&mut plan.actions), plan.is_best);
            // An outside solver's word that a plan is shortest is not worth the time of a check.
            plan.is_best &= sat.solver.is_built_in();
            plan.is_optimal |= plan.is_best && self.has_equal_costs();
        }
        sat.confirmed(answer, |plan, budget| self.can_beat(plan, budget), budget)
    }

    fn has_equal_costs(&self) -> bool {
        self.actions().map(|action| action.cost()).all_equal() && !self.numbers.has_charges()
    }

    /// Whether our own engines find a shorter plan than `plan`, or any if that is `None`.
    pub fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        let options = Options::default().least_cost(plan.is_some());
        let answer = self.solve_within(&options, budget).map_err(|_| Stop::Incomplete)?;
        let length = plan.map_or(usize::MAX, |plan| plan.actions.len());
        match answer.outcome {
            found if found.plan().is_some_and(|own| own.actions.len() < length) => Ok(true),
            Outcome::Impossible(_) => Ok(false),
            // The cheapest plan is a shortest where every action costs the same, and not nothing.
            Outcome::Solved(own) if length == 0 || own.cost > 0 && self.has_equal_costs() => {
                Ok(false)
            }
            Outcome::Solved(_) => Err(Stop::Incomplete),
            Outcome::Unknown { stop, .. } => Err(stop),
        }
    }
}
