//! Grounds a durative action as three operators: its start, its invariant and its end.

use pegplan_base::Stop;
use pegplan_planning::temporal::{LONGEST, Ticks};
use pegplan_planning::{Expression, FluentId, Number, Relation, Update};

use super::conditions::Grounder;
use super::instantiate::Snap;
use super::numbers::is_never_defined;
use super::operators::Origin;
use crate::model::{self, Durative, Effect, Model, Schema};

/// Times have at least so many decimals, and at most so many.
const DECIMALS: [u32; 2] = [3, 6];

/// How times become whole numbers.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    ticks_per_unit: Number,
    /// Some duration is not a whole number of ticks.
    pub(super) is_rounded: bool,
    /// The ground task has every plan of the problem. It has not if an action that reads its own
    /// duration has been held to some durations, or if a timed fact has been moved to a tick.
    pub(crate) is_faithful: bool,
}

/// A ground durative action.
pub(super) struct Activity {
    /// The operators of its start, its invariant and its end.
    pub(super) parts: [usize; 3],
    pub(super) bounds: [Vec<Expression>; 2],
}

impl Clock {
    /// With enough decimals for the times and the durations that the problem states.
    pub(super) fn new(model: &Model) -> Self {
        let mut scale = Number::from(10_u32.pow(DECIMALS[0]));
        let finest = Number::from(10_u32.pow(DECIMALS[1]));
        let mut admit = |number: &Number| {
            while !(number * &scale).is_whole() && (number * &finest).is_whole() {
                scale = &scale * &10.into();
            }
        };
        admit(&model.epsilon);
        model.schemas.iter().filter_map(|schema| schema.time.as_ref()).for_each(&mut admit);
        for (_, bound) in model.schemas.iter().flat_map(|it| &it.durative).flat_map(|it| &it.bounds)
        {
            match bound {
                model::Expression::Number(number) => admit(number),
                _ => bound.visit(&mut |atom| {
                    model.functions[atom.symbol].values.values().for_each(&mut admit)
                }),
            }
        }
        let mut times = model.schemas.iter().filter_map(|schema| schema.time.as_ref());
        let is_faithful = times.all(|time| (time * &scale).is_whole());
        Self { ticks_per_unit: scale, is_rounded: false, is_faithful }
    }

    /// The nearest tick.
    pub(crate) fn ticks(&self, time: &Number) -> Ticks {
        let ticks = self.nearest(time.clone().into());
        ticks.as_constant().map_or(0, Number::saturating_u64).min(LONGEST as u64) as Ticks
    }

    pub(crate) fn time(&self, ticks: Ticks) -> Number {
        Number::from(ticks).checked_div(&self.ticks_per_unit).expect("it is positive")
    }

    fn nearest(&self, time: Expression) -> Expression {
        (time * self.ticks_per_unit.clone() + Expression::from(1) / 2).floor()
    }

    /// The least and the most ticks that are in `relation` to `bound`. Each may be missing.
    fn bounds(&mut self, relation: Relation, bound: Expression) -> [Option<Expression>; 2] {
        let exact = bound.clone() * self.ticks_per_unit.clone();
        self.is_rounded |= exact.as_constant().is_some_and(|it| !it.is_whole());
        let (floor, ceiling) = (exact.clone().floor(), -(-exact).floor());
        match relation {
            Relation::Below => [None, Some(ceiling - 1)],
            Relation::AtMost => [None, Some(floor)],
            Relation::AtLeast => [Some(ceiling), None],
            Relation::Above => {
                self.is_rounded = true;
                [Some(floor + 1), None]
            }
            Relation::Equal | Relation::Unequal => {
                [(); 2].map(|()| Some(self.nearest(bound.clone())))
            }
        }
    }
}

impl<'a> Grounder<'a, '_> {
    pub(super) fn add_activities(
        &mut self,
        number: usize,
        schema: &'a Schema,
        durative: &'a Durative,
    ) -> Result<(), Stop> {
        static NONE: [Effect; 1] = [Effect::NONE];
        let relation = self.database.of_schema(number);
        let parts = [
            (&schema.precondition, &schema.effects[..]),
            (&durative.invariant, &NONE),
            (&durative.end_condition, &durative.end_effects),
        ];
        let parts = parts.map(|(condition, effects)| self.prepare(condition, effects, schema));
        self.binding.resize(schema.variables.len(), 0);
        for row in self.database.relations[relation].sorted() {
            self.meter.spend(1)?;
            self.binding[..schema.arity]
                .copy_from_slice(self.database.relations[relation].row(row));
            let (mut bounds, mut is_defined) = ([Vec::new(), Vec::new()], true);
            for (relation, bound) in &durative.bounds {
                let bound = self.expression(bound);
                is_defined &= !is_never_defined(&bound);
                bounds
                    .iter_mut()
                    .zip(self.clock.bounds(*relation, bound))
                    .for_each(|(all, it)| all.extend(it));
            }
            'choices: for choice in
                self.choices(durative, &bounds).into_iter().filter(|_| is_defined)
            {
                let duration = choice
                    .clone()
                    .map_or_else(Expression::default, |it| it / self.clock.ticks_per_unit.clone());
                // A duration that depends on the state is kept in a fluent until the end.
                let kept =
                    durative.kept_in.filter(|_| duration.as_constant().is_none()).map(|function| {
                        FluentId::new(
                            self.numbers
                                .fluents
                                .number((function, self.binding[..schema.arity].to_vec()))
                                as usize,
                        )
                    });
                let mut snaps = Vec::new();
                for (place, part) in parts.iter().enumerate() {
                    self.numbers.duration = kept
                        .filter(|_| place > 0)
                        .map_or_else(|| duration.clone(), Expression::from);
                    let mut snap = Snap::default();
                    if !self.fill(part, &mut snap)? {
                        continue 'choices;
                    }
                    let values = [Some(duration.clone()), None, Some(Expression::default())];
                    snap.numeric.updates.extend(
                        kept.zip(values[place].clone())
                            .map(|(it, value)| Update::assign(it, value)),
                    );
                    let Some(needs) = self.flatten(std::mem::take(&mut snap.needs), 1).pop() else {
                        continue 'choices;
                    };
                    snaps.push((needs, snap));
                }
                let mut operators = [0; 3];
                for ((needs, snap), operator) in snaps.into_iter().zip(&mut operators) {
                    let origin = Origin::Action {
                        schema: number as u32,
                        row,
                        numeric: self.number_of(snap.numeric)?,
                    };
                    *operator = self.operators.len();
                    self.add_action(origin, &needs, &snap.changes, &snap.conditional)?;
                }
                let bounds =
                    bounds.clone().map(|bounds| bounds.into_iter().chain(choice.clone()).collect());
                self.memory.charge(3 * size_of::<Activity>())?;
                self.operators.activities.push(Activity { parts: operators, bounds });
            }
        }
        Ok(())
    }

    /// The durations to hold an action to. One that does not read its own is left to the scheduler,
    /// and one that does is tried with each of its bounds.
    fn choices(
        &mut self,
        durative: &Durative,
        bounds: &[Vec<Expression>; 2],
    ) -> Vec<Option<Expression>> {
        if durative.kept_in.is_none() {
            return vec![None];
        }
        let shortest = Expression::from(self.clock.ticks(&self.database.model.epsilon));
        let usable = bounds
            .iter()
            .flatten()
            .map(|it| if *it == 0.into() && bounds[0] != bounds[1] { &shortest } else { it });
        let mut choices: Vec<_> =
            usable.chain(bounds[0].is_empty().then_some(&shortest)).cloned().collect();
        choices.sort_unstable();
        choices.dedup();
        let is_fixed = bounds[0] == bounds[1]
            && matches!(&bounds[0][..], [only] if only.as_constant().is_some());
        self.clock.is_faithful &= is_fixed && !self.clock.is_rounded;
        choices.into_iter().map(Some).collect()
    }
}
