//! Why no plan fits a horizon: a minimal set of its clauses that have no model, in names.

use std::{fmt, io};

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::text::counted;
use pegplan_base::{Outcome, Status};
use pegplan_sat as sat;
use pegplan_sat::Axiom;
use serde::Serialize;

use super::export::Legend;
use super::{Export, ExportOptions, FormulaSummary};
use crate::encode::axioms;
use crate::{Recipe, Task};

/// It prints as a few sentences and the core, and serializes as the JSON answer.
#[derive(Serialize)]
pub struct Explanation {
    /// Impossible only if no other horizon can have a plan.
    status: Status,
    #[serde(flatten)]
    formula: FormulaSummary,
    core: Vec<String>,
    #[serde(skip)]
    axioms: Vec<&'static Axiom>,
    /// Where to look if the core shows nothing of the actions.
    #[serde(skip)]
    hint: Option<&'static str>,
}

impl Explanation {
    /// `None` if there is a plan of `horizon` steps.
    pub fn find(
        task: &Task,
        recipe: &Recipe,
        horizon: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let options = ExportOptions { annotate: true, ..ExportOptions::default() };
        let export = Export::with(options, task, recipe, horizon, budget)?;
        let clauses = &export.encoder.formula;
        // A model is found far sooner without the selectors that a core needs.
        if !sat::refute(clauses, &mut io::sink(), budget).unwrap_or(Ok(true))? {
            return Ok(None);
        }
        let Some(core) = sat::minimal_core(clauses, budget)? else { return Ok(None) };
        let (legend, formula) = (Legend::new(&export), export.summary());
        let is_final = formula.complete || export.encoder.refuted;
        let axioms = core.iter().map(|&clause| legend.axiom(clause)).unique().collect_vec();
        let is_bare = axioms.iter().all(|it| [axioms::GOAL, axioms::OUTWEIGHED].contains(it));
        let hint = match task.action_count() {
            0 => Some("No action can lead to the goal; solving without --explain says why."),
            _ => is_bare.then_some(
                "The encoder settled this by itself. For the steps behind it, add \
                 +reachability=false+pagoda=false to --encoding.",
            ),
        };
        Ok(Some(Self {
            status: if is_final { Status::Impossible } else { Status::Unknown },
            formula,
            axioms,
            hint,
            core: core.into_iter().map(|clause| legend.clause(clause)).collect(),
        }))
    }

    pub fn ending(&self) -> Ending {
        match self.status {
            Status::Impossible => Outcome::Impossible(()),
            _ => Stop::Incomplete.into(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FormulaSummary { encoding, horizon, clauses, .. } = &self.formula;
        let steps = counted(*horizon as u64, &format!("{encoding} step"));
        match self.status {
            Status::Impossible => writeln!(f, "Impossible: no plan fits in {steps}, or in more.")?,
            _ => writeln!(f, "No plan fits in {steps}; a longer one may exist.")?,
        }
        let (needed, all) = (self.core.len(), counted(*clauses as u64, "clause"));
        writeln!(
            f,
            "These {needed} of its {all} cannot all hold, and without any one they can:\n"
        )?;
        self.core.iter().try_for_each(|clause| writeln!(f, "  {clause}"))?;
        writeln!(f, "\nNAME@N is a fact after step N, or an action in it.")?;
        self.axioms
            .iter()
            .try_for_each(|Axiom { name, meaning }| writeln!(f, "{name}: {meaning}"))?;
        self.hint.iter().try_for_each(|hint| writeln!(f, "{hint}"))
    }
}
