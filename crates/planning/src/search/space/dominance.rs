//! Finds the states that are no better than one that has been met: those with the same facts, and
//! with no more of any fluent of which more can do no harm.
//!
//! Whatever plan such a state has, the other has too. So a search for any plan can pass it over.

use pegplan_base::meter::Meter;
use rustc_hash::FxHashMap;

use super::SearchState;
use super::values::faithful_float;
use crate::search::bits;
use crate::task::Task;
use crate::{Relation, work};

/// A state is compared with at most so many, which are the latest that nothing has beaten.
const MOST_RIVALS: usize = 64;

pub(crate) struct Dominance {
    /// For each fluent 1 if more is better, -1 if less is, and 0 if it must be the same.
    signs: Vec<f64>,
    basic: Vec<u64>,
    /// By facts and by the fluents of sign 0, the others times their signs, end to end.
    fronts: FxHashMap<Vec<u64>, Vec<f64>>,
    bytes: usize,
    most_bytes: usize,
}

impl Dominance {
    /// `None` if every fluent must be the same. `basic` has the atoms that are not derived.
    pub(crate) fn new(task: &Task, basic: &[u64], most_bytes: usize) -> Option<Self> {
        if task.fluents().len() == 0 {
            return None;
        }
        // Whether less of each fluent can do harm, and whether more can.
        let mut harms: Vec<_> = task.start.values.iter().map(|it| [it.is_none(); 2]).collect();
        let needed =
            task.actions().flat_map(|action| action.preconditions()).chain(task.goal_conditions());
        let of_effects = task.actions().flat_map(|it| it.reads().skip(it.preconditions().len()));
        let either_way = of_effects.chain(task.rules().flat_map(|rule| rule.1).copied());
        for is in needed.copied().chain(either_way.flat_map(|is| [is, !is])) {
            let Some(comparison) = task.numbers.comparison(is.fact()) else { continue };
            let (sum, relation) = (&comparison.sum, comparison.relation);
            let is_one_sided = matches!(relation, Relation::AtLeast | Relation::Above);
            for fluent in sum.fluents() {
                match sum.coefficient(fluent).filter(|_| is_one_sided && sum.linear().is_some()) {
                    Some(it) => {
                        harms[fluent.index()][usize::from(it.sign().is_lt() == is.value())] = true
                    }
                    None => harms[fluent.index()] = [true; 2],
                }
            }
        }
        let amounts = task.numbers.updates.items().iter().flat_map(|it| it.value.fluents());
        amounts.for_each(|fluent| harms[fluent.index()] = [true; 2]);
        let sign = |harms: &[bool; 2]| match harms {
            [_, false] => 1.0,
            [false, true] => -1.0,
            [true, true] => 0.0,
        };
        let (signs, basic): (Vec<_>, _) = (harms.iter().map(sign).collect(), basic.to_vec());
        let (fronts, bytes) = Default::default();
        signs.iter().any(|&it| it != 0.0).then_some(Self {
            signs,
            basic,
            fronts,
            bytes,
            most_bytes,
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether an earlier state is as good as this. If not, it is noted.
    pub(crate) fn covers(&mut self, state: &impl SearchState, meter: &mut Meter) -> bool {
        let (mut key, mut own) = (state.atoms().to_vec(), Vec::new());
        bits::combine(&mut key, &self.basic, |atoms, basic| atoms & basic);
        for (&word, &sign) in state.values().iter().zip(&self.signs) {
            match faithful_float(word) {
                _ if sign == 0.0 => key.push(word),
                Some(value) => own.push(sign * value),
                None => return false,
            }
        }
        if self.bytes > self.most_bytes {
            (self.fronts, self.bytes) = Default::default();
        }
        let size = 100 + 8 * key.len();
        let front = self.fronts.entry(key).or_default();
        meter.add(work::test_dominance(front.len() / own.len(), own.len()));
        let is_as_good = |one: &[f64], other: &[f64]| one.iter().zip(other).all(|(a, b)| a >= b);
        if front.chunks(own.len()).any(|rival| is_as_good(rival, &own)) {
            return true;
        }
        self.bytes += if front.is_empty() { size } else { 0 } + 8 * own.len();
        let kept = front.chunks(own.len()).filter(|rival| !is_as_good(&own, rival));
        *front = own.iter().chain(kept.take(MOST_RIVALS - 1).flatten()).copied().collect();
        false
    }
}
