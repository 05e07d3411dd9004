//! The relations of a model, and the queries that its formulas imply.

use itertools::iproduct;
use pegplan_planning::Number;

use super::join::Query;
use super::numbers::Key;
use super::relation::Relation;
use crate::model::{Atom, EQUALITY, Formula, Model, Object, Role, Term, Variable};

/// A formula is split into at most so many queries. Past that, a disjunction is taken to be true.
const MOST_QUERIES: usize = 32;
/// A query of more atoms is narrowed by no further disjunction or quantifier, as copying it and
/// ordering its join take quadratic time.
const WIDEST_NARROWED: usize = 256;

/// A relation for each predicate, and then for each type, two for each function, and one for each
/// schema.
pub(super) struct Database<'a> {
    pub(super) model: &'a Model,
    pub(super) relations: Vec<Relation>,
    /// How many rows of each predicate are true at the start. They come first.
    pub(super) in_init: Vec<u32>,
}

impl<'a> Database<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let arities = (model.predicates.iter().map(|predicate| predicate.types.len()))
            .chain(model.types.iter().map(|_| 1))
            .chain(model.functions.iter().flat_map(|function| [function.types.len(); 2]))
            .chain(model.schemas.iter().map(|schema| schema.arity));
        let relations = arities.map(Relation::new).collect();
        let mut database = Self { model, relations, in_init: Vec::new() };
        for fact in model.init.iter() {
            database.relations[fact[0] as usize].insert(fact[1..].iter().copied());
        }
        for object in 0..model.objects.len() as Object {
            database.relations[EQUALITY].insert([object; 2].into_iter());
        }
        for (number, of_type) in model.types.iter().enumerate() {
            let relation = database.of_type(number);
            let members = of_type.members.iter();
            members.for_each(|&member| database.relations[relation].push([member].into_iter()));
        }
        for (number, function) in model.functions.iter().enumerate() {
            let relation = database.of_function(number);
            let keys = function.values.keys();
            keys.for_each(|key| database.relations[relation].push(key.iter().copied()));
        }
        let predicates = &database.relations[..model.predicates.len()];
        database.in_init = predicates.iter().map(Relation::len).collect();
        database
    }

    fn of_type(&self, number: usize) -> usize {
        self.model.predicates.len() + number
    }

    /// That the function of `atom` has a value for its arguments.
    pub(super) fn has_value(&self, atom: &Atom) -> Atom {
        Atom { symbol: self.of_function(atom.symbol), terms: atom.terms.clone() }
    }

    /// That an action which may be reached changes the function of `atom` for its arguments.
    pub(super) fn is_changed(&self, atom: &Atom) -> Atom {
        Atom { symbol: self.of_function(atom.symbol) + 1, terms: atom.terms.clone() }
    }

    /// The value of a function that is no counter, unless an action may change it.
    pub(super) fn constant(&self, (function, objects): &Key) -> Option<Option<Number>> {
        let changed = &self.relations[self.of_function(*function) + 1];
        let is_constant = changed.len() == 0 || changed.find(objects.iter().copied()).is_none();
        is_constant.then(|| self.model.functions[*function].at_start(objects))
    }

    /// The arguments for which a function has a value at the start.
    fn of_function(&self, number: usize) -> usize {
        self.of_type(self.model.types.len()) + 2 * number
    }

    /// The arguments with which an action may be reached.
    pub(super) fn of_schema(&self, number: usize) -> usize {
        self.of_function(self.model.functions.len()) + number
    }

    pub(super) fn is_static(&self, atom: &Atom) -> bool {
        self.model.predicates[atom.symbol].role == Role::Static
    }

    /// That each of `chosen` has its type.
    pub(super) fn typed(&self, chosen: impl Iterator<Item = usize>, all: &[Variable]) -> Query {
        let atom = |variable: usize| Atom {
            symbol: self.of_type(all[variable].of_type),
            terms: vec![Term::Variable(variable)],
        };
        Query { present: chosen.map(atom).collect(), absent: Vec::new() }
    }

    /// Adds the atoms without which `formula` cannot have `value`, from outside its quantifiers.
    pub(super) fn require(&self, formula: &Formula, value: bool, query: &mut Query) {
        match (formula, value) {
            (Formula::Atom(atom), true) => query.present.push(atom.clone()),
            (Formula::Atom(atom), false) if self.is_static(atom) => query.absent.push(atom.clone()),
            (Formula::Not(inner), _) => self.require(inner, !value, query),
            (Formula::And(parts), true) | (Formula::Or(parts), false) => {
                parts.iter().for_each(|part| self.require(part, value, query));
            }
            _ => {}
        }
    }

    /// Narrows `queries`, of which one must match, by what `formula` needs to have `value`.
    ///
    /// They may match too often: universal conditions and the falsity of facts that can change are
    /// left to the ground task.
    pub(super) fn narrow(
        &self,
        formula: &Formula,
        value: bool,
        variables: &[Variable],
        queries: &mut Vec<Query>,
    ) {
        match (formula, value) {
            (Formula::Atom(_), _) => {
                queries.iter_mut().for_each(|query| self.require(formula, value, query));
            }
            (Formula::Compare(_), _) => {}
            (Formula::Not(inner), _) => self.narrow(inner, !value, variables, queries),
            (Formula::And(parts), true) | (Formula::Or(parts), false) => {
                parts.iter().for_each(|part| self.narrow(part, value, variables, queries));
            }
            _ if queries
                .iter()
                .any(|query| query.present.len() + query.absent.len() > WIDEST_NARROWED) => {}
            (Formula::And(parts) | Formula::Or(parts), _) => {
                let mut ways = Vec::new();
                for part in parts {
                    let mut own = vec![Query::default()];
                    self.narrow(part, value, variables, &mut own);
                    let is_free =
                        own.iter().any(|it| it.present.is_empty() && it.absent.is_empty());
                    ways.append(&mut own);
                    if is_free || ways.len() * queries.len() > MOST_QUERIES {
                        return;
                    }
                }
                let both = |(query, way): (&Query, &Query)| {
                    let mut query = query.clone();
                    query.extend(way);
                    query
                };
                *queries = iproduct!(&*queries, &ways).map(both).collect();
            }
            (Formula::Exists(bound, body), true) | (Formula::Forall(bound, body), false) => {
                let types = self.typed(bound.iter().copied(), variables);
                queries.iter_mut().for_each(|query| query.extend(&types));
                self.narrow(body, value, variables, queries);
            }
            (Formula::Exists(..) | Formula::Forall(..), _) => {}
        }
    }
}
