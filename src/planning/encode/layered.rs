//! Sequential, classical and parallel steps: all actions of a step read the state before it.

use super::Encoder;
use crate::limits::Stop;
use crate::planning::recipe::Steps;
use crate::sat::Lit;

impl Encoder<'_> {
    /// Adds one step, and returns the literal of each action in it.
    pub(super) fn layered_step(&mut self) -> Result<Vec<Lit>, Stop> {
        let mut lits = vec![Lit::FALSE; self.order.len()];
        for place in 0..self.order.len() {
            lits[self.order[place]] = self.action_lit(self.order[place])?;
        }
        let before = self.state.clone();
        for (fact, changers) in self.changers.iter().enumerate() {
            let may_change = |&(action, value): &(usize, bool)| {
                lits[action] != Lit::FALSE && before[fact] != Lit::constant(value)
            };
            if !self.recipe.reachability || changers.iter().any(may_change) {
                self.state[fact] = self.formula.new_lit();
            }
            for &(action, value) in changers {
                self.formula.add([!lits[action], self.state[fact].is(value)]);
            }
        }
        let in_order: Vec<Lit> = self.order.iter().map(|&action| lits[action]).collect();
        match self.recipe.steps {
            Steps::Classical => self.classical_frame(&before, &lits, in_order)?,
            Steps::Parallel => {
                self.explanatory_frame(&before, &lits);
                self.forbid_interference(&lits)?;
            }
            _ => {
                self.explanatory_frame(&before, &lits);
                self.recipe.at_most_one.encode(in_order, &mut self.formula, self.budget)?;
            }
        }
        Ok(lits)
    }

    /// Haas's frame axioms: a fact that changes implies one of the actions that change it so.
    fn explanatory_frame(&mut self, before: &[Lit], lits: &[Lit]) {
        for (fact, changers) in self.changers.iter().enumerate() {
            let (before, after) = (before[fact], self.state[fact]);
            for value in [true, false].into_iter().filter(|_| before != after) {
                let causes = changers.iter().filter(|change| change.1 == value);
                let causes = causes.map(|&(action, _)| lits[action]);
                self.formula.add([before.is(value), !after.is(value)].into_iter().chain(causes));
            }
        }
    }

    /// McCarthy and Hayes's frame axioms: each action keeps every fact that it does not change.
    /// They say nothing of a step without an action, so exactly one must happen, if only a no-op.
    fn classical_frame(
        &mut self,
        before: &[Lit],
        lits: &[Lit],
        mut choices: Vec<Lit>,
    ) -> Result<(), Stop> {
        let no_op = self.formula.new_lit();
        let actions = self.task.actions.iter().map(Some).zip(lits.iter().copied());
        for (action, taken) in actions.chain([(None, no_op)]) {
            self.budget.check()?;
            for (fact, (&before, &after)) in before.iter().zip(&self.state).enumerate() {
                if before != after && !action.is_some_and(|action| action.changes(fact)) {
                    self.formula.add([!taken, !before, after]);
                    self.formula.add([!taken, before, !after]);
                }
            }
        }
        choices.push(no_op);
        self.formula.add(choices.iter().copied());
        self.recipe.at_most_one.encode(choices, &mut self.formula, self.budget)
    }

    /// Actions of one step must work in any order: no two change the same fact, and none changes
    /// a fact that another needs, which is to say that what an action only reads still holds after.
    fn forbid_interference(&mut self, lits: &[Lit]) -> Result<(), Stop> {
        for changers in &self.changers {
            let changers = changers.iter().map(|&(action, _)| lits[action]);
            self.recipe.at_most_one.encode(changers, &mut self.formula, self.budget)?;
        }
        for (action, &taken) in self.task.actions.iter().zip(lits) {
            for &(fact, value) in action.preconditions.iter().filter(|c| !action.changes(c.0)) {
                self.formula.add([!taken, self.state[fact].is(value)]);
            }
        }
        Ok(())
    }
}
