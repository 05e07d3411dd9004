//! What a puzzle is to the command and to requests: how its problems are read, and its answers.

use std::time::Duration;

use pegplan_base::limits::{Budget, PLAN_TIMEOUT};
use pegplan_base::outcome::Ending;
use pegplan_base::{Error, Status};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Answer, CnfFile, EngineChoice, Instance};
use crate::options::Options;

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
