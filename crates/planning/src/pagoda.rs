//! Finds pagoda functions: weights on the facts whose total no action raises.
//!
//! The useful ones charge many actions while the start outweighs the goal by little. One linear
//! programme fixes the sum of all the actions' losses and minimises that margin; its corners are
//! small whole numbers up to a scale. Further programmes count mainly the actions not yet charged.
//!
//! A landmark is one more fact, with a weight of zero or more, that each of its actions adds and the
//! goal needs once or twice. It takes what those actions must lose out of the margin.

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::Lists;

use super::lp::{PagodaProgramme, Scale, Terms, roundings};
use super::task::{Action, Condition, FactId, Goal, Landmark, Task};

/// More pagodas than this made the one-vacancy problems slower.
const ROUNDS: usize = 3;
/// With landmarks, the search begins again so often without the actions that lose too much.
const PASSES: usize = 8;
/// A programme cannot be interrupted, so it must be small.
const MOST_ACTIONS: usize = 700;
const TOLERANCE: f64 = 1e-6;

/// A pagoda function, checked in whole numbers.
#[derive(Debug, PartialEq)]
pub(super) struct Pagoda {
    /// The weight that each action loses.
    pub(super) losses: Vec<usize>,
    /// The most that a plan can lose. If it is negative, there is no plan.
    pub(super) margin: i64,
}

impl Pagoda {
    /// Makes the marked actions lose more than the margin.
    fn forbid(&mut self, is_ruled_out: &[bool]) {
        for (loss, _) in self.losses.iter_mut().zip(is_ruled_out).filter(|pair| *pair.1) {
            *loss = self.margin.unsigned_abs() as usize + 1;
        }
    }
}

/// Pagodas for a STRIPS task whose goal gives facts their values and whose actions each need a value of
/// every fact that they set, or another fact of one of its groups. Other tasks get none.
pub(super) fn find(
    task: &Task,
    landmarks: &[Landmark],
    budget: &Budget,
) -> Result<Vec<Pagoda>, Stop> {
    let (Goal::All(goal), ..=MOST_ACTIONS, true) =
        (&task.goal, task.action_count(), task.is_strips())
    else {
        return Ok(Vec::new());
    };
    let memberships = task
        .groups
        .iter()
        .zip(0..)
        .flat_map(|(group, number)| group.facts.iter().map(move |fact| (fact.index(), number)));
    let groups_of = Lists::grouped(task.fact_count(), memberships);
    let drops = task.actions().map(|action| drops(action, &groups_of));
    let Some(drops) = drops.collect::<Option<Vec<_>>>() else {
        return Ok(Vec::new());
    };
    let mut programme = Programme::new(task, goal, drops);
    if landmarks.is_empty() {
        return programme.rounds(budget);
    }
    landmarks.iter().for_each(|landmark| programme.add(landmark));
    let mut pagodas = Vec::new();
    for _ in 0..PASSES {
        if let Some(pagoda) = programme.solve(&vec![1.0; task.action_count()], Aim::Refutation)
            && pagoda.margin < 0
        {
            return Ok(vec![pagoda]);
        }
        let found = programme.rounds(budget)?;
        let goes_on = programme.rule_out(&found);
        // The narrowest prune the most.
        pagodas = found.into_iter().chain(pagodas).collect();
        pagodas.sort_by_key(|pagoda| pagoda.margin);
        pagodas.truncate(ROUNDS);
        if !goes_on {
            break;
        }
    }
    for pagoda in &mut pagodas {
        pagoda.forbid(&programme.is_ruled_out);
    }
    Ok(pagodas)
}

/// 1 for each fact that `action` makes false and -1 for each that it makes true, if that is known.
fn drops(action: Action, groups_of: &Lists<u32>) -> Option<Terms> {
    let is_excluded = |fact: FactId| {
        let held = action.preconditions().iter().filter(|need| need.value());
        let mut their_groups = held.flat_map(|need| &groups_of[need.fact().index()]);
        their_groups.any(|group| groups_of[fact.index()].contains(group))
    };
    let drop = |effect: &Condition| {
        let before = action.needs(effect.fact()).or(is_excluded(effect.fact()).then_some(false))?;
        Some((effect.fact().index(), i64::from(before) - i64::from(effect.value())))
    };
    action.effects().iter().map(drop).collect()
}

enum Aim {
    /// The least margin for a fixed sum of losses.
    LeastMargin,
    /// The least sum of losses for a margin below zero.
    Refutation,
}

struct Programme {
    drops: Vec<Terms>,
    /// Each fact's value at the start less that in the goal, where an open fact counts as false.
    surplus: Vec<i64>,
    /// The facts that the goal leaves open. With no negative weight on them, false is their lightest.
    open: Vec<bool>,
    /// The actions that no plan takes, which may therefore gain weight.
    is_ruled_out: Vec<bool>,
    /// The largest whole number that the least loss is scaled to.
    largest_unit: u32,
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
        Self { is_ruled_out: vec![false; drops.len()], drops, surplus, open, largest_unit: 12 }
    }

    fn add(&mut self, landmark: &Landmark) {
        for action in &landmark.actions {
            self.drops[action.index()].push((self.surplus.len(), -1));
        }
        self.surplus.push(if landmark.is_twice { -2 } else { -1 });
        self.open.push(true);
        self.largest_unit = 2000;
    }

    /// The pagodas of a few rounds, or one that leaves no plan.
    fn rounds(&self, budget: &Budget) -> Result<Vec<Pagoda>, Stop> {
        let (mut pagodas, mut interest) = (Vec::new(), vec![1.0; self.drops.len()]);
        for _ in 0..ROUNDS {
            budget.check()?;
            let Some(pagoda) = self.solve(&interest, Aim::LeastMargin) else { break };
            if pagoda.margin < 0 {
                return Ok(vec![pagoda]);
            }
            for (interest, _) in interest.iter_mut().zip(&pagoda.losses).filter(|pair| *pair.1 > 0)
            {
                *interest /= 10.0;
            }
            if !pagodas.contains(&pagoda) {
                pagodas.push(pagoda);
            }
        }
        Ok(pagodas)
    }

    /// Rules out the actions that lose more than a margin, and tells whether any of them is new.
    fn rule_out(&mut self, pagodas: &[Pagoda]) -> bool {
        let mut is_any_new = false;
        for (action, is_ruled_out) in self.is_ruled_out.iter_mut().enumerate() {
            if pagodas.iter().any(|pagoda| pagoda.losses[action] as i64 > pagoda.margin) {
                is_any_new |= !std::mem::replace(is_ruled_out, true);
            }
        }
        is_any_new
    }

    /// The terms of each action that a plan may take, with its index.
    fn live_drops(&self) -> impl Iterator<Item = (usize, &Terms)> {
        self.drops.iter().enumerate().filter(|&(action, _)| !self.is_ruled_out[action])
    }

    /// The pagoda that best meets `aim`, with each loss weighed by `interest`.
    fn solve(&self, interest: &[f64], aim: Aim) -> Option<Pagoda> {
        let mut losses = vec![0.0; self.surplus.len()];
        for (action, terms) in self.live_drops() {
            terms.iter().for_each(|&(fact, drop)| losses[fact] += drop as f64 * interest[action]);
        }
        let margin: Vec<f64> = self.surplus.iter().map(|&surplus| surplus as f64).collect();
        let (least, fixed, total) = match aim {
            Aim::LeastMargin => (margin, losses, 100.0),
            Aim::Refutation => (losses, margin, -1.0),
        };
        let programme = PagodaProgramme {
            weights: least.iter().zip(&self.open).map(|(&cost, &open)| (cost, !open)).collect(),
            losses: self.live_drops().map(|(_, terms)| terms).collect(),
            scale: (fixed.into_iter().enumerate().collect(), Scale::Exactly(total)),
        };
        self.in_whole_numbers(&programme.solve(None).ok()?)
    }

    /// Scales the weights until the least loss is a small whole number and rounding keeps them valid.
    fn in_whole_numbers(&self, weights: &[f64]) -> Option<Pagoda> {
        let loss = |terms: &Terms| terms.iter().map(|&(f, drop)| weights[f] * drop as f64).sum();
        let losses = self.live_drops().map(|(_, terms)| loss(terms));
        let least = losses.filter(|&loss| loss > TOLERANCE).reduce(f64::min).unwrap_or(1.0);
        let multiples = (1..=self.largest_unit).map(f64::from);
        roundings(weights, least, multiples, 1e-4).find_map(|whole| self.check(&whole))
    }

    /// The exact check, which is all that soundness rests on.
    fn check(&self, weights: &[i64]) -> Option<Pagoda> {
        if weights.iter().zip(&self.open).any(|(&weight, &open)| open && weight < 0) {
            return None;
        }
        let mut losses = vec![0; self.drops.len()];
        for (action, terms) in self.live_drops() {
            let loss: i64 = terms.iter().map(|&(fact, drop)| weights[fact] * drop).sum();
            losses[action] = usize::try_from(loss).ok()?;
        }
        Some(Pagoda { losses, margin: weights.iter().zip(&self.surplus).map(|(w, s)| w * s).sum() })
    }
}
