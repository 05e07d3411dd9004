//! Derived predicates, and their order.

use pegplan_base::lists::Lists;
use pegplan_base::text::quoted;
use pegplan_planning::components;

use super::formulas::Scope;
use super::{Parsed, Parser};
use crate::model::{Atom, Axiom, EQUALITY, Role, Term};
use crate::syntax::{Items, Node};

impl<'a> Parser<'a> {
    pub(super) fn read_axioms(&mut self, sections: Vec<Items<'a>>) -> Parsed<()> {
        // A body may name a predicate that only a later head declares.
        let mut heads = Vec::new();
        for mut section in sections {
            let head = section.expect("a predicate")?;
            let symbol = self.declare_predicate(head)?;
            if symbol == EQUALITY {
                return Err(head.fault("'=' is built in, so it cannot be derived"));
            }
            heads.push((head, symbol, section.expect_last("a condition")?));
        }
        for &(head, symbol, body) in &heads {
            self.budget.check()?;
            let (mut scope, mut parameters) = (Scope::default(), head.items());
            parameters.next();
            let terms =
                self.bind(parameters, &mut scope)?.into_iter().map(Term::Variable).collect();
            let body = self.formula(body, &mut scope)?;
            let head = Atom { symbol, terms };
            self.model.axioms.push(Axiom { head, variables: scope.variables, body });
        }
        self.stratify(heads.iter().map(|head| head.0).collect())
    }

    fn stratify(&mut self, places: Vec<Node>) -> Parsed<()> {
        let (axioms, predicates) = (&self.model.axioms, &mut self.model.predicates);
        if axioms.is_empty() {
            return Ok(());
        }
        let mut reads = Vec::new();
        for (axiom, &place) in axioms.iter().zip(&places) {
            let head = axiom.head.symbol;
            axiom
                .body
                .visit_predicates(true, &mut |read, value| reads.push((head, read, value, place)));
        }
        let edges = reads.iter().map(|&(head, read, ..)| (head, read as u32));
        let mut strata = vec![0; predicates.len()];
        for (stratum, members) in
            components(&Lists::grouped(strata.len(), edges)).iter().enumerate()
        {
            members.iter().for_each(|&member| strata[member as usize] = stratum);
        }
        for Axiom { head, .. } in axioms {
            predicates[head.symbol].role = Role::Derived { stratum: strata[head.symbol] };
        }
        match reads.iter().find(|&&(head, read, value, _)| !value && strata[head] == strata[read]) {
            None => Ok(()),
            Some(&(head, read, _, place)) => Err(place.fault(format_args!(
                "{} depends on its own negation, through (not {})",
                quoted(&predicates[head].name),
                quoted(&predicates[read].name)
            ))),
        }
    }
}
