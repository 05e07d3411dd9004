//! Which comparisons each action can bring about, for the relaxed task.
//!
//! A comparison that is false can turn true only by an action that moves its sum the right way
//! (Scala, Haslum and Thiébaux 2016). So each such action counts as adding its atom.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::atoms::{Atom, Atoms};
use crate::task::{Action, Condition, Task, Update};
use crate::{Comparison, FluentId, Number, Relation, work};

/// That an action may make the comparison `atom` true.
#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) atom: Atom,
    /// What that takes, beyond the action's preconditions.
    pub(crate) needs: Vec<Atom>,
    pub(crate) rate: Rate,
}

/// What one use of an action does to the sum of a comparison.
#[derive(Clone, Copy)]
pub(crate) enum Rate {
    Steady(f64),
    /// The comparison holds after it.
    AtOnce,
    Varying,
}

/// A comparison that something needs, and the relation that its sum is to have.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    condition: Condition,
    comparison: &'a Comparison,
    relation: Relation,
}

impl Wanted<'_> {
    /// Whether it can help to change the sum by an amount of this sign.
    fn is_helped_by(&self, change: &Number) -> bool {
        let is_two_sided = matches!(self.relation, Relation::Equal | Relation::Unequal);
        change.sign().is_ne() && (is_two_sided || self.relation.admits(change.sign()))
    }
}

/// The moves of each action, by atom. There are no lists if there are no fluents.
pub(super) fn moves(task: &Task, atoms: &Atoms, meter: &mut Meter) -> Result<Lists<Move>, Stop> {
    let mut all = Lists::default();
    if task.numbers.is_empty() {
        return Ok(all);
    }
    let signs = task.numbers.updates.items().iter().filter_map(|update| update.signs).flatten();
    let read = task.comparisons_read().map(|(is, _)| is).chain(signs.map(Condition::from));
    // For each fluent, what lowering it may help, and what raising it may.
    let mut helped = vec![[Vec::new(), Vec::new()]; task.fluents().len()];
    for condition in read.sorted_unstable().dedup() {
        let comparison = task.numbers.comparison(condition.fact()).expect("these are comparisons");
        let Comparison { sum, relation } = comparison;
        let relation = if condition.value() { *relation } else { relation.opposite() };
        let wanted = Wanted { condition, comparison, relation };
        let is_plain = sum.linear().is_some() && task.is_total(sum);
        for (fluent, (side, sign)) in sum.fluents().into_iter().cartesian_product([(0, -1), (1, 1)])
        {
            let times = sum.coefficient(fluent).filter(|_| is_plain);
            if times.is_none_or(|times| wanted.is_helped_by(&(times * &sign.into()))) {
                helped[fluent.index()][side].push(wanted);
            }
        }
    }
    let mut own = Vec::new();
    for action in task.actions() {
        for (update, fluent) in action.updates().iter().filter_map(|it| Some((it, it.fluent()?))) {
            let amount = update.value.as_constant().filter(|_| !update.assigns);
            for (side, sign) in [(0, std::cmp::Ordering::Less), (1, std::cmp::Ordering::Greater)] {
                if amount.is_some_and(|amount| amount.sign() != sign) {
                    continue;
                }
                let sign = update.signs.map(|signs| signs[side].into());
                meter.spend(work::compile_action() * helped[fluent.index()][side].len())?;
                for wanted in &helped[fluent.index()][side] {
                    let Some(rate) = rate(action, update, fluent, wanted) else { continue };
                    let sign = sign.filter(|_| matches!(rate, Rate::Varying));
                    let needs = atoms.of(&update.when).chain(atoms.of(sign.as_slice()));
                    let atom = atoms.find(wanted.condition).expect("what is read has an atom");
                    own.push(Move { atom, needs: needs.sorted().dedup().collect(), rate });
                }
            }
        }
        own.sort_by(|one, other| (one.atom, &one.needs).cmp(&(other.atom, &other.needs)));
        own.dedup_by(|one, other| (one.atom, &one.needs) == (other.atom, &other.needs));
        all.push(own.drain(..));
    }
    Ok(all)
}

/// What `update` of `action` does for `wanted`, unless it is sure not to bring that about.
fn rate(action: Action, update: &Update, fluent: FluentId, wanted: &Wanted) -> Option<Rate> {
    let sum = &wanted.comparison.sum;
    if let Some(value) = update.value.as_constant().filter(|_| update.assigns)
        && sum.fluents() == [fluent]
        && let Ok(holds) = wanted.comparison.holds(&|_| Some(value.clone()))
    {
        return (holds == wanted.condition.value()).then_some(Rate::AtOnce);
    }
    if sum.linear().is_none() || !action.task.is_total(sum) {
        return Some(Rate::Varying);
    }
    let changes =
        action.updates().iter().filter_map(|it| Some((it, sum.coefficient(it.fluent()?)?)));
    let mut changes = changes.map(|(update, times)| Some(update.step()? * times));
    let own =
        || update.value.as_constant().filter(|_| !update.assigns).zip(sum.coefficient(fluent));
    // Where some of the changes depend on the state, each counts for itself.
    let net = changes.try_fold(Number::ZERO, |net, change| Some(&net + &change?));
    match net.or_else(|| own().map(|(amount, times)| amount * times)) {
        Some(net) => wanted.is_helped_by(&net).then(|| Rate::Steady(net.to_f64())),
        None => Some(Rate::Varying),
    }
}
