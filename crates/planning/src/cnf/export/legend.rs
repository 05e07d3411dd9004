//! Says a formula's variables and clauses in the names of its task.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use itertools::Itertools;
use pegplan_sat::{Axiom, Lit, Notes};

use super::Export;
use crate::cnf::unlike_header;
use crate::encode::axioms;

pub(crate) struct Legend<'a> {
    export: &'a Export<'a>,
    notes: &'a Notes,
    /// For each variable from 1, the one of its literals that has a name, and that name.
    names: Vec<(Lit, String)>,
}

impl<'a> Legend<'a> {
    /// `export` must have been made to be annotated.
    pub(crate) fn new(export: &'a Export<'a>) -> Self {
        let formula = &export.encoder.formula;
        let notes = formula.notes.as_deref().expect("an annotated formula keeps notes");
        let mut of_task = names_from_task(export);
        let (mut helpers, mut uses) = (HashMap::new(), HashMap::new());
        let name = |variable| {
            let given = || notes.name(variable).map(|(lit, name)| (lit, name.to_owned()));
            let (lit, name) = of_task.remove(&variable).or_else(given).unwrap_or_else(|| {
                let stem = notes.maker(variable).unwrap_or(axioms::OTHER).name;
                let step = export.encoder.step_starts.partition_point(|&start| start < variable);
                let count =
                    helpers.entry((stem, step)).and_modify(|count| *count += 1).or_insert(1);
                (Lit::new(variable, true), format!("{}#{count}@{step}", stem.replace(' ', "-")))
            });
            // A fact and an action may share a name.
            let primes = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
            (lit, name + &"'".repeat(*primes))
        };
        Self { export, notes, names: (1..=formula.variables()).map(name).collect() }
    }

    /// The name of the variable of `lit`, and whether `lit` affirms what is named.
    fn atom(&self, lit: Lit) -> (&str, bool) {
        let (named, name) = &self.names[lit.variable() - 1];
        (name, lit == *named)
    }

    pub(crate) fn literal(&self, lit: Lit) -> String {
        let (name, is_affirmed) = self.atom(lit);
        format!("{}{name}", if is_affirmed { "" } else { "not " })
    }

    /// The axiom of a clause. Soft clauses are counted after the others.
    pub(crate) fn axiom(&self, index: usize) -> &'static Axiom {
        let is_soft = index >= self.export.encoder.formula.clause_count();
        if is_soft { axioms::COST } else { self.notes.axiom(index).unwrap_or(axioms::OTHER) }
    }

    /// A clause as its axiom and an implication: what it denies implies what it affirms.
    pub(crate) fn clause(&self, index: usize) -> String {
        let (formula, axiom) = (&self.export.encoder.formula, self.axiom(index).name);
        if let Some(soft) = index.checked_sub(formula.clause_count()) {
            let (lit, cost) = self.export.costs[soft];
            return format!("{axiom}: {} (or pay {cost})", self.literal(!lit));
        }
        let (mut conclusions, mut premises): (Vec<Lit>, Vec<Lit>) =
            formula.clause(index).iter().partition(|&&lit| self.atom(lit).1);
        if conclusions.is_empty() {
            conclusions.extend(premises.pop());
        }
        let arrow = if premises.is_empty() { "" } else { " -> " };
        let premises = premises.into_iter().map(|lit| self.atom(lit).0).join(" and ");
        let conclusions = conclusions.into_iter().map(|lit| self.literal(lit)).join(" or ");
        let remark = self.notes.remark(index).map(|remark| format!(" (as {remark})"));
        format!("{axiom}: {premises}{arrow}{conclusions}{}", remark.unwrap_or_default())
    }

    /// Writes the comment above each clause that it is given, and a heading where the axiom
    /// changes. The clauses keep their order, as a solver's time depends on it.
    pub(crate) fn annotator(&self) -> impl FnMut(usize, &mut dyn Write) -> io::Result<()> {
        let (mut last, mut seen) = (None, HashSet::new());
        move |index, out| {
            let axiom @ Axiom { name, meaning } = self.axiom(index);
            if seen.insert(name) {
                writeln!(out, "c\nc == {name} == {meaning}")?;
            } else if last != Some(axiom) {
                writeln!(out, "c == {name} ==")?;
            }
            last = Some(axiom);
            writeln!(out, "c {}", unlike_header(&self.clause(index)))
        }
    }
}

/// One variable may stand for an action and for facts at several steps. It is named after the
/// action, or else after the earliest of the facts, where one that is not derived comes first.
fn names_from_task(export: &Export) -> HashMap<usize, (Lit, String)> {
    let (task, encoder) = (export.task, &export.encoder);
    let actions = encoder.timed_actions().map(|(step, id, lit)| (lit, task.action_name(id), step));
    let facts = task.facts().sorted_by_key(|&fact| task.rules.is_derived(fact)).collect_vec();
    let facts = encoder.states().enumerate().flat_map(|(step, state)| {
        facts.iter().map(move |&fact| (state[fact.index()], task.fact_name(fact), step))
    });
    let mut names = HashMap::new();
    for (lit, name, step) in actions.chain(facts).filter(|(lit, ..)| !lit.is_constant()) {
        names.entry(lit.variable()).or_insert_with(|| (lit, format!("{name}@{step}")));
    }
    names
}
