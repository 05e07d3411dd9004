//! Conditional effects and derived facts, as literals that the step encodings treat like any other.
//!
//! Derived facts get their values between steps. So within a step of many actions, one that reads
//! a derived fact must come before every action that changes what a rule reads.

use itertools::Itertools;
use pegplan_sat::{Axiom, Lit};

use super::{Encoder, axioms};
use crate::task::{Action, Condition};

impl Encoder<'_> {
    /// Each effect of `action`, with the literal that says that it takes place from the present
    /// state. Of two effects on one fact, at most one does.
    pub fn effect_lits(&mut self, action: Action, taken: Lit) -> Vec<(Condition, Lit)> {
        let mut lits: Vec<_> = action.effects().iter().map(|&effect| (effect, taken)).collect();
        if taken == Lit::FALSE {
            return lits;
        }
        let first_conditional = lits.len();
        for (effect, causes) in &action.conditional_effects().chunk_by(|&(_, effect)| effect) {
            let applies = self.any_holds(axioms::CONDITIONAL_EFFECT, causes.map(|(when, _)| when));
            lits.push((effect, self.takes_place(action, effect, [taken, applies])));
        }
        for place in first_conditional + 1..lits.len() {
            let [(deleted, deletes), (added, adds)] = [lits[place - 1], lits[place]];
            if deleted == !added {
                lits[place - 1].1 = self.takes_place(action, deleted, [deletes, !adds]);
            }
        }
        lits
    }

    /// A literal for "this effect of `action` takes place", which it does if both `causes` hold.
    fn takes_place(&mut self, action: Action, effect: Condition, causes: [Lit; 2]) -> Lit {
        let (task, step) = (self.task, self.horizon() + 1);
        let fires = self.formula.under(axioms::CONDITIONAL_EFFECT, |formula| formula.and(causes));
        self.formula.named(fires, || {
            let verb = if effect.value() { "adds" } else { "deletes" };
            format!("{}:{verb}:{}@{step}", action.name(), task.fact_name(effect.fact()))
        })
    }

    /// Keeps `action` from reading derived facts that its own step has outdated. Exists-steps
    /// count that among their disablings.
    pub(super) fn guard_derived_facts(&mut self, action: Action, taken: Lit) {
        let rules = &self.task.rules;
        if rules.is_empty() || !self.encoding.guards_derived_facts() {
            return;
        }
        if action.reads().any(|read| rules.is_derived(read.fact())) {
            self.formula.add_as(axioms::FRESH_RULES, [!taken, !self.rules_outdated]);
        }
        if action.all_effects().any(|(_, effect)| rules.read(effect.fact())) {
            let before = self.rules_outdated;
            self.rules_outdated =
                self.formula.under(axioms::FRESH_RULES, |formula| formula.or(before, taken));
        }
    }

    /// Gives the derived facts their values in the present state. The rules are not recursive.
    pub(super) fn derive(&mut self) {
        for rules in self.task.rules.strata() {
            let (head, _) = rules.clone().next().expect("a stratum has a rule");
            self.state[head.index()] = self.any_holds(axioms::DERIVED, rules.map(|(_, body)| body));
        }
        self.rules_outdated = Lit::FALSE;
    }

    /// A literal that says that all the conditions of one of `lists` hold in the present state.
    fn any_holds<'l>(
        &mut self,
        axiom: &'static Axiom,
        lists: impl Iterator<Item = &'l [Condition]>,
    ) -> Lit {
        let fails = |list: &[Condition]| {
            let lits = list.iter().map(|&condition| self.holds(condition)).collect_vec();
            !self.formula.under(axiom, |formula| formula.and(lits))
        };
        let failures = lists.map(fails).collect_vec();
        !self.formula.under(axiom, |formula| formula.and(failures))
    }
}
