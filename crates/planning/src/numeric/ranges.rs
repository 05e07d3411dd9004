//! An interval for each fluent that holds in every state that can be reached (Aldinger, Mattmüller
//! and Göbelbecker 2015), found together with the facts that may then hold.
//!
//! Intervals alone lose the link between a condition and an effect: `(decrease (load) (weight))`
//! seems able to go below 0 though it needs `(>= (load) (weight))`. So a bound on a sum is also
//! sought by adding to it a multiple of a condition's sum, which is not negative.

use std::cmp::Ordering;

use itertools::{Itertools, iproduct};
use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;

use super::expression::{Comparison, Expression, Factor, FluentId, Relation};
use super::number::Number;
use crate::task::{Action, Condition, Target, Task, Update};
use crate::{LARGEST_COST, Reason, work};

/// A bound that has grown so often leaps to one that a condition sets, and so often to infinity.
const GROWTHS_BEFORE_LEAP: u8 = 2;
const MOST_GROWTHS: u8 = 12;

/// Bounds on a number and on its negation, both from above. `None` is infinite.
type Range = [Option<Number>; 2];
const HIGH: usize = 0;
const LOW: usize = 1;

pub(crate) struct Ranges<'a> {
    task: &'a Task,
    /// `None` while a fluent has no value.
    ranges: Vec<Option<Range>>,
    growths: Vec<[u8; 2]>,
    /// The conditions that may hold.
    is_possible: Vec<bool>,
    /// Every fluent is always a whole number.
    are_whole: bool,
    has_grown: bool,
}

impl<'a> Ranges<'a> {
    pub(crate) fn new(task: &'a Task, meter: &mut Meter) -> Result<Self, Stop> {
        let is_whole =
            |sum: &Expression| sum.linear().is_some() && sum.coefficients().all(Number::is_whole);
        let mut updates = task.numbers.updates.items().iter().filter(|it| it.fluent().is_some());
        let both = task.facts().flat_map(|fact| [!fact, fact.into()]);
        let is_given =
            |is: Condition| task.start.holds(is) || !is.value() && task.is_derived(is.fact());
        let point = |value: &Number| [Some(value.clone()), Some(-value)];
        let mut this = Self {
            task,
            ranges: task.start.values.iter().map(|it| it.as_ref().map(point)).collect(),
            growths: vec![[0; 2]; task.fluents().len()],
            is_possible: both.map(is_given).collect(),
            are_whole: task.start.values.iter().flatten().all(Number::is_whole)
                && updates.all(|update| is_whole(&update.value)),
            has_grown: true,
        };
        while std::mem::take(&mut this.has_grown) {
            this.reach_facts(meter)?;
            for action in task.actions() {
                for run in action.updates_by_target().filter(|run| run[0].fluent().is_some()) {
                    meter.spend(work::widen_range(run.len()))?;
                    run.iter().for_each(|update| this.widen(action, update, run.len() == 1));
                }
            }
        }
        Ok(this)
    }

    fn may_hold(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.is_possible[condition.index()])
    }

    fn reach_facts(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let task = self.task;
        for (fact, Comparison { sum, relation }) in &task.numbers.comparisons {
            meter.spend(work::widen_range(0))?;
            self.is_possible[fact.is(true).index()] |= self.range(sum).is_some_and(|range| {
                let [high, low] =
                    range.map(|bound| bound.map_or(Ordering::Greater, |it| it.sign()));
                let signs = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
                signs
                    .filter(|sign| (low.reverse()..=high).contains(sign))
                    .any(|it| relation.admits(it))
            });
        }
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            let rules = task.rules().map(|(head, body)| (&[][..], body, head.into()));
            let effects = task.actions().flat_map(|action| {
                action.all_effects().map(move |(when, is)| (action.preconditions(), when, is))
            });
            for (needs, when, effect) in effects.chain(rules) {
                meter.spend(work::test_action())?;
                if !self.may_hold(&[effect]) && self.may_hold(needs) && self.may_hold(when) {
                    (self.is_possible[effect.index()], is_growing) = (true, true);
                }
            }
        }
        Ok(())
    }

    fn range(&self, sum: &Expression) -> Option<Range> {
        let mut total = [Some(sum.constant.clone()), Some(-&sum.constant)];
        for (factor, times) in &sum.terms {
            let factor = match factor {
                Factor::Fluent(fluent) => self.ranges[fluent.index()].clone()?,
                Factor::Product(pair) => product(self.range(&pair[0])?, self.range(&pair[1])?),
                Factor::Floor(sum) => {
                    let [high, low] = self.range(sum)?;
                    [high, low.map(|it| &it + &Number::ONE)]
                }
                Factor::Quotient(it) => product(self.range(&it[0])?, inverse(self.range(&it[1])?)),
            };
            let is_negative = times.sign().is_lt();
            let size = if is_negative { -times } else { times.clone() };
            for side in [HIGH, LOW].into_iter().filter(|_| size != Number::ZERO) {
                let pair =
                    total[side].as_ref().zip(factor[side ^ usize::from(is_negative)].as_ref());
                total[side] = pair.and_then(|(sum, it)| (sum + &(&size * it)).within_limit().ok());
            }
        }
        Some(total)
    }

    /// Sums that are not negative wherever `update` happens.
    fn guards(&self, action: Action, update: &Update) -> Vec<Expression> {
        let mut guards = Vec::new();
        for condition in action.preconditions().iter().chain(&update.when) {
            let Some(Comparison { sum, relation }) = self.task.numbers.comparison(condition.fact())
            else {
                continue;
            };
            let is_whole = sum.linear().is_some() && sum.coefficients().all(Number::is_whole);
            let gap = u32::from(self.are_whole && is_whole);
            let (up, down) = (sum.clone(), -sum.clone());
            match if condition.value() { *relation } else { relation.opposite() } {
                _ if !condition.value() && !self.task.is_total(sum) => {}
                Relation::Below => guards.push(down - gap),
                Relation::AtMost => guards.push(down),
                Relation::Equal => guards.extend([up, down]),
                Relation::Unequal => {}
                Relation::AtLeast => guards.push(up),
                Relation::Above => guards.push(up - gap),
            }
        }
        guards
    }

    /// The least bound from above that is known for `sum`, and the least that needs no interval.
    fn most(&self, sum: &Expression, guards: &[Expression]) -> [Option<Number>; 2] {
        let relieved = iproduct!(guards, &sum.terms).filter_map(|(guard, (factor, times))| {
            let own = &guard.terms.iter().find(|term| term.0 == *factor)?.1;
            let multiple = (-times).checked_div(own).filter(|it| it.sign().is_gt())?;
            Some(sum.clone() + guard.clone() * multiple)
        });
        let all = relieved.chain([sum.clone()]).collect_vec();
        let is_fixed = |sum: &&Expression| sum.terms.iter().all(|term| term.1 == Number::ZERO);
        let highs = all.iter().filter_map(|sum| self.range(sum)?[HIGH].take());
        [highs.min(), all.iter().filter(is_fixed).map(|sum| sum.constant.clone()).min()]
    }

    /// Makes room for what `update` gives. If it is not `alone`, others may add to the same fluent.
    fn widen(&mut self, action: Action, update: &Update, is_alone: bool) {
        let fluent = update.fluent().expect("a charge has no range");
        let new = if update.assigns { update.value.clone() } else { fluent + update.value.clone() };
        let can_happen = self.may_hold(action.preconditions()) && self.may_hold(&update.when);
        let Some(reached) = can_happen.then(|| self.range(&new)).flatten() else { return };
        let guards = self.guards(action, update);
        let Some(mut range) = self.ranges[fluent.index()].clone() else {
            (self.ranges[fluent.index()], self.has_grown) = (Some(reached), true);
            return;
        };
        for (side, sign) in [(HIGH, 1), (LOW, -1)] {
            let Some(bound) = &range[side] else { continue };
            let [most, fixed] = match is_alone || update.assigns {
                true => self.most(&(new.clone() * sign), &guards),
                false => [None, None],
            };
            let [gain, _] = self.most(&(update.difference() * sign), &guards);
            if most.as_ref().is_some_and(|most| most <= bound)
                || gain.is_some_and(|it| it.sign().is_le()) && self.was_defined(fluent, update)
            {
                continue;
            }
            let growths = &mut self.growths[fluent.index()][side];
            *growths = growths.saturating_add(1);
            let leap = fixed.filter(|_| *growths > GROWTHS_BEFORE_LEAP);
            (range[side], self.has_grown) =
                (leap.or(most.filter(|_| *growths <= MOST_GROWTHS)), true);
        }
        self.ranges[fluent.index()] = Some(range);
    }

    fn was_defined(&self, fluent: FluentId, update: &Update) -> bool {
        !update.assigns || self.task.start.value(fluent).is_some()
    }

    /// Why there is no plan, if the goal cannot hold within the intervals.
    pub(crate) fn refutation(&self) -> Option<Reason> {
        let task = self.task;
        let lacking = |needs: &[Condition]| needs.iter().copied().find(|&it| !self.may_hold(&[it]));
        let goal = lacking(task.goal_conditions())?;
        // It goes back, breadth first, to a comparison that is in the way.
        let (mut wanted, mut seen) = (vec![goal], vec![false; self.is_possible.len()]);
        for place in 0.. {
            let Some(&condition) = wanted.get(place) else { break };
            if let Some(comparison) = task.numbers.comparison(condition.fact()) {
                let ranges = comparison.sum.fluents().into_iter().map(|it| self.describe(it));
                let [goal, missing] = [goal, condition].map(|it| task.condition_name(it));
                return Some(Reason::OutOfRange { goal, missing, ranges: ranges.collect() });
            }
            let setters = task.index().setters(condition).iter().map(|&it| task.action(it));
            let reads = setters.flat_map(|action| action.reads());
            let rules = task.rules().filter(|rule| rule.0 == condition.fact());
            let needs = reads.chain(rules.flat_map(|rule| rule.1).copied());
            let needs = needs.filter(|&need| !self.may_hold(&[need]));
            wanted.extend(needs.filter(|need| !std::mem::replace(&mut seen[need.index()], true)));
        }
        Some(Reason::unreachable(task.condition_name(goal), None))
    }

    fn describe(&self, fluent: FluentId) -> String {
        let name = self.task.fluent_name(fluent);
        match &self.ranges[fluent.index()] {
            None => format!("{name} has no value"),
            Some([None, None]) => format!("{name} may have any value"),
            Some([Some(high), None]) => format!("{name} is at most {high}"),
            Some([None, Some(low)]) => format!("{name} is at least {}", -low),
            Some([Some(high), Some(low)]) if *high == -low => format!("{name} stays {high}"),
            Some([Some(high), Some(low)]) => format!("{name} is from {} to {high}", -low),
        }
    }

    /// The least that the charges of `action` add up to, if that is known.
    fn least_charge(&self, action: Action) -> Option<Number> {
        let charges = action.updates().iter().filter(|update| update.target == Target::Cost);
        let can_happen = |it: &&Update| {
            let may_hold = self.may_hold(action.preconditions()) && self.may_hold(&it.when);
            may_hold && self.range(&it.value).is_some()
        };
        charges.filter(can_happen).try_fold(Number::ZERO, |sum, update| {
            let [most, _] = self.most(&-update.value.clone(), &self.guards(action, update));
            Some(&sum - &if update.when.is_empty() { most? } else { most?.max(Number::ZERO) })
        })
    }
}

fn product([high, low]: Range, [other_high, other_low]: Range) -> Range {
    match (high, low.map(|it| -&it), other_high, other_low.map(|it| -&it)) {
        (Some(a), Some(b), Some(c), Some(d)) => {
            let corners = [&a * &c, &a * &d, &b * &c, &b * &d];
            [corners.iter().max().cloned(), corners.iter().min().map(|least| -least)]
        }
        (_, Some(a), _, Some(b)) if a.sign().is_ge() && b.sign().is_ge() => {
            [None, Some(-&(&a * &b))]
        }
        _ => [None, None],
    }
}

fn inverse([high, low]: Range) -> Range {
    let inverted = |bound: Option<Number>| {
        bound.map_or(Some(Number::ZERO), |it| (-&Number::ONE).checked_div(&it))
    };
    let is_below_zero = |bound: &Option<Number>| bound.as_ref().is_some_and(|it| it.sign().is_lt());
    if is_below_zero(&high) || is_below_zero(&low) {
        [inverted(low), inverted(high)]
    } else {
        [None, None]
    }
}

impl Task {
    /// Makes each action's cost the least that its charges can come to. It gives whether they are
    /// sure never to come to less than 0, which a cost cannot express.
    #[doc(hidden)]
    pub fn bound_charges(&mut self, budget: &Budget) -> Result<bool, Stop> {
        if !self.numbers.has_charges() {
            return Ok(true);
        }
        let ranges = Ranges::new(self, &mut Meter::new(budget, work::MILLISECOND))?;
        let least = self.actions().map(|action| ranges.least_charge(action)).collect_vec();
        for (cost, least) in self.costs.iter_mut().zip(&least) {
            *cost = least.as_ref().map_or(0, Number::saturating_u64).clamp(*cost, LARGEST_COST);
        }
        Ok(least.iter().all(|least| least.as_ref().is_some_and(|it| it.sign().is_ge())))
    }
}
