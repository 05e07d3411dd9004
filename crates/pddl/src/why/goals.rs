//! Which parts of the goal conflict (Eifler and others 2020), and the most that do not.
//!
//! Any goals that can hold together leave out one of every conflict. So the fewest goals that hit
//! all the known conflicts are left out, and the rest either have a plan or show a new conflict.

use itertools::Itertools;
use pegplan_base::Error;

use super::{Inquiry, MostGoals, Verdict, Why, shrunk};
use crate::Plan;
use crate::model::{Formula, Model, Term};
use crate::validate::written;

/// A `forall` is taken apart only if it has at most so many cases.
const MOST_CASES: usize = 10_000;

/// The conjuncts of `formula`, and of each case of its universal conditions.
pub(super) fn parts(model: &Model, formula: &Formula) -> Vec<Formula> {
    let members = |&it: &usize| &model.types[model.goal_variables[it].of_type].members;
    let each = formula.conjuncts().into_iter().flat_map(|part| match part {
        Formula::Forall(bound, body)
            if bound.iter().map(|it| members(it).len()).fold(1, usize::saturating_mul)
                <= MOST_CASES =>
        {
            let cases = bound.iter().map(members).multi_cartesian_product().map(|objects| {
                let object =
                    |variable| bound.iter().position(|&it| it == variable).map(|it| *objects[it]);
                body.substituted(&|variable| {
                    object(variable).map_or(Term::Variable(variable), Term::Object)
                })
            });
            cases.flat_map(|case| parts(model, &case)).collect()
        }
        _ => vec![part.clone()],
    });
    each.collect()
}

/// At most `size` more goals, with which `chosen` has one of each conflict.
fn hitting_set(
    conflicts: &[Vec<usize>],
    chosen: &mut Vec<usize>,
    size: usize,
    is_over: &dyn Fn() -> bool,
) -> bool {
    let missed = conflicts.iter().filter(|conflict| !conflict.iter().any(|it| chosen.contains(it)));
    let Some(missed) = missed.min_by_key(|conflict| conflict.len()) else { return true };
    size > 0
        && !is_over()
        && missed.iter().rev().any(|&goal| {
            chosen.push(goal);
            hitting_set(conflicts, chosen, size - 1, is_over) || chosen.pop().is_none()
        })
}

impl Inquiry<'_> {
    pub(super) fn weigh_goals(&self, why: &mut Why) -> Result<(), Error> {
        let model = &self.problem.model;
        let named = parts(model, &model.goal).into_iter().map(|it| (written(model, &it), it));
        let (names, goals): (Vec<_>, Vec<_>) = named.unique_by(|it| it.0.clone()).unzip();
        let mut best: Option<(Vec<usize>, Plan)> = None;
        // Whether these goals are proved to have no plan, if it is known whether they have.
        let mut conflict_in = |chosen: &[usize]| {
            let goal = Formula::And(chosen.iter().map(|&it| goals[it].clone()).collect());
            Ok::<_, Error>(match self.solve(|model| model.goal = goal)? {
                Verdict::Plan(plan) => {
                    if best.as_ref().is_none_or(|best| best.0.len() < chosen.len()) {
                        best = Some((chosen.to_vec(), plan));
                    }
                    Some(false)
                }
                Verdict::NoPlan => Some(true),
                Verdict::Unknown => None,
            })
        };
        let (mut conflicts, mut kept, mut size) = (Vec::new(), (0..goals.len()).collect_vec(), 0);
        let is_most = loop {
            conflicts.push(shrunk(kept, |rest| Ok(conflict_in(rest)? == Some(true)))?);
            if conflicts.len() == 1 && self.has_doubt.take() {
                why.unproved.push("conflict");
            }
            let mut left_out = Vec::new();
            while size <= goals.len()
                && !hitting_set(&conflicts, &mut left_out, size, &|| self.is_over())
            {
                size += 1;
            }
            kept = (0..goals.len()).filter(|goal| !left_out.contains(goal)).collect();
            match if size > goals.len() { None } else { conflict_in(&kept)? } {
                Some(true) => {}
                verdict => break verdict.is_some() || conflicts.iter().any(Vec::is_empty),
            }
        };
        let named = |chosen: &[usize]| chosen.iter().map(|&it| names[it].clone()).collect_vec();
        why.conflict = named(&conflicts[0]);
        why.unproved.extend((!is_most).then_some("most_goals"));
        why.most_goals = best.map(|(chosen, plan)| {
            let left_out = (0..goals.len()).filter(|goal| !chosen.contains(goal)).collect_vec();
            MostGoals {
                goals: named(&chosen),
                left_out: named(&left_out),
                plan: plan.lines().collect(),
            }
        });
        Ok(())
    }
}
