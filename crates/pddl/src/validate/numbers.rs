//! The values of functions in a state, and arithmetic as it is written.

use pegplan_base::{Error, Stop};
use pegplan_planning::Number;

use super::state::{Fact, Scope, State};
use crate::model::{Atom, Change, Expression, Operation, Update};

/// What an effect does to a function, which is given as its number and then its objects.
pub(super) struct NewValue {
    pub(super) function: Fact,
    /// If not, the value is added.
    pub(super) assigns: bool,
    pub(super) value: Number,
}

impl State<'_> {
    pub(crate) fn value_of(&self, function: &[u32]) -> Option<Number> {
        let at_start = || self.model.functions[function[0] as usize].at_start(&function[1..]);
        self.values.get(function).cloned().or_else(at_start)
    }

    pub(super) fn function_name(&self, function: &[u32]) -> String {
        let name = &self.model.functions[function[0] as usize].name;
        self.model.applied(name, &function[1..]).to_string()
    }

    /// `None` if it divides by zero, or reads a function that has no value.
    pub(crate) fn evaluate(
        &mut self,
        sum: &Expression,
        scope: &Scope,
    ) -> Result<Option<Number>, Stop> {
        self.meter.spend(1)?;
        let (operation, operands) = match sum {
            Expression::Number(number) => return Ok(Some(number.clone())),
            Expression::Duration => return Ok(scope.duration.clone()),
            Expression::Function(atom) => return Ok(self.value_of(&scope.fact(atom))),
            Expression::Operation(operation, operands) => (*operation, operands),
        };
        let is_negation = operation == Operation::Subtract && operands.len() == 1;
        let mut result = is_negation.then_some(Number::ZERO);
        for operand in operands {
            let Some(operand) = self.evaluate(operand, scope)? else { return Ok(None) };
            let next = match (result, operation) {
                (None, _) => Some(operand),
                (Some(left), Operation::Add) => Some(&left + &operand),
                (Some(left), Operation::Subtract) => Some(&left - &operand),
                (Some(left), Operation::Multiply) => Some(&left * &operand),
                (Some(left), Operation::Divide) => left.checked_div(&operand),
            };
            let Some(next) = next else { return Ok(None) };
            self.meter.add(next.effort() / 100);
            result = Some(next.within_limit()?);
        }
        Ok(result)
    }

    /// The value of `sum`, or else why `subject` has none.
    pub(crate) fn demand(
        &mut self,
        sum: &Expression,
        scope: &Scope,
        subject: &str,
    ) -> Result<Number, Error> {
        self.evaluate(sum, scope)?.ok_or_else(|| {
            let mut missing = None;
            sum.visit(&mut |atom: &Atom| {
                let function = scope.fact(atom);
                missing = missing.take().or(self.value_of(&function).is_none().then_some(function));
            });
            Error::Input(match missing {
                Some(function) => {
                    format!("{subject} needs {}, which has no value", self.function_name(&function))
                }
                None => format!("{subject} divides by zero in {}", self.explained_sum(sum, scope)),
            })
        })
    }

    pub(super) fn new_value(&mut self, update: &Update, scope: &Scope) -> Result<NewValue, Error> {
        let Update { change, function, amount } = update;
        let (old, subject) = (Expression::Function(function.clone()), "its effect");
        let with = |operation| Expression::Operation(operation, vec![old.clone(), amount.clone()]);
        let value = match change {
            Change::Assign => self.demand(amount, scope, subject)?,
            Change::Increase => {
                self.demand(&old, scope, subject).and(self.demand(amount, scope, subject))?
            }
            Change::Decrease => {
                -&self.demand(&old, scope, subject).and(self.demand(amount, scope, subject))?
            }
            Change::ScaleUp => self.demand(&with(Operation::Multiply), scope, subject)?,
            Change::ScaleDown => self.demand(&with(Operation::Divide), scope, subject)?,
        };
        let assigns = !matches!(change, Change::Increase | Change::Decrease);
        Ok(NewValue { function: scope.fact(function), assigns, value })
    }

    /// Fails if one of an action's assignments meets another of its effects that disagrees.
    pub(super) fn check_agreement(&self, updates: &mut [NewValue]) -> Result<(), String> {
        updates.sort_by(|one, other| one.function.cmp(&other.function));
        let agree = |one: &NewValue, other: &NewValue| {
            one.assigns == other.assigns && (!one.assigns || one.value == other.value)
        };
        let clash = updates
            .windows(2)
            .find(|it| it[0].function == it[1].function && !agree(&it[0], &it[1]));
        let name = clash.map(|pair| self.function_name(&pair[0].function));
        name.map_or(Ok(()), |name| Err(format!("two of its effects disagree about {name}")))
    }

    pub(super) fn update(
        &mut self,
        NewValue { function, assigns, value }: NewValue,
    ) -> Result<(), Stop> {
        let old = self.value_of(&function).filter(|_| !assigns).unwrap_or_default();
        self.values.insert(function, (&old + &value).within_limit()?);
        Ok(())
    }
}
