//! The goal at the present horizon, behind one literal.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_sat::{Counter, Formula, Lit};

use super::{Encoder, axioms};
use crate::task::{FactId, Goal};

impl Encoder<'_> {
    /// A new variable that implies `goal` after the last step.
    ///
    /// All [`Goal::AtMost`] goals given to one encoder must count the same facts.
    pub(crate) fn goal_lit(&mut self, goal: &Goal) -> Result<Lit, Stop> {
        let (task, step) = (self.task, self.horizon());
        let reached = self.formula.new_named(|| format!("goal@{step}"));
        match goal {
            Goal::All(conditions) => {
                for &condition in conditions {
                    self.demand(reached, self.holds(condition), || {
                        let (fact, value) = (task.fact_name(condition.fact()), condition.value());
                        format!("{fact}@{step} cannot be {value}")
                    });
                }
            }
            Goal::OneOfEach(lists) => {
                for facts in lists.iter() {
                    let lits = facts.iter().map(|fact| self.state[fact.index()]);
                    self.formula.add_as(axioms::GOAL, lits.clone().chain([!reached]));
                    if lits.into_iter().all(|lit| lit == Lit::FALSE) {
                        let mut names = facts.iter().map(|&fact| task.fact_name(fact));
                        self.formula
                            .remark(|| format!("none of [{}] can be true", names.join(", ")));
                    }
                }
            }
            Goal::AtMost { facts, count } => {
                let few_enough = self.at_most(facts, *count)?;
                self.demand(reached, few_enough, || {
                    format!("more than {count} of the facts are true")
                });
            }
        }
        self.demand_landmarks(reached);
        if self.recipe.invariants {
            self.state_parities(goal, reached);
        }
        Ok(reached)
    }

    /// Makes `reached` imply `lit`, and says `why_not` if that is known to fail.
    fn demand(&mut self, reached: Lit, lit: Lit, why_not: impl FnOnce() -> String) {
        self.formula.add_as(axioms::GOAL, [!reached, lit]);
        if lit == Lit::FALSE {
            self.formula.remark(why_not);
        }
    }

    fn at_most(&mut self, facts: &[FactId], count: usize) -> Result<Lit, Stop> {
        let (counter, top) = match self.counter.take() {
            Some((counter, top)) if count <= top => (counter, top),
            _ => {
                let lits = facts.iter().map(|fact| self.state[fact.index()]);
                let build = |formula: &mut _| Counter::new(lits, count, formula, self.budget);
                (self.formula.under(axioms::COUNT, build)?.into(), count)
            }
        };
        let step = self.horizon();
        let lit = self.formula.named(counter.at_most(count), || format!("at-most-{count}@{step}"));
        self.counter = Some((counter, top));
        Ok(lit)
    }

    /// Resolution is poor at parity arguments, so the final state is told its parities outright.
    fn state_parities(&mut self, goal: &Goal, reached: Lit) {
        let mut last = self.state.clone();
        if let Goal::All(conditions) = goal {
            conditions.iter().for_each(|is| last[is.fact().index()] = Lit::constant(is.value()));
        }
        for facts in self.task.knowledge.parities.iter() {
            let at_start = self.task.start.count(facts) % 2 == 1;
            let lits = facts.iter().map(|fact| last[fact.index()]);
            let sum =
                |formula: &mut Formula| lits.fold(Lit::FALSE, |odd, lit| formula.xor(odd, lit));
            let is_kept = self.formula.under(axioms::PARITY, sum).is(at_start);
            self.formula.add_as(axioms::PARITY, [!reached, is_kept]);
            if is_kept == Lit::FALSE {
                let mut names = facts.iter().map(|&fact| self.task.fact_name(fact));
                self.formula.remark(|| format!("it changes the parity of [{}]", names.join(", ")));
            }
        }
    }
}
