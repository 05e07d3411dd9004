//! Says why a goal is out of reach: which fact, and which missing facts block it in turn.
//!
//! The proof is the fixpoint. This only follows one way to the goal back to where it breaks.

use itertools::Itertools;
use pegplan_base::meter::Meter;
use pegplan_planning::Condition;

use super::database::Database;
use super::join::{Cursor, Join, Query};
use super::operators::{Operators, Origin};
use super::prune::Reachability;
use super::unreachable::{Blocker, Unreachable};
use crate::model::{Atom, Formula, Object, Term, Variable};

const LONGEST_CHAIN: usize = 6;

/// A literal, in which `None` stands for any object.
#[derive(Clone, PartialEq)]
struct Wanted {
    predicate: usize,
    objects: Vec<Option<Object>>,
    value: bool,
}

/// An effect or a rule that gives an atom a value.
struct Achiever<'a> {
    action: Option<(&'a str, usize)>,
    atom: &'a Atom,
    variables: &'a [Variable],
    conditions: Vec<&'a Formula>,
}

struct Explainer<'a, 'b> {
    database: &'b mut Database<'a>,
    operators: &'b Operators,
    reach: &'b Reachability,
    meter: Meter<'b>,
}

pub(super) fn explain(
    database: &mut Database,
    operators: &Operators,
    reach: &Reachability,
    meter: Meter,
) -> Unreachable {
    let goal = &database.model.goal;
    let mut explainer = Explainer { database, operators, reach, meter };
    let mut binding = vec![None; explainer.database.model.goal_variables.len()];
    let mut chain = Vec::from_iter(explainer.missing_part(goal, true, &mut binding));
    let fact = chain.first().map(|wanted| explainer.describe(wanted));
    let mut found = Unreachable { fact, blocked_by: Vec::new(), is_traced: false };
    while let Some(wanted) = chain.last().filter(|_| chain.len() <= LONGEST_CHAIN) {
        let achievers = explainer.achievers(wanted);
        found.is_traced = achievers.is_empty();
        let blocker = explainer.ground_blocker(wanted, &chain).or_else(|| {
            let blocker = |(achiever, given)| explainer.blocker(&achiever, given);
            achievers.into_iter().filter_map(blocker).find(|(_, missing)| !chain.contains(missing))
        });
        let Some((action, missing)) = blocker else { break };
        found.blocked_by.push(Blocker { action, needs: explainer.describe(&missing) });
        chain.push(missing);
    }
    found
}

type Binding = Vec<Option<Object>>;

impl<'a> Explainer<'a, '_> {
    /// A literal that part of the goal needs in order to have `value`, and that is out of reach.
    fn missing_part(
        &mut self,
        formula: &Formula,
        value: bool,
        binding: &mut Binding,
    ) -> Option<Wanted> {
        self.meter.spend(1).ok()?;
        match (formula, value) {
            (Formula::Atom(atom), _) => {
                let objects = atom.terms.iter().map(|&term| object_of(term, binding)).collect();
                Some(Wanted { predicate: atom.symbol, objects, value }).filter(|wanted| {
                    match (self.condition(wanted), self.row(wanted)) {
                        (Some(condition), _) => !self.reach.has(condition),
                        (None, row) => row.is_some() != value,
                    }
                })
            }
            (Formula::Not(inner), _) => self.missing_part(inner, !value, binding),
            (Formula::And(parts), true) | (Formula::Or(parts), false) => {
                parts.iter().find_map(|part| self.missing_part(part, value, binding))
            }
            (Formula::Forall(bound, body), true) | (Formula::Exists(bound, body), false) => {
                let model = self.database.model;
                let members = |&it: &usize| &model.types[model.goal_variables[it].of_type].members;
                for objects in bound.iter().map(members).multi_cartesian_product() {
                    self.meter.spend(1).ok()?;
                    bound.iter().zip(objects).for_each(|(&it, &object)| binding[it] = Some(object));
                    if let Some(missing) = self.missing_part(body, value, binding) {
                        return Some(missing);
                    }
                }
                None
            }
            _ => None,
        }
    }

    fn row(&self, wanted: &Wanted) -> Option<u32> {
        let objects: Vec<Object> = wanted.objects.iter().copied().collect::<Option<_>>()?;
        self.database.relations[wanted.predicate].find(objects.into_iter())
    }

    fn condition(&self, wanted: &Wanted) -> Option<Condition> {
        let is_static = self.database.is_static(&Atom { symbol: wanted.predicate, terms: vec![] });
        let row = self.row(wanted).filter(|_| !is_static)?;
        Some(self.operators.fact(wanted.predicate, row).is(wanted.value))
    }

    /// A ground operator that would give `wanted`, and what it lacks that is not in `chain`.
    fn ground_blocker(
        &self,
        wanted: &Wanted,
        chain: &[Wanted],
    ) -> Option<(Option<String>, Wanted)> {
        let (condition, operators) = (self.condition(wanted)?, self.operators);
        let mut achievers =
            (0..operators.len()).filter(|&it| operators.changes[it].contains(&condition));
        achievers.find_map(|achiever| {
            let owner = operators.owner(achiever);
            let needs = operators.conditions[owner].iter().chain(&operators.conditions[achiever]);
            let mut missing = needs.filter(|&&need| !self.reach.has(need)).filter_map(|need| {
                let (predicate, objects) = operators.atom(need.fact(), self.database)?;
                let objects = objects.iter().copied().map(Some).collect();
                Some(Wanted { predicate, objects, value: need.value() })
            });
            let missing = missing.find(|missing| !chain.contains(missing))?;
            let Origin::Action { schema, row, .. } = operators.origins[owner] else {
                return Some((None, missing));
            };
            let (model, schema) = (self.database.model, schema as usize);
            let objects = self.database.relations[self.database.of_schema(schema)].row(row);
            Some((Some(model.applied(&model.schemas[schema].name, objects).to_string()), missing))
        })
    }

    /// All that could give `wanted`, each with the values that its variables would need.
    fn achievers(&self, wanted: &Wanted) -> Vec<(Achiever<'a>, Binding)> {
        let model = self.database.model;
        let effects = model.schemas.iter().flat_map(|schema| {
            let changes =
                schema.all_effects().flat_map(|it| it.changes.iter().map(move |c| (it, c)));
            changes.filter(|(_, change)| change.1 == wanted.value).map(|(effect, change)| {
                Achiever {
                    action: Some((&schema.name, schema.arity)),
                    atom: &change.0,
                    variables: &schema.variables,
                    conditions: schema.conditions().chain([&effect.condition]).collect(),
                }
            })
        });
        let rules = model.axioms.iter().map(|rule| Achiever {
            action: None,
            atom: &rule.head,
            variables: &rule.variables,
            conditions: if wanted.value { vec![&rule.body] } else { Vec::new() },
        });
        let unified = |achiever: Achiever<'a>| {
            let mut binding = vec![None; achiever.variables.len()];
            let fits = achiever.atom.terms.iter().zip(&wanted.objects).all(|pair| match pair {
                (_, None) => true,
                (&Term::Object(named), &Some(object)) => named == object,
                (&Term::Variable(variable), &Some(object)) => {
                    *binding[variable].get_or_insert(object) == object
                        && model.types[achiever.variables[variable].of_type].has(object)
                }
            });
            fits.then_some((achiever, binding))
        };
        let all = effects.chain(rules).filter(|achiever| achiever.atom.symbol == wanted.predicate);
        all.filter_map(unified).collect()
    }

    /// The first need of `achiever` that nothing meets: alone, or else with those before it.
    fn blocker(&mut self, achiever: &Achiever, given: Binding) -> Option<(Option<String>, Wanted)> {
        let mut all = Query::default();
        achiever.conditions.iter().for_each(|it| self.database.require(it, true, &mut all));
        let needs =
            all.present.iter().map(|it| (it, true)).chain(all.absent.iter().map(|it| (it, false)));
        let needs = needs.sorted_by_key(|need| !self.database.is_static(need.0)).collect_vec();
        let alone = (0..needs.len()).map(|last| last..=last);
        let mut witness = given.clone();
        for range in alone.chain((0..needs.len()).map(|last| 0..=last)) {
            let (atom, value) = needs[*range.end()];
            let is_alone = range.start() == range.end();
            if let Some(found) = self.first_match(&needs[range], achiever.variables, &given).ok()? {
                witness = found;
                continue;
            }
            let binding = if is_alone { &given } else { &witness };
            let objects = atom.terms.iter().map(|&term| object_of(term, binding)).collect();
            let action = achiever.action.map(|(name, arity)| self.applied(name, &binding[..arity]));
            return Some((action, Wanted { predicate: atom.symbol, objects, value }));
        }
        None
    }

    fn first_match(
        &mut self,
        needs: &[(&Atom, bool)],
        variables: &[Variable],
        given: &Binding,
    ) -> Result<Option<Binding>, pegplan_base::Stop> {
        let is_used = |it| needs.iter().any(|need| need.0.terms.contains(&Term::Variable(it)));
        let mut query = self.database.typed((0..given.len()).filter(|&it| is_used(it)), variables);
        for &(atom, value) in needs {
            if value { &mut query.present } else { &mut query.absent }.push(atom.clone());
        }
        let relations = &mut self.database.relations;
        let join = Join::new(&query, |it| given[it].is_some(), |_| true, relations);
        let mut binding = given.iter().map(|object| object.unwrap_or(0)).collect_vec();
        self.meter.budget().check()?;
        let is_found =
            join.advance(&mut Cursor::default(), relations, &mut binding, &mut self.meter)?;
        let value = |it: usize| given[it].or(is_used(it).then_some(binding[it]));
        Ok(is_found.then(|| (0..given.len()).map(value).collect()))
    }

    fn names(&self, objects: &[Option<Object>]) -> Vec<String> {
        let names = &self.database.model.objects;
        objects.iter().map(|object| object.map_or("?", |it| &names[it as usize]).into()).collect()
    }

    fn applied(&self, name: &str, objects: &[Option<Object>]) -> String {
        format!("({})", [name.into()].into_iter().chain(self.names(objects)).format(" "))
    }

    fn describe(&self, wanted: &Wanted) -> String {
        let atom =
            self.database.model.predicates[wanted.predicate].written(self.names(&wanted.objects));
        if wanted.value { atom } else { format!("(not {atom})") }
    }
}

fn object_of(term: Term, binding: &[Option<Object>]) -> Option<Object> {
    match term {
        Term::Variable(variable) => binding[variable],
        Term::Object(object) => Some(object),
    }
}
