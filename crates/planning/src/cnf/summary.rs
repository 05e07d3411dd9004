//! What a user is told about a formula that has been written.

use std::fmt;

use pegplan_base::text::counted;
use serde::Serialize;

use super::{Export, FormulaKind};

/// Steps that hold many actions seldom need more than this many of them.
const AMPLE_HORIZON: usize = 8;

/// What a formula is, as JSON keys or as sentences.
#[derive(Serialize)]
pub struct FormulaSummary {
    pub(crate) encoding: String,
    pub horizon: usize,
    pub complete: bool,
    pub variables: usize,
    pub(crate) clauses: usize,
    /// Those that an iCNF asks for in turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    horizons: Vec<usize>,
    /// Those of a WCNF, beyond its hard `clauses`.
    #[serde(skip_serializing_if = "Option::is_none")]
    soft_clauses: Option<usize>,
    #[serde(skip)]
    meaning: &'static str,
}

impl Export<'_> {
    pub fn summary(&self) -> FormulaSummary {
        let (horizon, formula) = (self.encoder.horizon(), &self.encoder.formula);
        let least = self.recipe.steps.complete_horizon(self.task);
        let complete = least.is_some_and(|least| horizon >= least);
        let is_weighted = self.options.kind == FormulaKind::Weighted;
        let meaning = match (is_weighted, self.counts_facts(), complete) {
            (false, _, true) => "Unsatisfiable would mean impossible.",
            (false, _, false) => "Unsatisfiable would prove nothing, as a plan may need more.",
            (true, true, true) => "Its optimum is the fewest that any plan leaves.",
            (true, true, false) => {
                "Its optimum is the fewest left by so many steps; more may do better."
            }
            (true, false, _) => "Its optimum is the least cost of a plan of so many steps.",
        };
        FormulaSummary {
            encoding: self.recipe.name.clone(),
            horizon,
            complete,
            variables: formula.variables(),
            clauses: formula.clause_count(),
            horizons: self.goals.iter().map(|&(horizon, _)| horizon).collect(),
            soft_clauses: is_weighted.then_some(self.costs.len()),
            meaning,
        }
    }

    /// A note on a formula that is harder than its user is likely to need. `is_default` says that
    /// the horizon is the complete one, as no other was asked for.
    pub fn advice(&self, is_default: bool) -> Option<String> {
        let (horizon, knowledge) = (self.encoder.horizon(), &self.task.knowledge);
        let is_long = horizon > AMPLE_HORIZON && !self.recipe.steps.hold_one_action();
        let has_one_length = knowledge.least_actions == knowledge.most_actions?;
        match self.options.kind {
            FormulaKind::Plain if is_default && is_long => Some(format!(
                "note: {horizon} steps make unsatisfiable a proof, but a plan is far easier to find with the fewest --steps that allow one; solving with -vv shows how many that is"
            )),
            FormulaKind::Weighted if has_one_length && !self.counts_facts() => Some(format!(
                "note: no plan here is shorter than {}, so a plain .cnf asks as much",
                counted(knowledge.least_actions as u64, "action")
            )),
            _ => None,
        }
    }
}

impl fmt::Display for FormulaSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |number: usize, noun: &str| counted(number as u64, noun);
        write!(f, "{}", count(self.variables, "variable"))?;
        match self.soft_clauses {
            Some(soft) => {
                let [hard, soft] = [count(self.clauses, "hard clause"), count(soft, "soft one")];
                write!(f, ", {hard} and {soft}")?;
            }
            None => write!(f, " and {}", count(self.clauses, "clause"))?,
        }
        write!(f, " for {}", count(self.horizon, &format!("{} step", self.encoding)))?;
        if !self.horizons.is_empty() {
            write!(f, ", asked at {}", count(self.horizons.len(), "horizon"))?;
        }
        write!(f, ". {}", self.meaning)
    }
}
