//! The actions of a problem with objects for their variables, and what they do to sets of states.
//!
//! An action is spelt out for all arguments but those for which its precondition is sure to be
//! false, because of a static fact or of one that nothing gives.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::limits::{Budget, Stop};
use pegplan_planning::Number;
use rustc_hash::FxHashMap;

use crate::model::{Atom, Change, Effect, Expression, Formula, FunctionRole, Model, Role, Schema};
use crate::validate::{Scope, State};

/// A set of states, as the literals that may hold in it. One state has one literal of each fact.
pub(super) type Cube = FixedBitSet;

/// A condition without variables or negation. `All` of nothing is true, and `Any` of nothing false.
#[derive(Clone, PartialEq)]
pub(super) enum Test {
    Literal(usize),
    All(Vec<Test>),
    Any(Vec<Test>),
}

pub(super) struct Action {
    pub(super) name: String,
    pub(super) needs: Test,
    /// Each literal that it may bring about, with its condition. Deletions come first, so adding wins.
    pub(super) effects: Vec<(Test, usize)>,
    pub(super) cost: Number,
}

pub(super) struct Laws {
    pub(super) facts: Vec<String>,
    pub(super) is_derived: Vec<bool>,
    pub(super) start: Cube,
    pub(super) actions: Vec<Action>,
    /// For each stratum, its derived facts with their conditions.
    pub(super) strata: Vec<Vec<(usize, Test)>>,
    pub(super) goal: Test,
    pub(super) start_cost: Number,
}

const NEVER: Test = Test::Any(Vec::new());
const ALWAYS: Test = Test::All(Vec::new());

impl Test {
    /// Whether it may hold in some state of `cube`, or with `surely`, holds in all.
    pub(super) fn holds(&self, cube: &Cube, surely: bool) -> bool {
        match self {
            &Self::Literal(literal) if surely => !cube[literal ^ 1],
            &Self::Literal(literal) => cube[literal],
            Self::All(parts) => parts.iter().all(|part| part.holds(cube, surely)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(cube, surely)),
        }
    }
}

impl Laws {
    /// A cube that has the successor of each state of `cube`, but for its derived facts.
    pub(super) fn successor(&self, action: &Action, cube: &Cube) -> Cube {
        let mut next = cube.clone();
        for (when, literal) in action.effects.iter().filter(|effect| effect.0.holds(cube, false)) {
            next.insert(*literal);
            if when.holds(cube, true) {
                next.remove(literal ^ 1);
            }
        }
        next
    }

    /// Gives the derived facts of `cube` the values that they may have.
    pub(super) fn derive(&self, cube: &mut Cube) {
        for rules in &self.strata {
            for &(fact, _) in rules {
                cube.remove(2 * fact + 1);
                cube.insert(2 * fact);
            }
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for (fact, body) in rules {
                    has_changed |= body.holds(cube, false) && !cube.put(2 * fact + 1);
                    if cube[2 * fact] && body.holds(cube, true) {
                        cube.remove(2 * fact);
                        has_changed = true;
                    }
                }
            }
        }
    }

    /// `known` are the first facts, in order. The more of them it has, the fewer rounds it takes.
    pub(super) fn new(
        model: &Model,
        known: &[String],
        has_costs: bool,
        budget: &Budget,
    ) -> Result<Self, Error> {
        require_classical(model)?;
        let mut speller = Speller {
            model,
            state: State::start(model, budget),
            numbers: FxHashMap::default(),
            facts: Vec::new(),
            has_costs,
        };
        for fact in known.iter().map(String::as_str).map(model.fact_reader()) {
            let fact = fact.filter(|it| !speller.numbers.contains_key(it));
            speller.number(
                fact.ok_or("the certificate has a fact twice, or one that the problem lacks")?,
            );
        }
        let at_start = model
            .init
            .iter()
            .filter(|fact| model.predicates[fact[0] as usize].role != Role::Static);
        let at_start = at_start.map(|fact| speller.number(fact.to_vec())).collect_vec();
        // A fact that has no number is taken for false, which is right once a round gives none a number.
        loop {
            let count = speller.facts.len();
            let (actions, strata) = (speller.actions()?, speller.strata()?);
            if speller.facts.len() > count {
                continue;
            }
            let goal =
                speller.test(&model.goal, true, &mut Scope::new(&model.goal_variables, &[]))?;
            let mut start: Cube = (0..count).map(|fact| 2 * fact).collect();
            start.grow(2 * count);
            for fact in at_start {
                start.remove(2 * fact);
                start.insert(2 * fact + 1);
            }
            let start_cost = speller
                .counter()?
                .and_then(|it| speller.state.value_of(&[it as u32]))
                .unwrap_or_default();
            let facts = speller
                .facts
                .iter()
                .map(|it| model.fact(it[0] as usize, &it[1..]).to_string())
                .collect();
            let is_derived = speller
                .facts
                .iter()
                .map(|it| matches!(model.predicates[it[0] as usize].role, Role::Derived { .. }))
                .collect();
            let laws =
                Self { facts, is_derived, start: Cube::new(), actions, strata, goal, start_cost };
            laws.derive(&mut start);
            return Ok(Self { start, ..laws });
        }
    }
}

pub(crate) fn require_classical(model: &Model) -> Result<(), Error> {
    if model.is_temporal() || model.functions.iter().any(|it| it.role == FunctionRole::Fluent) {
        return Err(
            "only a classical problem has a certificate, and this has time or numbers that change"
                .into(),
        );
    }
    Ok(())
}

struct Speller<'a> {
    model: &'a Model,
    /// It tells what never changes.
    state: State<'a>,
    numbers: FxHashMap<Vec<u32>, usize>,
    facts: Vec<Vec<u32>>,
    has_costs: bool,
}

impl<'a> Speller<'a> {
    fn number(&mut self, fact: Vec<u32>) -> usize {
        *self.numbers.entry(fact).or_insert_with_key(|fact| {
            self.facts.push(fact.clone());
            self.facts.len() - 1
        })
    }

    /// That `formula` has `value`.
    fn test(
        &mut self,
        formula: &Formula,
        value: bool,
        scope: &mut Scope<'a>,
    ) -> Result<Test, Stop> {
        self.state.meter.spend(1)?;
        let constant = |holds| if holds == value { ALWAYS } else { NEVER };
        let (mut parts, is_all) =
            (Vec::new(), matches!(formula, Formula::And(_) | Formula::Forall(..)) == value);
        match formula {
            Formula::Atom(atom) if self.model.predicates[atom.symbol].role != Role::Static => {
                let fact = self.numbers.get(&scope.fact(atom));
                return Ok(fact
                    .map_or(constant(false), |fact| Test::Literal(2 * fact + usize::from(value))));
            }
            Formula::Atom(_) | Formula::Compare(_) => {
                return self.state.holds(formula, scope).map(constant);
            }
            Formula::Not(inner) => return self.test(inner, !value, scope),
            Formula::And(all) | Formula::Or(all) => {
                parts = all.iter().map(|it| self.test(it, value, scope)).try_collect()?
            }
            Formula::Exists(bound, body) | Formula::Forall(bound, body) => {
                self.for_each(bound, &[], scope, &mut |this, scope| {
                    this.test(body, value, scope).map(|it| parts.push(it))
                })?;
            }
        }
        let (neutral, decisive) = if is_all { (ALWAYS, NEVER) } else { (NEVER, ALWAYS) };
        parts.retain(|part| *part != neutral);
        Ok(if parts.contains(&decisive) {
            decisive
        } else if is_all {
            Test::All(parts)
        } else {
            Test::Any(parts)
        })
    }

    /// Gives `variables` all their values, but for those with which one of `needs` cannot hold.
    fn for_each(
        &mut self,
        variables: &[usize],
        needs: &[&Formula],
        scope: &mut Scope<'a>,
        visit: &mut dyn FnMut(&mut Self, &mut Scope<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let is_open = |atom: &Atom| {
            atom.terms.iter().any(|term| term.variable().is_some_and(|it| variables.contains(&it)))
        };
        let mut later = Vec::new();
        for &need in needs {
            match need {
                Formula::Atom(atom) if is_open(atom) => later.push(need),
                Formula::Atom(_) if self.test(need, true, scope)? == NEVER => return Ok(()),
                _ => {}
            }
        }
        let Some((&variable, others)) = variables.split_first() else { return visit(self, scope) };
        for &object in &self.model.types[scope.variables[variable].of_type].members {
            scope.values[variable] = object;
            self.for_each(others, &later, scope, visit)?;
        }
        Ok(())
    }

    /// The counter that the metric is, if costs matter and there is a metric.
    fn counter(&self) -> Result<Option<usize>, Error> {
        match self
            .model
            .metric
            .as_ref()
            .filter(|_| self.has_costs)
            .map(|it| (&it.expression, it.maximizes))
        {
            None => Ok(None),
            Some((Expression::Function(atom), false)) if atom.terms.is_empty() => {
                Ok(Some(atom.symbol))
            }
            Some(_) => {
                Err("a certificate of a cost needs a metric that is one counter, to be minimised"
                    .into())
            }
        }
    }

    fn actions(&mut self) -> Result<Vec<Action>, Error> {
        let (mut actions, model, counter, mut is_priced) =
            (Vec::new(), self.model, self.counter()?, true);
        for Schema { name, variables, arity, precondition, effects: own, .. } in &model.schemas {
            let (parameters, scope) = ((0..*arity).collect_vec(), &mut Scope::new(variables, &[]));
            self.for_each(&parameters, &precondition.conjuncts(), scope, &mut |this, scope| {
                let needs = this.test(precondition, true, scope)?;
                let (mut effects, mut cost) =
                    (Vec::new(), Number::from(u32::from(model.metric.is_none())));
                for Effect { variables, condition, changes, updates } in
                    own.iter().filter(|_| needs != NEVER)
                {
                    this.for_each(variables, &condition.conjuncts(), scope, &mut |this, scope| {
                        let when = this.test(condition, true, scope)?;
                        for (atom, value) in changes.iter().filter(|_| when != NEVER) {
                            let fact = if *value {
                                Some(this.number(scope.fact(atom)))
                            } else {
                                this.numbers.get(&scope.fact(atom)).copied()
                            };
                            effects.extend(
                                fact.map(|fact| (when.clone(), 2 * fact + usize::from(*value))),
                            );
                        }
                        for update in updates
                            .iter()
                            .filter(|it| Some(it.function.symbol) == counter && when != NEVER)
                        {
                            // Counting an action that has no cost as free only lets in more plans.
                            let amount =
                                this.state.evaluate(&update.amount, scope)?.unwrap_or_default();
                            is_priced &= when == ALWAYS
                                && update.change == Change::Increase
                                && amount.sign().is_ge();
                            cost = &cost + &amount;
                        }
                        Ok(())
                    })?;
                }
                effects.sort_by_key(|effect| effect.1 % 2);
                let name = || model.applied(name, &scope.values[..*arity]).to_string();
                actions.extend((!effects.is_empty()).then(|| Action {
                    name: name(),
                    needs,
                    effects,
                    cost,
                }));
                this.state.meter.budget().fits(1000 * actions.len() as u64)
            })?;
        }
        if is_priced {
            Ok(actions)
        } else {
            Err("a certificate of a cost needs costs that have no conditions and are not negative"
                .into())
        }
    }

    fn strata(&mut self) -> Result<Vec<Vec<(usize, Test)>>, Stop> {
        let (model, mut rules) = (self.model, Vec::new());
        for axiom in &model.axioms {
            let (parameters, scope) =
                ((0..axiom.head.terms.len()).collect_vec(), &mut Scope::new(&axiom.variables, &[]));
            self.for_each(&parameters, &axiom.body.conjuncts(), scope, &mut |this, scope| {
                let body = Some(this.test(&axiom.body, true, scope)?).filter(|body| *body != NEVER);
                rules.extend(body.map(|body| (this.number(scope.fact(&axiom.head)), body)));
                Ok(())
            })?;
        }
        let stratum =
            |rule: &(usize, Test)| match model.predicates[self.facts[rule.0][0] as usize].role {
                Role::Derived { stratum } => stratum,
                _ => 0,
            };
        rules.sort_by_key(stratum);
        Ok(rules.chunk_by(|one, next| stratum(one) == stratum(next)).map(<[_]>::to_vec).collect())
    }
}
