//! A problem as the planner is given it.

use std::time::Duration;

use pegplan_base::limits::{Budget, NO_TIMEOUT, PLAN_TIMEOUT, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::text::{counted, quoted};
use pegplan_base::{Error, SolverError};
use pegplan_planning as planning;
use pegplan_planning::{CnfFile, Domain, Instance, Plan, SatOptions, Task};
use serde_json::{Map, Value};

use super::{descend, finishes, outcome, pegs_left, task};
use crate::json::{ProblemKeys, ProblemRecord};
use crate::{Answer, Engine, Options, Problem, Status};

/// Where the problem seeks the fewest pegs, its task asks for the fewest that the class allows, and
/// its search for the fewest that can be reached.
#[derive(Clone, Debug)]
pub struct Question {
    pub problem: Problem,
}

impl Question {
    fn most_pegs(&self) -> usize {
        self.problem.rules.pegs.unwrap_or_else(|| self.problem.class_bound())
    }
}

impl Instance for Question {
    fn to_json(&self) -> String {
        planning::tagged(Self::NAME, ProblemRecord::new(&self.problem))
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        budget.check().map(|()| task(&self.problem, self.most_pegs()))
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        let problem = &self.problem;
        let most_pegs = match plan.map(|plan| pegs_left(problem, plan)) {
            _ if plan.is_none() && problem.seeks_fewest() && !problem.is_plain() => usize::MAX,
            None => self.most_pegs(),
            Some(left) if problem.goal.is_none() && left > self.most_pegs() => left - 1,
            Some(_) => return Ok(false),
        };
        let better = problem.leaving(problem.goal.is_none().then_some(most_pegs));
        let own = better.solve_within(&Options::default(), budget).or(Err(Stop::Incomplete))?;
        own.stop().map_or(Ok(own.status() == Status::Solved), Err)
    }

    fn search_by_sat(
        &self,
        options: &SatOptions,
        budget: &Budget,
    ) -> Result<planning::Answer, SolverError> {
        let problem = &self.problem;
        if !problem.seeks_fewest() {
            planning::find_plan(&task(problem, self.most_pegs()), options, budget)
        } else if !problem.is_plain() {
            finishes::fewest_under_rules(problem, options, budget)
        } else if options.recipe.pagoda && options.is_built_in() && options.steps.is_none() {
            finishes::fewest_pegs(problem, options, budget)
        } else {
            descend(problem, problem.class_bound(), Vec::new(), options, budget)
        }
    }
}

impl Domain for Question {
    const NAME: &str = "solitaire";
    type Engine = Engine;
    type Answer = Answer;

    fn from_json(keys: Map<String, Value>) -> Result<Self, String> {
        const KEYS: [&str; 12] = [
            "board", "lattice", "shape", "start", "vacant", "puzzle", "goal", "finalist", "sweep",
            "fixed", "free", "pegs",
        ];
        if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("unknown key {}; solitaire has {}", quoted(key), KEYS.join(", ")));
        }
        let stated = ProblemKeys::of_request(keys)?.resolve().map_err(|error| error.to_string())?;
        Ok(Self { problem: stated.problem })
    }

    fn answer(&self, options: &Options) -> Result<Answer, Error> {
        self.problem.solve(options)
    }

    fn decoded(
        &self,
        found: planning::Answer,
        _: &CnfFile,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let problem = &self.problem;
        // A bound on the pegs is a question of its own, whose answer need not settle the fewest.
        let is_about_the_bound = problem.goal.is_none()
            && match &found.outcome {
                pegplan_base::Outcome::Solved(plan) => {
                    !plan.is_best && pegs_left(problem, plan) > problem.class_bound()
                }
                other => other.stop().is_none(),
            };
        let problem = &problem.leaving(is_about_the_bound.then(|| self.most_pegs()));
        Answer::new(problem, outcome(problem, found), Engine::Sat, budget.elapsed())
    }

    fn ending(answer: &Answer) -> Ending {
        answer.outcome.ending()
    }

    fn usual_timeout(options: &Options) -> Duration {
        if options.least_cost { NO_TIMEOUT } else { PLAN_TIMEOUT }
    }

    fn is_open_ended(&self) -> bool {
        self.problem.seeks_fewest()
    }

    fn bounded(self, answer: Option<&Answer>, remark: fn(String)) -> Self {
        if !self.is_open_ended() {
            return self;
        }
        let proved = answer.filter(|answer| answer.reason().is_some());
        let left = proved.map(|answer| answer.final_position().len());
        let pegs = left.map_or(self.most_pegs(), |left| left.saturating_sub(1));
        let bound = counted(pegs as u64, "peg");
        remark(format!("note: the formula asks for at most {bound}; --pegs changes that"));
        Self { problem: self.problem.leaving(Some(pegs)) }
    }

    fn refuted_by(&self, answer: &Answer, remark: fn(String)) -> Option<Self> {
        if answer.status() != Status::Solved || self.problem.goal.is_some() {
            let pegs = self.problem.rules.pegs.or(self.is_open_ended().then_some(usize::MAX));
            let refuted = Self { problem: self.problem.leaving(pegs) };
            return (answer.status() == Status::Impossible).then_some(refuted);
        }
        // That so many pegs are the fewest is the claim that one fewer is impossible.
        let left = answer.final_position().len();
        let pegs =
            self.problem.rules.pegs.or((left > 1).then(|| left - 1)).filter(|&pegs| pegs < left)?;
        remark(format!("note: the proof is for the formula with --pegs {pegs}"));
        Some(Self { problem: self.problem.leaving(Some(pegs)) })
    }
}
