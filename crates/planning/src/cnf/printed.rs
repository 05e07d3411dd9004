//! The formula that a user's encoder prints for one horizon, and the plans of its models.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use pegplan_base::SolverError;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::text::quoted;
use pegplan_sat::dimacs::{self, Demand};
use pegplan_sat::{Formula, Halt, Lit, Model};

use super::file::{Timed, first_word};
use super::{Export, unlike_header};
use crate::encode::Encoder;
use crate::user_encoder::{EncoderInput, Printer};
use crate::{ActionId, Goal, Task};

/// A task's actions, by the names that comments have for them.
///
/// An action with a disjunction has a copy for each way to meet it. The copies share a name and do
/// the same, so the first that can be taken stands for all.
pub(crate) struct ActionNames<'a> {
    task: &'a Task,
    /// The first action of each name.
    firsts: HashMap<Cow<'a, str>, ActionId>,
    /// The later copies of each such action that has any.
    copies: HashMap<ActionId, Vec<ActionId>>,
}

impl<'a> ActionNames<'a> {
    pub(crate) fn of(task: &'a Task) -> Self {
        let mut names = Self { task, firsts: HashMap::new(), copies: HashMap::new() };
        for action in task.actions() {
            let first = *names.firsts.entry(unlike_header(action.name())).or_insert(action.id);
            if first != action.id {
                names.copies.entry(first).or_default().push(action.id);
            }
        }
        names
    }

    /// The first action of this name.
    pub(super) fn find(&self, name: &str) -> Result<ActionId, String> {
        let found = self.firsts.get(&*unlike_header(name)).copied();
        found.ok_or_else(|| format!("there is no action {}", quoted(name)))
    }

    /// The copies of `firsts` that a plan takes. It is still to be validated.
    pub(super) fn play(&self, firsts: impl IntoIterator<Item = ActionId>) -> Vec<ActionId> {
        let mut state = self.task.start.clone();
        let take = |first: ActionId| {
            let copies = self.copies.get(&first).into_iter().flatten();
            let mut all = [&first].into_iter().chain(copies).map(|&id| self.task.action(id));
            let legal = all.find(|action| state.holds_all(action.preconditions()));
            let action = legal.unwrap_or(self.task.action(first));
            state = action.successor(&state);
            action.id
        };
        firsts.into_iter().map(take).collect()
    }
}

pub(crate) struct Printed {
    pub(crate) formula: Formula,
    /// The literal, the step and the action of each `c action` line, in playing order.
    pub(crate) actions: Vec<(Lit, usize, ActionId)>,
    /// What to add to the fault of a false plan.
    pub(crate) hint: &'static str,
}

impl Printed {
    /// Gives `printer` the steps of `encoder` with `goal` after them, and reads what it prints.
    pub(crate) fn ask(
        printer: &Printer,
        encoder: &Encoder,
        goal: &Goal,
        names: &ActionNames,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut input = LimitedText { bytes: Vec::new(), budget, stop: None };
        // Only a limit can fail a write, and `input` remembers which.
        let _ = Export::annotated(encoder.clone(), goal)?
            .write_about(None, &mut BufWriter::with_capacity(1 << 16, &mut input));
        input.stop.map_or(Ok(()), Err)?;
        let formula = String::from_utf8(input.bytes).expect("only text was written");
        let (task, steps) = (encoder.task().to_json_with(goal), encoder.horizon());
        let text = (printer.print)(EncoderInput { formula, task, steps }, budget)?;
        let mut printed = Self::read(&text, names).map_err(|fault| {
            let message = format!("{} printed a bad formula for horizon {steps}", printer.title());
            Halt::Failed(SolverError::new(format!("{message}: {fault}"), None))
        })?;
        budget.fits(printed.formula.size().bytes())?;
        if printed.actions.is_empty() && encoder.timed_actions().next().is_some() {
            printed.hint = ", and the formula has no `c action` line";
        }
        Ok(printed)
    }

    fn read(text: &str, names: &ActionNames) -> Result<Self, String> {
        let mut actions = Vec::new();
        let (formula, demand) = dimacs::read(text, |comment| {
            if let ("action", line) = first_word(comment) {
                let Timed { lit, step, name } = Timed::read_action(line)?;
                actions.push((lit, step, names.find(name)?));
            }
            Ok(())
        })?;
        if demand != Demand::Any {
            return Err("it must be plain CNF, under the header `p cnf`".into());
        }
        let last = actions.iter().map(|(lit, ..)| lit.variable()).max().unwrap_or(0);
        if last > formula.variables() {
            return Err(format!(
                "a `c action` line has the variable {last}, which the header lacks"
            ));
        }
        actions.sort_by_key(|&(_, step, _)| step);
        Ok(Self { formula, actions, hint: "" })
    }

    /// The actions that `model` takes, which need not be a plan.
    pub(crate) fn decode(&self, model: &Model, names: &ActionNames) -> Vec<ActionId> {
        let taken = self.actions.iter().filter(|&&(lit, ..)| model.holds(lit));
        names.play(taken.map(|&(.., action)| action))
    }
}

/// Text that stops growing at a limit.
struct LimitedText<'a> {
    bytes: Vec<u8>,
    budget: &'a Budget,
    stop: Option<Stop>,
}

impl Write for LimitedText<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let checked = self.budget.check().and(self.budget.fits(2 * self.bytes.len() as u64));
        checked.map_err(|stop| io::Error::other(*self.stop.insert(stop)))?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
