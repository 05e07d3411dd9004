//! Compiles constraints on whole plans away, into facts that keep track of them.
//!
//! Each formula of a constraint becomes a derived predicate. It can change only when an action
//! changes something that it depends on, so such an action looks at the state before it, and the
//! goal looks at the last. Between them they see every value that the formula has.
//!
//! Without durative actions the time of a state is the number of steps before it. With them, a
//! stretch of time is a timed fact.

mod modalities;

use std::borrow::Cow;

use pegplan_planning::{Number, Relation};

use crate::model::{
    Atom, Axiom, Change, Compare, Constraint, Effect, Expression, Formula, FunctionRole, Modality,
    Model, Predicate, Role, Schema, Term, Update, Variable,
};

fn all(parts: impl Into<Vec<Formula>>) -> Formula {
    Formula::And(parts.into())
}

fn any(parts: impl Into<Vec<Formula>>) -> Formula {
    Formula::Or(parts.into())
}

fn not(formula: Formula) -> Formula {
    Formula::Not(formula.into())
}

fn compare(function: Atom, relation: Relation, bound: Number) -> Formula {
    let sides = [Expression::Function(function), Expression::Number(bound)];
    Formula::Compare(Compare { sides, relation, if_undefined: false }.into())
}

fn set(condition: Formula, atom: Atom, value: bool) -> Effect {
    Effect { condition, changes: vec![(atom, value)], ..Effect::default() }
}

fn update(condition: Formula, change: Change, function: Atom, amount: i32) -> Effect {
    let amount = Expression::Number(amount.into());
    Effect { condition, updates: vec![Update { change, function, amount }], ..Effect::default() }
}

/// What one constraint asks of each action that can affect it, and of the goal.
#[derive(Default)]
struct Monitor {
    needs: Formula,
    effects: Vec<Effect>,
    /// Beside `needs`.
    goal: Formula,
}

struct Compiler<'a> {
    model: &'a mut Model,
    constraint: &'a Constraint,
    name: String,
    is_temporal: bool,
    /// The predicates and functions that have been made for it, by what they are for.
    made: Vec<(&'static str, usize)>,
    /// The predicates, and after them the functions, on which it depends.
    inputs: [Vec<usize>; 2],
}

impl Model {
    /// The model with no constraints, and the same plans. Simultaneous events can skip a state
    /// that any sequence of them passes, so a temporal model `for_proof` only has the deadlines.
    pub(crate) fn compiled(&self, for_proof: bool) -> Cow<'_, Self> {
        if self.constraints.is_empty() {
            return Cow::Borrowed(self);
        }
        let (mut model, is_temporal) = (self.clone(), self.is_temporal());
        for (constraint, number) in self.constraints.iter().zip(1..) {
            if !for_proof
                || matches!(
                    constraint.modality,
                    Modality::AtEnd | Modality::Sometime | Modality::Within
                )
            {
                let name = format!("{}#{number}", constraint.modality.keyword().replace(' ', "-"));
                let (made, inputs) = Default::default();
                Compiler { model: &mut model, constraint, name, is_temporal, made, inputs }
                    .compile();
            }
        }
        Cow::Owned(model)
    }
}

impl Compiler<'_> {
    fn compile(&mut self) {
        self.constraint.formulas.iter().for_each(|formula| self.add_inputs(formula));
        let originals = self.model.schemas.len();
        let monitor = self.monitor(self.model.goal_variables.len());
        let bound = self.add_variables(None);
        let goal = Formula::Forall(bound, all([monitor.needs, monitor.goal]).into());
        self.model.goal = all([std::mem::take(&mut self.model.goal), goal]);
        let modality = self.constraint.modality;
        if modality == Modality::AtEnd
            || self.is_temporal && matches!(modality, Modality::Sometime | Modality::Within)
        {
            return;
        }
        for number in 0..self.model.schemas.len() {
            for is_end in [false, true] {
                let schema = &self.model.schemas[number];
                let effects = if is_end {
                    schema.durative.as_ref().map(|it| &it.end_effects)
                } else {
                    Some(&schema.effects)
                };
                let is_own = number >= originals && schema.time.is_none();
                if !effects.is_some_and(|effects| self.is_affected_by(effects)) || is_own && !is_end
                {
                    continue;
                }
                let Monitor { needs, effects, .. } = self.monitor(schema.variables.len());
                let bound = self.add_variables(Some(number));
                let schema = &mut self.model.schemas[number];
                let (condition, own) = match &mut schema.durative {
                    Some(durative) if is_end => {
                        (&mut durative.end_condition, &mut durative.end_effects)
                    }
                    _ => (&mut schema.precondition, &mut schema.effects),
                };
                *condition =
                    all([std::mem::take(condition), Formula::Forall(bound.clone(), needs.into())]);
                own.extend(
                    effects.into_iter().map(|effect| Effect { variables: bound.clone(), ..effect }),
                );
            }
        }
    }

    fn add_inputs(&mut self, formula: &Formula) {
        formula.visit_functions(&mut |atom| self.inputs[1].push(atom.symbol));
        let mut read = Vec::new();
        formula.visit_predicates(true, &mut |predicate, _| read.push(predicate));
        for predicate in read {
            if !self.inputs[0].contains(&predicate) {
                self.inputs[0].push(predicate);
                let rules = self.model.axioms.iter().filter(|rule| rule.head.symbol == predicate);
                rules
                    .map(|rule| rule.body.clone())
                    .collect::<Vec<_>>()
                    .iter()
                    .for_each(|it| self.add_inputs(it));
            }
        }
    }

    fn is_affected_by(&self, effects: &[Effect]) -> bool {
        let counts_steps = !self.is_temporal && !self.constraint.times.is_empty();
        counts_steps
            || effects
                .iter()
                .flat_map(|it| &it.changes)
                .any(|it| self.inputs[0].contains(&it.0.symbol))
            || effects
                .iter()
                .flat_map(|it| &it.updates)
                .any(|it| self.inputs[1].contains(&it.function.symbol))
    }

    fn parameters(&self) -> Vec<Variable> {
        self.constraint.bound.iter().map(|&it| self.constraint.variables[it].clone()).collect()
    }

    /// Gives a schema, or else the goal, a variable for each of the constraint's.
    fn add_variables(&mut self, schema: Option<usize>) -> Vec<usize> {
        let new = self.parameters();
        let variables = schema
            .map_or(&mut self.model.goal_variables, |it| &mut self.model.schemas[it].variables);
        let first = variables.len();
        variables.extend(new);
        (first..variables.len()).collect()
    }

    /// The symbol for `purpose`, which `make` gives the first time.
    fn symbol(
        &mut self,
        purpose: &'static str,
        make: impl FnOnce(&mut Self, String, Vec<usize>) -> usize,
    ) -> usize {
        if let Some(made) = self.made.iter().find(|made| made.0 == purpose) {
            return made.1;
        }
        let types = self.parameters().iter().map(|it| it.of_type).collect();
        let symbol = make(self, format!("{}-{purpose}", self.name), types);
        self.made.push((purpose, symbol));
        symbol
    }

    fn predicate(&mut self, name: String, types: Vec<usize>, role: Role) -> usize {
        self.model.predicates.push(Predicate::new(name, types, role));
        self.model.predicates.len() - 1
    }

    /// The derived predicate for one of the constraint's formulas.
    fn derived(&mut self, place: usize) -> usize {
        self.symbol(["condition", "other-condition"][place], |this, name, types| {
            let (symbol, Constraint { formulas, variables, bound, .. }) = (
                this.predicate(name, types, Role::Derived { stratum: usize::MAX }),
                this.constraint,
            );
            // An axiom's parameters are its first variables, so copies of them are put there.
            let terms = (0..bound.len()).map(Term::Variable).collect();
            let renumbered =
                |it: usize| bound.iter().position(|&own| own == it).unwrap_or(bound.len() + it);
            let (body, variables) = (
                formulas[place].substituted(&|it| Term::Variable(renumbered(it))),
                [this.parameters(), variables.clone()].concat(),
            );
            this.model.axioms.push(Axiom { head: Atom { symbol, terms }, variables, body });
            symbol
        })
    }

    /// That the state lasts past `from` and begins before `until`. The last state lasts for ever.
    fn window(
        &mut self,
        from: Option<&Number>,
        until: Option<(&Number, Relation)>,
        is_last: bool,
    ) -> Formula {
        if self.is_temporal {
            let symbol = self.symbol("time", |this, name, _| this.timed_fact(name, from, until));
            return Formula::Atom(Atom { symbol, terms: Vec::new() });
        }
        let symbol = self.symbol("steps", |this, name, _| {
            let symbol =
                this.model.add_function(name, Vec::new(), FunctionRole::Fluent, Some(Number::ZERO));
            let (steps, last) =
                (Atom { symbol, terms: Vec::new() }, this.constraint.times.iter().max().cloned());
            let counts = compare(steps.clone(), Relation::AtMost, last.unwrap_or_default());
            this.model.schemas.iter_mut().for_each(|it| {
                it.effects.push(update(counts.clone(), Change::Increase, steps.clone(), 1))
            });
            symbol
        });
        let steps = || Atom { symbol, terms: Vec::new() };
        let from = from
            .filter(|_| !is_last)
            .map(|from| compare(steps(), Relation::Above, from - &Number::ONE));
        all(from
            .into_iter()
            .chain(until.map(|(it, relation)| compare(steps(), relation, it.clone())))
            .collect::<Vec<_>>())
    }

    fn timed_fact(
        &mut self,
        name: String,
        from: Option<&Number>,
        until: Option<(&Number, Relation)>,
    ) -> usize {
        let symbol = self.predicate(name, Vec::new(), Role::Fluent);
        let (fact, epsilon) = (Atom { symbol, terms: Vec::new() }, self.model.epsilon.clone());
        self.inputs[0].push(symbol);
        // What looks at a state comes an epsilon after the change that made it, and one before the next.
        let until = until.map(|(it, relation)| {
            if relation == Relation::AtMost { &(it + &epsilon) + &epsilon } else { it.clone() }
        });
        let from = from.filter(|from| from.sign().is_gt()).cloned();
        if from.is_none() {
            self.model.init.push([symbol as u32]);
        }
        for (time, value) in
            from.map(|it| (it, true)).into_iter().chain(until.map(|it| (it, false)))
        {
            let effects = vec![set(all([]), fact.clone(), value)];
            self.model.schemas.push(Schema {
                time: Some(time),
                ..Schema::hidden(self.name.clone(), Vec::new(), all([]), effects)
            });
        }
        symbol
    }
}
