//! Turns a formula, under a binding, into conjunctions of ground conditions.
//!
//! What is static or cannot be reached is settled on the way. A disjunction that is left is
//! multiplied out if that gives few conjunctions, and otherwise becomes a derived fact.

use itertools::{Itertools, iproduct};
use pegplan_base::Stop;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_planning::Condition;
use rustc_hash::FxHashMap;

use super::database::Database;
use super::durative::Clock;
use super::join::{Cursor, Join};
use super::numbers::Numbers;
use super::operators::{Operators, Origin};
use crate::model::{Atom, Compare, Formula, Object, Variable};

/// The most conjunctions into which one formula is multiplied out.
pub(super) const MOST_CONJUNCTIONS: usize = 16;

/// What a comparison takes, here and in the task.
const BYTES_PER_COMPARISON: usize = 800;

/// A formula in negation normal form, with a join for each quantifier.
pub(super) enum Nnf<'a> {
    Literal(&'a Atom, bool),
    Compare(&'a Compare, bool),
    All(Vec<Nnf<'a>>),
    Any(Vec<Nnf<'a>>),
    /// The join leaves out only values for which the body is sure to be true.
    Every(Join, Box<Nnf<'a>>),
    /// The join leaves out only values for which the body is sure to be false.
    Some(Join, Box<Nnf<'a>>),
}

impl<'a> Nnf<'a> {
    /// That `formula` has `value`.
    pub(super) fn new(
        formula: &'a Formula,
        value: bool,
        variables: &[Variable],
        database: &mut Database,
    ) -> Self {
        match formula {
            Formula::Atom(atom) => Self::Literal(atom, value),
            Formula::Compare(compare) => Self::Compare(compare, value),
            Formula::Not(inner) => Self::new(inner, !value, variables, database),
            Formula::And(parts) | Formula::Or(parts) => {
                let tests = parts.iter().map(|it| Self::new(it, value, variables, database));
                let is_all = matches!(formula, Formula::And(_)) == value;
                if is_all { Self::All(tests.collect()) } else { Self::Any(tests.collect()) }
            }
            Formula::Exists(bound, body) | Formula::Forall(bound, body) => {
                let is_exists = matches!(formula, Formula::Exists(..));
                let join = candidates(bound, body, is_exists, variables, database);
                let body = Self::new(body, value, variables, database).into();
                if is_exists == value { Self::Some(join, body) } else { Self::Every(join, body) }
            }
        }
    }

    /// Drops the static literals that [`Database::require`] finds, once a join has checked them.
    pub(super) fn without_required_statics(mut self, database: &Database) -> Self {
        if let Self::All(parts) = self {
            let parts = parts.into_iter().map(|part| part.without_required_statics(database));
            self = Self::All(
                parts.filter(|it| !matches!(it, Self::All(it) if it.is_empty())).collect(),
            );
        }
        match self {
            Self::Literal(atom, _) if database.is_static(atom) => Self::All(Vec::new()),
            _ => self,
        }
    }
}

/// The values of `bound` for which `formula` may have `value`, given all the other variables.
pub(super) fn candidates(
    bound: &[usize],
    formula: &Formula,
    value: bool,
    variables: &[Variable],
    database: &mut Database,
) -> Join {
    let mut query = database.typed(bound.iter().copied(), variables);
    database.require(formula, value, &mut query);
    Join::new(&query, |it| !bound.contains(&it), |_| true, &mut database.relations)
}

/// All of the conditions, and one alternative of each choice.
#[derive(Default)]
pub(super) struct Conjunction {
    pub(super) conditions: Vec<Condition>,
    pub(super) choices: Vec<Vec<Conjunction>>,
}

impl Conjunction {
    /// How many plain conjunctions it would be multiplied out into.
    fn size(&self) -> usize {
        let sum = |all: &Vec<Self>| all.iter().map(Self::size).fold(0, usize::saturating_add);
        self.choices.iter().map(sum).fold(1, usize::saturating_mul)
    }

    fn multiplied_out(self) -> Vec<Vec<Condition>> {
        self.choices.into_iter().fold(vec![self.conditions], |so_far, choice| {
            let ways = choice.into_iter().flat_map(Self::multiplied_out).collect_vec();
            iproduct!(&so_far, &ways).map(|(one, other)| [&one[..], other].concat()).collect()
        })
    }
}

/// Sorts a conjunction and drops its repeats. False if it contradicts itself.
pub(super) fn tidy(conditions: &mut Vec<Condition>) -> bool {
    conditions.sort_unstable();
    conditions.dedup();
    conditions.windows(2).all(|pair| pair[0] != !pair[1])
}

/// What is needed to ground formulas, and where the results go.
pub(super) struct Grounder<'a, 'b> {
    pub(super) database: &'b mut Database<'a>,
    pub(super) meter: &'b mut Meter<'a>,
    pub(super) memory: &'b Reservation,
    pub(super) operators: Operators,
    pub(super) numbers: Numbers,
    pub(super) is_temporal: bool,
    pub(super) clock: Clock,
    pub(super) binding: Vec<Object>,
    /// The derived fact of each disjunction that has one.
    pub(super) disjunctions: FxHashMap<Vec<Vec<Condition>>, Condition>,
}

impl Grounder<'_, '_> {
    pub(super) fn advance(&mut self, join: &Join, cursor: &mut Cursor) -> Result<bool, Stop> {
        join.advance(cursor, &self.database.relations, &mut self.binding, self.meter)
    }

    /// The condition that `atom` has `value`, or whether it has if that never changes.
    pub(super) fn literal(&self, atom: &Atom, value: bool) -> Result<Condition, bool> {
        match self.database.relations[atom.symbol].find(atom.objects(&self.binding)) {
            None => Err(!value),
            Some(_) if self.database.is_static(atom) => Err(value),
            Some(row) => Ok(self.operators.fact(atom.symbol, row).is(value)),
        }
    }

    /// Adds `test` to `all`. False if it can never hold.
    pub(super) fn conjoin(&mut self, test: &Nnf, all: &mut Conjunction) -> Result<bool, Stop> {
        self.meter.add(1);
        match test {
            Nnf::Literal(atom, value) => match self.literal(atom, *value) {
                Ok(condition) => all.conditions.push(condition),
                Err(holds) => return Ok(holds),
            },
            Nnf::Compare(compare, value) => {
                let known = self.numbers.comparisons.len();
                match self.comparison(compare, *value) {
                    Ok(condition) => all.conditions.push(condition),
                    Err(holds) => return Ok(holds),
                }
                self.memory
                    .charge(BYTES_PER_COMPARISON * (self.numbers.comparisons.len() - known))?;
            }
            Nnf::All(parts) => {
                for part in parts {
                    if !self.conjoin(part, all)? {
                        return Ok(false);
                    }
                }
            }
            Nnf::Every(join, body) => {
                let mut cursor = Cursor::default();
                while self.advance(join, &mut cursor)? {
                    if !self.conjoin(body, all)? {
                        return Ok(false);
                    }
                    self.memory.charge(size_of::<Condition>())?;
                }
            }
            Nnf::Any(_) | Nnf::Some(..) => {
                let mut choice = Vec::new();
                if self.disjoin(test, &mut choice)? {
                    return Ok(true);
                }
                match &mut choice[..] {
                    [] => return Ok(false),
                    [only] => {
                        all.conditions.append(&mut only.conditions);
                        all.choices.append(&mut only.choices);
                    }
                    _ => all.choices.push(choice),
                }
            }
        }
        Ok(true)
    }

    /// Adds the ways in which `test` can hold to `any`. True if it always holds.
    fn disjoin(&mut self, test: &Nnf, any: &mut Vec<Conjunction>) -> Result<bool, Stop> {
        match test {
            Nnf::Any(parts) => {
                for part in parts {
                    if self.disjoin(part, any)? {
                        return Ok(true);
                    }
                }
            }
            Nnf::Some(join, body) => {
                let mut cursor = Cursor::default();
                while self.advance(join, &mut cursor)? {
                    if self.disjoin(body, any)? {
                        return Ok(true);
                    }
                }
            }
            _ => {
                let mut all = Conjunction::default();
                if self.conjoin(test, &mut all)? && tidy(&mut all.conditions) {
                    self.memory.charge(size_of::<Conjunction>())?;
                    match (&all.conditions[..], &mut all.choices[..]) {
                        ([], []) => return Ok(true),
                        ([], [only]) => any.append(only),
                        _ => any.push(all),
                    }
                }
            }
        }
        Ok(false)
    }

    /// At most `most` tidy conjunctions, of which one holds just where `all` does.
    pub(super) fn flatten(&mut self, mut all: Conjunction, most: usize) -> Vec<Vec<Condition>> {
        if all.size() > most {
            for choice in std::mem::take(&mut all.choices) {
                all.conditions.push(self.derived_fact(choice));
            }
        }
        let mut ways = all.multiplied_out();
        ways.retain_mut(tidy);
        ways.sort_unstable();
        ways.dedup();
        ways
    }

    fn derived_fact(&mut self, choice: Vec<Conjunction>) -> Condition {
        let ways = choice.into_iter().flat_map(|way| self.flatten(way, 1)).sorted().dedup();
        *self.disjunctions.entry(ways.collect()).or_insert_with_key(|ways| {
            let fact = self.operators.new_derived_fact().into();
            ways.iter().for_each(|way| self.operators.push(Origin::Rule, way, &[fact]));
            fact
        })
    }
}
