//! A task's formula as a DIMACS file whose comments are all that decoding an answer needs.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::cross_check::Contradiction;
use super::encode::Encoder;
use super::recipe::{Recipe, Steps};
use super::{ActionId, Answer, Instance, Plan, Reason, Task};
use crate::Outcome;
use crate::limits::{Budget, Stop};
use crate::sat::answer::{self, AnswerError};
use crate::sat::{self, Formula, Lit, Model, dimacs};
use crate::text::counted;

/// Steps that hold many actions seldom need more than this many of them.
const AMPLE_HORIZON: usize = 8;

const FORMAT: &str = "pegplan-cnf";
const VERSION: &str = "1";

/// The whole formula of one horizon, goal included.
pub(crate) struct Export<'a> {
    task: &'a Task,
    recipe: &'a Recipe,
    encoder: Encoder<'a>,
}

impl<'a> Export<'a> {
    pub(crate) fn new(
        task: &'a Task,
        recipe: &'a Recipe,
        horizon: usize,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let mut encoder = Encoder::new(task, recipe, budget)?;
        encoder.extend_to(horizon)?;
        let reached = encoder.goal_lit(&task.goal)?;
        encoder.formula.add([reached]);
        Ok(Self { task, recipe, encoder })
    }

    fn formula(&self) -> &Formula {
        &self.encoder.formula
    }

    /// Writes the file. `problem` is one line from which the task can be built again.
    pub(crate) fn write(&self, problem: &str, out: &mut dyn Write) -> io::Result<()> {
        let (steps, horizon) = (self.recipe.steps, self.encoder.horizon());
        writeln!(out, "c {FORMAT} {VERSION}")?;
        writeln!(out, "c problem {problem}")?;
        writeln!(out, "c encoding {}", self.recipe.spec())?;
        writeln!(out, "c horizon {horizon}")?;
        writeln!(out, "c digest {}", digest(problem, steps, horizon, self.formula()))?;
        for (step, action, lit) in self.encoder.timed_actions() {
            writeln!(out, "c action {} {step} {}", lit.to_dimacs(), self.task.action_name(action))?;
        }
        for (step, state) in self.encoder.states().enumerate() {
            for (fact, &lit) in self.task.facts().zip(state) {
                let name = self.task.fact_name(fact);
                if lit.is_constant() {
                    writeln!(out, "c fact {} {step} {name}", lit == Lit::TRUE)?;
                } else {
                    writeln!(out, "c fact {} {step} {name}", lit.to_dimacs())?;
                }
            }
        }
        dimacs::write(self.formula(), None, out)
    }

    /// Writes a DRAT proof that the formula is unsatisfiable. It is an error if it is not.
    pub(crate) fn refute(
        &self,
        proof: &mut dyn Write,
        budget: &Budget,
    ) -> io::Result<Result<(), Stop>> {
        match sat::refute(self.formula(), proof, budget)? {
            Ok(false) => Err(io::Error::other("the formula is satisfiable")),
            refuted => Ok(refuted.map(drop)),
        }
    }

    pub(crate) fn summary(&self) -> FormulaSummary {
        let (horizon, least) =
            (self.encoder.horizon(), self.recipe.steps.complete_horizon(self.task));
        FormulaSummary {
            encoding: self.recipe.name.clone(),
            horizon,
            complete: least.is_some_and(|least| horizon >= least),
            variables: self.formula().variables(),
            clauses: self.formula().clause_count(),
        }
    }

    /// A note on a complete horizon that is far longer than a plan is likely to need.
    pub(crate) fn advice(&self) -> Option<String> {
        let horizon = self.encoder.horizon();
        (horizon > AMPLE_HORIZON && !self.recipe.steps.hold_one_action()).then(|| format!(
            "note: {horizon} steps make unsatisfiable a proof, but a plan is far easier to find with the fewest --steps that allow one; solving with -vv shows how many that is"
        ))
    }
}

/// What a formula is, as JSON keys or as sentences.
#[derive(Serialize)]
pub(crate) struct FormulaSummary {
    encoding: String,
    horizon: usize,
    complete: bool,
    variables: usize,
    clauses: usize,
}

impl fmt::Display for FormulaSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} and {} for {}. Unsatisfiable would {}.",
            counted(self.variables as u64, "variable"),
            counted(self.clauses as u64, "clause"),
            counted(self.horizon as u64, &format!("{} step", self.encoding)),
            if self.complete {
                "mean impossible"
            } else {
                "prove nothing, as a plan may need more"
            },
        )
    }
}

/// FNV-1a over all that an UNSAT depends on, blind to the order of clauses and of their literals.
fn digest(problem: &str, steps: Steps, horizon: usize, formula: &Formula) -> String {
    fn hash(bytes: &[u8]) -> u64 {
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
    }
    let problem: String = problem.split_whitespace().collect();
    let heading = hash(format!("{problem} {} {horizon}", steps.hold_one_action()).as_bytes());
    let clauses = formula.clauses().map(|clause| {
        let lits = clause.iter().map(|lit| hash(&lit.to_dimacs().to_le_bytes()));
        hash(&lits.fold(0, u64::wrapping_add).to_le_bytes())
    });
    format!("{:016x}", clauses.fold(heading, u64::wrapping_add))
}

/// A file that [`Export::write`] wrote, read back.
pub(crate) struct CnfFile<'a> {
    pub(crate) problem: &'a str,
    pub(crate) horizon: usize,
    pub(crate) steps: Steps,
    /// The clauses and the problem are still those that were written.
    intact: bool,
    /// The variable and the name of each action, in playing order.
    actions: Vec<(usize, &'a str)>,
    formula: Formula,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    /// The formula's file is at fault.
    #[error("{0}")]
    Formula(String),
    #[error(transparent)]
    Answer(#[from] AnswerError),
    #[error("it {0}: it is wrong, or answers another formula")]
    FalseRefutation(#[from] Contradiction),
}

impl<'a> CnfFile<'a> {
    pub(crate) fn read(text: &'a str) -> Result<Self, String> {
        let (mut keys, mut actions) = (HashMap::new(), Vec::new());
        let formula = dimacs::read(text, |comment| {
            let (key, value) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
            match (key, value.trim()) {
                (FORMAT, version) if version != VERSION => {
                    return Err(format!(
                        "the format is version {version}, and this program reads version {VERSION}"
                    ));
                }
                ("action", value) => actions
                    .push(read_action(value).ok_or("expected `c action VARIABLE STEP NAME`")?),
                (FORMAT | "problem" | "encoding" | "horizon" | "digest", value) => {
                    keys.entry(key).or_insert(value);
                }
                _ => {}
            }
            Ok(())
        })?;
        let get = |key: &str| {
            keys.get(key).copied().ok_or_else(|| format!("it has no comment `c {key}`, so `plan --dimacs` did not write it, or its comments were removed"))
        };
        let (_, problem, encoding) = (get(FORMAT)?, get("problem")?, get("encoding")?);
        let horizon = get("horizon")?.parse().map_err(|_| "its horizon is not a number")?;
        // Only the kind of step matters here, and a file must not make us open a recipe.
        let steps =
            Steps::deserialize(encoding.split('+').next().unwrap_or("").into_deserializer())
                .map_err(|error: serde::de::value::Error| format!("its encoding: {error}"))?;
        if let Some((variable, _)) = actions.iter().find(|action| action.0 > formula.variables()) {
            return Err(format!("an action has the variable {variable}, which the formula lacks"));
        }
        let intact = get("digest")? == digest(problem, steps, horizon, &formula);
        Ok(Self { problem, horizon, steps, intact, actions, formula })
    }

    /// Checks a solver's output against the formula, and what it says against `instance`. Where the
    /// output decides nothing, `remark` is told why.
    pub(crate) fn decode(
        &self,
        instance: &dyn Instance,
        output: &str,
        remark: impl FnOnce(String),
        budget: &Budget,
    ) -> Result<Answer, DecodeError> {
        let task = match instance.task(budget) {
            Ok(task) => task,
            Err(stop) => return Ok(stop.into()),
        };
        let doubt = match answer::read(output, &self.formula, None)? {
            answer::SolverOutput::Satisfiable(model) => {
                return Ok(Outcome::Solved(self.plan(&task, &model)?).into());
            }
            answer::SolverOutput::Unsatisfiable => self.doubt_of_refutation(&task),
            answer::SolverOutput::Unknown => Some("The solver gave up.".into()),
        };
        if let Some(doubt) = doubt {
            remark(doubt);
            return Ok(Stop::Incomplete.into());
        }
        let denial = Answer::from(Outcome::Impossible(Reason::Unsat { horizon: self.horizon }));
        Ok(denial.cross_checked(|plan, budget| instance.can_beat(plan, budget), budget)?)
    }

    fn plan(&self, task: &Task, model: &Model) -> Result<Plan, DecodeError> {
        let damaged =
            |fault| DecodeError::Formula(format!("its comments do not fit its clauses: {fault}"));
        let ids: HashMap<&str, ActionId> =
            task.actions().map(|action| (action.name(), action.id)).collect();
        let taken = self.actions.iter().filter(|action| model.holds(Lit::new(action.0, true)));
        let actions = taken.map(|(_, name)| {
            ids.get(name).copied().ok_or_else(|| damaged(format!("there is no action {name:?}")))
        });
        let actions: Vec<ActionId> = actions.collect::<Result<_, _>>()?;
        task.validate(&actions).map_err(|fault| damaged(fault.to_string()))?;
        Ok(Plan::new(task, actions, false))
    }

    /// Why it would not follow from UNSAT that there is no plan.
    fn doubt_of_refutation(&self, task: &Task) -> Option<String> {
        let refuted = format!("The formula for horizon {} is unsatisfiable", self.horizon);
        match self.steps.complete_horizon(task) {
            _ if !self.intact => Some(
                "The formula was changed after it was written, so that it is unsatisfiable proves nothing."
                    .into(),
            ),
            None => Some(format!("{refuted}, but a longer plan may exist.")),
            Some(complete) => (self.horizon < complete).then(|| {
                format!("{refuted}, but only horizon {complete} covers every plan; raise --steps.")
            }),
        }
    }
}

fn read_action(comment: &str) -> Option<(usize, &str)> {
    let [variable, _step, name] = comment.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((variable.parse().ok().filter(|&variable| variable > 0)?, name))
}
