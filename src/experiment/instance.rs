//! A problem of any puzzle that plans by SAT, and its form as one line of JSON.
//!
//! A new puzzle adds one variant to [`Instance`]; the compiler then points at each arm to write.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::hanoi;
use crate::limits::{Budget, Stop};
use crate::planning::{self, Report, SatOptions, SolverError, Task};
use crate::queens;
use crate::solitaire::json::{ProblemKeys, ProblemRecord};
use crate::solitaire::{self, Problem};
use crate::text::quoted;

/// The key that names the puzzle. Solitaire has its own use for `puzzle`.
const DOMAIN: &str = "domain";

#[derive(Clone, Debug)]
pub(crate) enum Instance {
    /// With no goal, `pegs` asks for at most so many pegs, and `None` for the fewest.
    Solitaire {
        problem: Problem,
        pegs: Option<usize>,
    },
    Hanoi(hanoi::solve::Problem),
    Queens(queens::Problem),
}

impl Instance {
    /// Reads the keys of a suite's line or a CNF comment, and refuses any that it does not know.
    pub(crate) fn from_json(mut keys: Map<String, Value>) -> Result<Self, String> {
        let domain = keys.remove(DOMAIN).unwrap_or_else(|| "solitaire".into());
        match domain.as_str().unwrap_or("").to_ascii_lowercase().as_str() {
            "solitaire" => solitaire_from_json(keys),
            "hanoi" => hanoi::json::problem(keys).map(Self::Hanoi),
            "queens" => queens::json::read(keys).map(Self::Queens).map_err(|e| e.to_string()),
            _ => Err(format!("there is no domain {}", quoted(&domain.to_string()))),
        }
    }

    /// One line that [`Self::from_json`] reads back, the same for equal instances.
    pub(crate) fn to_json(&self) -> String {
        match self {
            Self::Solitaire { problem, pegs } => tagged(
                "solitaire",
                SolitaireRecord { problem: ProblemRecord::new(problem), pegs: *pegs },
            ),
            Self::Hanoi(problem) => tagged("hanoi", hanoi::json::ProblemRecord::new(problem)),
            Self::Queens(problem) => tagged("queens", queens::json::ProblemRecord::new(problem)),
        }
    }

    /// The task whose formula is exported.
    pub(crate) fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        budget.check()?;
        match self {
            Self::Solitaire { problem, pegs } => {
                Ok(solitaire::task::task(problem, pegs.unwrap_or_else(|| problem.class_bound())))
            }
            Self::Hanoi(problem) => hanoi::task::task(problem, budget),
            Self::Queens(problem) => queens::task::task(problem, budget),
        }
    }

    /// Solves it by SAT alone.
    pub(crate) fn search(
        &self,
        options: &SatOptions,
        budget: &Budget,
    ) -> Result<Report, SolverError> {
        if let Self::Solitaire { problem, pegs: None } = self {
            return solitaire::task::search(problem, options, budget);
        }
        match self.task(budget) {
            Ok(task) => planning::find_plan(&task, options, budget),
            Err(stop) => Ok(Report::stopped(stop)),
        }
    }
}

/// `record`, which must be a struct, with the name of its puzzle first.
fn tagged(domain: &str, record: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Tagged<'a, T> {
        domain: &'a str,
        #[serde(flatten)]
        record: T,
    }
    serde_json::to_string(&Tagged { domain, record }).expect("a record is plain data")
}

#[derive(Serialize)]
struct SolitaireRecord {
    #[serde(flatten)]
    problem: ProblemRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    pegs: Option<usize>,
}

fn solitaire_from_json(mut keys: Map<String, Value>) -> Result<Instance, String> {
    const KEYS: [&str; 7] = ["board", "shape", "start", "vacant", "puzzle", "goal", "pegs"];
    if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("unknown key {}; solitaire has {}", quoted(key), KEYS.join(", ")));
    }
    let pegs: Option<usize> = serde_json::from_value(keys.remove("pegs").unwrap_or_default())
        .map_err(|error| format!("pegs: {error}"))?;
    let keys: ProblemKeys =
        serde_json::from_value(keys.into()).map_err(|error| error.to_string())?;
    let problem = keys.resolve().map_err(|error| error.to_string())?.problem;
    if pegs.is_some() && problem.goal().is_some() {
        return Err("give a goal or a number of pegs, not both".into());
    }
    Ok(Instance::Solitaire { problem, pegs })
}
