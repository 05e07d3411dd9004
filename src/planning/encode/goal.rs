//! The goal at the present horizon, behind one literal.

use super::Encoder;
use crate::limits::Stop;
use crate::planning::task::{FactId, Goal};
use crate::sat::{Counter, Lit};

impl Encoder<'_> {
    /// A new variable that implies `goal` after the last step.
    ///
    /// All [`Goal::AtMost`] goals given to one encoder must count the same facts.
    pub(crate) fn goal_lit(&mut self, goal: &Goal) -> Result<Lit, Stop> {
        let reached = self.formula.new_lit();
        match goal {
            Goal::All(conditions) => {
                for &condition in conditions {
                    self.formula.add([!reached, self.holds(condition)]);
                }
            }
            Goal::OneOfEach(lists) => {
                for facts in lists.iter() {
                    let lits = facts.iter().map(|fact| self.state[fact.index()]);
                    self.formula.add(lits.chain([!reached]));
                }
            }
            Goal::AtMost { facts, count } => {
                let few_enough = self.at_most(facts, *count)?;
                self.formula.add([!reached, few_enough]);
            }
        }
        if self.recipe.invariants {
            self.state_parities(goal, reached);
        }
        Ok(reached)
    }

    fn at_most(&mut self, facts: &[FactId], count: usize) -> Result<Lit, Stop> {
        let (counter, top) = match self.counter.take() {
            Some((counter, top)) if count <= top => (counter, top),
            _ => {
                let lits = facts.iter().map(|fact| self.state[fact.index()]);
                (Counter::new(lits, count, &mut self.formula, self.budget)?, count)
            }
        };
        let lit = counter.at_most(count);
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
            let odd = lits.fold(Lit::FALSE, |odd, lit| self.formula.xor(odd, lit));
            self.formula.add([!reached, odd.is(at_start)]);
        }
    }
}
