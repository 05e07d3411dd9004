//! An encoding of the user's own: a command or a function that prints formulas, or a Rust type.
//!
//! Nothing that it says is trusted. A model is replayed, and UNSAT is cross-checked as an outside
//! solver's is, except that no option accepts it unconfirmed.

use std::fmt;
use std::sync::Arc;

use pegplan_base::limits::Budget;
use pegplan_sat::{Filter, Halt};

use crate::StepEncoding;

/// What an encoder is given for one horizon.
pub struct EncoderInput {
    /// The recipe's formula, annotated.
    pub formula: String,
    /// The task as JSON, with the goal that is asked for now.
    pub task: String,
    pub steps: usize,
}

type Print = dyn Fn(EncoderInput, &Budget) -> Result<String, Halt> + Send + Sync;

/// It prints the whole formula of each horizon.
#[derive(Clone)]
pub struct Printer {
    /// The command, or the name of the function.
    pub name: String,
    pub print: Arc<Print>,
}

impl Printer {
    /// The encoder that runs `command`. The word `none` stands for no encoder.
    pub fn of_command(command: &str) -> Result<Option<Self>, String> {
        let name = command.trim().to_owned();
        if name.eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        let filter = Filter::parse(&name, title(&name))?;
        let print = move |input: EncoderInput, budget: &Budget| {
            let steps = ["PEGPLAN_STEPS", &input.steps.to_string()];
            filter.run(&input.formula, steps, ["PEGPLAN_TASK", &input.task], budget)
        };
        Ok(Some(Self { name, print: Arc::new(print) }))
    }

    pub(crate) fn title(&self) -> String {
        title(&self.name)
    }
}

fn title(name: &str) -> String {
    format!("the encoder `{name}`")
}

#[derive(Clone)]
pub enum UserEncoder {
    Printer(Printer),
    Steps(Arc<dyn StepEncoding>),
}

/// It prints as the subject of a message.
impl fmt::Debug for UserEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Printer(printer) => f.write_str(&printer.title()),
            Self::Steps(_) => f.write_str("the step encoding"),
        }
    }
}

impl PartialEq for UserEncoder {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Printer(one), Self::Printer(other)) => Arc::ptr_eq(&one.print, &other.print),
            (Self::Steps(one), Self::Steps(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Eq for UserEncoder {}
