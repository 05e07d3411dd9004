//! The facts and actions that can be reached if nothing is ever deleted, as a Datalog fixpoint.
//!
//! The idea is Helmert's (2009). Evaluation is semi-naive: each rule remembers how much of each
//! relation it has seen, and looks only for matches with a newer row, so it finds each match once.

use std::collections::VecDeque;

use pegplan_base::Stop;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::FxHashMap;

use super::database::Database;
use super::halt::{Halt, Subject};
use super::join::{Cursor, Join, Query};
use super::relation::Relation;
use crate::model::{Atom, Effect, FunctionRole, Object, Schema, Term};

/// What a row will take in the relations, the ground actions and the task, beside its objects.
const BYTES_PER_ROW: usize = 120;
/// A pass takes time for each atom of the rule. So where more atoms than this have new rows, one
/// pass over all rows replaces a pass for each.
const MOST_PASSES: usize = 64;

struct Rule {
    body: Query,
    heads: Vec<Atom>,
    variables: usize,
    /// No row of the first head is found twice, and no other rule gives any.
    is_only_source: bool,
    /// So many of the first atoms are known to match some row.
    matched: usize,
    /// For each atom that must be present, the end of the rows that have been joined.
    seen: Option<Vec<u32>>,
    subject: Subject,
}

/// Fills the relations of the predicates and the schemas.
pub(super) fn saturate(
    database: &mut Database,
    meter: &mut Meter,
    memory: &Reservation,
) -> Result<(), Halt> {
    let mut rules = rules(database, meter).map_err(|stop| Halt::overall(stop, database))?;
    let mut readers = Readers::new(&rules, &database.relations);
    let mut queue: VecDeque<usize> = (0..rules.len()).collect();
    let mut is_queued = vec![true; rules.len()];
    // A relation that grows again before its readers are queued costs no second pass over them.
    let (mut grown, mut has_grown) = (Vec::new(), vec![false; database.relations.len()]);
    while let Some(number) = queue.pop_front() {
        let rule = &mut rules[number];
        is_queued[number] = false;
        let mut note = |relation: usize| {
            if !std::mem::replace(&mut has_grown[relation], true) {
                grown.push(relation);
            }
        };
        let fired = rule.fire(&mut database.relations, &mut note, meter, memory);
        fired.map_err(|stop| Halt::within(stop, rule.subject, database))?;
        if queue.is_empty() {
            for relation in grown.drain(..) {
                has_grown[relation] = false;
                readers.wake(relation, &database.relations[relation], |reader| {
                    if !std::mem::replace(&mut is_queued[reader], true) {
                        queue.push_back(reader);
                    }
                });
            }
        }
    }
    Ok(())
}

/// The rules that a new row may concern. Domains that come half ground have thousands of rules on
/// one predicate, so an atom that names an object is woken only by rows that have it.
struct Readers {
    of_any_row: Vec<Vec<usize>>,
    /// For each relation, by a column and the object in it.
    of_object: Vec<FxHashMap<(usize, Object), Vec<usize>>>,
    /// The rows of each relation that have woken their readers.
    announced: Vec<u32>,
}

impl Readers {
    fn new(rules: &[Rule], relations: &[Relation]) -> Self {
        let mut of_any_row = vec![Vec::new(); relations.len()];
        let mut of_object = vec![FxHashMap::<_, Vec<_>>::default(); relations.len()];
        for (number, rule) in rules.iter().enumerate() {
            for atom in &rule.body.present {
                match named_objects(atom).next() {
                    Some(named) => of_object[atom.symbol].entry(named).or_default().push(number),
                    None => of_any_row[atom.symbol].push(number),
                }
            }
        }
        Self { of_any_row, of_object, announced: relations.iter().map(Relation::len).collect() }
    }

    fn wake(&mut self, number: usize, relation: &Relation, mut wake: impl FnMut(usize)) {
        self.of_any_row[number].iter().copied().for_each(&mut wake);
        let new = std::mem::replace(&mut self.announced[number], relation.len())..relation.len();
        let of_object = &self.of_object[number];
        if !of_object.is_empty() {
            let cells = new.flat_map(|row| relation.row(row).iter().copied().enumerate());
            cells.filter_map(|cell| of_object.get(&cell)).flatten().copied().for_each(wake);
        }
    }
}

fn rules(database: &Database, meter: &mut Meter) -> Result<Vec<Rule>, Stop> {
    let mut rules = Vec::new();
    for (number, schema) in database.model.schemas.iter().enumerate() {
        meter.spend(1)?;
        add_rules_of_schema(number, schema, database, &mut rules);
    }
    for (number, axiom) in database.model.axioms.iter().enumerate() {
        meter.spend(1)?;
        let (head, variables) = (&axiom.head, &axiom.variables);
        let mut bodies = vec![database.typed(0..head.terms.len(), variables)];
        database.narrow(&axiom.body, true, variables, &mut bodies);
        let subject = Subject::Axiom(number);
        let rule = |body| Rule::new(body, vec![head.clone()], variables.len(), subject);
        rules.extend(bodies.into_iter().map(rule));
    }
    Ok(rules)
}

fn add_rules_of_schema(number: usize, schema: &Schema, database: &Database, rules: &mut Vec<Rule>) {
    let (model, variables, subject) = (database.model, &schema.variables, Subject::Schema(number));
    let terms = (0..schema.arity).map(Term::Variable).collect();
    let action = Atom { symbol: database.of_schema(number), terms };
    let added = |effect: &Effect| -> Vec<Atom> {
        let facts = effect.changes.iter().filter(|change| change.1).map(|change| change.0.clone());
        let functions = effect.updates.iter().map(|update| &update.function);
        let fluents =
            functions.filter(|it| model.functions[it.symbol].role == FunctionRole::Fluent);
        facts.chain(fluents.map(|function| database.is_changed(function))).collect()
    };

    let mut body = database.typed(0..schema.arity, variables);
    body.present.extend(model.cost_functions(schema).iter().map(|atom| database.has_value(atom)));
    // The start may itself bring about what is needed later, unless that never changes.
    let mut later = Query::default();
    schema.conditions().skip(1).for_each(|it| database.require(it, true, &mut later));
    later.present.retain(|atom| database.is_static(atom));
    body.extend(&later);
    let mut bodies = vec![body];
    database.narrow(&schema.precondition, true, variables, &mut bodies);
    let is_alone = bodies.len() == 1;
    for body in bodies {
        let mut terms = body.present.iter().flat_map(|atom| &atom.terms);
        let is_quantified = terms.any(|&it| matches!(it, Term::Variable(it) if it >= schema.arity));
        let heads = [action.clone()].into_iter().chain(added(&schema.effects[0])).collect();
        let is_only_source = is_alone && !is_quantified && body.present.len() <= MOST_PASSES;
        rules.push(Rule { is_only_source, ..Rule::new(body, heads, variables.len(), subject) });
    }

    for (place, effect) in
        schema.all_effects().enumerate().skip(1).filter(|it| !added(it.1).is_empty())
    {
        let mut bodies = vec![database.typed(effect.variables.iter().copied(), variables)];
        bodies[0].present.push(action.clone());
        let at_end = schema
            .durative
            .iter()
            .map(|it| &it.end_condition)
            .filter(|_| place >= schema.effects.len());
        at_end
            .chain([&effect.condition])
            .for_each(|it| database.narrow(it, true, variables, &mut bodies));
        let rule = |body| Rule::new(body, added(effect), variables.len(), subject);
        rules.extend(bodies.into_iter().map(rule));
    }
}

impl Rule {
    fn new(body: Query, heads: Vec<Atom>, variables: usize, subject: Subject) -> Self {
        Self { body, heads, variables, is_only_source: false, matched: 0, seen: None, subject }
    }

    /// Adds the heads of all new matches, and tells `grown` of each relation that gains a row.
    fn fire(
        &mut self,
        relations: &mut [Relation],
        grown: &mut impl FnMut(usize),
        meter: &mut Meter,
        memory: &Reservation,
    ) -> Result<(), Stop> {
        let atoms = &self.body.present;
        let mut end_of = |atom: &Atom| newest_match(atom, &mut relations[atom.symbol]);
        self.matched += atoms[self.matched..].iter().take_while(|&atom| end_of(atom) > 0).count();
        if self.matched < atoms.len() {
            return meter.spend(1);
        }
        meter.spend(1 + atoms.len())?;
        let ends: Vec<u32> = atoms.iter().map(end_of).collect();
        let mut rows: Vec<_> = ends.iter().map(|&end| 0..end).collect();
        let passes =
            |seen: &[u32]| seen.iter().zip(&rows).filter(|(seen, all)| **seen < all.end).count();
        let Some(seen) = self.seen.replace(ends).filter(|seen| passes(seen) <= MOST_PASSES) else {
            return self.add_matches(&rows, relations, grown, meter, memory);
        };
        // A match is found in the pass of the first of its rows that is new.
        for (atom, seen) in seen.into_iter().enumerate() {
            if seen < rows[atom].end {
                rows[atom].start = seen;
                self.add_matches(&rows, relations, grown, meter, memory)?;
                rows[atom] = 0..seen;
            }
        }
        Ok(())
    }

    fn add_matches(
        &self,
        rows: &[std::ops::Range<u32>],
        relations: &mut [Relation],
        grown: &mut impl FnMut(usize),
        meter: &mut Meter,
        memory: &Reservation,
    ) -> Result<(), Stop> {
        meter.add(rows.len() + self.heads.len() + self.variables);
        let mut is_in_head = vec![false; self.variables];
        let terms = self.heads.iter().flat_map(|head| &head.terms);
        terms.filter_map(Term::variable).for_each(|variable| is_in_head[variable] = true);
        let is_wanted = |variable: usize| is_in_head[variable];
        let join = Join::within(&self.body, rows, |_| false, is_wanted, relations);
        let (mut cursor, mut binding) = (Cursor::default(), vec![0; self.variables]);
        while join.advance(&mut cursor, relations, &mut binding, meter)? {
            meter.add(self.heads.len());
            for (place, head) in self.heads.iter().enumerate() {
                let relation = &mut relations[head.symbol];
                if place == 0 && self.is_only_source {
                    relation.push(head.objects(&binding));
                } else if !relation.insert(head.objects(&binding)) {
                    continue;
                }
                memory.charge(BYTES_PER_ROW + 16 * head.terms.len())?;
                grown(head.symbol);
            }
        }
        Ok(())
    }
}

/// The end of the newest row that has the objects which `atom` names.
fn newest_match(atom: &Atom, relation: &mut Relation) -> u32 {
    let named = named_objects(atom);
    if named.clone().next().is_none() {
        return relation.len();
    }
    let index = relation.index(named.clone().map(|(column, _)| column));
    relation.newest(index, named.map(|(_, object)| object))
}

/// The columns in which `atom` has an object and not a variable, each with that object.
fn named_objects(atom: &Atom) -> impl Iterator<Item = (usize, Object)> + Clone {
    atom.terms.iter().enumerate().filter_map(|(column, &term)| match term {
        Term::Object(object) => Some((column, object)),
        Term::Variable(_) => None,
    })
}
