//! A problem as the planner is given it.

use std::time::Duration;

use pegplan_base::limits::{Budget, NO_TIMEOUT, PLAN_TIMEOUT, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::text::{counted, quoted};
use pegplan_base::{Error, SolverError};
use pegplan_planning as planning;
use pegplan_planning::{CnfFile, Domain, Instance, Plan, SatOptions, Task};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{descend, finishes, outcome, pegs_left, task};
use crate::json::{ProblemKeys, ProblemRecord};
use crate::{Answer, Engine, Options, Outcome, Problem, Status};

#[derive(Clone, Debug)]
pub struct Question {
    pub problem: Problem,
    /// With no goal, it asks for at most so many pegs. Where there is no bound either, its task asks
    /// for the fewest that the class allows, and its search for the fewest that can be reached.
    pub pegs: Option<usize>,
}

impl Question {
    pub fn new(problem: Problem, pegs: Option<usize>) -> Result<Self, String> {
        if pegs.is_some() && problem.goal.is_some() {
            return Err("give a goal or a number of pegs, not both".into());
        }
        Ok(Self { problem, pegs })
    }

    fn most_pegs(&self) -> usize {
        self.pegs.unwrap_or_else(|| self.problem.class_bound())
    }
}

impl Instance for Question {
    fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct QuestionRecord {
            #[serde(flatten)]
            problem: ProblemRecord,
            #[serde(skip_serializing_if = "Option::is_none")]
            pegs: Option<usize>,
        }
        let problem = ProblemRecord::new(&self.problem);
        planning::tagged(Self::NAME, QuestionRecord { problem, pegs: self.pegs })
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        budget.check().map(|()| task(&self.problem, self.most_pegs()))
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        let problem = &self.problem;
        let most_pegs = match plan.map(|plan| pegs_left(problem, plan)) {
            None => self.most_pegs(),
            Some(left) if problem.goal.is_none() && left > self.most_pegs() => left - 1,
            Some(_) => return Ok(false),
        };
        let own = problem.solve_within(&Options::default(), budget).or(Err(Stop::Incomplete))?;
        let end = own.final_position();
        let is_better = problem.goal.map_or(end.len() <= most_pegs, |goal| end == goal);
        own.stop().filter(|_| !is_better).map_or(Ok(is_better), Err)
    }

    fn search_by_sat(
        &self,
        options: &SatOptions,
        budget: &Budget,
    ) -> Result<planning::Answer, SolverError> {
        let problem = &self.problem;
        if problem.goal.is_some() || self.pegs.is_some() {
            planning::find_plan(&task(problem, self.most_pegs()), options, budget)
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

    fn from_json(mut keys: Map<String, Value>) -> Result<Self, String> {
        const KEYS: [&str; 8] =
            ["board", "lattice", "shape", "start", "vacant", "puzzle", "goal", "pegs"];
        if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("unknown key {}; solitaire has {}", quoted(key), KEYS.join(", ")));
        }
        let pegs: Option<usize> = serde_json::from_value(keys.remove("pegs").unwrap_or_default())
            .map_err(|error| format!("pegs: {error}"))?;
        let keys: ProblemKeys =
            serde_json::from_value(keys.into()).map_err(|error| error.to_string())?;
        let problem = keys.resolve().map_err(|error| error.to_string())?.problem;
        Self::new(problem, pegs)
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
        let mut outcome = outcome(problem, found);
        if let (Outcome::Solved(line), true) = (&mut outcome, is_about_the_bound) {
            line.reason = None;
        }
        let mut answer = Answer::new(problem, outcome, Engine::Sat, budget.elapsed())?;
        answer.most_pegs = is_about_the_bound.then(|| self.most_pegs());
        Ok(answer)
    }

    fn ending(answer: &Answer) -> Ending {
        answer.outcome.ending()
    }

    fn usual_timeout(options: &Options) -> Duration {
        if options.least_cost { NO_TIMEOUT } else { PLAN_TIMEOUT }
    }

    fn is_open_ended(&self) -> bool {
        self.problem.goal.is_none() && self.pegs.is_none()
    }

    fn bounded(self, answer: Option<&Answer>, remark: fn(String)) -> Self {
        if !self.is_open_ended() {
            return self;
        }
        let proved = answer.filter(|answer| answer.reason().is_some());
        let pegs = proved.map_or(self.most_pegs(), |answer| answer.final_position().len() - 1);
        let bound = counted(pegs as u64, "peg");
        remark(format!("note: the formula asks for at most {bound}; --pegs changes that"));
        Self { pegs: Some(pegs), ..self }
    }

    fn refuted_by(&self, answer: &Answer, remark: fn(String)) -> Option<Self> {
        if answer.status() != Status::Solved || self.problem.goal.is_some() {
            return (answer.status() == Status::Impossible).then(|| self.clone());
        }
        // That so many pegs are the fewest is the claim that one fewer is impossible.
        let left = answer.final_position().len();
        let pegs = self.pegs.or((left > 1).then(|| left - 1)).filter(|&pegs| pegs < left)?;
        remark(format!("note: the proof is for the formula with --pegs {pegs}"));
        Some(Self { pegs: Some(pegs), ..self.clone() })
    }
}
