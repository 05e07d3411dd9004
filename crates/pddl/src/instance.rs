//! A PDDL problem as an instance, which gives it the exports and the experiments.

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::{Error, Limits};
use pegplan_planning as planning;
use pegplan_planning::temporal::Splitting;
use pegplan_planning::{CnfFile, Domain, Instance, Task};
use serde::Serialize;
use serde_json::{Map, Value};

use super::answer::DOMAIN;
use super::ground::{Grounded, Kept, Made, ground};
use super::keys::ProblemKeys;
use super::problem::Paths;
use super::solve::Ground;
use super::validate::{Step, validate};
use super::{Answer, Engine, Options, Problem};

impl Problem {
    /// An unreachable goal gives a task with no actions, and a temporal problem its simplest
    /// sequential task.
    fn ground_task(&self, budget: &Budget) -> Result<Ground, Stop> {
        let grounded = ground(&self.model.compiled(false), Kept::Needed, None, budget);
        let Grounded { made, objective, missing, clock, .. } =
            grounded.map_err(|halt| halt.stop)?;
        let task = match made {
            Made::Task(task) => task,
            Made::Temporal(timeline) => {
                timeline.sequential(Splitting::Few, true, budget)?.ok_or(Stop::Incomplete)?
            }
            Made::Unreachable(_) if self.model.is_temporal() => return Err(Stop::Incomplete),
            Made::Unreachable(why) => {
                let mut task = Task::builder(&self.model.name);
                let goal = task.fact(why.goal(), false);
                task.goal([goal]);
                let mut task = task.build().expect("it has nothing that could be wrong");
                planning::Trusted::knowledge_mut(&mut task).most_actions = Some(0);
                task
            }
        };
        self.scales.get_or_init(|| (objective.clone(), clock));
        Ok(Ground { task, objective, missing })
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
        self.numeric_task(budget)?.into_finite(budget)
    }

    fn numeric_task(&self, budget: &Budget) -> Result<Task, Stop> {
        Ok(self.ground_task(budget)?.task)
    }

    fn exported_task(&self, budget: &Budget, warn: &dyn Fn(String)) -> Result<Task, Stop> {
        let Ground { task, missing, .. } = self.ground_task(budget)?;
        let doubt = self.tell_of(&missing, "so the export lacks that action and proves nothing");
        doubt.into_iter().for_each(|doubt| warn(format!("warning: {doubt}")));
        task.into_finite(budget)
    }

    fn check_denial(&self, budget: &Budget) -> Result<(), Error> {
        self.refuse_denial(&self.ground_task(budget)?.missing)
    }

    fn stated_cost(&self, plan: &planning::Plan) -> f64 {
        if let Some((objective, _)) = self.scales.get().filter(|it| it.0.is_exact) {
            return self.model.loss(&objective.loss(plan.cost)).to_f64();
        }
        let budget = Limits::default().start();
        let cost = self.ground_task(&budget).ok().and_then(|Ground { task, .. }| {
            if self.model.is_temporal() {
                return Some(
                    self.scheduled(&task, &self.scales.get()?.1, &plan.actions, &budget)
                        .ok()??
                        .cost(),
                );
            }
            let steps = plan.actions.iter().filter_map(|&it| Step::listed(task.action_name(it)));
            validate(&self.model, &steps.collect_vec(), &budget).ok()?.cost()
        });
        cost.unwrap_or(f64::NAN)
    }

    fn can_beat(&self, plan: Option<&planning::Plan>, budget: &Budget) -> Result<bool, Stop> {
        // No answer says that a solver's plan is shortest, but a MaxSAT solver's may be cheapest.
        if plan.is_some_and(|plan| !plan.is_optimal) {
            return Ok(false);
        }
        let options = Options::default().least_cost(plan.is_some());
        let own = self
            .numeric_task(budget)?
            .solve_within(&options, budget)
            .or(Err(Stop::Incomplete))?
            .outcome;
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
        let ground = self.ground_task(budget)?;
        if found.outcome.plan().is_some_and(|plan| plan.is_optimal && plan.cost > 0) {
            self.refuse_optimum(&ground.missing)?;
        }
        self.replayed(&ground, found, None, budget)
    }

    fn warnings_of(answer: &Answer) -> Vec<String> {
        answer.warnings().iter().map(|doubt| format!("warning: {doubt}")).collect()
    }

    fn ending(answer: &Answer) -> Ending {
        answer.outcome.ending()
    }
}
