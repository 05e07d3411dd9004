//! What a puzzle gives the planner, for which it gets every encoding, solver, export and experiment.

use std::fmt::Debug;
use std::time::Duration;

use pegplan_base::limits::{Budget, PLAN_TIMEOUT, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::{Error, SolverError, Status};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Answer, CnfFile, EngineChoice, Plan, SatOptions, Task, find_plan};
use crate::options::Options;

/// One problem of a puzzle.
pub trait Instance: Debug + Send + Sync {
    /// One line of JSON from which it can be read again, the same for equal instances.
    fn to_json(&self) -> String;

    /// The same for a formula's comment, which may depend on no other file.
    fn to_standalone_json(&self) -> String {
        self.to_json()
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop>;

    /// Whether the puzzle's own fastest engine finds a better plan than `plan`, or any if that is
    /// `None`. False must be proved; an engine that cannot tell gives [`Stop::Incomplete`].
    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop>;

    /// For whoever is about to say that its task has no plan: fails if a slip in the input may be why.
    fn check_denial(&self, _budget: &Budget) -> Result<(), Error> {
        Ok(())
    }

    /// What a plan of its task costs in the problem's own terms.
    fn stated_cost(&self, plan: &Plan) -> f64 {
        plan.cost as f64
    }

    /// Solves it by SAT alone, and takes the solver at its word.
    fn search_by_sat(&self, options: &SatOptions, budget: &Budget) -> Result<Answer, SolverError> {
        match self.task(budget) {
            Ok(task) => find_plan(&task, options, budget),
            Err(stop) => Ok(stop.into()),
        }
    }

    /// Solves it by SAT, and cross-checks an outside solver.
    fn plan_by_sat(&self, options: &SatOptions, budget: &Budget) -> Result<Answer, SolverError> {
        let answer = self.search_by_sat(options, budget)?;
        if options.solver.is_built_in() {
            return Ok(answer);
        }
        let checked = answer.cross_checked(|plan, budget| self.can_beat(plan, budget), budget);
        let checked = checked.map_err(|contradiction| options.solver.lied(contradiction))?;
        Ok(checked.confirmed_unless(options.trusts_solver))
    }
}

/// A kind of instance: how it is read, and what its answers are.
pub trait Domain: Instance + Clone + 'static {
    /// The value of the key `domain`.
    const NAME: &str;
    type Engine: EngineChoice;
    type Answer;

    /// Reads what [`Instance::to_json`] writes, less `domain`, and refuses unknown keys.
    fn from_json(keys: Map<String, Value>) -> Result<Self, String>;

    /// Solves it by any of the puzzle's engines.
    fn answer(&self, options: &Options<Self::Engine>) -> Result<Self::Answer, Error>;

    /// The answer that a solver gave to the formula of its task, in the puzzle's terms.
    fn decoded(
        &self,
        found: Answer,
        file: &CnfFile,
        budget: &Budget,
    ) -> Result<Self::Answer, Error>;

    fn ending(answer: &Self::Answer) -> Ending;

    /// The doubts about the input that came up on the way to `answer`.
    fn warnings_of(_answer: &Self::Answer) -> Vec<String> {
        Vec::new()
    }

    /// How long to look for an answer where users have not said.
    fn usual_timeout(_options: &Options<Self::Engine>) -> Duration {
        PLAN_TIMEOUT
    }

    /// Whether it asks for the least of something that a formula has to put a bound on.
    fn is_open_ended(&self) -> bool {
        false
    }

    /// With that bound, which is just below the `answer` if one is known. `remark` is told of it.
    fn bounded(self, _answer: Option<&Self::Answer>, _remark: fn(String)) -> Self {
        self
    }

    /// The instance that has no plan if `answer` is right. `remark` is told if it is another one.
    fn refuted_by(&self, answer: &Self::Answer, _remark: fn(String)) -> Option<Self> {
        (Self::ending(answer).status() == Status::Impossible).then(|| self.clone())
    }
}

/// `record`, which must be a struct, as JSON with the name of its puzzle first. The key is `domain`,
/// as solitaire has its own use for `puzzle`.
pub fn tagged(domain: &str, record: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Tagged<'a, T> {
        domain: &'a str,
        #[serde(flatten)]
        record: T,
    }
    serde_json::to_string(&Tagged { domain, record }).expect("a record is plain data")
}
