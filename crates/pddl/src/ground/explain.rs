//! Says why a goal is out of reach: which fact, and which missing facts block it in turn.
//!
//! The proof is the fixpoint. This only follows one way to the goal back to where it breaks.

use itertools::Itertools;
use pegplan_base::meter::Meter;
use pegplan_planning::Condition;

use super::database::Database;
use super::operators::{Operators, Origin};
use super::prune::Reachability;
use super::unreachable::{Blocker, Unreachable};
use crate::model::{Atom, Formula, Object, Schema, Term, Variable};
use crate::validate::{Scope, written};

const LONGEST_CHAIN: usize = 6;

/// A literal, in which `None` stands for any object.
#[derive(Clone, PartialEq)]
pub(super) struct Wanted {
    pub(super) predicate: usize,
    pub(super) objects: Vec<Option<Object>>,
    pub(super) value: bool,
}

/// An effect or a rule that gives an atom a value.
pub(super) struct Achiever<'a> {
    pub(super) action: Option<&'a Schema>,
    pub(super) variables: &'a [Variable],
    pub(super) conditions: Vec<&'a Formula>,
}

pub(super) struct Explainer<'a, 'b> {
    pub(super) database: &'b mut Database<'a>,
    pub(super) operators: &'b Operators,
    pub(super) reach: &'b Reachability,
    pub(super) meter: Meter<'b>,
}

impl Wanted {
    /// Whether one fact could be both, so that following one after the other may go in a circle.
    fn overlaps(&self, other: &Self) -> bool {
        let meet = |(one, other): (&Option<Object>, &Option<Object>)| {
            one.zip(*other).is_none_or(|it| it.0 == it.1)
        };
        (self.predicate, self.value) == (other.predicate, other.value)
            && self.objects.iter().zip(&other.objects).all(meet)
    }
}

/// What keeps an achiever from being used.
pub(super) enum Lack {
    Fact(Wanted),
    /// Words that can follow "needs".
    Other(String),
}

pub(super) type Binding = Vec<Option<Object>>;

impl<'a> Explainer<'a, '_> {
    pub(super) fn explain(&mut self) -> Unreachable {
        let model = self.database.model;
        let mut binding = vec![None; model.goal_variables.len()];
        let Some(mut wanted) = self.missing_part(&model.goal, true, &mut binding) else {
            return self.explain_formula();
        };
        let (goal, mut blocked_by, mut chain) = (self.describe(&wanted), Vec::new(), Vec::new());
        let cause = loop {
            chain.push(wanted.clone());
            let (fact, mut achievers) = (self.describe(&wanted), self.achievers(&wanted));
            if achievers.is_empty() {
                break format!("{fact} does not hold at the start, and no action gives it.");
            }
            // An action that is not for these objects is to blame only if no other is.
            achievers.sort_by_key(|(achiever, given)| self.misfit(achiever, given).is_some());
            let is_new = |lack: &Lack| !matches!(lack, Lack::Fact(it) if chain.iter().any(|known| known.overlaps(it)));
            let fitting =
                achievers.iter().take_while(|it| self.misfit(&it.0, &it.1).is_none()).count();
            let blocker = self.ground_blocker(&wanted, &chain).or_else(|| {
                let mut blockers = achievers
                    .iter()
                    .take(fitting.max(1))
                    .filter_map(|it| self.blocker(&it.0, &it.1));
                blockers.find(|blocker| is_new(&blocker.1))
            });
            match blocker.filter(|_| chain.len() <= LONGEST_CHAIN) {
                Some((action, Lack::Fact(missing))) => {
                    blocked_by.push(Blocker { action, needs: self.describe(&missing) });
                    wanted = missing;
                }
                Some((action, Lack::Other(lack))) => {
                    break format!(
                        "{} would give {fact}, but needs {lack}.",
                        action.as_deref().unwrap_or("A rule")
                    );
                }
                None => {
                    break format!(
                        "{fact} does not hold at the start, and all that would give it needs something that is out of reach too."
                    );
                }
            }
        };
        Unreachable { goal, blocked_by, cause }
    }

    /// For a goal of which no single fact is out of reach.
    fn explain_formula(&mut self) -> Unreachable {
        let (model, scope) =
            (self.database.model, &mut Scope::new(&self.database.model.goal_variables, &[]));
        let parts = model.goal.conjuncts();
        let (part, cause) = match (model.goal.contradiction(), self.false_comparison(&parts, scope))
        {
            (Some(atom), _) => (atom, "It also needs that to be false.".into()),
            (_, Some((part, text))) => (part, format!("No action changes {text}.")),
            _ => {
                let larger = parts
                    .iter()
                    .copied()
                    .filter(|it| !matches!(it, Formula::Atom(_)))
                    .exactly_one();
                (
                    larger.unwrap_or(&model.goal),
                    "Each way in which it could hold needs something that is out of reach.".into(),
                )
            }
        };
        Unreachable { goal: written(model, part), blocked_by: Vec::new(), cause }
    }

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
    fn ground_blocker(&self, wanted: &Wanted, chain: &[Wanted]) -> Option<(Option<String>, Lack)> {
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
            let missing = Lack::Fact(missing.find(|missing| !chain.contains(missing))?);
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
                (
                    &change.0,
                    Achiever {
                        action: Some(schema),
                        variables: &schema.variables,
                        conditions: schema.conditions().chain([&effect.condition]).collect(),
                    },
                )
            })
        });
        let rules = model.axioms.iter().map(|rule| {
            (
                &rule.head,
                Achiever {
                    action: None,
                    variables: &rule.variables,
                    conditions: if wanted.value { vec![&rule.body] } else { Vec::new() },
                },
            )
        });
        let unified = |(atom, achiever): (&Atom, Achiever<'a>)| {
            let mut binding = vec![None; achiever.variables.len()];
            let fits = atom.terms.iter().zip(&wanted.objects).all(|pair| match pair {
                (_, None) => true,
                (&Term::Object(named), &Some(object)) => named == object,
                (&Term::Variable(variable), &Some(object)) => {
                    *binding[variable].get_or_insert(object) == object
                }
            });
            fits.then_some((achiever, binding))
        };
        let all = effects.chain(rules).filter(|it| it.0.symbol == wanted.predicate);
        all.filter_map(unified).collect()
    }

    fn names(&self, objects: &[Option<Object>]) -> Vec<String> {
        let names = &self.database.model.objects;
        objects.iter().map(|object| object.map_or("?", |it| &names[it as usize]).into()).collect()
    }

    pub(super) fn applied(&self, name: &str, objects: &[Option<Object>]) -> String {
        format!("({})", [name.into()].into_iter().chain(self.names(objects)).format(" "))
    }

    pub(super) fn describe(&self, wanted: &Wanted) -> String {
        let atom =
            self.database.model.predicates[wanted.predicate].written(self.names(&wanted.objects));
        if wanted.value { atom } else { format!("(not {atom})") }
    }
}

pub(super) fn object_of(term: Term, binding: &[Option<Object>]) -> Option<Object> {
    match term {
        Term::Variable(variable) => binding[variable],
        Term::Object(object) => Some(object),
    }
}
