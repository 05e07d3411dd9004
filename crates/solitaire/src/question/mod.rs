//! What can be asked about peg solitaire: one struct for each question, and one for its reply.

mod apply;
mod generate;
mod position;
mod rules;
mod solve;
mod survey;

pub use apply::{Apply, ApplyReply};
pub use generate::{Generate, GenerateReply};
use pegplan_base::Error;
use pegplan_question::values::Choice;
use pegplan_question::{Ask, Asker, Puzzle, Reply};
pub use position::StatedProblem;
pub use rules::StatedRules;
use serde::Deserialize;
pub use solve::{Answered, Listing, Solve, SolveReply, SolvingMethod};
pub use survey::{Count, CountReply, Jumps, JumpsReply, Show, Tabulate};

use crate::notation::Notation;
use crate::{Answer, Grade, Lattice, Maximize, task};

/// A problem for a formula.
#[derive(Deserialize)]
pub struct Statement {
    position: StatedProblem,
    rules: StatedRules,
}

impl Puzzle for task::Question {
    const ASKS: &[Ask] = &[
        Ask::of::<Solve>("solve"),
        Ask::of::<Jumps>("jumps"),
        Ask::of::<Count>("count"),
        Ask::of::<Apply>("apply"),
        Ask::of::<Generate>("generate"),
        Ask::of::<Show>("show"),
        Ask::of::<Tabulate>("table"),
    ];
    type Statement = Statement;

    fn stated(statement: &Statement, asker: &Asker) -> Result<Self, Error> {
        Ok(Self { problem: statement.position.under(&statement.rules, asker)?.problem })
    }

    fn answer_to_json(self, answer: Answer, asker: &Asker) -> Result<String, Error> {
        Answered { answer, note: None }.to_json(asker)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Minimize {
    Moves,
    /// What happens anyway without a goal.
    Pegs,
}

impl Minimize {
    /// Whether `stated`, or else the asker's default, is for the fewest moves.
    fn is_moves(stated: Option<Self>, asker: &Asker) -> bool {
        stated.map_or(asker.defaults.fewest_moves, |what| what == Self::Moves)
    }
}

impl Choice for Minimize {
    const CHOICES: &[Self] = &[Self::Moves, Self::Pegs];
    const NAME: fn(Self) -> &'static str =
        |what| if what == Self::Moves { "moves" } else { "pegs" };
}

impl Choice for Maximize {
    const CHOICES: &[Self] = &Self::ALL;
    const NAME: fn(Self) -> &'static str = Self::name;
}

impl Choice for Grade {
    const CHOICES: &[Self] = &Self::ALL;
    const NAME: fn(Self) -> &'static str = Self::name;
}

impl Choice for Lattice {
    const CHOICES: &[Self] = &Self::ALL;
    const NAME: fn(Self) -> &'static str = Self::name;
}

impl Choice for Notation {
    const CHOICES: &[Self] = &Self::ALL;
    const NAME: fn(Self) -> &'static str = Self::name;
}
