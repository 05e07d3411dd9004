//! Arithmetic over the fluents of a task, and comparisons of it.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use pegplan_base::Stop;

use super::number::Number;

/// A numeric fluent: something that has a number as its value in each state of a task.
///
/// With `+`, `-`, `*` and `/` it makes an [`Expression`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FluentId(u32);

/// A number that depends on the state. An integer, a [`Number`] or a [`FluentId`] converts into one.
///
/// It has no value where it divides by zero, or reads a fluent that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expression {
    /// Sorted, each with its coefficient. One of 0 is kept, since its factor must have a value.
    pub(crate) terms: Vec<(Factor, Number)>,
    pub(crate) constant: Number,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Factor {
    Fluent(FluentId),
    Product(Arc<[Expression; 2]>),
    Quotient(Arc<[Expression; 2]>),
    Floor(Arc<Expression>),
}

/// How one number is to compare with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `=`
    Equal,
    /// Not `=`.
    Unequal,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

const SIGNS: [&str; 6] = ["<", "<=", "=", "!=", ">=", ">"];

/// That an expression has a value, and that this compares so with 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub(crate) sum: Expression,
    /// Neither `Below` nor `AtMost`.
    pub(crate) relation: Relation,
}

impl FluentId {
    #[doc(hidden)]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place among the task's fluents, from 0 in the order in which they were made.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Relation {
    /// Whether it holds of two numbers that are in this order.
    #[inline]
    pub fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Above => order.is_gt(),
        }
    }

    /// The one that holds just where this does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Below => Self::AtLeast,
            Self::AtMost => Self::Above,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Below,
            Self::Above => Self::AtMost,
        }
    }

    /// The relation that has this sign.
    #[doc(hidden)]
    pub fn named(sign: &str) -> Option<Self> {
        let all =
            [Self::Below, Self::AtMost, Self::Equal, Self::Unequal, Self::AtLeast, Self::Above];
        all.into_iter().find(|&relation| SIGNS[relation as usize] == sign)
    }

    /// `left` and `right` in this relation, as PDDL writes it.
    #[doc(hidden)]
    pub fn written(self, left: &str, right: &str) -> String {
        match SIGNS[self as usize] {
            "!=" => format!("(not (= {left} {right}))"),
            sign => format!("({sign} {left} {right})"),
        }
    }
}

impl Comparison {
    pub fn new(left: Expression, relation: Relation, right: Expression) -> Self {
        match relation {
            Relation::Below => Self { sum: right - left, relation: Relation::Above },
            Relation::AtMost => Self { sum: right - left, relation: Relation::AtLeast },
            _ => Self { sum: left - right, relation },
        }
    }

    /// Whether it holds, if that does not depend on the state.
    pub fn as_constant(&self) -> Option<bool> {
        self.sum.as_constant().map(|sum| self.relation.admits(sum.sign()))
    }

    /// Whether it holds where the fluents have these values.
    pub(crate) fn holds(&self, values: &impl Fn(FluentId) -> Option<Number>) -> Result<bool, Stop> {
        Ok(self.sum.value(values)?.is_some_and(|sum| self.relation.admits(sum.sign())))
    }

    /// As PDDL writes it, with a fluent on the left and no negative coefficient.
    pub fn written(&self, name: &dyn Fn(FluentId) -> String) -> String {
        let (left, right) = self.sum.terms.iter().cloned().partition(|it| it.1.sign().is_ge());
        let side = |terms| Expression { terms, constant: Number::ZERO };
        let (left, right, constant) = (side(left), -side(right), self.sum.constant.clone());
        let (left, relation, right) = match (left.terms.is_empty(), self.relation) {
            (true, Relation::Above) => (right, Relation::Below, constant.into()),
            (true, Relation::AtLeast) => (right, Relation::AtMost, constant.into()),
            (true, relation) => (right, relation, constant.into()),
            (false, relation) => (left, relation, right - constant),
        };
        relation.written(&left.written(name), &right.written(name))
    }
}

impl Expression {
    /// One that never has a value.
    #[doc(hidden)]
    pub fn undefined() -> Self {
        Self::from(1) / 0
    }

    /// It, rounded down to a whole number.
    #[doc(hidden)]
    pub fn floor(self) -> Self {
        self.as_constant()
            .map(|it| it.floor().into())
            .unwrap_or_else(|| Self::of(Factor::Floor(self.into())))
    }

    fn of(factor: Factor) -> Self {
        Self { terms: vec![(factor, Number::ONE)], constant: Number::ZERO }
    }

    /// Its value, if it has the same one in every state.
    pub fn as_constant(&self) -> Option<&Number> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// Its fluents with their coefficients, and its constant, if it is no more than their sum.
    #[doc(hidden)]
    pub fn linear(&self) -> Option<(impl Iterator<Item = (FluentId, &Number)> + Clone, &Number)> {
        let terms = self.terms.iter().filter_map(|(factor, times)| match *factor {
            Factor::Fluent(fluent) => Some((fluent, times)),
            _ => None,
        });
        (terms.clone().count() == self.terms.len()).then_some((terms, &self.constant))
    }

    /// Its constant, and the coefficients of its terms.
    #[doc(hidden)]
    pub fn coefficients(&self) -> impl Iterator<Item = &Number> {
        self.terms.iter().map(|term| &term.1).chain([&self.constant])
    }

    /// The coefficient of `fluent` outside all products.
    pub(crate) fn coefficient(&self, fluent: FluentId) -> Option<&Number> {
        let place = self.terms.binary_search_by(|term| term.0.cmp(&Factor::Fluent(fluent)));
        place.ok().map(|place| &self.terms[place].1)
    }

    /// The fluents that it reads, in order and each once.
    pub fn fluents(&self) -> Vec<FluentId> {
        let each = self.terms.iter().flat_map(|(factor, _)| match factor {
            Factor::Fluent(fluent) => vec![*fluent],
            Factor::Floor(sum) => sum.fluents(),
            Factor::Product(pair) | Factor::Quotient(pair) => {
                pair.iter().flat_map(Self::fluents).collect()
            }
        });
        each.sorted_unstable().dedup().collect()
    }

    #[doc(hidden)]
    pub fn has_quotient(&self) -> bool {
        self.terms.iter().any(|(factor, _)| match factor {
            Factor::Fluent(_) => false,
            Factor::Product(pair) => pair.iter().any(Self::has_quotient),
            Factor::Floor(sum) => sum.has_quotient(),
            Factor::Quotient(_) => true,
        })
    }

    /// Its value, if it has one where the fluents have these.
    #[doc(hidden)]
    pub fn value(
        &self,
        values: &impl Fn(FluentId) -> Option<Number>,
    ) -> Result<Option<Number>, Stop> {
        let mut sum = self.constant.clone();
        for (factor, times) in &self.terms {
            let both = |pair: &[Self; 2]| Ok(pair[0].value(values)?.zip(pair[1].value(values)?));
            let factor = match factor {
                Factor::Fluent(fluent) => values(*fluent),
                Factor::Floor(sum) => sum.value(values)?.map(|it| it.floor()),
                Factor::Product(pair) => both(pair)?.map(|(a, b)| &a * &b),
                Factor::Quotient(pair) => both(pair)?.and_then(|(a, b)| a.checked_div(&b)),
            };
            let Some(factor) = factor else { return Ok(None) };
            sum = (&sum + &(times * &factor)).within_limit()?;
        }
        Ok(Some(sum))
    }

    /// About its value, for guidance only. It is not finite where it has none.
    pub(crate) fn estimate(&self, values: &[f64]) -> f64 {
        let term = |(factor, times): &(Factor, Number)| {
            times.to_f64()
                * match factor {
                    Factor::Fluent(fluent) => values[fluent.index()],
                    Factor::Floor(sum) => sum.estimate(values).floor(),
                    Factor::Product(pair) => pair[0].estimate(values) * pair[1].estimate(values),
                    Factor::Quotient(pair) => pair[0].estimate(values) / pair[1].estimate(values),
                }
        };
        self.terms.iter().map(term).sum::<f64>() + self.constant.to_f64()
    }

    fn scaled(mut self, by: &Number) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 = &term.1 * by);
        Self { constant: &self.constant * by, ..self }
    }

    fn written(&self, name: &dyn Fn(FluentId) -> String) -> String {
        let term = |(factor, times): &(Factor, Number)| {
            let both = |pair: &[Self; 2]| pair.iter().map(|it| it.written(name)).join(" ");
            let factor = match factor {
                Factor::Fluent(fluent) => name(*fluent),
                Factor::Floor(sum) => format!("(floor {})", sum.written(name)),
                Factor::Product(pair) => format!("(* {})", both(pair)),
                Factor::Quotient(pair) => format!("(/ {})", both(pair)),
            };
            if *times == Number::ONE { factor } else { format!("(* {times} {factor})") }
        };
        let has_constant = self.constant != Number::ZERO || self.terms.is_empty();
        let constant = has_constant.then(|| self.constant.to_string());
        match &self.terms.iter().map(term).chain(constant).collect_vec()[..] {
            [only] => only.clone(),
            parts => format!("(+ {})", parts.join(" ")),
        }
    }
}

impl<T: Into<Number>> From<T> for Expression {
    fn from(constant: T) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }
}

impl From<FluentId> for Expression {
    fn from(fluent: FluentId) -> Self {
        Self::of(Factor::Fluent(fluent))
    }
}

impl Neg for Expression {
    type Output = Self;

    fn neg(self) -> Self {
        self.scaled(&(-1).into())
    }
}

impl<T: Into<Self>> Add<T> for Expression {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        let pairs = self.terms.into_iter().merge_join_by(other.terms, |a, b| a.0.cmp(&b.0));
        let terms = pairs.map(|pair: EitherOrBoth<_>| pair.reduce(|a, b| (a.0, &a.1 + &b.1)));
        Self { terms: terms.collect(), constant: &self.constant + &other.constant }
    }
}

impl<T: Into<Self>> Sub<T> for Expression {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Self>> Mul<T> for Expression {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        match [self, other.into()] {
            [by, other] | [other, by] if by.terms.is_empty() => other.scaled(&by.constant),
            pair => Self::of(Factor::Product(pair.into())),
        }
    }
}

impl<T: Into<Self>> Div<T> for Expression {
    type Output = Self;

    fn div(self, divisor: T) -> Self {
        let divisor = divisor.into();
        match divisor.as_constant().and_then(|divisor| Number::ONE.checked_div(divisor)) {
            Some(inverse) => self.scaled(&inverse),
            None => Self::of(Factor::Quotient([self, divisor].into())),
        }
    }
}

macro_rules! operations_on_fluents {
    ($($operation:ident::$method:ident),*) => {
        $(impl<T: Into<Expression>> $operation<T> for FluentId {
            type Output = Expression;

            fn $method(self, other: T) -> Expression {
                Expression::from(self).$method(other)
            }
        })*
    };
}

operations_on_fluents!(Add::add, Sub::sub, Mul::mul, Div::div);
