//! Reads back a file that [`Export::write`](super::Export::write) wrote.

use std::collections::HashMap;

use pegplan_sat::dimacs::Demand;
use pegplan_sat::{Formula, Lit, dimacs};
use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::{FORMAT, VERSION, digest};
use crate::recipe::Steps;

pub struct CnfFile<'a> {
    pub problem: &'a str,
    pub(crate) horizon: usize,
    pub steps: Steps,
    /// The clauses and the problem are still those that were written.
    pub(super) intact: bool,
    /// In playing order.
    pub(super) actions: Vec<Timed<'a>>,
    /// The goal at each horizon of an iCNF.
    pub(super) goals: Vec<Timed<'a>>,
    pub(super) formula: Formula,
    pub(super) demand: Demand,
}

/// What a comment says of a variable.
pub(super) struct Timed<'a> {
    pub(super) lit: Lit,
    pub(super) step: usize,
    pub(super) name: &'a str,
}

impl<'a> CnfFile<'a> {
    pub fn read(text: &'a str) -> Result<Self, String> {
        let (mut keys, mut actions, mut goals) = (HashMap::new(), Vec::new(), Vec::new());
        let (mut formula, demand) = dimacs::read(text, |comment| {
            match first_word(comment) {
                (FORMAT, version) if version != VERSION => {
                    return Err(format!(
                        "the format is version {version}, and this program reads version {VERSION}"
                    ));
                }
                ("action", value) => actions.push(Timed::read_action(value)?),
                ("goal", value) => goals.extend(Timed::read(value)),
                (key @ (FORMAT | "problem" | "encoding" | "horizon" | "digest"), value) => {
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
        let last =
            actions.iter().chain(&goals).map(|timed| timed.lit.variable()).max().unwrap_or(0);
        // An iCNF or a WCNF may declare no variables, and an action may be in no clause.
        if demand != Demand::Any {
            formula.declare(last.min(dimacs::most_variables(text.len())));
        }
        if last > formula.variables() {
            return Err(format!("a comment has the variable {last}, which the formula lacks"));
        }
        let intact = get("digest")? == digest(problem, steps, horizon, &formula, &demand);
        Ok(Self { problem, horizon, steps, intact, actions, goals, formula, demand })
    }
}

impl<'a> Timed<'a> {
    pub(super) fn read_action(comment: &'a str) -> Result<Self, &'static str> {
        let action = Self::read(comment).filter(|action| !action.name.is_empty());
        action.ok_or("expected `c action VARIABLE STEP NAME`")
    }

    fn read(comment: &'a str) -> Option<Self> {
        let (lit, rest) = first_word(comment);
        let variable = lit.strip_prefix('-').unwrap_or(lit);
        let (step, name) = first_word(rest);
        let variable = variable.parse().ok().filter(|at| (1..=Lit::MAX_VARIABLES).contains(at))?;
        Some(Self {
            lit: Lit::new(variable, !lit.starts_with('-')),
            step: step.parse().ok()?,
            name,
        })
    }
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
