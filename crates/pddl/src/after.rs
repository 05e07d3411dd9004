//! The problem that is left after some steps have been taken.

use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::{Error, Limits};
use pegplan_planning::Number;

use super::Problem;
use super::model::FunctionRole;
use super::source::Source;
use super::validate::{Reached, Step, play, read_steps};

impl Problem {
    /// The problem that starts where the steps of a plan file lead. They must be legal, but need
    /// not reach the goal. What they add to a cost is left out, and time starts again from 0.
    pub fn after(&self, steps: &str, limits: &Limits) -> Result<Self, Error> {
        self.after_source(Source::of_text("plan", steps)?, &limits.start())
    }

    pub(crate) fn after_source(&self, source: Source, budget: &Budget) -> Result<Self, Error> {
        let name = source.name.clone();
        let steps = read_steps(source, &self.model, budget)?;
        if self.model.is_temporal() && !self.model.constraints.is_empty() {
            return Err("a temporal problem with constraints cannot be taken up part-way".into());
        }
        let within = |fault: Error| fault.within(&name);
        if !self.model.constraints.is_empty() {
            // Only the model as it was written can name a constraint that the steps break.
            play(&self.model, &steps, budget).map_err(within)?;
        }
        // The facts that keep track of constraints carry their progress over.
        let mut model = self.model.compiled(false).into_owned();
        model.constraints.clear();
        let Reached { facts, values, time } = play(&model, &steps, budget).map_err(within)?;
        model.init = facts.into_iter().sorted().collect();
        for (key, value) in values {
            let function = &mut model.functions[key[0] as usize];
            if function.role != FunctionRole::Counter {
                function.values.insert(key[1..].to_vec(), value);
            }
        }
        for own in model.schemas.iter_mut().filter_map(|schema| schema.time.as_mut()) {
            *own = &*own - &time;
        }
        // Those that have happened are kept with nothing to do, since the problem is still temporal.
        for past in model
            .schemas
            .iter_mut()
            .filter(|it| it.time.as_ref().is_some_and(|it| it.sign().is_le()))
        {
            (past.time, past.precondition, past.effects) =
                (Some(Number::ZERO), Default::default(), vec![Default::default()]);
        }
        let after = self.after.iter().cloned().chain(steps.iter().map(Step::line)).collect();
        Ok(Self { model: model.into(), scales: Arc::default(), after, ..self.clone() })
    }
}
