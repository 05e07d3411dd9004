//! A task's formula as a DIMACS file whose comments are all that decoding an answer needs.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::encode::Encoder;
use super::recipe::{Recipe, Steps};
use super::search::has_easy_plan;
use super::task::{Plan, Task};
use crate::limits::{Budget, Stop};
use crate::sat::answer::{self, Answer, AnswerError};
use crate::sat::{self, Formula, Lit, dimacs};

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

    pub(crate) fn formula(&self) -> &Formula {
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
            writeln!(
                out,
                "c action {} {step} {}",
                lit.to_dimacs(),
                self.task.actions[action].name
            )?;
        }
        for (step, state) in self.encoder.states().enumerate() {
            for (name, &lit) in self.task.facts.iter().zip(state) {
                if lit.is_constant() {
                    writeln!(out, "c fact {} {step} {name}", lit == Lit::TRUE)?;
                } else {
                    writeln!(out, "c fact {} {step} {name}", lit.to_dimacs())?;
                }
            }
        }
        dimacs::write(self.formula(), None, out)
    }

    /// Writes a DRAT proof that the formula is unsatisfiable, and returns false if it is not.
    pub(crate) fn refute(
        &self,
        proof: &mut dyn Write,
        budget: &Budget,
    ) -> io::Result<Result<bool, Stop>> {
        sat::refute(self.formula(), proof, budget)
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

/// What a solver's answer says about the task.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Decoded {
    /// A plan that has been replayed.
    Plan(Plan),
    Impossible,
    /// Nothing, for the reason given.
    Undecided(String),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    /// The formula's file is at fault.
    #[error("{0}")]
    Formula(String),
    #[error(transparent)]
    Answer(#[from] AnswerError),
    #[error(
        "it says unsatisfiable, but varisat finds a plan: it is wrong, or answers another formula"
    )]
    FalseRefutation,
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

    /// Checks a solver's output against the formula, and its plan against `task`.
    pub(crate) fn decode(
        &self,
        task: &Task,
        answer: &str,
        budget: &Budget,
    ) -> Result<Decoded, DecodeError> {
        let model = match answer::read(answer, &self.formula, None)? {
            Answer::Satisfiable(model) => model,
            Answer::Unsatisfiable => return self.refuted(task, budget),
            Answer::Unknown => return Ok(Decoded::Undecided("The solver gave up.".into())),
        };
        let damaged =
            |fault| DecodeError::Formula(format!("its comments do not fit its clauses: {fault}"));
        let indices: HashMap<&str, usize> =
            task.actions.iter().map(|action| &*action.name).zip(0..).collect();
        let taken = self.actions.iter().filter(|action| model.holds(Lit::new(action.0, true)));
        let plan = taken.map(|(_, name)| {
            indices
                .get(name)
                .copied()
                .ok_or_else(|| damaged(format!("there is no action {name:?}")))
        });
        let plan: Plan = plan.collect::<Result<_, _>>()?;
        task.validate(&plan).map_err(|fault| damaged(fault.to_string()))?;
        Ok(Decoded::Plan(plan))
    }

    fn refuted(&self, task: &Task, budget: &Budget) -> Result<Decoded, DecodeError> {
        let horizon = self.horizon;
        Ok(Decoded::Undecided(match self.steps.complete_horizon(task) {
            _ if !self.intact => "The formula was changed after it was written, so that it is unsatisfiable proves nothing.".into(),
            None => format!("The formula for horizon {horizon} is unsatisfiable, but a longer plan may exist."),
            Some(complete) if horizon < complete => format!("The formula for horizon {horizon} is unsatisfiable, but only horizon {complete} covers every plan; raise --steps."),
            Some(_) if has_easy_plan(task, budget) => return Err(DecodeError::FalseRefutation),
            Some(_) => return Ok(Decoded::Impossible),
        }))
    }
}

fn read_action(comment: &str) -> Option<(usize, &str)> {
    let [variable, _step, name] = comment.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((variable.parse().ok().filter(|&variable| variable > 0)?, name))
}
