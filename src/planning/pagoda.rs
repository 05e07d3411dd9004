//! Finds pagoda functions: weights on the facts whose total no action raises.
//!
//! The useful ones charge many actions while the start outweighs the goal by little. One linear
//! programme fixes the sum of all the actions' losses and minimises that margin; its corners are
//! small whole numbers up to a scale. Further programmes count mainly the actions not yet charged.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::task::{Action, Condition, Goal, Task};
use crate::limits::{Budget, Stop};

/// More pagodas than this made the one-vacancy problems slower.
const ROUNDS: usize = 3;
/// A programme cannot be interrupted, so it must be small.
const MOST_ACTIONS: usize = 700;
const LARGEST_WEIGHT: f64 = 1e9;
const TOLERANCE: f64 = 1e-6;

/// A pagoda function, checked in whole numbers.
#[derive(Debug, PartialEq)]
pub(super) struct Pagoda {
    /// The weight that each action loses.
    pub(super) losses: Vec<usize>,
    /// The most that a plan can lose. If it is negative, there is no plan.
    pub(super) margin: i64,
}

/// Pagodas for a STRIPS task whose goal gives facts their values and whose actions each need a value of
/// every fact that they set. Other tasks get none.
pub(super) fn find(task: &Task, budget: &Budget) -> Result<Vec<Pagoda>, Stop> {
    let (Goal::All(goal), ..=MOST_ACTIONS, true) =
        (&task.goal, task.action_count(), task.is_strips())
    else {
        return Ok(Vec::new());
    };
    let Some(drops) = task.actions().map(drops).collect::<Option<Vec<_>>>() else {
        return Ok(Vec::new());
    };
    let programme = Programme::new(task, goal, drops);
    let (mut pagodas, mut interest) = (Vec::new(), vec![1.0; task.action_count()]);
    for _ in 0..ROUNDS {
        budget.check()?;
        let Some(pagoda) = programme.solve(&interest) else { break };
        if pagoda.margin < 0 {
            return Ok(vec![pagoda]);
        }
        for (interest, _) in interest.iter_mut().zip(&pagoda.losses).filter(|pair| *pair.1 > 0) {
            *interest /= 10.0;
        }
        if !pagodas.contains(&pagoda) {
            pagodas.push(pagoda);
        }
    }
    Ok(pagodas)
}

/// The indices of facts, with coefficients.
type Terms = Vec<(usize, i64)>;

/// 1 for each fact that `action` makes false and -1 for each that it makes true, if that is known.
fn drops(action: Action) -> Option<Terms> {
    let drop = |effect: &Condition| {
        let before = action.needs(effect.fact())?;
        Some((effect.fact().index(), i64::from(before) - i64::from(effect.value())))
    };
    action.effects().iter().map(drop).collect()
}

struct Programme {
    drops: Vec<Terms>,
    /// Each fact's value at the start less that in the goal, where an open fact counts as false.
    surplus: Vec<i64>,
    /// The facts that the goal leaves open. With no negative weight on them, false is their lightest.
    open: Vec<bool>,
}

impl Programme {
    fn new(task: &Task, goal: &[Condition], drops: Vec<Terms>) -> Self {
        let at_start = |fact| i64::from(task.start.holds(fact));
        let mut surplus: Vec<i64> = task.facts().map(at_start).collect();
        let mut open = vec![true; surplus.len()];
        for wanted in goal {
            surplus[wanted.fact().index()] = at_start(wanted.fact()) - i64::from(wanted.value());
            open[wanted.fact().index()] = false;
        }
        Self { drops, surplus, open }
    }

    /// The pagoda of least margin for its losses, each weighed by `interest`.
    fn solve(&self, interest: &[f64]) -> Option<Pagoda> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let variable = |(&surplus, &open): (&i64, &bool)| {
            problem.add_var(
                surplus as f64,
                (if open { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY),
            )
        };
        let weights: Vec<_> = self.surplus.iter().zip(&self.open).map(variable).collect();
        let mut total: Vec<_> = weights.iter().map(|&weight| (weight, 0.0)).collect();
        for (terms, interest) in self.drops.iter().zip(interest) {
            terms.iter().for_each(|&(fact, drop)| total[fact].1 += drop as f64 * interest);
            let loss: Vec<_> =
                terms.iter().map(|&(fact, drop)| (weights[fact], drop as f64)).collect();
            problem.add_constraint(loss, ComparisonOp::Ge, 0.0);
        }
        problem.add_constraint(total, ComparisonOp::Eq, 100.0);
        let solution = problem.solve().ok()?.into_solution().ok()?;
        self.in_whole_numbers(&weights.iter().map(|&weight| solution[weight]).collect::<Vec<_>>())
    }

    /// Scales the weights until the least loss is a small whole number and rounding keeps them valid.
    fn in_whole_numbers(&self, weights: &[f64]) -> Option<Pagoda> {
        let loss = |terms: &Terms| terms.iter().map(|&(f, drop)| weights[f] * drop as f64).sum();
        let least =
            self.drops.iter().map(loss).filter(|&loss| loss > TOLERANCE).reduce(f64::min)?;
        (1..=12).find_map(|unit| {
            let whole = weights.iter().map(|weight| {
                let scaled = weight * f64::from(unit) / least;
                let close = (scaled - scaled.round()).abs() < 1e-4 && scaled.abs() < LARGEST_WEIGHT;
                close.then_some(scaled.round() as i64)
            });
            self.check(&whole.collect::<Option<Vec<_>>>()?)
        })
    }

    /// The exact check, which is all that soundness rests on.
    fn check(&self, weights: &[i64]) -> Option<Pagoda> {
        if weights.iter().zip(&self.open).any(|(&weight, &open)| open && weight < 0) {
            return None;
        }
        let loss = |terms: &Terms| {
            usize::try_from(terms.iter().map(|&(fact, drop)| weights[fact] * drop).sum::<i64>())
                .ok()
        };
        let losses = self.drops.iter().map(loss).collect::<Option<_>>()?;
        Some(Pagoda { losses, margin: weights.iter().zip(&self.surplus).map(|(w, s)| w * s).sum() })
    }
}
