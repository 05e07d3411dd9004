//! Turns a task whose fluents take few values into one with none, which every encoding can state.
//!
//! Each value of a fluent becomes a fact, an update becomes a conditional effect for each way in
//! which its inputs can be, and a comparison gets a rule for each way in which it holds. Facts and
//! actions keep their numbers, so a plan of one task is a plan of the other.

use std::collections::BTreeSet;

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;

use super::expression::{Comparison, FluentId};
use super::number::Number;
use super::stock;
use crate::task::{Action, Condition, FactId, Group, Task, TaskBuilder, Update, updated};
use crate::work;

/// The most values of one fluent.
pub(crate) const MOST_VALUES: usize = 256;
/// The most ways in which the inputs of one update or comparison can be.
const MOST_CASES: usize = 1 << 16;
/// What a case takes in the task and its indexes.
const BYTES_PER_CASE: u64 = 200;

type Value = Option<Number>;

enum Obstacle {
    TooWide(FluentId),
    Stopped(Stop),
}

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// One way in which the updates of one target can go.
struct Case {
    /// The values of the inputs, and which of the updates happen.
    values: Vec<(FluentId, Value)>,
    fires: Vec<bool>,
    /// `None` if the action cannot be taken.
    result: Value,
}

struct Compiler<'a> {
    task: &'a Task,
    meter: Meter<'a>,
    domains: Vec<BTreeSet<Value>>,
    /// What each fluent, and its negation, is never below.
    floors: Vec<[Value; 2]>,
    /// The value that stands for all those of a fluent that are past its every comparison for good.
    caps: Vec<Value>,
}

impl Task {
    /// The task with facts in place of its fluents. If one takes too many values, it is the task as
    /// it was, and [`Self::obstacle_to_sat`] names that fluent.
    #[doc(hidden)]
    pub fn into_finite(mut self, budget: &Budget) -> Result<Self, Stop> {
        if self.numbers.is_empty() || self.timing.is_some() {
            return Ok(self);
        }
        match Compiler::new(&self, budget).and_then(Compiler::compile) {
            Ok(task) => return Ok(task),
            Err(Obstacle::Stopped(stop)) => return Err(stop),
            Err(Obstacle::TooWide(fluent)) => self.numbers.too_wide = Some(fluent),
        }
        Ok(self)
    }

    /// Why no encoding can state it, as the end of a sentence.
    #[doc(hidden)]
    pub fn obstacle_to_sat(&self) -> Option<String> {
        let recursion = "no encoding can state derived predicates that are recursive";
        self.obstacle_to_facts().or_else(|| self.rules.is_recursive().then(|| recursion.into()))
    }

    /// Why [`Self::into_finite`] has not made it a classical task.
    #[doc(hidden)]
    pub fn obstacle_to_facts(&self) -> Option<String> {
        if self.timing.is_some() {
            return Some(
                "no formula or task file has the times of durative actions and timed facts".into(),
            );
        }
        self.numbers.too_wide.map(|fluent| {
            format!(
                "{} may take too many values to be stated as facts: the most are {MOST_VALUES}, and \
                 {MOST_CASES} together with the other numbers of one condition or effect",
                self.fluent_name(fluent)
            )
        })
    }
}

impl<'a> Compiler<'a> {
    fn new(task: &'a Task, budget: &'a Budget) -> Result<Self, Obstacle> {
        let start = || task.start.values.iter().map(|value| [value.clone()].into()).collect();
        let mut this = Self {
            task,
            meter: Meter::new(budget, work::MILLISECOND),
            domains: start(),
            floors: vec![[None, None]; task.fluents().len()],
            caps: caps(task),
        };
        // The bounds of a fluent are sought only once it has run away.
        let mut is_bounded = vec![false; task.fluents().len()];
        loop {
            match this.saturate() {
                Err(Obstacle::TooWide(it))
                    if !std::mem::replace(&mut is_bounded[it.index()], true) =>
                {
                    let [low, high] = [1, -1].map(|sign| stock::least(task, it, sign, budget));
                    (this.floors[it.index()], this.domains) = ([low?, high?], start());
                }
                ended => return ended.map(|()| this),
            }
        }
    }

    /// Finds all the values that each fluent may take.
    fn saturate(&mut self) -> Result<(), Obstacle> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for action in self.task.actions() {
                for run in action.updates_by_target() {
                    let Some(fluent) = run[0].fluent() else { continue };
                    for case in
                        self.cases(action, run)?.into_iter().filter(|it| it.result.is_some())
                    {
                        has_grown |= self.domains[fluent.index()].insert(case.result);
                    }
                    if self.domains[fluent.index()].len() > MOST_VALUES {
                        return Err(Obstacle::TooWide(fluent));
                    }
                }
            }
        }
        Ok(())
    }

    /// Every way to give `fluents` their values, of which there must be room for `times` as many.
    fn assignments(
        &self,
        fluents: &[FluentId],
        times: usize,
    ) -> Result<Vec<Vec<(FluentId, Value)>>, Obstacle> {
        let size = |fluent: &FluentId| self.domains[fluent.index()].len();
        if let Some(&widest) = fluents.iter().max_by_key(|&it| size(it))
            && fluents.iter().map(size).fold(times, usize::saturating_mul) > MOST_CASES
        {
            return Err(Obstacle::TooWide(widest));
        }
        let values = |&it: &FluentId| self.domains[it.index()].iter().map(move |v| (it, v.clone()));
        Ok(fluents.iter().map(values).multi_cartesian_product().collect())
    }

    /// The ways in which some of `run` happen, for all that the comparisons on the way tell.
    fn cases(&mut self, action: Action, run: &[Update]) -> Result<Vec<Case>, Obstacle> {
        let (numbers, target) = (&self.task.numbers, run[0].fluent());
        let mut inputs = run.iter().flat_map(Update::inputs).chain(target).unique().collect_vec();
        let conditional = run.iter().filter(|update| !update.when.is_empty()).count();
        let choices = 2_usize.saturating_pow(conditional as u32);
        let conditions = action.preconditions().iter().chain(run.iter().flat_map(|it| &it.when));
        let sums = conditions.filter_map(|is| numbers.comparison(is.fact()));
        // A comparison of the target with another fluent may be all that keeps it in bounds.
        for read in sums.map(|it| it.sum.fluents()) {
            if read.len() <= 3 && target.is_some_and(|target| read.contains(&target)) {
                inputs = inputs.into_iter().chain(read).unique().collect();
            }
        }
        let choices_of =
            |it: &Update| if it.when.is_empty() { &[true][..] } else { &[true, false] };
        let mut cases = Vec::new();
        for values in self.assignments(&inputs, choices)? {
            let value =
                |fluent| values.iter().find(|it| it.0 == fluent).and_then(|it| it.1.clone());
            let fails = |is: &Condition| {
                let known = numbers.comparison(is.fact());
                let known =
                    known.filter(|it| it.sum.fluents().iter().all(|it| inputs.contains(it)));
                known.is_some_and(|comparison| comparison.holds(&value) == Ok(!is.value()))
            };
            self.meter.spend(work::finite_case(choices) + choices * effort(&values))?;
            if action.preconditions().iter().any(fails) {
                continue;
            }
            for fires in
                run.iter().map(|it| choices_of(it).iter().copied()).multi_cartesian_product()
            {
                let firing = run.iter().zip(&fires).filter(|pair| *pair.1).map(|pair| pair.0);
                if !fires.contains(&true) || firing.clone().flat_map(|it| &it.when).any(fails) {
                    continue;
                }
                let mut result = updated(target.map_or(Some(Number::ZERO), value), firing, &value)?;
                if let Some((fluent, new)) = target.zip(result.take_if(|_| target.is_some())) {
                    let [low, high] = &self.floors[fluent.index()];
                    if Some(&new) < low.as_ref() || Some(&-&new) < high.as_ref() {
                        continue;
                    }
                    result = self.caps[fluent.index()].clone().into_iter().chain([new]).min();
                }
                cases.push(Case { values: values.clone(), fires, result });
            }
        }
        Ok(cases)
    }

    fn compile(mut self) -> Result<Task, Obstacle> {
        let task = self.task;
        let mut new = Task::builder(task.name());
        for fact in task.facts() {
            match task.is_derived(fact) {
                true => new.derived_fact(task.fact_name(fact)),
                false => new.fact(task.fact_name(fact), task.start.holds(fact)),
            };
        }
        let mut facts: Vec<Vec<(Value, FactId)>> = Vec::new();
        for (fluent, domain) in task.fluents().zip(&self.domains) {
            let fact = |value: &Value| {
                let (name, cap) = (task.fluent_name(fluent), &self.caps[fluent.index()]);
                let name = match value {
                    None => format!("(undefined {name})"),
                    Some(it) => format!("({} {name} {it})", if value == cap { ">=" } else { "=" }),
                };
                (value.clone(), new.fact(name, value.as_ref() == task.start.value(fluent)))
            };
            facts.push(domain.iter().map(fact).collect());
        }
        let fact_of = |(fluent, value): &(FluentId, Value)| {
            let own = &facts[fluent.index()];
            own[own.partition_point(|it| it.0 < *value)].1
        };
        let mut size = 0;
        for (is, comparison) in task.comparisons_read().unique_by(|it| it.0.fact()) {
            for values in self.assignments(&comparison.sum.fluents(), 1)? {
                self.meter.spend(work::finite_case(1) + effort(&values))?;
                let value = |it| values.iter().find(|own| own.0 == it).and_then(|it| it.1.clone());
                if comparison.holds(&value)? {
                    new.rule(is.fact(), values.iter().map(fact_of));
                    size += BYTES_PER_CASE;
                }
            }
            self.meter.budget().fits(size)?;
        }
        task.rules().for_each(|(head, body)| new.rule(head, body.iter().copied()));
        for action in task.actions() {
            let (mut effects, mut blocked) = (Vec::new(), None);
            let can_matter = |run: &&[Update]| {
                run[0].fluent().is_some() || run.iter().any(|it| !task.is_total(&it.value))
            };
            for run in action.updates_by_target().filter(can_matter) {
                let triggers = run.iter().map(|it| trigger(&mut new, &it.when)).collect_vec();
                for Case { values, fires, result } in self.cases(action, run)? {
                    let fired = triggers.iter().zip(fires).filter_map(|(&trigger, fires)| {
                        trigger.map(|is| if fires { is } else { !is })
                    });
                    let when =
                        values.iter().map(|it| fact_of(it).into()).chain(fired).collect_vec();
                    let old = values.iter().find(|it| Some(it.0) == run[0].fluent());
                    if result.is_none() {
                        let name = format_args!("(undefined {})", action.name());
                        let blocked = *blocked.get_or_insert_with(|| new.derived_fact(name));
                        new.rule(blocked, when);
                    } else if let Some(old) = old.filter(|old| old.1 != result) {
                        effects.push((when, [!fact_of(old), fact_of(&(old.0, result)).into()]));
                    }
                    size += BYTES_PER_CASE;
                }
                self.meter.budget().fits(size)?;
            }
            let needs = action.preconditions().iter().copied().chain(blocked.map(|it| !it));
            let mut own = new.action(action.name()).cost(action.cost()).needs(needs);
            for (when, effect) in action.all_effects() {
                own = own.when(when.iter().copied(), [effect]);
            }
            effects.into_iter().fold(own, |own, (when, changes)| own.when(when, changes));
        }
        let mut new = new.build().map_err(|_| Stop::Memory { needed: size })?;
        new.goal = task.goal.clone();
        // Each case trades one value for another, and no two cases of a fluent hold together.
        let values = facts.iter().map(|own| own.iter().map(|it| it.1).collect());
        let values = values.map(|facts| Group { facts, is_exact: true });
        new.groups = task.groups.iter().cloned().chain(values).collect();
        Ok(new)
    }
}

fn effort(values: &[(FluentId, Value)]) -> usize {
    values.iter().filter_map(|it| it.1.as_ref()).map(Number::effort).sum()
}

/// One condition that holds just where all of `when` do, if there are any.
fn trigger(task: &mut TaskBuilder, when: &[Condition]) -> Option<Condition> {
    if when.len() <= 1 {
        return when.first().copied();
    }
    let all = task.derived_fact(format_args!("(and #{})", task.fact_count()));
    task.rule(all, when.iter().copied());
    Some(all.into())
}

/// A fluent that only rises, as a clock does, and that is only compared with constants, is the same
/// to every comparison once it is above them all.
fn caps(task: &Task) -> Vec<Value> {
    let mut caps = task.start.values.clone();
    for (_, Comparison { sum, .. }) in task.comparisons_read() {
        let only = sum.linear().and_then(|(terms, _)| terms.exactly_one().ok());
        match only.and_then(|(it, times)| Some((it, (-&sum.constant).checked_div(times)?))) {
            Some((fluent, threshold)) => {
                let above = &threshold.floor() + &Number::ONE;
                caps[fluent.index()] = caps[fluent.index()].take().map(|cap| cap.max(above));
            }
            None => sum.fluents().iter().for_each(|fluent| caps[fluent.index()] = None),
        }
    }
    for update in task.numbers.updates.items() {
        let rises =
            update.assigns || update.value.as_constant().is_some_and(|it| it.sign().is_ge());
        let others = update.fluent().filter(|_| !rises);
        update.value.fluents().into_iter().chain(others).for_each(|it| caps[it.index()] = None);
    }
    caps
}
