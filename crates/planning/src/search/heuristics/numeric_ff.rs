//! The FF heuristic with repetitions (Scala, Saetti, Serina and Gerevini 2020): an action that
//! moves a sum by d brings about a comparison that is short by s in s / d uses. A relaxed plan takes
//! each action as often as its most demanding subgoal needs.
//!
//! Such a plan still pours forty cups from a can that it has filled once. So its books are then
//! balanced: where all its actions together overdraw what one of them spends, or undo a goal, it
//! gets more of an action that makes up for that, and then whatever that action needs.

use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::ff::FfHeuristic;
use super::relaxation::{Operator, Relaxation};
use super::repeats::{Repeats, TOLERANCE, uses_for};
use super::{Heuristic, INFINITE, RelaxedPlanning};
use crate::search::space::atoms::Atom;
use crate::search::space::moves::Rate;
use crate::search::space::numeric::{NumericSpace, NumericState};
use crate::task::ActionId;
use crate::{Relation, work};

/// Making up for one account can overdraw another. After so many passes the rest is left.
const MOST_PASSES: usize = 8;

pub(crate) struct NumericFf<'a> {
    ff: FfHeuristic<'a>,
    repeats: Repeats<'a>,
    /// For each action, its uses in the last relaxed plan.
    uses: Vec<u32>,
    /// The values after all of those. That of a fluent which they assign is not a number.
    end: Vec<f64>,
    /// The comparisons that must hold at the end, each with what its sum may have lost since it
    /// was last needed.
    accounts: Vec<(Atom, f64)>,
}

impl<'a> NumericFf<'a> {
    pub(crate) fn new(space: &'a NumericSpace<'a>, ff: FfHeuristic<'a>) -> Self {
        let (repeats, (end, accounts)) = (Repeats::new(space, ff.relaxation()), Default::default());
        Self { ff, repeats, uses: vec![0; space.classical.task.action_count()], end, accounts }
    }

    /// Gives the actions of the subgoals from `first` on the uses that those need.
    fn count_uses(&mut self, first: usize) {
        for place in first..self.ff.subgoals().len() {
            let atom = self.ff.subgoals()[place];
            let Some(operator) = self.ff.supporter(atom) else { continue };
            let action = self.ff.relaxation().actions[operator];
            if action != ActionId::NONE {
                let effect = self.effect(operator, atom);
                let uses = effect.map_or(1, |effect| self.repeats.of_effect(effect, atom));
                self.add_uses(action, uses.saturating_sub(self.uses[action.index()]));
            }
        }
    }

    /// The place of an operator's effect among all, if it is a comparison.
    fn effect(&self, operator: usize, atom: Atom) -> Option<usize> {
        let effects = &self.ff.relaxation().effects;
        self.repeats.space.comparison(atom)?;
        Some(effects.range(operator).start + effects[operator].iter().position(|&it| it == atom)?)
    }

    fn add_uses(&mut self, action: ActionId, more: u32) {
        let (space, is_new) = (self.repeats.space, self.uses[action.index()] == 0);
        self.uses[action.index()] += more;
        let updates = space.classical.task.action(action).updates();
        if more == 0 || updates.is_empty() {
            return;
        }
        self.repeats.asked += updates.len();
        for (update, fluent) in updates.iter().filter_map(|it| Some((it, it.fluent()?))) {
            let step = || f64::from(more) * update.value.estimate(&self.repeats.values);
            self.end[fluent.index()] += if update.assigns { f64::NAN } else { step() };
        }
        for &need in space.classical.needs[action.index()].iter().filter(|_| is_new) {
            let Some((comparison, relation)) = space.comparison(need) else { continue };
            let change = self.repeats.change(action, comparison);
            let is_one_sided = !matches!(relation, Relation::Equal | Relation::Unequal);
            if is_one_sided && change != 0.0 && !relation.admits(change.total_cmp(&0.0)) {
                self.accounts.push((need, change));
            }
        }
    }

    /// Makes up for an account that is overdrawn, and says whether it was.
    fn balance(&mut self, (atom, lost): (Atom, f64)) -> bool {
        let space = self.repeats.space;
        let Some((comparison, relation)) = space.comparison(atom) else { return false };
        let sum = space.estimate_sum(comparison, &self.end) - lost;
        let sum = if sum.abs() < TOLERANCE { 0.0 } else { sum };
        self.repeats.asked += 1;
        if sum.is_nan() || relation == Relation::Unequal || relation.admits(sum.total_cmp(&0.0)) {
            return false;
        }
        let relaxation = self.ff.relaxation();
        self.repeats.asked += relaxation.achievers[atom as usize].len();
        let offers = relaxation.achievers[atom as usize].iter().filter_map(|&operator| {
            let depth = self.ff.reached_depth(operator)?;
            let (action, rate) = self.repeats.rates[self.effect(operator as usize, atom)?]?;
            let uses = match rate {
                Rate::Steady(change) => uses_for(sum, relation, change)?,
                Rate::AtOnce | Rate::Varying => 1,
            };
            // What an action of the plan needs is paid for.
            let is_new = self.uses[action.index()] == 0;
            Some((u64::from(uses) + if is_new { depth } else { 0 }, operator, action, uses))
        });
        let Some((_, operator, action, uses)) = offers.min() else { return false };
        let first = self.ff.subgoals().len();
        self.ff.extend_plan(operator, atom);
        self.add_uses(action, uses);
        self.count_uses(first);
        true
    }
}

impl Heuristic<NumericState> for NumericFf<'_> {
    /// The length of a relaxed plan, whatever its actions cost.
    fn evaluate(&mut self, state: &NumericState, _: u64, meter: &mut Meter) -> Result<u64, Stop> {
        let Self { ff, repeats, uses, end, accounts, .. } = self;
        repeats.space.estimate_values(state, &mut repeats.values);
        repeats.trial.clone_from(&repeats.values);
        end.clone_from(&repeats.values);
        ff.actions().iter().for_each(|action| uses[action.index()] = 0);
        let Some(postponed) =
            ff.find_plan(&state.atoms, |effect, atom| repeats.of_effect(effect, atom), meter)
        else {
            return Ok(INFINITE);
        };
        accounts.clear();
        let goals = ff.relaxation().goal_atoms.iter().filter(|&&goal| ff.is_subgoal(goal));
        accounts.extend(goals.map(|&goal| (goal, 0.0)));
        self.count_uses(0);
        for _ in 0..MOST_PASSES {
            let accounts = 0..self.accounts.len();
            if accounts.filter(|&account| self.balance(self.accounts[account])).count() == 0 {
                break;
            }
        }
        meter.add(work::ff_repeat() * std::mem::take(&mut self.repeats.asked));
        Ok(postponed + self.ff.actions().iter().map(|&action| self.uses(action)).sum::<u64>())
    }

    fn is_preferred(&self, state: &NumericState, action: ActionId) -> bool {
        self.ff.is_preferred(&state.atoms, action)
    }
}

impl RelaxedPlanning<NumericState> for NumericFf<'_> {
    fn relaxation(&self) -> &Relaxation {
        self.ff.relaxation()
    }

    fn relaxed_plan(&self, plan: &mut Vec<(Operator, Atom)>) {
        self.ff.relaxed_plan(plan);
    }

    fn actions(&self) -> &[ActionId] {
        self.ff.actions()
    }

    fn uses(&self, action: ActionId) -> u64 {
        self.uses[action.index()].into()
    }

    fn subgoals(&self) -> &[Atom] {
        self.ff.subgoals()
    }
}
