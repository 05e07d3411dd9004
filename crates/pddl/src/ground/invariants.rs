//! Proposes groups of facts of which at most one is ever true. The task proves or refuses each.
//!
//! A candidate is a set of predicates, each with the arguments that pick out one of its groups, as
//! in Helmert (2009). Where an action adds a member and takes none away, the candidate is extended
//! by something that the action does take away. As the proof is made on the ground task, nothing
//! here has to be exact, and the search can stop at a fixed amount of work.

use std::collections::BTreeMap;

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;
use pegplan_planning::{FactId, Task};
use rustc_hash::FxHashSet;

use super::database::Database;
use super::join::Query;
use crate::model::{Atom, Object, Role, Term};

/// The add effects that may be looked at from one first member, and from all together.
const WORK_PER_SEED: usize = 5_000;
const WORK_IN_ALL: usize = 200_000;
/// An action with more conditions and effects is taken to consume nothing, as comparing them
/// takes quadratic time.
const WIDEST_ACTION: usize = 1_000;
/// On average a fact is put up for proof in at most so many groups.
const GROUPS_PER_FACT: usize = 32;

/// For each predicate, the columns that hold the group's parameters. At most one column is left.
type Candidate = BTreeMap<usize, Vec<usize>>;

/// An atom that an action adds, and those that it then needs and deletes.
struct AddEffect<'a> {
    atom: &'a Atom,
    consumed: Vec<&'a Atom>,
}

/// `atoms` has the predicate and objects of each of the task's facts.
pub(super) fn likely_groups(
    task: &Task,
    atoms: &[Option<(usize, &[Object])>],
    database: &Database,
    meter: &mut Meter,
) -> Result<Vec<Vec<FactId>>, Stop> {
    let predicates = &database.model.predicates;
    let facts = task.facts().zip(atoms).filter_map(|(fact, atom)| Some((atom.as_ref()?.0, fact)));
    let facts_of = Lists::grouped(predicates.len(), facts);
    let mut search = Search::new(database, meter)?;
    for (number, predicate) in predicates.iter().enumerate() {
        if predicate.role == Role::Fluent && !facts_of[number].is_empty() {
            let arity = predicate.types.len();
            if predicate.is_function {
                search.balanced.push(Candidate::from([(number, (0..arity - 1).collect())]));
            }
            for counted in 0..=arity {
                let columns = (0..arity).filter(|&column| column != counted).collect();
                search.extend(Candidate::from([(number, columns)]), meter)?;
            }
        }
    }
    let mut groups: Vec<Vec<FactId>> = Vec::new();
    let mut allowance = GROUPS_PER_FACT * task.fact_count();
    for candidate in &search.balanced {
        let size = candidate.keys().map(|&predicate| facts_of[predicate].len()).sum();
        let Some(left) = allowance.checked_sub(size) else { break };
        allowance = left;
        let mut members = Vec::new();
        for (&predicate, columns) in candidate {
            for &fact in &facts_of[predicate] {
                meter.spend(1)?;
                let objects = atoms[fact.index()].map_or(&[][..], |atom| atom.1);
                members.push((columns.iter().map(|&column| objects[column]).collect_vec(), fact));
            }
        }
        members.sort_unstable();
        let runs = members.chunk_by(|one, other| one.0 == other.0).filter(|run| run.len() > 1);
        groups.extend(runs.map(|run| run.iter().map(|member| member.1).collect()));
    }
    Ok(groups)
}

struct Search<'a> {
    /// By predicate.
    add_effects: Vec<Vec<AddEffect<'a>>>,
    tried: FxHashSet<Candidate>,
    balanced: Vec<Candidate>,
    work: usize,
}

impl<'a> Search<'a> {
    fn new(database: &Database<'a>, meter: &mut Meter) -> Result<Self, Stop> {
        let model = database.model;
        let mut add_effects: Vec<Vec<_>> = model.predicates.iter().map(|_| Vec::new()).collect();
        for (number, schema) in model.schemas.iter().enumerate() {
            if database.relations[database.of_schema(number)].len() == 0 {
                continue;
            }
            let mut needs = Query::default();
            schema.conditions().for_each(|it| database.require(it, true, &mut needs));
            let (always_needed, changes) =
                (needs.present.len(), schema.all_effects().map(|it| it.changes.len()));
            if always_needed + changes.sum::<usize>() > WIDEST_ACTION {
                let changes = schema.all_effects().flat_map(|effect| &effect.changes);
                for (atom, _) in changes.filter(|change| change.1) {
                    add_effects[atom.symbol].push(AddEffect { atom, consumed: Vec::new() });
                }
                continue;
            }
            for effect in schema.all_effects() {
                needs.present.truncate(always_needed);
                database.require(&effect.condition, true, &mut needs);
                meter.spend(
                    needs.present.len() * (effect.changes.len() + schema.effects[0].changes.len()),
                )?;
                let others = schema.sure_effects().filter(|&it| !std::ptr::eq(it, effect));
                let always = others.flat_map(|it| &it.changes);
                let deleted = effect.changes.iter().chain(always).filter(|change| !change.1);
                let consumed = deleted.map(|it| &it.0).filter(|it| needs.present.contains(it));
                let consumed = consumed.collect_vec();
                for (atom, value) in &effect.changes {
                    if *value && !needs.present.contains(atom) {
                        add_effects[atom.symbol]
                            .push(AddEffect { atom, consumed: consumed.clone() });
                    }
                }
            }
        }
        Ok(Self { add_effects, tried: FxHashSet::default(), balanced: Vec::new(), work: 0 })
    }

    /// Finds the balanced candidates that `seed` grows into.
    fn extend(&mut self, seed: Candidate, meter: &mut Meter) -> Result<(), Stop> {
        let limit = (self.work + WORK_PER_SEED).min(WORK_IN_ALL);
        let mut open = vec![seed];
        while let Some(candidate) = open.pop().filter(|_| self.work < limit) {
            meter.spend(1)?;
            if !self.tried.insert(in_standard_order(&candidate)) {
                continue;
            }
            let mut add_effects = candidate.keys().flat_map(|&member| &self.add_effects[member]);
            let mut work = candidate.len();
            let unbalanced = add_effects.find(|AddEffect { atom, consumed }| {
                work += 1;
                meter.add(consumed.len());
                let group = parameters(&candidate, atom);
                !consumed.iter().any(|other| parameters(&candidate, other) == group)
            });
            self.work += work;
            let Some(AddEffect { atom, consumed }) = unbalanced else {
                self.balanced.push(candidate);
                continue;
            };
            let group = parameters(&candidate, atom).unwrap_or_default();
            for other in consumed.iter().filter(|other| !candidate.contains_key(&other.symbol)) {
                for columns in placements(&group, other) {
                    let mut larger = candidate.clone();
                    larger.insert(other.symbol, columns);
                    self.work += larger.len();
                    open.push(larger);
                }
            }
        }
        Ok(())
    }
}

/// The terms that say which of the candidate's groups `atom` is in.
fn parameters(candidate: &Candidate, atom: &Atom) -> Option<Vec<Term>> {
    Some(candidate.get(&atom.symbol)?.iter().map(|&column| atom.terms[column]).collect())
}

/// The ways in which `atom` can be a member of the group with these parameters.
fn placements(group: &[Term], atom: &Atom) -> Vec<Vec<usize>> {
    /// Only an atom that repeats its terms has more than one, and then a few are enough.
    const MOST_TRIED: usize = 16;
    if !(group.len()..=group.len() + 1).contains(&atom.terms.len()) {
        return Vec::new();
    }
    let columns = group.iter().map(|term| atom.terms.iter().positions(move |other| other == term));
    let all = columns.multi_cartesian_product().take(MOST_TRIED);
    all.filter(|columns| columns.iter().all_unique()).collect()
}

/// The same candidate, with its parameters in the order in which its first predicate has them.
fn in_standard_order(candidate: &Candidate) -> Candidate {
    let first = candidate.values().next().expect("a candidate has a member");
    let order = (0..first.len()).sorted_by_key(|&parameter| first[parameter]).collect_vec();
    let reordered = |columns: &Vec<usize>| order.iter().map(|&it| columns[it]).collect();
    candidate.iter().map(|(&predicate, columns)| (predicate, reordered(columns))).collect()
}
