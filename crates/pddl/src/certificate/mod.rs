//! Certificates that a classical problem has no plan (Eriksson, Röger and Helmert 2017).
//!
//! Each describes a set of states that holds the start, no goal, and every successor of its members.
//! To trust one, read `laws.rs`, which spells out the actions as the PDDL files have them, and
//! `check.rs`, which tests those three things. Neither searches, and neither uses the grounder or an
//! engine. `prove.rs` finds the set, and need not be trusted.

mod check;
mod laws;
mod prove;

use pegplan_base::limits::Budget;
use pegplan_base::verify::Rejection;
use pegplan_base::{Error, Limits};
use pegplan_planning::Number;
use serde::{Deserialize, Serialize};

use self::laws::Laws;
pub(crate) use self::laws::require_classical;
use super::answer::{DOMAIN, FORMAT};
use super::problem::Paths;
use super::{Answer, Problem, Reason};

/// No more can be read back.
const MOST_BYTES: usize = 60 << 20;

/// A literal is twice the place of its fact in `facts`, and one more if the fact is true.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Certificate {
    /// The facts that can change and that may hold. Any that is left out is added by the checker.
    facts: Vec<String>,
    /// The literals that never hold, even if nothing is ever deleted.
    never: Vec<usize>,
    proof: Proof,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Proof {
    /// The goal needs one of those.
    #[default]
    Unreachable,
    /// For each literal, the later ones that never hold with it, and itself if it never holds.
    Pairs { excluded: Vec<Vec<usize>> },
    /// Literals with weights, whose total no action raises.
    Weights { weights: Vec<(usize, u64)> },
    States {
        /// The facts that the states leave open.
        ignored: Vec<usize>,
        /// The true facts of each state.
        states: Vec<Vec<usize>>,
        /// With a `max_cost`, the least that has been spent in each.
        spent: Vec<String>,
        /// Sets of dead ends, each as the literals that hold in none of them.
        traps: Vec<Vec<usize>>,
    },
}

impl Problem {
    /// The text of a file that proves `answer`'s "no", and that `plan verify` checks against the
    /// problem's files. It is an [`Error::Input`] if the problem is not classical, or if the
    /// certificate would be too large.
    pub fn certificate(&self, answer: &Answer, limits: &Limits) -> Result<String, Error> {
        self.certificate_within(answer, &limits.start())
    }

    pub(crate) fn certificate_within(
        &self,
        answer: &Answer,
        budget: &Budget,
    ) -> Result<String, Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            kind: &'static str,
            status: &'static str,
            domain: &'static str,
            #[serde(flatten)]
            paths: &'a Paths,
            #[serde(skip_serializing_if = "Option::is_none")]
            max_cost: Option<&'a Number>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            after: &'a [String],
            format: u64,
            certificate: Certificate,
        }
        let reason = answer.outcome.reason().ok_or("only a proved no has a certificate")?;
        let max_cost =
            answer.max_cost.as_ref().filter(|_| matches!(reason, Reason::MaxCost { .. }));
        // The bound is read back as JSON has rounded it.
        let bound = max_cost.and_then(|most| serde_json::to_string(most).ok()?.parse().ok());
        let model = self.model.compiled(false);
        let laws = Laws::new(&model, &[], bound.is_some(), budget)?;
        let certificate = prove::prove(&laws, reason, bound.as_ref(), budget)?;
        let (paths, after) = (&self.paths, &self.after[..]);
        let record = Record {
            kind: "pegplan-certificate",
            status: "impossible",
            domain: DOMAIN,
            paths,
            max_cost,
            after,
            format: FORMAT,
            certificate,
        };
        let text = serde_json::to_string(&record).expect("it is plain data") + "\n";
        if text.len() > MOST_BYTES { Err(too_large()) } else { Ok(text) }
    }

    /// Checks a certificate, and says what it rests on.
    pub(crate) fn check_certificate(
        &self,
        certificate: &Certificate,
        max_cost: Option<&Number>,
        budget: &Budget,
    ) -> Result<&'static str, Rejection> {
        let model = self.model.compiled(false);
        check::check(
            &Laws::new(&model, &certificate.facts, max_cost.is_some(), budget)?,
            certificate,
            max_cost,
            budget,
        )
    }

    /// Checks the weights of an answer's reason.
    pub(crate) fn check_weights(
        &self,
        weights: &[(String, i64)],
        budget: &Budget,
    ) -> Result<&'static str, Rejection> {
        let model = self.model.compiled(false);
        let laws = Laws::new(&model, &[], false, budget)?;
        let certificate = prove::of_weights(&laws, weights, budget)?
            .ok_or("a weight is negative, or is on no fact of the problem".to_owned())?;
        check::check(&laws, &certificate, None, budget)
    }
}

fn too_large() -> Error {
    format!("the certificate would be larger than the limit of {} MiB", MOST_BYTES >> 20).into()
}
