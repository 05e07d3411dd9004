//! The fewest changes to the start after which there is a plan (Göbelbecker and others 2010).
//!
//! Facts are changed by actions that come before all others, so the planner finds which to change.
//! Values and the times of timed facts are all taken to an extreme, and then put back as far as
//! they can be. Every repair is tried on the model itself before it is given.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;
use pegplan_planning::Number;

use super::goals::parts;
use super::{Inquiry, Verdict, Why, shrunk};
use crate::model::{
    Atom, EQUALITY, Effect, Formula, FunctionRole, Model, Object, Predicate, Role, Schema, Term,
    Variable,
};

const MOST_CHANGES: usize = 4;
const MOST_OTHERS: usize = 4;

#[derive(Clone)]
enum Change {
    /// A predicate and its objects.
    Fact(Vec<u32>, bool),
    Value(usize, Vec<Object>, Number),
    /// The timed facts of this schema.
    Time(usize, Number),
}

impl Change {
    fn make(&self, model: &mut Model) {
        match self {
            Self::Fact(fact, value) => {
                // A function's new value takes the place of its old one.
                let same = fact.len() - usize::from(model.predicates[fact[0] as usize].is_function);
                let others = model.init.iter().filter(|other| !other.starts_with(&fact[..same]));
                model.init =
                    others.chain(value.then_some(&fact[..])).map(<[u32]>::to_vec).collect();
            }
            Self::Value(function, objects, value) => {
                _ = model.functions[*function].values.insert(objects.clone(), value.clone())
            }
            Self::Time(schema, time) => model.schemas[*schema].time = Some(time.clone()),
        }
    }

    /// The number that it changes, as the model has it and as it is to be.
    fn number(&mut self, model: &Model) -> Option<(Option<Number>, &mut Number)> {
        match self {
            Self::Fact(..) => None,
            Self::Value(function, objects, value) => {
                Some((model.functions[*function].at_start(objects), value))
            }
            Self::Time(schema, time) => Some((model.schemas[*schema].time.clone(), time)),
        }
    }

    fn text(mut self, model: &Model) -> String {
        let old = self.number(model).and_then(|it| it.0);
        match (self, old) {
            (Self::Fact(fact, value), _) => format!(
                "{} {}",
                if value { "add" } else { "remove" },
                model.fact(fact[0] as usize, &fact[1..])
            ),
            (Self::Value(it, objects, new), None) => {
                format!("add (= {} {new})", model.applied(&model.functions[it].name, &objects))
            }
            (Self::Value(it, objects, new), Some(old)) => format!(
                "change {} from {old} to {new}",
                model.applied(&model.functions[it].name, &objects)
            ),
            (Self::Time(_, new), old) => {
                format!("move the timed facts at {} to {new}", old.unwrap_or_default())
            }
        }
    }
}

/// Gives the model actions that change `count` facts of `predicates`, which must all come first.
fn allow_edits(model: &mut Model, predicates: &[usize], count: usize) {
    let first = model.predicates.len();
    model.predicates.extend(
        (0..=count).map(|made| Predicate::new(format!("edits#{made}"), Vec::new(), Role::Fluent)),
    );
    let stage = |made: usize| Atom { symbol: first + made, terms: Vec::new() };
    model.init.push([first as u32]);
    for schema in model.schemas.iter_mut().filter(|schema| schema.time.is_none()) {
        schema.precondition = Formula::And(vec![
            std::mem::take(&mut schema.precondition),
            Formula::Atom(stage(count)),
        ]);
    }
    let goals = parts(model, &model.goal);
    model.goal = Formula::And(vec![std::mem::take(&mut model.goal), Formula::Atom(stage(count))]);
    let not = |formula: Formula| Formula::Not(formula.into());
    for ((&symbol, value), made) in
        predicates.iter().cartesian_product([true, false]).cartesian_product(0..count)
    {
        let Predicate { types, is_function, role, .. } = &mut model.predicates[symbol];
        *role = Role::Fluent;
        let atom = Atom { symbol, terms: (0..types.len()).map(Term::Variable).collect() };
        let mut needs = vec![
            Formula::Atom(stage(made)),
            if value { not(Formula::Atom(atom.clone())) } else { Formula::Atom(atom.clone()) },
        ];
        for goal in &goals {
            let wanted = match (goal, value) {
                (Formula::Not(inner), false) => inner,
                (_, true) => goal,
                _ => continue,
            };
            if let Formula::Atom(wanted) = wanted
                && wanted.symbol == symbol
            {
                let same =
                    atom.terms.iter().zip(&wanted.terms).map(|(&a, &b)| {
                        Formula::Atom(Atom { symbol: EQUALITY, terms: vec![a, b] })
                    });
                needs.push(not(Formula::And(same.collect())));
            }
        }
        let mut effects = vec![Effect {
            changes: vec![(stage(made), false), (stage(made + 1), true), (atom.clone(), value)],
            ..Effect::NONE
        }];
        let variables = types
            .iter()
            .chain(types.last())
            .map(|&of_type| Variable { name: "?".into(), of_type })
            .collect();
        if *is_function {
            let terms = (0..types.len() - 1).chain([types.len()]).map(Term::Variable).collect();
            effects.push(Effect {
                variables: vec![types.len()],
                changes: vec![(Atom { symbol, terms }, false)],
                ..Effect::NONE
            });
        }
        let schema = Schema::hidden(
            format!("edit?{made}?{symbol}?{value}"),
            variables,
            Formula::And(needs),
            effects,
        );
        model.schemas.push(Schema { arity: types.len(), ..schema });
    }
}

impl Inquiry<'_> {
    pub(super) fn repair(&self, why: &mut Why) -> Result<(), Error> {
        let model = &*self.problem.model;
        let is_read = model.predicates_read();
        let can_be_stated = |(number, it): &(usize, &Predicate)| {
            is_read[*number]
                && *number != EQUALITY
                && !matches!(it.role, Role::Derived { .. })
                && !it.is_memo
                && !it.name.contains('#')
        };
        let predicates = model.predicates.iter().enumerate().filter(can_be_stated);
        // What is forgotten is more often a fact that never changes, and most often all of a kind.
        let stated = |predicate: usize| model.init.iter().any(|fact| fact[0] as usize == predicate);
        let predicates = predicates
            .sorted_by_key(|it| (it.1.role != Role::Static, stated(it.0)))
            .map(|it| it.0)
            .collect_vec();
        let mut found = self.number_repairs()?;
        let has_numbers = !self.families().is_empty();
        for &predicate in &predicates {
            if found.iter().filter(|it| it.len() == 1).count() <= MOST_OTHERS {
                found.extend(self.fact_repair(&[predicate], 1)?);
            }
        }
        let mut count = 2;
        while count <= MOST_CHANGES && found.iter().all(|it| it.len() > count) {
            let unstated = predicates.iter().filter(|&&it| !stated(it)).map(std::slice::from_ref);
            let mut each =
                unstated.chain([&predicates[..]]).map(|some| self.fact_repair(some, count));
            found.extend(each.find_map(Result::transpose).transpose()?);
            count += 1;
        }
        found.sort_by_key(Vec::len);
        let mut texts = found
            .into_iter()
            .map(|repair| repair.into_iter().map(|it| it.text(model)).collect_vec());
        why.repair = texts.next();
        why.other_repairs =
            texts.filter_map(|it| it.into_iter().exactly_one().ok()).take(MOST_OTHERS).collect();
        for &predicate in &predicates {
            let Predicate { name, types, is_function, .. } = &model.predicates[predicate];
            let swap = |fact: &[u32]| {
                if fact[0] as usize == predicate {
                    vec![fact[0], fact[2], fact[1]]
                } else {
                    fact.to_vec()
                }
            };
            if matches!(types[..], [one, other] if one == other && !is_function)
                && let Verdict::Plan(_) =
                    self.solve(|model| model.init = model.init.iter().map(swap).collect())?
            {
                why.other_repairs
                    .insert(0, format!("swap the two arguments of every fact of {}", quoted(name)));
            }
        }
        let size = why.repair.as_ref().map_or(usize::MAX, Vec::len);
        // Not every value of every number is tried.
        if size > 1 && (has_numbers || size > count || self.has_doubt.get()) {
            why.unproved.push("repair");
        }
        Ok(())
    }

    fn mends(&self, changes: &[Change]) -> Result<bool, Error> {
        Ok(matches!(
            self.solve(|model| changes.iter().for_each(|it| it.make(model)))?,
            Verdict::Plan(_)
        ))
    }

    fn fact_repair(
        &self,
        predicates: &[usize],
        count: usize,
    ) -> Result<Option<Vec<Change>>, Error> {
        let Verdict::Plan(plan) = self.solve(|model| allow_edits(model, predicates, count))? else {
            return Ok(None);
        };
        let edits = plan.steps().iter().filter_map(|step| {
            let mut words =
                step.strip_prefix("(edit?")?.trim_end_matches(')').split([' ', '?']).skip(1);
            let (predicate, value) = (words.next()?.parse().ok()?, words.next()? == "true");
            let objects = words.map(|name| {
                self.problem.model.objects.iter().position(|it| it == name).map(|it| it as u32)
            });
            Some(Change::Fact(
                [Some(predicate)].into_iter().chain(objects).collect::<Option<_>>()?,
                value,
            ))
        });
        let edits = edits.collect_vec();
        let is_repair = self.mends(&edits)?;
        self.has_doubt.set(self.has_doubt.get() || !is_repair);
        Ok(is_repair.then_some(edits))
    }

    /// For the timed facts and for each function that matters, all its numbers at either extreme.
    fn families(&self) -> Vec<Vec<Change>> {
        let model = &*self.problem.model;
        let mut matter = model.is_temporal();
        model.formulas().for_each(|it| it.visit_functions(&mut |_| matter = true));
        if !matter {
            return Vec::new();
        }
        let values = model.functions.iter().flat_map(|it| it.values.values());
        let largest = values
            .chain(model.schemas.iter().flat_map(|it| &it.time))
            .map(|it| it.clone().max(-it))
            .max();
        let large = &(&largest.unwrap_or_default().floor() + &10.into()) * &100.into();
        let mut families = Vec::new();
        for gives in [false, true] {
            let timed = model.schemas.iter().enumerate().filter_map(|(number, it)| {
                let time = it
                    .time
                    .as_ref()
                    .filter(|_| it.effects[0].changes.iter().all(|it| it.1) == gives)?;
                Some(Change::Time(number, if gives { Number::ZERO } else { time + &large }))
            });
            families.push(timed.collect_vec());
        }
        let is_read = model.functions_read();
        for (number, function) in model
            .functions
            .iter()
            .enumerate()
            .filter(|it| is_read[it.0] && it.1.role != FunctionRole::Counter)
        {
            let all = function
                .types
                .iter()
                .map(|&it| model.types[it].members.iter().copied())
                .multi_cartesian_product();
            // A value that is missing may be what is wrong, if the function is a small one.
            let keys =
                all.take(100).chain(function.values.keys().cloned()).sorted().dedup().collect_vec();
            for extreme in [large.clone(), Number::ZERO, Number::ONE] {
                families.push(
                    keys.iter()
                        .map(|key| Change::Value(number, key.clone(), extreme.clone()))
                        .collect(),
                );
            }
        }
        families.retain(|family| !family.is_empty());
        families
    }

    fn number_repairs(&self) -> Result<Vec<Vec<Change>>, Error> {
        let mut found: Vec<Vec<Change>> = Vec::new();
        for family in self.families() {
            let is_known = matches!((found.last().map(|it| &it[0]), &family[0]), (Some(Change::Value(one, ..)), Change::Value(other, ..)) if one == other);
            if !is_known && self.mends(&family)? {
                let mut changes = shrunk(family, |rest| self.mends(rest))?;
                (0..changes.len()).try_for_each(|place| self.moderate(&mut changes, place))?;
                found.extend(Some(changes).filter(|it| !it.is_empty()));
            }
        }
        Ok(found)
    }

    /// Brings one of `changes` as near to the old number as whole steps allow, by bisection.
    fn moderate(&self, changes: &mut [Change], place: usize) -> Result<(), Error> {
        let model = &self.problem.model;
        let Some((old, new)) = changes[place].number(model) else { return Ok(()) };
        let (mut fails, mut works) = (old.unwrap_or_default(), new.clone());
        loop {
            let middle = (&fails + &works).checked_div(&2.into()).unwrap_or_default().floor();
            let is_last = middle <= fails.clone().min(works.clone()) || self.is_over();
            let tried = if is_last { works.clone() } else { middle };
            changes[place].number(model).into_iter().for_each(|(_, new)| *new = tried.clone());
            match is_last {
                true => return Ok(()),
                false if self.mends(changes)? => works = tried,
                false => fails = tried,
            }
        }
    }
}
